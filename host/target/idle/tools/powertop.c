/*
 * powertop's "Idle stats": the package, a core and its CPUs side by side, and then the next core.
 *
 *	C6 (pc6)    0.0%    | C6 (cc6)    0.4%    | C6          0.3%    0.9 ms  0.2%    0.8 ms
 */
#include "host/target/idle/tools/readout.h"

#include <ctype.h>

#define LONGEST_ROW KIB

/* The figure before the next percent sign, or "". */
static const char *next_percent(const char **text)
{
	const char *sign = strchr(*text, '%'), *start = sign;

	if (!sign)
		return "";
	while (start > *text && (isdigit((unsigned char)start[-1]) || strchr(".,", start[-1])))
		start--;
	*text = sign + 1;
	return start;
}

static void read_counter(const char *cell, const char *mark, struct readout *readout)
{
	const char *at = strstr(cell, mark);
	enum idle_counter counter =
		at ? counter_of_level(mark[1] == 'p', at + strlen(mark)) : COUNTER_COUNT;

	if (at)
		readout_add_counter(readout, counter, next_percent(&at));
}

static void read_cpus(const char *cell, struct readout *readout)
{
	char name[24];

	if (sscanf(cell, "%23s", name) != 1)
		return;
	for (const char *percent; *(percent = next_percent(&cell));) {
		if (streq(name, "C0"))
			readout_add_counter(readout, COUNTER_MPERF, percent);
		else
			readout_add_state(readout, name, percent);
	}
}

static bool is_first_heading(const char *line)
{
	const char *cpu = strstr(line, "CPU(OS) 0");

	return cpu && !isdigit((unsigned char)cpu[strlen("CPU(OS) 0")]);
}

static bool is_row(const char *line)
{
	return *line != '/' && strchr(line, '|') && strlen(line) < LONGEST_ROW;
}

int read_powertop(const char *name, struct lines *lines, struct readout *readout)
{
	bool found = false, has_first = false;

	for (size_t i = 0; i < lines->count && !found; i++)
		found = is_row(lines->items[i]) &&
			(strstr(lines->items[i], " (pc") || strstr(lines->items[i], " (cc") ||
			 strstr(lines->items[i], "CPU(OS)"));
	for (size_t i = 0; found && i < lines->count; i++) {
		char *line = lines->items[i], *rest = line;

		if (!is_row(line))
			continue;
		if (is_first_heading(line) && has_first)
			return refuse_second_reading(name, i + 1, "powertop's table");
		has_first |= is_first_heading(line);
		read_counter(strsep(&rest, "|"), "(pc", readout);
		read_counter(strsep(&rest, "|"), "(cc", readout);
		if (rest)
			read_cpus(rest, readout);
		*line = '\0';
	}
	if (!found)
		return -ENOMSG;
	readout->cores_whole |= readout->residency[COUNTER_CC7].count > 0;
	readout->package_whole |= readout->residency[COUNTER_PC10].count &&
				  readout->residency[COUNTER_PC8].count &&
				  readout->residency[COUNTER_PC6].count;
	return 0;
}
