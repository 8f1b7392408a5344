/* What each step of a chain of variants gains, and whether separate gains add up. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"
#include "host/report/sections/private.h"

static void add_step(struct table *table, const struct analysis *analysis,
		     const struct ablation_step *step)
{
	const struct study_variant *variants = analysis->study->variants;

	table_add(table, TONE_PLAIN, variants[step->own.b].name);
	table_add(table, TONE_PLAIN, variants[step->own.a].name);
	table_take(table, TONE_PLAIN, say_estimate(&step->own.estimate));
	table_add(table, verdict_tone(step->own.verdict),
		  step->own.withheld ? "none" : verdict_name(step->own.verdict));
	table_take(table, TONE_PLAIN, say_estimate(&step->total.estimate));
}

static void list_combination(struct page *page, const struct analysis *analysis,
			     const struct combination *combination)
{
	static const char *const conclusions[] = {
		[ADDITION_INCONCLUSIVE] = "the data can't say whether they add up",
		[ADDITION_ADDS_UP] = "they add up",
		[ADDITION_BETTER] = "they do better together",
		[ADDITION_WORSE] = "they do worse together",
	};
	auto_free char *separate = NULL, *combined = NULL, *difference = NULL, *names = NULL;
	auto_strlist struct strlist parts = { 0 };
	struct sum_of_parts sum;

	if (!add_up(analysis, combination, &sum))
		return;
	for (size_t i = 0; i < combination->part_count; i++)
		xadd(&parts, analysis->study->variants[combination->parts[i]].name);
	names = xjoin(&parts, " + ");
	separate = say_change(sum.separate);
	combined = say_change(sum.combined);
	difference = say_estimate(&sum.difference);
	page_item(page, TONE_PLAIN, NULL,
		  "%s is %s: %s. Apart they make %s, together %s, a difference of %s.",
		  analysis->study->variants[combination->variant].name, names,
		  conclusions[sum.verdict], separate, combined, difference);
}

/* A variant that comes straight from the baseline has its row among the metrics already. */
static bool has_chains(const struct comparison *comparison)
{
	const struct study *study = &comparison->study;

	for (uint32_t i = 0; i < study->variant_count; i++)
		if (study->variants[i].from != NOWHERE &&
		    study->variants[i].from != study->baseline)
			return true;
	return comparison->combination_count > 0;
}

void section_ablation(const struct section_context *context)
{
	static const struct column columns[] = {
		{ "variant", false }, { "from", false },	 { "own change", true },
		{ "verdict", false }, { "running total", true },
	};
	const struct comparison *comparison = context->comparison;
	const struct analysis *analysis = comparison_summary(comparison);
	struct table table = TABLE_OF(columns);
	struct ablation_step step;

	if (!analysis || !has_chains(comparison))
		return;
	for (uint32_t i = 0; i < comparison->study.variant_count; i++)
		if (ablation_step(analysis, i, &step))
			add_step(&table, analysis, &step);
	if (!table.cell_count)
		return;
	page_heading(context->page, 2, "Ablation: %s", analysis->metric->name);
	page_table(context->page, &table);
	for (size_t i = 0; i < comparison->combination_count; i++)
		list_combination(context->page, analysis, &comparison->combinations[i]);
}
