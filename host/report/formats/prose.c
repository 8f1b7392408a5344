/* Text and Markdown. */
#include "host/base/base.h"
#include "host/report/report.h"
#include "host/report/sections/private.h"

static void write_page(struct page *page, const struct report *report)
{
	sections_fleet(page, report, false);
	for (size_t i = 0; shows_each_machine(report) && i < report->comparison_count; i++) {
		const struct section_context context = { page, report, &report->comparisons[i], i,
							 report->options.all };

		section_answer(&context);
		section_slots(&context);
		section_remarks(&context);
		section_factors(&context);
		section_overall(&context);
		section_metrics(&context);
		section_ablation(&context);
		section_noise(&context);
		section_doubts(&context);
		section_variants(&context);
		section_builds(&context);
		section_notes(&context);
	}
	page_flush(page);
}

static void write_text(FILE *out, const struct report *report)
{
	write_page(&(struct page){ .out = out, .style = &text_style, .colour = wants_colour(out) },
		   report);
}

static void write_markdown(FILE *out, const struct report *report)
{
	write_page(&(struct page){ .out = out, .style = &markdown_style }, report);
}

static const struct view text_view = { "text", write_text, .explains = false };
VIEW_REGISTER(text_view);

static const struct view md_view = { "md", write_markdown, .explains = false };
VIEW_REGISTER(md_view);
