/*
 * What lmbench's programs print, alone or in a file of results:
 *
 *	Simple syscall: 0.0523 microseconds
 *
 *	"size=0k ovr=1.21
 *	2 3.52
 */
#include "host/report/tools/tools.h"

#include <math.h>

static const struct {
	const char *printed, *unit;
	bool higher_is_better;
} units[] = {
	{ "microseconds", "us", false },
	{ "nanoseconds", "ns", false },
	{ "MB/sec", "MB/s", true },
	{ "KB/sec", "KB/s", true },
};

static bool recognise(const char *text)
{
	static const char *const signs[] = {
		"[lmbench",	  "Simple syscall: ",	  "Simple read: ",   "Simple write: ",
		"Simple stat: ",  "Simple fstat: ",	  "Simple open/",    "Process fork+",
		"Pipe latency: ", "Pipe bandwidth: ",	  "Signal handler ", "Protection fault: ",
		"Pagefaults on ", "AF_UNIX sock stream ", " latency using ", "\"size=",
		" fd's: ",
	};

	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strstr(text, signs[i]) && (strstr(text, " microseconds") ||
					       strstr(text, " MB/sec") || strstr(text, "k ovr=")))
			return true;
	return false;
}

static void read_labelled(const char *line, struct measurements *list)
{
	const char *colon = strrchr(line, ':'), *rest = colon ? colon + 1 : "";
	double value = take_number(&rest);

	for (size_t i = 0; colon && !isnan(value) && i < ARRAY_SIZE(units); i++)
		if (streq(rest, units[i].printed))
			measurements_add(list, value, units[i].unit, "%.*s", (int)(colon - line),
					 line)
				->higher_is_better = units[i].higher_is_better;
}

/* A row of a table: a size or a number of processes, and the figure. */
static bool read_row(const char *line, const char *title, struct measurements *list)
{
	const char *rest = line;
	double first = take_number(&rest), value = take_number(&rest);

	if (isnan(value) || (*rest && !streq(rest, "MB/sec")))
		return false;
	if (starts_with(title, "size="))
		measurements_add(list, value, "us", "Context switch, %g processes of %.*s", first,
				 (int)strcspn(title + 5, " "), title + 5);
	else if (starts_with(title, "stride="))
		measurements_add(list, value, "ns", "Memory latency, %s, %g MB", title, first);
	else if (streq(title, "mappings"))
		measurements_add(list, value, "us", "Mapping %g MB", first);
	else if (strstr(title, "bandwidth") || strstr(title, "bcopy") || strstr(title, "bzero"))
		measurements_add(list, value, "MB/s", "%s, %g MB", title, first)->higher_is_better =
			true;
	return true;
}

static int read_text(const char *path, char *text, struct measurements *list)
{
	const char *title = "";

	for (char *line; (line = strsep(&text, "\n"));) {
		line = without_timestamp(line);
		if (!text && *line >= '0' && *line <= '9') {
			warn("%s: passing over the last row, which has no line end and may be cut "
			     "short",
			     path);
		} else if (!read_row(line, title, list)) {
			read_labelled(line, list);
			title = strchr(line, ':') || strlen(line) > 100 ? ""
									: line + (*line == '"');
		}
	}
	return 0;
}

const struct tool tool_lmbench = { "lmbench", recognise, read_text };
