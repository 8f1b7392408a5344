/*
 * UnixBench's report:
 *
 *	4 CPUs in system; running 1 parallel copy of tests
 *	Pipe Throughput          2777501.9 lps   (10.0 s, 7 samples)
 *	System Benchmarks Index Score       1650.3
 */
#include "host/report/tools/tools.h"

#include <math.h>

#define RUNNING "in system; running "
#define SCORE "System Benchmarks Index Score"

static bool recognise(const char *text)
{
	return strstr(text, " samples)") && (strstr(text, " lps ") || strstr(text, " lpm ") ||
					     strstr(text, " KBps ") || strstr(text, " MWIPS "));
}

/* Ends the text before its last word, and returns that word; NULL if it has only one. */
static char *cut_last_word(char *text)
{
	char *space = strrchr(text_trim(text), ' ');

	if (space)
		*space++ = '\0';
	return space;
}

static void read_line(char *line, unsigned long copies, struct measurements *list)
{
	bool score = starts_with(line, SCORE);
	const char *unit = NULL, *figure;
	auto_free char *suffix = copies > 1 ? xasprintf(", %lu copies", copies) : xstrdup("");
	double value;

	if (!score) {
		if (!strstr(line, " samples)") || !strchr(line, '('))
			return;
		*strrchr(line, '(') = '\0';
		unit = cut_last_word(line);
	}
	figure = cut_last_word(line);
	/* It has one decimal, unless it is cut short. */
	if (!figure || strlen(strchrnul(figure, '.')) != 2)
		return;
	value = take_number(&figure);
	if (!isnan(value) && !*figure)
		measurements_add(list, value, unit, "%s%s", text_trim(line), suffix)
			->higher_is_better = true;
}

static int read_text(const char *path, char *text, struct measurements *list)
{
	unsigned long copies = 1;

	(void)path;
	for (char *line; (line = strsep(&text, "\n"));) {
		if (strstr(line, RUNNING))
			copies = strtoul(strstr(line, RUNNING) + strlen(RUNNING), NULL, 10);
		else
			read_line(without_timestamp(line), copies, list);
	}
	return 0;
}

const struct tool tool_unixbench = { "UnixBench", recognise, read_text };
