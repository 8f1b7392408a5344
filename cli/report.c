/* bootvet report */
#include "host/report/report.h"
#include "cli/command.h"
#include "host/base/base.h"
#include "host/explain/explain.h"
#include "host/medium/medium.h"
#include "lib/number.h"

#include <sys/stat.h>

/* As they were typed. */
struct arguments {
	const char *format, *gate, *margin, *drift_limit, *decimal;
	bool json;
};

static const struct view *find_format(const struct arguments *arguments)
{
	const char *name = arguments->format ? arguments->format
			   : arguments->json ? "json"
					     : "text";

	if (arguments->json && strcasecmp(name, "json") != 0) {
		say_error("--json and --format %s contradict each other", name);
		return NULL;
	}
	return view_find(name);
}

static int read_arguments(const struct arguments *arguments, struct report_options *options,
			  struct csv_options *csv)
{
	const char *decimal = arguments->decimal;

	if (csv->better && strcasecmp(csv->better, "lower") != 0 &&
	    strcasecmp(csv->better, "higher") != 0)
		return fail("--better takes lower or higher, not \"%s\"", csv->better);
	if (decimal && (streq(decimal, "point") || streq(decimal, ".")))
		csv->decimal = '.';
	else if (decimal && (streq(decimal, "comma") || streq(decimal, ",")))
		csv->decimal = ',';
	else if (decimal)
		return fail("--decimal takes point or comma, not \"%s\"", decimal);
	csv->baseline = options->baseline;
	if (command_read_percent("fail-on-regression", arguments->gate, &options->gate) ||
	    command_read_percent("margin", arguments->margin, &options->margin) ||
	    command_read_percent("drift-limit", arguments->drift_limit, &options->drift_limit))
		return -EINVAL;
	return 0;
}

/* Looking into a pipe would use it up. */
static bool can_look_into(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && (S_ISREG(status.st_mode) || S_ISBLK(status.st_mode));
}

static int read_csv(const struct strlist *sources, const struct csv_options *csv,
		    struct report *report)
{
	CLEANUP(study_release) struct study study = { 0 };

	for (size_t i = 0; i < sources->count; i++)
		if (can_look_into(sources->items[i]) && results_recognise(sources->items[i]))
			return fail("%s holds a sweep, which has no columns; leave out the options "
				    "for a CSV",
				    sources->items[i]);
	if (!csv->variant || !csv->value)
		return fail("a CSV needs both --variant COLUMN and --value COLUMN");
	if (csv_import(sources, csv, &study))
		return -EINVAL;
	report_add_study(report, &study);
	return 0;
}

static int read_tools(const struct strlist *sources, struct report *report)
{
	CLEANUP(study_release) struct study study = { 0 };

	if (tools_import(sources, report->options.baseline, &study))
		return -EINVAL;
	report_add_study(report, &study);
	return 0;
}

static int read_sweeps(const struct strlist *sources, const struct strlist *machines,
		       struct results_list *list, struct report *report)
{
	if (!machines->count && tools_recognise(sources->items[0]))
		return read_tools(sources, report);
	for (size_t i = 0; i < sources->count; i++) {
		const char *path = sources->items[i], *ending = strrchr(path, '.');

		if (ending &&
		    (strcasecmp(ending, ".csv") == 0 || strcasecmp(ending, ".tsv") == 0) &&
		    can_look_into(path) && !results_recognise(path))
			return fail(
				"%s: name a CSV's columns with --variant COLUMN and --value COLUMN",
				path);
	}
	if (machine_read_sources(sources, list) ||
	    (machines->count && results_keep_machines(list, machines)))
		return -EINVAL;
	return report_add_sweeps(report, list);
}

static enum exit_status run(const struct command *command, int argc, char **argv)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	CLEANUP(report_free) struct report report = { .options = REPORT_DEFAULTS };
	auto_strlist struct strlist sources = { 0 }, metrics = { 0 }, machines = { 0 };
	struct arguments arguments = { 0 };
	struct csv_options csv = { 0 };
	auto_free char *formats = view_names();
	const struct command_option options[] = {
		{ "format", 0, "F", formats, .value = &arguments.format },
		{ "json", 0, NULL, "the same as --format json", .flag = &arguments.json },
		{ "all", 0, NULL, "shorten no list or table", .flag = &report.options.all },
		{ "machine", 0, "NAME", "only this machine; may be repeated", .values = &machines },
		{ "baseline", 0, "NAME", "the variant that the others are compared with",
		  .value = &report.options.baseline },
		{ "fail-on-regression", 0, "PERCENT",
		  "exit 1 if a variant is slower by more, 3 if it may be",
		  .value = &arguments.gate },
		{ "margin", 0, "PERCENT", "within this, two variants are the same (1)",
		  .value = &arguments.margin },
		{ "drift-limit", 0, "PERCENT", "above this drift, small changes get no verdict (2)",
		  .value = &arguments.drift_limit },
		{ "variant", 0, "COLUMN", "CSV: the variant's name", .value = &csv.variant },
		{ "value", 0, "COLUMN", "CSV: the measurement", .value = &csv.value },
		{ "metric", 0, "COLUMN", "CSV: what was measured; may be repeated",
		  .values = &metrics },
		{ "boot", 0, "COLUMN", "CSV: equal in the rows of one boot", .value = &csv.boot },
		{ "better", 0, "lower|higher", "CSV: which values are better, where no unit tells",
		  .value = &csv.better },
		{ "decimal", 0, "point|comma", "CSV: the decimal mark, where 1,234 leaves it open",
		  .value = &arguments.decimal },
		{ 0 },
	};
	auto_free char *flames = NULL;
	const struct view *format;
	bool is_csv;

	command_parse(command, options, argc, argv, &sources);
	csv.metrics = metrics;
	format = find_format(&arguments);
	if (!format || read_arguments(&arguments, &report.options, &csv))
		return EXIT_ERROR;
	is_csv = csv.variant || csv.value || csv.boot || metrics.count || csv.better || csv.decimal;
	if (is_csv && machines.count) {
		fail("--machine is for stores and logs; in a CSV, name that column with --metric");
		return EXIT_ERROR;
	}
	if (!sources.count && (is_csv ? fail("name the CSV") : machine_find_source(&sources)))
		return EXIT_ERROR;
	if (is_csv ? read_csv(&sources, &csv, &report)
		   : read_sweeps(&sources, &machines, &list, &report))
		return EXIT_ERROR;
	if (format->explains)
		flames = flames_for_report(&list, report.options.baseline);
	report.flames = flames;
	format->write(stdout, &report);
	return report_status(&report);
}

static const struct command report_command = {
	.name = "report",
	.operands = "[SOURCE...]",
	.max_operands = SIZE_MAX,
	.summary = "Say what failed and which variant is faster, from disks, logs or a CSV",
	.example = "bootvet report out/disk.img --format html > report.html",
	.run = run,
};
COMMAND_REGISTER(report_command);
