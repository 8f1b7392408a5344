/* A machine that is read from a capture: its lines, sorted by path. */
#include "lib/io.h"
#include "lib/machine/line.h"
#include "lib/machine/source.h"
#include "lib/number.h"

#include <errno.h>
#include <limits.h>

struct entry {
	char *path;
	const char *value; /* points into the capture's text */
};

struct capture {
	struct machine machine;
	char *text;
	struct entry *entries;
	size_t count;
};

static const struct capture *capture_of(const struct machine *machine)
{
	return (const struct capture *)machine;
}

/* The first entry whose path is not below this one. */
static size_t first_from(const struct capture *capture, const char *path)
{
	size_t low = 0, high = capture->count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (strcmp(capture->entries[middle].path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static int capture_text(const struct machine *machine, const char *path, char **text)
{
	const struct capture *capture = capture_of(machine);
	size_t first = first_from(capture, path), end = first, size = 0;
	char *out;

	for (; end < capture->count && streq(capture->entries[end].path, path); end++)
		size += strlen(capture->entries[end].value) + 1;
	if (!size)
		return -ENOENT;
	*text = out = malloc(size);
	if (!out)
		return -ENOMEM;
	for (size_t i = first; i < end; i++) {
		out = stpcpy(out, capture->entries[i].value);
		if (i + 1 < end)
			*out++ = '\n';
	}
	return 0;
}

static int capture_list(const struct machine *machine, const char *path, struct strlist *names)
{
	const struct capture *capture = capture_of(machine);
	size_t length = strlen(path), last_length = 0;
	const char *last = "";
	char folder[PATH_MAX + 1];
	int err = 0;

	while (length && path[length - 1] == '/')
		length--;
	length = (size_t)snprintf(folder, sizeof(folder), "%.*s/", (int)length, path);
	for (size_t i = first_from(capture, folder); !err && i < capture->count; i++) {
		const char *name = capture->entries[i].path;
		size_t name_length;

		if (strncmp(name, folder, length) != 0)
			break;
		name += length;
		name_length = strcspn(name, "/");
		if (name_length != last_length || strncmp(name, last, name_length) != 0)
			err = strlist_add_bytes(names, name, name_length);
		last = name;
		last_length = name_length;
	}
	return err || names->count ? err : -ENOENT;
}

static int capture_cpuid(const struct machine *machine, uint32_t cpu, uint32_t leaf,
			 uint32_t subleaf, struct cpuid_leaf *result)
{
	auto_strlist struct strlist words = { 0 };
	struct cpuid_leaf got = { 0 };
	char line[128];
	int err = machine_value(machine, line, sizeof(line), CAPTURE_CPUID, cpu, leaf, subleaf);

	if (!err)
		err = strlist_split(&words, line, " \t");
	if (err)
		return err;
	if (words.count != 4 || parse_u32(words.items[0], &got.eax) ||
	    parse_u32(words.items[1], &got.ebx) || parse_u32(words.items[2], &got.ecx) ||
	    parse_u32(words.items[3], &got.edx))
		return -EINVAL;
	*result = got;
	return 0;
}

static int capture_xcr0(const struct machine *machine, uint32_t cpu, uint64_t *value)
{
	return machine_u64(machine, value, CAPTURE_XCR0, cpu);
}

static int capture_msr(const struct machine *machine, uint32_t cpu, uint32_t address,
		       uint64_t *value)
{
	return machine_u64(machine, value, CAPTURE_MSR, cpu, address);
}

static void capture_close(const struct machine *machine)
{
	const struct capture *capture = capture_of(machine);

	for (size_t i = 0; i < capture->count; i++)
		free(capture->entries[i].path);
	free(capture->entries);
	free(capture->text);
	free((void *)capture);
}

static const struct machine_source source = {
	.text = capture_text,
	.list = capture_list,
	.cpuid = capture_cpuid,
	.xcr0 = capture_xcr0,
	.msr = capture_msr,
	.close = capture_close,
};

/* The lines of one file keep their order. */
static int compare_entries(const void *first, const void *second)
{
	const struct entry *a = first, *b = second;
	int order = strcmp(a->path, b->path);

	return order ? order : (a->value > b->value) - (a->value < b->value);
}

static int add_entry(struct capture *capture, const char *path, const char *value)
{
	/* Doubles whenever the count reaches a power of two. */
	if (!(capture->count & (capture->count - 1))) {
		struct entry *entries =
			reallocarray(capture->entries, capture->count ? capture->count * 2 : 1,
				     sizeof(*entries));

		if (!entries)
			return -ENOMEM;
		capture->entries = entries;
	}
	capture->entries[capture->count] = (struct entry){ strdup(path), value };
	return capture->entries[capture->count++].path ? 0 : -ENOMEM;
}

static bool too_many_lines(const char *text)
{
	size_t lines = 0;

	for (; *text && lines <= CAPTURE_MAX_LINES; lines++) {
		text = strchrnul(text, '\n');
		text += *text != '\0';
	}
	return lines > CAPTURE_MAX_LINES;
}

static int index_lines(struct capture *capture, struct capture_strays *strays)
{
	char *rest = capture->text;
	int err = 0;

	for (size_t number = 1; !err && rest; number++) {
		const char *value = NULL;
		char path[PATH_MAX];
		enum capture_line kind =
			capture_split(strsep(&rest, "\n"), path, sizeof(path), &value);

		if (kind == CAPTURE_VALUE)
			err = add_entry(capture, path, value);
		else if (kind == CAPTURE_STRAY && !strays->count++)
			strays->first = number;
	}
	if (err || !capture->count)
		return err ? err : -ENODATA;
	qsort(capture->entries, capture->count, sizeof(*capture->entries), compare_entries);
	return 0;
}

int machine_parse(const char *text, size_t size, const struct machine **machine,
		  struct capture_strays *strays)
{
	struct capture *capture = calloc(1, sizeof(*capture));
	struct capture_strays found = { 0 };
	int err;

	if (!capture)
		return -ENOMEM;
	capture->machine.source = &source;
	err = capture_clean(text, size, &capture->text);
	if (!err)
		err = too_many_lines(capture->text) ? -EFBIG : index_lines(capture, &found);
	if (strays)
		*strays = found;
	if (err)
		capture_close(&capture->machine);
	else
		*machine = &capture->machine;
	return err;
}
