#include "host/kernel/clue/readers.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/stat.h>

#define ADVICE "give a kernel, its config, or an oops with its \"Code:\" line"
/* A config packs to under 100 KiB, and a kernel to more than this. */
#define LARGEST_PACKED_CONFIG (256 * KIB)

static int (*const readers[])(const char *name, const char *text, const struct cpu *cpu,
			      struct clue *clue) = { clue_read_oops, clue_read_config };

/* As /proc/config.gz is. */
static char *read_packed_config(const char *path)
{
	auto_blob struct blob text = { 0 };
	auto_free char *packed = NULL;
	size_t size = 0;

	if (read_file(path, LARGEST_PACKED_CONFIG, &packed, &size) ||
	    decompress_quietly((struct bytes){ (const uint8_t *)packed, size }, CONFIG_SIZE_MAX,
			       &text) ||
	    !text.size || memchr(text.data, 0, text.size))
		return NULL;
	return xasprintf("%.*s", (int)text.size, (const char *)text.data);
}

/* A kernel can't come from a pipe, since it is mapped. */
static bool is_pipe(const char *path)
{
	struct stat status;

	return streq(path, "-") || (!stat(path, &status) && S_ISFIFO(status.st_mode));
}

/* Leaves *text NULL if the file is no text. */
static int read_text(const char *path, char **text)
{
	uint8_t start[4 * KIB];
	auto_close int fd = is_file(path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
	ssize_t size = fd < 0 ? 0 : read(fd, start, sizeof(start));
	struct bytes head = { start, size > 0 ? (size_t)size : 0 };

	if (head.size && codec_detect(head)) {
		*text = read_packed_config(path);
		return 0;
	}
	if (is_pipe(path) || bytes_have(head, 0, "\xff\xfe") || bytes_have(head, 0, "\xfe\xff") ||
	    (head.size && !memchr(start, 0, head.size)))
		return read_plain_text(path, ADVICE, text);
	return 0;
}

int clue_read(const char *path, const struct cpu *cpu, struct clue *clue)
{
	const char *name = streq(path, "-") ? "standard input" : path;
	auto_free char *text = NULL;
	int err = -ENOMSG;

	*clue = (struct clue){ 0 };
	if (read_text(path, &text))
		return failure();
	if (!text)
		return -ENOMSG;
	for (size_t i = 0; err == -ENOMSG && i < ARRAY_SIZE(readers); i++)
		err = readers[i](name, text, cpu, clue);
	return err == -ENOMSG ? fail("%s is of an unknown format; " ADVICE, name) : err;
}

void clue_free(struct clue *clue)
{
	check_result_free(&clue->judgement);
	free(clue->answer);
	free(clue->declared.symbol);
	free(clue->function);
	free(clue->module);
	*clue = (struct clue){ 0 };
}
