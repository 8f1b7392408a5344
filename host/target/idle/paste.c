#include "host/target/idle/paste.h"
#include "lib/machine/line.h"

#include <limits.h>

#define STATE_FOLDER "/cpuidle/state"

static int (*const readers[])(const char *name, struct lines *lines, struct readout *readout) = {
	read_turbostat, read_idle_info, read_monitor, read_powertop, read_pmc_core,
};

static bool is_one_of(const char *word, size_t length, const char *words)
{
	auto_free char *bounded = xasprintf("|%.*s|", (int)length, word);

	return strstr(words, bounded);
}

static bool is_cpuinfo(const char *line)
{
	static const char keys[] =
		"|processor|vendor_id|cpu family|model|model name|stepping|microcode|cpu MHz|"
		"cache size|physical id|siblings|core id|cpu cores|apicid|initial apicid|fpu|"
		"fpu_exception|cpuid level|wp|flags|vmx flags|bugs|bogomips|TLB size|clflush size|"
		"cache_alignment|address sizes|power management|";
	size_t length = strcspn(line, ":/");

	if (line[length] != ':')
		return false;
	while (length && strchr(" \t", line[length - 1]))
		length--;
	return is_one_of(line, length, keys);
}

/* What was typed after a shell's prompt, or NULL. */
static const char *command_of(const char *line)
{
	const char *sign = line + strcspn(line, "$#");

	if (!*sign || sign[1] != ' ')
		return NULL;
	return sign == line || (*line != '/' && memchr(line, '@', (size_t)(sign - line))) ? sign + 2
											  : NULL;
}

/* The file of one line that a command prints, or NULL. */
static const char *file_printed(const char *command)
{
	const char *path = command + (starts_with(command, "sudo ") ? strlen("sudo ") : 0);

	if (!starts_with(path, "cat /"))
		return NULL;
	path += strlen("cat ");
	return strpbrk(path, " *?[{") || streq(path, "/proc/cpuinfo") ||
			       streq(path, "/proc/interrupts")
		       ? NULL
		       : path;
}

static bool split_copy(const char *line, char path[PATH_MAX], char **value)
{
	auto_free char *copy = xstrdup(line);
	const char *found = NULL;

	if (capture_split(copy, path, PATH_MAX, &found) != CAPTURE_VALUE)
		return false;
	*value = xstrdup(found);
	return true;
}

/* Whether a last line that has no line end is whole, or would do no harm if it were not. */
static bool is_safe_at_end(const char *line)
{
	auto_free char *value = NULL;
	char path[PATH_MAX];
	const char *file, *hint;

	if (!split_copy(line, path, &value))
		return !is_cpuinfo(line) || starts_with(line, "model name");
	file = strrchr(path, '/') + 1;
	hint = strstr(value, "MWAIT 0x");
	if (streq(file, "desc"))
		return hint && strlen(hint) >= strlen("MWAIT 0x00");
	if (streq(file, "name"))
		return strstr(value, "_ACPI") || streq(value, "C10");
	if (streq(file, "current_driver"))
		return is_one_of(value, strlen(value), "|intel_idle|acpi_idle|haltpoll|none|");
	return *value && !strchr(file, '@') &&
	       !is_one_of(file, strlen(file),
			  "|time|latency|cpuinfo|modalias|online|cpus|uptime|energy_uj|max_cstate|"
			  "cpu_dma_latency|pm_qos_resume_latency_us|");
}

static void write_lines(const struct lines *lines, FILE *out)
{
	const char *file = NULL;

	for (size_t i = 0; i < lines->count; i++) {
		const char *line = lines->items[i], *command = command_of(line);

		if (is_cpuinfo(line))
			fputs("/proc/cpuinfo:", out);
		else if (file && *line && !command && !starts_with(line, "cat: "))
			fprintf(out, "%s:", file);
		fprintf(out, "%s\n", command ? "" : line);
		file = command ? file_printed(command) : NULL;
	}
}

/* What a machine has only one value of at a time. */
static bool is_single(const char *path)
{
	const char *file = strrchr(path, '/') + 1;

	return strstr(path, STATE_FOLDER) || strstr(file, "msr@") || streq(file, "uptime") ||
	       streq(file, "current_driver");
}

/* Sees how the capture ends, and that it is only one. */
static int survey(const char *name, size_t own_lines, struct paste *paste)
{
	auto_free char *copy = xstrdup(paste->capture), *first_cpu = NULL;
	CLEANUP(index_free) struct index seen = { 0 };
	ARRAY_OF(const char *) values = { 0 };
	bool one_cpu = true, in_states = false;
	size_t number = 0;
	int err = 0;

	for (char *rest = copy, *line; !err && (line = strsep(&rest, "\n"));) {
		const char *value = NULL, *folder;
		char path[PATH_MAX];
		uint32_t place;

		number++;
		if (capture_split(line, path, sizeof(path), &value) != CAPTURE_VALUE)
			continue;
		folder = strstr(path, STATE_FOLDER);
		in_states = folder;
		if (folder && !first_cpu)
			first_cpu = xasprintf("%.*s", (int)(folder + 1 - path), path);
		one_cpu &= !folder || starts_with(path, first_cpu);
		if (!is_single(path))
			continue;
		place = index_find(&seen, path);
		if (place == NOWHERE) {
			index_add(&seen, path, values.count);
			array_add(&values, value);
		} else if (values.items && !streq(values.items[place], value)) {
			err = refuse_second_reading(name, number <= own_lines ? number : 0, path);
		}
	}
	free((void *)values.items);
	paste->ends_in_states = in_states && one_cpu && !paste->readout.states_whole;
	return err;
}

int paste_read(const char *name, char *text, struct paste *paste)
{
	struct lines lines = { 0 };
	size_t size = 0;
	FILE *out;
	int err = 0;

	readout_init(&paste->readout);
	for (char *line; lines.count <= CAPTURE_MAX_LINES && text && *text;) {
		line = strsep(&text, "\n");
		array_add(&lines, line);
		lines.ends_open = !text;
	}
	if (lines.count > CAPTURE_MAX_LINES)
		err = fail(CAPTURE_TOO_LARGE, name);
	for (size_t i = 0; !err && i < ARRAY_SIZE(readers); i++) {
		err = readers[i](name, &lines, &paste->readout);
		paste->readout.tool_count += !err;
		err = err == -ENOMSG ? 0 : err;
	}
	if (!err && lines.ends_open && !is_safe_at_end(lines.items[lines.count - 1])) {
		warn(LAST_LINE_OPEN, name, lines.count);
		lines.items[lines.count - 1][0] = '\0';
	}
	if (!err) {
		out = xmemstream(&paste->capture, &size);
		write_lines(&lines, out);
		fclose(out);
		xappend(&paste->capture, "%s", readout_capture(&paste->readout));
		err = survey(name, lines.count, paste);
	}
	free((void *)lines.items);
	return err;
}

void paste_free(struct paste *paste)
{
	free(paste->capture);
	readout_free(&paste->readout);
}
