/*
 * What "perf stat" prints, once or many times, with or without -r and --table:
 *
 *	Performance counter stats for 'make' (3 runs):
 *	1,234,567      cycles        #  3.1 GHz
 *	0.00752 +- 0.00339 seconds time elapsed
 */
#include "host/report/tools/tools.h"

#include <ctype.h>
#include <math.h>

#define HEADING "Performance counter stats for "

struct block {
	char *command;
	bool has_table; /* its runs' times are listed, so their mean is not another */
	bool open;	/* its elapsed time has not come yet */
};

static bool recognise(const char *text)
{
	return strstr(text, HEADING);
}

/* A count has no decimals, so any mark in it groups thousands. */
static double count_of(const char *line)
{
	double count = 0;

	for (; *line && !isalpha((unsigned char)*line); line++)
		if (isdigit((unsigned char)*line))
			count = 10 * count + (*line - '0');
	return count;
}

static void read_seconds(double value, const char *rest, struct block *block,
			 struct measurements *list)
{
	bool mean = starts_with(rest, "+-");

	if (strstr(rest, "seconds time elapsed")) {
		if (!block->has_table)
			measurements_add(list, value, "s", "%s: elapsed", block->command);
		if (!block->has_table && (mean || strstr(rest, "+-")))
			list->note =
				"\"perf stat -r\" prints only the mean of its runs, which counts "
				"as one sample. Add --table, or give a file for each boot.";
		block->open = false;
	} else if (streq(rest, "seconds user") || streq(rest, "seconds sys")) {
		measurements_add(list, value, "s", "%s: %s", block->command, strchr(rest, ' ') + 1)
			->role = ROLE_COUNTER;
	}
}

static void read_line(const char *line, struct block *block, struct measurements *list)
{
	const char *rest = line;
	double value = take_number(&rest);
	char first[64], second[64] = "";

	if (isnan(value))
		return;
	if (strstr(rest, "seconds ")) {
		read_seconds(value, rest, block, list);
	} else if (starts_with(rest, "(+") || starts_with(rest, "(-")) {
		measurements_add(list, value, "s", "%s: elapsed", block->command);
		block->has_table = true;
	} else if (block->open && sscanf(line, "%*[^a-zA-Z]%63s %63[^ #(]", first, second) >= 1) {
		/* With two words, the first is a unit: "msec task-clock", "Joules
		 * power/energy-pkg/". */
		measurements_add(list, *second ? value : count_of(line), *second ? first : NULL,
				 "%s: %s", block->command, *second ? second : first)
			->role = ROLE_COUNTER;
	}
}

static int read_text(const char *path, char *text, struct measurements *list)
{
	struct block block = { 0 };
	bool cut = false;

	for (char *line; (line = strsep(&text, "\n"));) {
		char *heading = strstr(line, HEADING);

		if (heading) {
			char *command = heading + strlen(HEADING);

			command += *command == '\'';
			if (strrchr(command, '\''))
				*strrchr(command, '\'') = '\0';
			cut |= block.open;
			block = (struct block){ command, .open = true };
		} else if (block.command && strlen(line) < MIB) {
			read_line(without_timestamp(line), &block, list);
		}
	}
	return cut || block.open ? fail("%s: perf stat's output is cut short before \"seconds time "
					"elapsed\"; give all of it",
					path)
				 : 0;
}

const struct tool tool_perf_stat = { "perf stat", recognise, read_text };
