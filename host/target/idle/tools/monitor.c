/*
 * "cpupower monitor": a group of columns for each monitor, and a row for each CPU.
 *
 *	    | Nehalem     || Mperf              || Idle_Stats
 *	 CPU| C6   | PC6  || C0   | Cx   | Freq || POLL | C1
 */
#include "host/target/idle/tools/readout.h"

#include <ctype.h>

#define LONGEST_ROW (4 * KIB)

/* The empty cell between two bars stays, and starts the next monitor. */
static void split_cells(const char *line, struct strlist *cells)
{
	auto_free char *copy = xstrdup(line);

	for (char *rest = copy, *cell; (cell = strsep(&rest, "|"));)
		xadd(cells, text_trim(cell));
}

static bool is_heading(const char *line)
{
	return *line != '/' && strstr(line, "CPU|") && strlen(line) < LONGEST_ROW;
}

/* Whether the group that starts there is Idle_Stats, whose names are the kernel's. */
static bool is_kernels(const struct strlist *columns, size_t first)
{
	return first < columns->count &&
	       (streq(columns->items[first], "POLL") || starts_with(columns->items[first], "C1"));
}

static void read_row(const struct strlist *columns, const struct strlist *cells,
		     struct readout *readout)
{
	bool kernels = false;

	for (size_t i = 0; i < columns->count; i++) {
		const char *column = columns->items[i], *value = cells->items[i];

		if (!*column || strstr(column, "CPU")) {
			kernels = is_kernels(columns, i + 1);
		} else if (kernels) {
			/* The columns are too narrow for C1_ACPI. */
			const char *cut = strstr(column, "_A");
			auto_free char *name = xasprintf("%.*s%s", cut ? (int)(cut - column) : 16,
							 column, cut ? "_ACPI" : "");

			readout_add_state(readout, name, value);
		} else if (streq(column, "C0")) {
			readout_add_counter(readout, COUNTER_MPERF, value);
		} else if (starts_with(column, "PC")) {
			readout_add_counter(readout, counter_of_level(true, column + 2), value);
		} else if (column[0] == 'C') {
			readout_add_counter(readout, counter_of_level(false, column + 1), value);
		}
	}
}

int read_monitor(const char *name, struct lines *lines, struct readout *readout)
{
	auto_strlist struct strlist columns = { 0 };
	size_t rows = 0;

	for (size_t i = 0; i < lines->count; i++) {
		auto_strlist struct strlist cells = { 0 };
		char *line = lines->items[i];

		if (is_heading(line) && columns.count)
			return refuse_second_reading(name, i + 1, "cpupower monitor's table");
		if (is_heading(line))
			split_cells(line, &columns);
		else if (columns.count && strchr(line, '|') && strlen(line) < LONGEST_ROW)
			split_cells(line, &cells);
		if (!cells.count || cells.count != columns.count ||
		    !isdigit((unsigned char)
				     cells.items[0][strlen(cells.items[0]) - !!*cells.items[0]]))
			continue;
		/* A figure that is whole has a decimal. */
		if (!lines->ends_open || i + 1 < lines->count ||
		    strlen(strchrnul(cells.items[cells.count - 1], '.')) == 3) {
			read_row(&columns, &cells, readout);
			rows++;
		}
		*line = '\0';
	}
	if (!columns.count)
		return -ENOMSG;
	/* On most CPUs it has no monitor for the deepest counters. */
	readout->cores_whole |= readout->residency[COUNTER_CC7].count > 0;
	readout->package_whole |= strlist_has(&columns, "PC10");
	if (rows > 1 && rows <= MACHINE_MAX_CPUS)
		fprintf(readout->out, SYSFS_CPU "/online:0-%zu\n", rows - 1);
	return 0;
}
