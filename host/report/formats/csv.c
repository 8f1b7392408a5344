/* Tidy CSV: a row for each run, as it was measured. */
#include "host/base/base.h"
#include "host/report/page/private.h"
#include "host/report/report.h"
#include "host/report/sections/private.h"

static void put_quoted(FILE *out, const char *text)
{
	fputc('"', out);
	for (; *text; text++) {
		if (*text == '"')
			fputc('"', out);
		fputc(*text, out);
	}
	fputc('"', out);
}

/* A spreadsheet takes a cell that starts with one of these for a formula, even in quotes. */
static void put_cell(FILE *out, const char *text, char end)
{
	auto_free char *plain = printable(text ? text : "");
	char first = plain[strspn(plain, " ")];

	if (first && strchr("=+-@", first)) {
		auto_free char *formula = plain;

		plain = xasprintf("'%s", formula);
	}
	if (strpbrk(plain, "\",; "))
		put_quoted(out, plain);
	else
		fputs(plain, out);
	fputc(end, out);
}

/* Columns that only some reports have. They are the same in all rows of a variant on a machine. */
struct extras {
	bool machines, builds;
};

static char *say_extras(const struct report *report, size_t index, uint32_t place,
			struct extras extras)
{
	const struct study_variant *variant = &report->comparisons[index].study.variants[place];
	char *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	if (extras.machines) {
		const struct fleet_machine *machine = machine_of(report, index);
		const struct fleet_cell *cell =
			&machine->cells[index_find(&report->fleet.variant_index, variant->name)];

		put_cell(out, machine->name, ',');
		put_cell(out, cell->worst ? slot_status_name(cell->worst->status) : NULL, ',');
		put_cell(out, isa_verdict_name(cell->isa), ',');
		put_cell(out, sleep_verdict_name(cell->idle), extras.builds ? ',' : '\n');
	}
	if (extras.builds) {
		auto_free char *build = say_build(variant->build);
		auto_free char *cautions = xjoin(&variant->cautions, "; ");

		put_cell(out, build, ',');
		put_cell(out, cautions, '\n');
	}
	fclose(out);
	return text;
}

static void put_metric(FILE *out, const struct study *study, const struct metric *metric,
		       char *const *extras, bool *has_row)
{
	auto_free uint32_t *runs = xcalloc(study->boot_count, sizeof(*runs));

	for (size_t i = 0; i < metric->run_count; i++) {
		const struct run *run = &metric->runs[i];
		const struct study_boot *boot = &study->boots[run->boot];
		const char *rest = extras[boot->variant];

		put_cell(out, study->sweeps.items[boot->sweep], ',');
		fprintf(out, "%u,", boot->slot);
		put_cell(out, study->variants[boot->variant].name, ',');
		put_cell(out, metric->name, ',');
		put_cell(out, metric->unit, ',');
		fprintf(out, "%s,%s,%u,%.15g,%d,%d,", metric->higher_is_better ? "higher" : "lower",
			role_name(metric->role), ++runs[run->boot], run->value, study->emulated,
			run->throttled);
		put_cell(out, run->left_out, *rest ? ',' : '\n');
		fputs(rest, out);
		has_row[boot->variant] = true;
	}
}

static void put_comparison(FILE *out, const struct report *report, size_t index,
			   struct extras wanted)
{
	const struct study *study = &report->comparisons[index].study;
	auto_free bool *has_row = xcalloc(study->variant_count, sizeof(*has_row));
	auto_free char **extras = xcalloc(study->variant_count, sizeof(*extras));

	for (uint32_t i = 0; i < study->variant_count; i++)
		extras[i] = say_extras(report, index, i, wanted);
	for (uint32_t i = 0; i < study->metric_count; i++)
		put_metric(out, study, &study->metrics[i], extras, has_row);
	for (uint32_t i = 0; i < study->variant_count; i++) {
		/* A variant that never ran still has its cell of the matrix, and its build. */
		if (!has_row[i] && *extras[i]) {
			put_cell(out, study->sweeps.items[study->variants[i].sweep], ',');
			fputc(',', out);
			put_cell(out, study->variants[i].name, ',');
			fprintf(out, ",,,,,,%d,,,%s", study->emulated, extras[i]);
		}
		free(extras[i]);
	}
}

static bool has_builds(const struct report *report)
{
	for (size_t i = 0; i < report->comparison_count; i++) {
		const struct study *study = &report->comparisons[i].study;

		for (uint32_t j = 0; j < study->variant_count; j++)
			if (study->variants[j].build || study->variants[j].cautions.count)
				return true;
	}
	return false;
}

static void write_csv(FILE *out, const struct report *report)
{
	const struct extras extras = { has_many_machines(report), has_builds(report) };

	fprintf(out,
		"sweep,slot,variant,metric,unit,better,role,run,value,emulated,throttled,left_out%"
		"s%s\n",
		extras.machines ? ",machine,boot_status,isa,idle" : "",
		extras.builds ? ",build,cautions" : "");
	for (size_t i = 0; i < report->comparison_count; i++)
		put_comparison(out, report, i, extras);
}

static const struct view csv_view = { "csv", write_csv, .explains = false };
VIEW_REGISTER(csv_view);
