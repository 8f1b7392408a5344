/* The tables of results: the overall figure, then each metric by variant. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

/* With more variants than this, a metric shows the baseline and its best and worst few. */
#define MAX_ROWS 12
#define EXTREMES 2
#define MAX_HIDDEN_NAMES 6

static const struct column columns[] = {
	{ "metric", false },	  { "variant", false }, { "boots", true },
	{ "mean", true },	  { "of best", true },	{ "change", true },
	{ "95% interval", true }, { "verdict", false }, { "need", true },
};

/* Boots, mean, of best, interval and need: without them, the verdict fits on a narrow screen. */
#define MINOR_COLUMNS (1U << 2 | 1U << 3 | 1U << 4 | 1U << 6 | 1U << 8)

static void add_row(struct table *table, const struct analysis *analysis, uint32_t variant,
		    char *title)
{
	const struct group *group = &analysis->groups[variant];
	const struct versus *versus = &group->versus;

	table_take(table, TONE_PLAIN, title);
	table_add(table, TONE_PLAIN, analysis->study->variants[variant].name);
	table_take(table, TONE_PLAIN, xasprintf("%u", group->count));
	table_take(table, TONE_PLAIN, say_value(group->mean));
	table_take(table, TONE_PLAIN,
		   isnan(group->factor) ? NULL : xasprintf("%.3f", group->factor));
	if (group->compared) {
		table_take(table, TONE_PLAIN, say_change(versus->pair.estimate.change));
		table_take(table, TONE_PLAIN, say_interval(&versus->pair.estimate));
		table_take(table, verdict_tone(versus->pair.verdict),
			   say_verdict(analysis, versus));
		if (!isnan(versus->more_boots))
			table_take(table, TONE_PLAIN, xasprintf("+%.0f", versus->more_boots));
	}
	table_end_row(table);
}

static void add_gap(struct table *table, uint32_t hidden)
{
	table_add(table, TONE_PLAIN, NULL);
	table_take(table, TONE_PLAIN, xasprintf("(%u more)", hidden));
	table_end_row(table);
}

/* The baseline, then the others from best to worst. */
static void add_metric(struct table *table, const struct analysis *analysis, char *title, bool all)
{
	uint32_t baseline = analysis->study->baseline, others = analysis->measured, place = 0;
	auto_free uint32_t *ranks = rank_variants(analysis);

	if (analysis->groups[baseline].count) {
		add_row(table, analysis, baseline, title);
		title = NULL;
		others--;
	}
	all |= analysis->measured <= MAX_ROWS;
	for (uint32_t i = 0; i < analysis->measured; i++) {
		if (ranks[i] == baseline)
			continue;
		if (all || place < EXTREMES || place >= others - EXTREMES) {
			add_row(table, analysis, ranks[i], title);
			title = NULL;
		} else if (place == EXTREMES) {
			add_gap(table, others - 2 * EXTREMES);
		}
		place++;
	}
	free(title);
}

void section_overall(const struct section_context *context)
{
	const struct comparison *comparison = context->comparison;
	struct table table = TABLE_OF(columns);

	if (!comparison->overall || !comparison->overall->measured)
		return;
	page_heading(context->page, 2, "Overall%s", say_kind(&comparison->study));
	page_paragraph(context->page,
		       "The geometric mean of %zu metrics, as a cost beside %s: lower is better.",
		       comparison->overall_of.count,
		       comparison->study.variants[comparison->study.baseline].name);
	table.minor = MINOR_COLUMNS;
	add_metric(&table, comparison->overall, NULL, true);
	page_table(context->page, &table);
}

/* The load that an energy stands beside, or NULL. */
static const struct analysis *load_of(const struct comparison *comparison,
				      const struct metric *metric)
{
	auto_free char *name = xstrdup(metric->name);
	uint32_t place;

	if (!metric_is_energy(metric))
		return NULL;
	*strrchr(name, '.') = '\0';
	place = index_find(&comparison->study.metric_index, name);
	return place == NOWHERE ? NULL : &comparison->analyses[place];
}

bool metric_is_shown(const struct section_context *context, const struct analysis *analysis)
{
	const struct metric *metric = analysis->metric;
	const struct analysis *load = load_of(context->comparison, metric);
	bool minor = load ? load->metric->bytes != 0
			  : (metric->role == ROLE_COUNTER && !metric_is_energy(metric)) ||
				     metric->bytes != 0;

	return analysis->measured && (context->all || !minor);
}

/* Counters and the points of the curve are many, so a variant gets one line for them. */
static void list_hidden_differences(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	size_t lines = 0;

	for (uint32_t variant = 0; variant < study->variant_count; variant++) {
		auto_strlist struct strlist parts = { 0 };
		auto_free char *text = NULL;

		for (uint32_t i = 0; i < study->metric_count; i++) {
			const struct analysis *analysis = &context->comparison->analyses[i];
			const struct pair *pair = &analysis->groups[variant].versus.pair;
			auto_free char *change = NULL;

			if (metric_is_shown(context, analysis) || !is_difference(pair->verdict))
				continue;
			change = say_change(pair->estimate.change);
			xaddf(&parts, "%s %s", analysis->metric->name, change);
		}
		text = say_names(&parts, MAX_HIDDEN_NAMES);
		if (parts.count && lines++ < MAX_ROWS)
			page_item(context->page, TONE_PLAIN, NULL, "%s differs in %s",
				  study->variants[variant].name, text);
	}
	if (lines > MAX_ROWS)
		page_item(context->page, TONE_PLAIN, NULL, "and %zu more", lines - MAX_ROWS);
}

static bool needs_more_boots(const struct table *table)
{
	for (size_t i = table->column_count - 1; i < table->cell_count; i += table->column_count)
		if (*table->cells[i].text)
			return true;
	return false;
}

static void add_shown(const struct section_context *context, const struct analysis *analysis,
		      struct table *table)
{
	char *title;

	if (!metric_is_shown(context, analysis))
		return;
	title = say_metric(analysis->metric);
	if (analysis->metric->higher_is_better)
		xappend(&title, " ^");
	add_metric(table, analysis, title, context->all);
}

static void add_role(const struct section_context *context, enum role role, struct table *table)
{
	const struct comparison *comparison = context->comparison;

	for (uint32_t i = 0; i < comparison->study.metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];
		auto_free char *name = NULL;
		uint32_t energy;

		if (analysis->metric->role != role || load_of(comparison, analysis->metric))
			continue;
		add_shown(context, analysis, table);
		name = xasprintf("%s" ENERGY_SUFFIX, analysis->metric->name);
		energy = index_find(&comparison->study.metric_index, name);
		if (energy != NOWHERE && metric_is_energy(comparison->analyses[energy].metric))
			add_shown(context, &comparison->analyses[energy], table);
	}
}

void section_metrics(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	struct table table = TABLE_OF(columns);
	bool higher = false, shortened = false;
	size_t hidden = 0;

	for (uint32_t i = 0; i < study->metric_count; i++) {
		const struct analysis *analysis = &context->comparison->analyses[i];
		bool shown = metric_is_shown(context, analysis);

		hidden += analysis->measured && !shown;
		higher |= shown && analysis->metric->higher_is_better;
		shortened |= shown && !context->all && analysis->measured > MAX_ROWS;
	}
	table.minor = MINOR_COLUMNS;
	for (enum role role = ROLE_SPEED; role <= ROLE_OTHER; role++)
		add_role(context, role, &table);
	if (!table.cell_count && !hidden)
		return;
	page_heading(context->page, 2, "Metrics%s", say_kind(study));
	page_paragraph(context->page, "Changes are from %s. Lower is better%s.%s%s",
		       study->variants[study->baseline].name,
		       higher ? ", except where ^ marks a metric" : "",
		       needs_more_boots(&table)
			       ? " \"need\" is how many more boots of each would settle the case."
			       : "",
		       shortened ? " --all shows every variant." : "");
	page_table(context->page, &table);
	if (hidden)
		page_paragraph(context->page,
			       "--all shows %zu more metric%s: counters, and points of the memory "
			       "latency curve.",
			       hidden, PLURAL(hidden));
	list_hidden_differences(context);
}
