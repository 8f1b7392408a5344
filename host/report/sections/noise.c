/* How far the results can be trusted: noise, drift, and a second opinion where there is doubt. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

#define MAX_DOUBT_ROWS 16
#define FEW_VARIANTS 12
#define MAX_OUTLIERS 4

/* For the variant with the fewest boots. */
static double detectable(const struct analysis *analysis)
{
	double most = NAN;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++)
		if (analysis->groups[i].compared)
			most = fmax(most, analysis->groups[i].versus.detectable);
	return most;
}

static char *say_drift(const struct drift *drift)
{
	char *text = say_change(drift->trend.change);

	if (drift->past_limit && fabs(drift->bow.change) > fabs(drift->trend.change)) {
		auto_free char *bow = say_change(drift->bow.change);

		xappend(&text, ", %s midway", bow);
	}
	return text;
}

void section_noise(const struct section_context *context)
{
	static const struct column columns[] = {
		{ "metric", false }, { "within a boot", true }, { "between boots", true },
		{ "drift", true },   { "detectable", true },	{ "F", true },
		{ "p", true },
	};
	struct table table = TABLE_OF(columns);
	const struct analysis *analysis;

	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++) {
		if (!metric_is_shown(context, analysis) ||
		    (analysis->df == 0 && !isfinite(analysis->within_noise)))
			continue;
		table_add(&table, TONE_PLAIN, analysis->metric->name);
		table_take(&table, TONE_PLAIN, say_percent(analysis->within_noise));
		table_take(&table, TONE_PLAIN, say_percent(analysis->between_noise));
		table_take(&table, analysis->drift.past_limit ? TONE_CAUTION : TONE_PLAIN,
			   say_drift(&analysis->drift));
		table_take(&table, TONE_PLAIN, say_percent(detectable(analysis)));
		table_take(&table, TONE_PLAIN, say_value(analysis->f));
		table_take(&table, TONE_PLAIN, say_p(analysis->p));
	}
	if (!table.cell_count)
		return;
	page_heading(context->page, 2, "Noise");
	page_paragraph(
		context->page,
		"Noise is a standard deviation.%s \"detectable\" is the smallest change that "
		"would get a verdict 4 times in 5. F and p are the ANOVA's.",
		context->comparison->study.in_order
			? " Drift is the baseline's, from the first slot to the last."
			: "");
	page_table(context->page, &table);
}

static char *say_outliers(const struct section_context *context, const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	auto_strlist struct strlist outliers = { 0 };

	for (size_t i = 0; i < analysis->sample_count; i++) {
		const struct study_boot *boot = &study->boots[analysis->samples[i].boot];
		auto_free char *value = NULL;

		if (!analysis->samples[i].outlier)
			continue;
		value = say_value(analysis->samples[i].value);
		if (study->from_csv)
			xaddf(&outliers, "%s of %s", value, study->variants[boot->variant].name);
		else
			xaddf(&outliers, "%s of %s in slot %u", value,
			      study->variants[boot->variant].name, boot->slot);
	}
	return say_names(&outliers, context->report->options.all ? 0 : MAX_OUTLIERS);
}

static void list_doubt(const struct section_context *context, const struct analysis *analysis)
{
	auto_free char *outliers = say_outliers(context, analysis);
	auto_free char *text = NULL;

	if (analysis->unequal_variances)
		xappend(&text, "the variants' variances differ");
	if (analysis->outliers)
		xappend(&text, "%soutlier%s: %s", text ? "; " : "", PLURAL(analysis->outliers),
			outliers);
	if (analysis->drift.past_limit)
		xappend(&text, "%sthe baseline drifted past the limit", text ? "; " : "");
	if (text)
		page_item(context->page, TONE_CAUTION, NULL, "%s: %s", analysis->metric->name,
			  text);
}

/* With many variants, only those that were disturbed. */
static bool wants_second_opinion(const struct analysis *analysis, const struct versus *versus)
{
	if (versus->pair.withheld)
		return versus->pair.withheld == WITHHELD_DRIFT;
	if (analysis->measured <= FEW_VARIANTS)
		return analysis_doubtful(analysis) || analysis->drift.past_limit;
	return analysis->groups[versus->pair.b].has_outlier;
}

/* Returns whether it left any out. */
static bool add_second_opinions(const struct section_context *context,
				const struct analysis *analysis, struct table *table)
{
	const char *title = analysis->metric->name;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++) {
		const struct versus *versus = &analysis->groups[i].versus;

		if (!analysis->groups[i].compared ||
		    (!context->all && !wants_second_opinion(analysis, versus)))
			continue;
		if (!context->all && table->cell_count >= MAX_DOUBT_ROWS * table->column_count)
			return true;
		table_add(table, TONE_PLAIN, title);
		table_add(table, TONE_PLAIN, analysis->study->variants[i].name);
		table_take(table, TONE_PLAIN, say_estimate(&versus->anchored));
		table_take(table, TONE_PLAIN, say_estimate(&versus->robust));
		if (!versus->pair.withheld)
			table_add(table, verdict_tone(versus->robust_verdict),
				  verdict_word(analysis->metric, versus->robust_verdict));
		table_end_row(table);
		title = NULL;
	}
	return analysis->measured > FEW_VARIANTS && analysis_doubtful(analysis) && !context->all;
}

void section_doubts(const struct section_context *context)
{
	static const struct column columns[] = {
		{ "metric", false },	   { "variant", false },	{ "against anchors", true },
		{ "robust change", true }, { "robust verdict", false },
	};
	struct table table = TABLE_OF(columns);
	const struct analysis *analysis;
	bool hidden = false;

	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++)
		if (metric_is_shown(context, analysis))
			hidden |= add_second_opinions(context, analysis, &table);
	if (!table.cell_count && !hidden)
		return;
	page_heading(context->page, 2, "Second opinions");
	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++)
		if (metric_is_shown(context, analysis))
			list_doubt(context, analysis);
	page_paragraph(context->page,
		       "%sThe robust change is between 20%% trimmed means, and assumes no equal "
		       "variances (Yuen's test).%s",
		       context->comparison->study.in_order
			       ? "A boot's anchors are the baseline's boots before and after it. "
			       : "",
		       hidden ? " --all shows it for every variant." : "");
	page_table(context->page, &table);
}
