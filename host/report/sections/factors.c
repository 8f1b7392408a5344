/* What each factor of a design does. */
#include "host/report/sections/private.h"

size_t answer_factors(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	const struct analysis *analysis = comparison_summary(context->comparison);
	CLEANUP(factor_results_free) struct factor_results results = { 0 };
	CLEANUP(study_design_free) struct study_design design = { 0 };
	auto_free struct blame *blames = NULL;
	size_t items;

	study_design_read(study, &design);
	items = design_blame(&design, study, next_outcome(context, NULL), &blames);
	for (size_t i = 0; i < items; i++) {
		auto_free char *text = say_blame(&design.names, &blames[i]);

		page_item(context->page, TONE_BAD, "factor", "%s", text);
	}
	if (analysis)
		factors_analyse(analysis, &results);
	for (size_t i = 0; analysis && i < results.factors.count; i++) {
		const struct factor_result *factor = &results.factors.items[i];
		auto_free char *estimate = say_estimate(&factor->estimate);

		if (!is_difference(factor->verdict))
			continue;
		page_item(context->page, verdict_tone(factor->verdict), "factor", "%s is %s: %s %s",
			  factor->name, verdict_word(analysis->metric, factor->verdict),
			  analysis->metric->name, estimate);
		items++;
	}
	return items;
}

static void add_result(struct table *table, const struct analysis *analysis,
		       const struct factor_result *result, bool first)
{
	table_add(table, TONE_PLAIN, first ? analysis->metric->name : "");
	table_add(table, TONE_PLAIN, result->name);
	table_take(table, TONE_PLAIN, say_estimate(&result->estimate));
	table_add(table, verdict_tone(result->verdict),
		  isnan(result->estimate.change) ? "not measured"
						 : verdict_word(analysis->metric, result->verdict));
	table_take(table, TONE_PLAIN, say_names(&result->aliases, 3));
}

void section_factors(const struct section_context *context)
{
	static const struct column columns[] = {
		{ "metric", false },  { "factor", false },	  { "change", true },
		{ "verdict", false }, { "or else it is", false },
	};
	struct table table = TABLE_OF(columns);
	const struct analysis *analysis;
	bool interactions = false;

	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++) {
		CLEANUP(factor_results_free) struct factor_results results = { 0 };

		if (metric_is_shown(context, analysis))
			factors_analyse(analysis, &results);
		for (size_t j = 0; j < results.factors.count; j++)
			add_result(&table, analysis, &results.factors.items[j], j == 0);
		for (size_t j = 0; j < results.interactions.count; j++)
			add_result(&table, analysis, &results.interactions.items[j], false);
		interactions |= results.interactions.count > 0;
	}
	if (!table.cell_count)
		return;
	page_heading(context->page, 2, "Factors");
	page_table(context->page, &table);
	if (interactions)
		page_paragraph(context->page,
			       "A row such as a+b gives what the two factors do together "
			       "beyond the sum of what each does alone.");
}
