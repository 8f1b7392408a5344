/* turbostat: the settings that it prints first, and the summary row of each of its tables. */
#include "host/target/idle/tools/readout.h"
#include "lib/number.h"

#include <ctype.h>

#define MOST_COLUMNS 512
#define NO_COLUMN SIZE_MAX

/* Its columns drop the underscore of C1_ACPI. */
static void add_state(struct readout *readout, const char *column, const char *value)
{
	const char *acpi = strstr(column, "ACPI");
	auto_free char *name = acpi && acpi > column && acpi[-1] != '_'
				       ? xasprintf("%.*s_ACPI", (int)(acpi - column), column)
				       : xasprintf("%.*s", (int)strlen(column) - 1, column);

	readout_add_state(readout, name, value);
}

static const char *package_level(const char *column)
{
	return starts_with(column, "Pk") && strstr(column, "%pc") ? strstr(column, "%pc") + 3
								  : NULL;
}

static void read_summary(const struct strlist *columns, const struct strlist *cells,
			 struct readout *readout)
{
	static const char *const watts[ENERGY_DOMAINS] = { "PkgWatt", "CorWatt", "GFXWatt",
							   "RAMWatt", "SysWatt" };

	for (size_t i = 0; i < columns->count; i++) {
		const char *column = columns->items[i], *value = cells->items[i];
		const char *next = i + 1 < columns->count ? columns->items[i + 1] : "";

		if (streq(column, "Busy%") || streq(column, "%Busy")) {
			readout_add_counter(readout, COUNTER_MPERF, value);
		} else if (streq(column, "Bzy_MHz")) {
			mean_add(&readout->busy_mhz, figure_of(value));
		} else if (starts_with(column, "CPU%c")) {
			readout_add_counter(readout, counter_of_level(false, column + 5), value);
			readout->cores_whole = streq(column, "CPU%c7") || strstr(next, "Tmp");
		} else if (package_level(column)) {
			readout_add_counter(readout, counter_of_level(true, package_level(column)),
					    value);
			readout->package_whole = streq(package_level(column), "10") ||
						 strstr(next, "Watt") || strstr(next, "LPI");
		} else if (column[strlen(column) - 1] == '%') {
			add_state(readout, column, value);
		}
		for (enum energy_domain domain = 0; domain < ENERGY_DOMAINS; domain++)
			if (streq(column, watts[domain]))
				mean_add(&readout->watts[domain], figure_of(value));
	}
}

static bool is_heading(const char *line)
{
	return *line != '/' && !strchr(line, ',') && !strstr(line, "turbostat ") &&
	       (strstr(line, "Busy%") || strstr(line, "%Busy") || strstr(line, "CPU%c") ||
		strstr(line, "Pkg%pc")) &&
	       strlen(line) < (size_t)16 * MOST_COLUMNS;
}

struct table {
	struct strlist columns;
	size_t place; /* the column that has "-" in a summary row; NO_COLUMN if all are such */
	size_t cpu;   /* or NO_COLUMN */
	uint32_t last_cpu;
	bool interrupted; /* somebody has written something since the last row */
};

static void start_table(const char *line, struct table *table)
{
	strlist_free(&table->columns);
	xsplit(&table->columns, line, " \t");
	table->place = table->cpu = NO_COLUMN;
	for (size_t i = 0; i < table->columns.count; i++) {
		const char *column = table->columns.items[i];

		if (streq(column, "CPU"))
			table->cpu = i;
		if (streq(column, "CPU") || streq(column, "Core") || streq(column, "Package"))
			table->place = i;
	}
}

/* Returns whether the line is a row. One that may be cut short gives no figures. */
static bool read_row(const char *line, bool open, struct table *table, struct readout *readout)
{
	auto_strlist struct strlist cells = { 0 };
	const char *last = strrchr(line, '\t') ? strrchr(line, '\t') : strrchr(line, ' ');
	uint32_t cpu = 0;

	if (!last || *line == '/' || strlen(line) > (size_t)16 * MOST_COLUMNS)
		return false;
	xsplit(&cells, line, " \t");
	if (!cells.count || !isdigit((unsigned char)cells.items[cells.count - 1][0]))
		return false;
	if (table->cpu < cells.count && !parse_u32(cells.items[table->cpu], &cpu) &&
	    cpu > table->last_cpu && cpu < MACHINE_MAX_CPUS)
		table->last_cpu = cpu;
	/* Figures with a fraction have two decimals. */
	if (open && !(strchr(last, '.') && strlen(strchr(last, '.')) == 3))
		return true;
	if (cells.count == table->columns.count &&
	    (table->place == NO_COLUMN || streq(cells.items[table->place], "-")))
		read_summary(&table->columns, &cells, readout);
	return true;
}

/* Writes one of the lines before the tables as a capture has it. */
static bool read_setting(const char *line, size_t *states, FILE *out)
{
	const char *model = strstr(line, "family:model:stepping");
	char first[24], second[48];

	if (sscanf(line, "CPUID(0): %15s", first) == 1)
		fprintf(out, "/proc/cpuinfo:vendor_id\t: %s\n", first);
	if (model && sscanf(model, "%*s %*s (%9[0-9]:%9[0-9]:", first, second) == 2)
		fprintf(out, "/proc/cpuinfo:cpu family\t: %s\n/proc/cpuinfo:model\t: %s\n", first,
			second);
	else if (starts_with(line, "Kernel command line: "))
		fprintf(out, "/proc/cmdline:%s\n", strchr(line, ':') + 2);
	else if (sscanf(line, CPU_LATENCY_DEVICE ": %23[0-9] %4s", first, second) == 2)
		fprintf(out, CPU_LATENCY_DEVICE ":%s\n", first);
	else if (sscanf(line, "current_%23[a-z_]: %47s", first, second) == 2)
		fprintf(out, SYSFS_CPU "/cpuidle/current_%s:%s\n", first, second);
	else if (sscanf(line, "cpu%*u: MSR_PKG_CST_CONFIG_CONTROL: %23s", first) == 1)
		fprintf(out, CAPTURE_MSR ":0x%llx\n", 0, MSR_PKG_CST_CONFIG_CONTROL,
			strtoull(first, NULL, 16));
	else if (sscanf(line, "cpu%*u: %23[^: ]: %47[^\n]", first, second) == 2 &&
		 (streq(first, "POLL") || (first[0] == 'C' && isdigit((unsigned char)first[1])))) {
		fprintf(out, SYSFS_STATE "/name:%s\n" SYSFS_STATE "/desc:%s\n", 0, *states, first,
			0, *states, second);
		++*states;
	} else {
		return false;
	}
	return true;
}

static bool is_prose(const char *line)
{
	return isalpha((unsigned char)*line) || *line == '$' || *line == '#';
}

int read_turbostat(const char *name, struct lines *lines, struct readout *readout)
{
	struct table table = { 0 };
	bool started = false, in_settings = false;
	size_t states = 0;
	int err = 0;

	for (size_t i = 0; !err && i < lines->count; i++) {
		char *line = lines->items[i];
		bool open = lines->ends_open && i + 1 == lines->count;
		bool version = starts_with(line, "turbostat version"), heading = is_heading(line);

		if ((version && started) || (heading && table.interrupted)) {
			err = refuse_second_reading(name, i + 1, "turbostat's output");
		} else if (heading) {
			start_table(line, &table);
			in_settings = false;
		} else if (version || (!started && starts_with(line, "CPUID(0): "))) {
			in_settings = true;
		} else if (in_settings) {
			if (!open && !read_setting(line, &states, readout->out))
				continue;
		} else if (!table.columns.count || !read_row(line, open, &table, readout)) {
			table.interrupted |= table.columns.count && is_prose(line);
			continue;
		}
		if (starts_with(line, "CPUID(0): ") && !started && !open)
			read_setting(line, &states, readout->out);
		started = true;
		*line = '\0';
	}
	readout->states_whole |= states && table.columns.count;
	if (table.last_cpu)
		fprintf(readout->out, SYSFS_CPU "/online:0-%u\n", table.last_cpu);
	strlist_free(&table.columns);
	return err || started ? err : -ENOMSG;
}
