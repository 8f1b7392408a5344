/* Every variant against every load, in one table. */
#include "host/report/sections/private.h"

static void add_cell(struct table *table, const struct analysis *analysis, uint32_t variant)
{
	const struct versus *versus = &analysis->groups[variant].versus;
	const struct pair *pair = &versus->pair;
	auto_free char *size = say_size(pair->estimate.change);

	if (!analysis->groups[variant].compared)
		table_add(table, TONE_CAUTION, "not measured");
	else if (is_difference(pair->verdict))
		table_take(table, verdict_tone(pair->verdict),
			   xasprintf("%s %s", size, verdict_name(pair->verdict)));
	else
		table_take(table, TONE_PLAIN, say_verdict(analysis, versus));
}

void section_overview(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	auto_free struct column *columns = xcalloc(study->metric_count + 2, sizeof(*columns));
	auto_strlist struct strlist titles = { 0 };
	struct table table = { .columns = columns, .column_count = 1 };
	const struct analysis *analysis;

	columns[0].title = "variant";
	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++) {
		auto_free char *title = printable(analysis->metric->name);

		if (!metric_is_headline(analysis->metric) ||
		    !analysis->groups[study->baseline].count)
			continue;
		xadd(&titles, title);
		columns[table.column_count++].title = titles.items[titles.count - 1];
	}
	if (!titles.count || study->variant_count < 2)
		return;
	for (uint32_t variant = 0; variant < study->variant_count; variant++) {
		if (variant == study->baseline)
			continue;
		table_add(&table, TONE_PLAIN, study->variants[variant].name);
		for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++)
			if (metric_is_headline(analysis->metric) &&
			    analysis->groups[study->baseline].count)
				add_cell(&table, analysis, variant);
	}
	page_heading(context->page, 2, "Overview");
	page_paragraph(context->page, "Each variant against %s.",
		       study->variants[study->baseline].name);
	page_table(context->page, &table);
}
