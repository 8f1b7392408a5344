/* One row of a CSV becomes one run. */
#include "host/base/base.h"
#include "host/report/csv/private.h"
#include "host/report/page/private.h"
#include "lib/number.h"

#include <ctype.h>
#include <math.h>

#define LINES_KEPT 5

static int skip(struct skipped *skipped, const struct row *row)
{
	if (skipped->count++ < LINES_KEPT)
		xaddf(&skipped->lines, "%u", row->line);
	return 0;
}

static const char *used_cell(const struct importer *importer, const struct row *row, size_t use)
{
	return cell_of(row, importer->uses[use].column);
}

static bool is_total(const struct row *row)
{
	static const char *const words[] = { "total",	 "totals", "total:",  "grand total",
					     "subtotal", "sum",	   "average", "mean" };
	size_t first = 0;

	while (!*row->cells[first])
		first++;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		if (strcasecmp(row->cells[first], words[i]) == 0)
			return true;
	return false;
}

static bool is_among(const char *cell, const char *words)
{
	char bounded[32];

	return isalpha((unsigned char)*cell) &&
	       snprintf(bounded, sizeof(bounded), "|%s|", cell) < (int)sizeof(bounded) &&
	       strcasestr(words, bounded);
}

static bool is_word(const char *cell)
{
	return *cell && !strpbrk(cell, "0123456789");
}

/* Whether a cell such as "mean" stands where the other rows have a run's number. */
static bool is_summary(struct importer *importer, const struct row *row)
{
	static const char spreads[] = "|stdev|stddev|std dev|std. dev.|std_dev|stdev.s|stdev.p|"
				      "standard deviation|variance|stderr|";
	static const char others[] = "|mean|average|avg|median|geomean|min|max|minimum|maximum|"
				     "total|sum|std|sd|cv|";
	size_t first_metric = importer->use_count - importer->options->metrics.count;

	for (size_t column = 0; column < row->count; column++) {
		const char *cell = row->cells[column];
		bool names_metric = false;

		if (!is_among(cell, spreads) && !is_among(cell, others))
			continue;
		for (size_t i = first_metric; i < importer->use_count; i++)
			names_metric |= importer->uses[i].column == column;
		if (names_metric || column == importer->unit)
			continue;
		if (is_among(cell, spreads))
			return true;
		/* A kernel may be called "std" or "min", and every row may be a mean. */
		if (column == importer->uses[USE_VARIANT].column
			    ? is_among(cell, "|mean|average|avg|median|geomean|")
			    : column < importer->first_row.count &&
				      !is_word(importer->first_row.items[column]))
			return true;
	}
	for (size_t i = importer->first_row.count ? SIZE_MAX : 0; i < importer->header.names.count;
	     i++)
		xadd(&importer->first_row, cell_of(row, i));
	return false;
}

static int check_cells(const struct importer *importer, const struct row *row)
{
	const struct header *header = &importer->header;

	if (row->count > header->names.count)
		return fail("the row has %zu cells and the header %zu; %s", row->count,
			    header->names.count,
			    header->delimiter == ',' ? "quote cells that hold a comma, such as "
						       "numbers with a decimal comma"
						     : "quote cells that hold the delimiter");
	for (size_t i = 0; i < importer->use_count; i++) {
		const struct column_use *use = &importer->uses[i];
		const char *cell = cell_of(row, use->column);

		if (use->twin != NO_COLUMN && !streq(cell, cell_of(row, use->twin)))
			return fail("columns %zu and %zu are both named \"%s\", and differ here; "
				    "choose one as '#%zu' or '#%zu'",
				    use->column + 1, use->twin + 1, use->name, use->column + 1,
				    use->twin + 1);
		if (!*cell && i != USE_VALUE)
			return fail("the row has a value but no \"%s\"; fill that in on every row",
				    use->name);
		if (strlen(cell) > MAX_NAME)
			return fail("\"%s\" is longer than %d bytes here; is a quote left open?",
				    use->name, MAX_NAME);
	}
	return 0;
}

static const char *find_direction(const struct importer *importer, const struct row *row,
				  const struct metric *metric)
{
	const char *better = direction_of(metric->unit ? metric->unit : "");

	if (!better)
		better = direction_of(
			importer->header.names.items[importer->uses[USE_VALUE].column]);
	if (!better)
		better = direction_of(metric->name);
	return !better && read_figure(used_cell(importer, row, USE_VALUE)).clock ? "lower" : better;
}

static int start_metric(struct importer *importer, const struct row *row, struct metric *metric)
{
	const char *better = importer->options->better;

	if (*cell_of(row, importer->unit))
		metric->unit = xstrdup(cell_of(row, importer->unit));
	if (*cell_of(row, importer->role))
		metric->role = role_from_name(cell_of(row, importer->role));
	if (metric->role == ROLE_OTHER)
		metric->role = ROLE_SPEED;
	if (!better)
		better = cell_of(row, importer->better);
	if (!*better) {
		better = find_direction(importer, row, metric);
		if (!better) {
			auto_free char *shown = printable(metric->name);

			return fail("nothing tells whether large values of \"%s\" are good; give "
				    "--better lower or --better higher, or add a column \"better\"",
				    shown);
		}
		importer->lower_inferred |= streq(better, "lower");
		importer->higher_inferred |= streq(better, "higher");
	}
	metric->higher_is_better = strcasecmp(better, "higher") == 0;
	if (!metric->higher_is_better && strcasecmp(better, "lower") != 0)
		return fail("\"better\" is neither lower nor higher here; correct it, or give "
			    "--better");
	if (importer->study->metric_count > MAX_METRICS)
		return fail("more than %d metrics; does --metric name the right column?",
			    MAX_METRICS);
	return 0;
}

static struct metric *find_metric(struct importer *importer, const struct row *row)
{
	size_t first = importer->use_count - importer->options->metrics.count;
	const char *name = importer->header.names.items[importer->uses[USE_VALUE].column];
	auto_free char *joined = NULL;
	struct metric *metric;
	bool is_new;

	if (importer->options->metrics.count == 1)
		name = used_cell(importer, row, first);
	else
		for (size_t i = first; i < importer->use_count; i++)
			xappend(&joined, "%s%s", joined ? " / " : "", used_cell(importer, row, i));
	metric = study_metric(importer->study, joined ? joined : name, &is_new);
	return is_new && start_metric(importer, row, metric) ? NULL : metric;
}

/* Values from two machines, or in two units, would make one meaningless mean. */
static int check_guards(struct importer *importer, const struct row *row, uint32_t metric)
{
	for (size_t i = 0; i < importer->guard_count; i++) {
		const char *name = importer->header.names.items[importer->guards[i]];
		const char *value = cell_of(row, importer->guards[i]);
		auto_free char *key = xasprintf("%u %s", metric, name);
		uint32_t place = index_find(&importer->conditions, key);

		if (!*value)
			continue;
		if (place == NOWHERE) {
			index_add(&importer->conditions, key, importer->condition_values.count);
			xadd(&importer->condition_values, value);
		} else if (strcasecmp(importer->condition_values.items[place], value) != 0) {
			auto_free char *own = printable(value);
			auto_free char *other = printable(importer->condition_values.items[place]);

			return fail(
				"\"%s\" is \"%s\" here and \"%s\" above, and such values can't be "
				"pooled; add --metric '%s' to compare within each",
				name, own, other, name);
		}
	}
	return 0;
}

/* Without --boot, the n-th rows of a variant's metrics make up its n-th boot. */
static uint32_t next_row_number(struct importer *importer, uint32_t metric, uint32_t variant)
{
	char key[32];
	uint32_t place;

	snprintf(key, sizeof(key), "%u %u", metric, variant);
	place = index_find(&importer->tallies, key);
	if (place != NOWHERE)
		return ++importer->rows[place];
	index_add(&importer->tallies, key, importer->tally_count);
	return *APPEND(importer->rows, importer->tally_count) = 1;
}

static uint32_t find_boot(struct importer *importer, const struct row *row, uint32_t metric,
			  uint32_t variant)
{
	struct study *study = importer->study;
	const char *label = importer->options->boot ? used_cell(importer, row, USE_BOOT) : NULL;
	size_t count = study->boot_count;
	char key[MAX_NAME + 64];
	double number = NAN;
	uint32_t place;

	if (label)
		snprintf(key, sizeof(key), "%u %zu %s", variant, importer->file, label);
	else
		snprintf(key, sizeof(key), "%u %u", variant,
			 next_row_number(importer, metric, variant));
	place = index_find(&importer->boots, key);
	if (place != NOWHERE)
		return place;
	index_add(&importer->boots, key, count);
	if (label)
		parse_double(label, &number);
	*APPEND(importer->boot_numbers, count) = number;
	return study_add_boot(study,
			      (struct study_boot){ .variant = variant, .slot = (uint32_t)count });
}

static int add_run(struct importer *importer, const struct row *row, const struct figure *figure)
{
	struct study *study = importer->study;
	uint32_t variant = study_variant(study, used_cell(importer, row, USE_VARIANT));
	const char *left_out = cell_of(row, importer->left_out);
	struct metric *metric = find_metric(importer, row);
	struct open_figure place;

	if (!metric)
		return -EINVAL;
	if (study->variant_count > MAX_VARIANTS)
		return fail("more than %d variants; does --variant name the right column?",
			    MAX_VARIANTS);
	if (++importer->values > MAX_VALUES)
		return fail("more than %d values; report on fewer metrics at a time", MAX_VALUES);
	place = (struct open_figure){ .metric = (uint32_t)(metric - study->metrics),
				      .run = (uint32_t)metric->run_count };
	if (!*left_out && check_guards(importer, row, place.metric))
		return -EINVAL;
	decimal_marks_add(&importer->marks, figure, place, used_cell(importer, row, USE_VALUE),
			  row->line);
	metric_add_run(metric, (struct run){
				       .value = figure->value,
				       .left_out = study_intern(study, *left_out ? left_out : NULL),
				       .boot = find_boot(importer, row, place.metric, variant),
			       });
	return 0;
}

static bool names_everything(const struct importer *importer, const struct row *row)
{
	for (size_t i = 0; i < importer->use_count; i++)
		if (i != USE_VALUE && !*used_cell(importer, row, i))
			return false;
	return true;
}

int import_row(const struct row *row, void *context)
{
	struct importer *importer = context;
	const char *value = used_cell(importer, row, USE_VALUE);
	struct figure figure = read_figure(value);
	bool is_number = figure.kind != FIGURE_INVALID && figure.kind != FIGURE_MISSING;

	if (row->line <= importer->header.line || (!is_number && header_is(&importer->header, row)))
		return 0;
	message_place(importer->path, row->line);
	if ((row->count == 1 && !is_number) ||
	    (row->cells[0][0] == '#' && (!is_number || row->cells[0][1] == ' ')))
		return skip(&importer->remarks, row);
	if (is_total(row) && (!names_everything(importer, row) ||
			      (used_cell(importer, row, USE_VARIANT) == row->cells[0])))
		return skip(&importer->totals, row);
	if (figure.kind == FIGURE_MISSING && row->count <= importer->header.names.count)
		return skip(&importer->empty, row);
	if (is_summary(importer, row))
		return skip(&importer->totals, row);
	if (check_cells(importer, row))
		return -EINVAL;
	if (!is_number) {
		auto_free char *shown = printable(value);

		return fail(
			"\"%s\" in column \"%s\" is no number; write it without a unit, or leave "
			"the cell empty",
			shown, importer->uses[USE_VALUE].name);
	}
	if (importer->options->decimal && figure.kind == FIGURE_CLEAR &&
	    figure.mark != importer->options->decimal)
		return fail("\"%s\" goes against --decimal", value);
	return add_run(importer, row, &figure);
}
