/* One page that needs nothing else: no script, no font, no request. */
#include "host/base/base.h"
#include "host/report/charts/chart.h"
#include "host/report/model/private.h"
#include "host/report/report.h"

/* With more rows of charts than this, a metric's charts are folded until they are asked for. */
#define MAX_OPEN_ROWS 60

EMBED_TEXT(report_css, "host/report/charts/report.css");

static void put_head(FILE *out, const struct report *report)
{
	fputs("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	      "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	      "<meta http-equiv=\"Content-Security-Policy\" "
	      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>",
	      out);
	if (has_many_machines(report))
		fprintf(out, "%zu machines", report->fleet.count);
	else
		write_markup(out, report->comparisons[0].study.title);
	fprintf(out, " - bootvet</title>\n<style>\n%s%s</style>\n</head>\n<body>\n", report_css,
		report->flames ? FLAMES_STYLE : "");
}

static void open_details(FILE *out, bool open, const char *title, const char *aside)
{
	fprintf(out, "<details%s><summary>", open ? " open" : "");
	write_markup(out, title);
	fputs(" <span>", out);
	write_markup(out, aside);
	fputs("</span></summary>\n", out);
}

static char *say_tally(const struct analysis *analysis)
{
	char *text =
		xasprintf("%s is better", analysis->metric->higher_is_better ? "higher" : "lower");

	for (enum verdict verdict = VERDICT_FASTER; verdict <= VERDICT_SAME; verdict++) {
		uint32_t count = 0;

		for (uint32_t i = 0; i < analysis->study->variant_count; i++)
			count += analysis->groups[i].versus.pair.verdict == verdict;
		if (count)
			xappend(&text, "; %u %s", count, verdict_word(analysis->metric, verdict));
	}
	return text;
}

static void put_metric(FILE *out, const struct analysis *analysis, bool open)
{
	auto_free char *title = say_metric(analysis->metric), *tally = say_tally(analysis);

	open_details(out, open, title, tally);
	fputs("<div class=\"panels\">\n", out);
	chart_boxes(out, analysis);
	chart_changes(out, analysis);
	fputs("</div>\n", out);
	chart_anchors(out, analysis);
	fputs("</details>\n", out);
}

static void put_charts(const struct section_context *context)
{
	const struct comparison *comparison = context->comparison;
	const struct analysis *analysis;
	size_t rows = 0;

	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++)
		rows += metric_is_headline(analysis->metric) ? analysis->measured : 0;
	if (comparison->study.metric_count)
		page_heading(context->page, 2, "Charts%s", say_kind(&comparison->study));
	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++)
		if (analysis->measured && metric_is_headline(analysis->metric))
			put_metric(context->page->out, analysis,
				   rows <= MAX_OPEN_ROWS ||
					   analysis == comparison_summary(comparison));
	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++)
		if (analysis->measured && !metric_is_headline(analysis->metric))
			put_metric(context->page->out, analysis, false);
}

/* The table of variants names the first few symbols. */
static void put_configs(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	FILE *out = context->page->out;

	for (uint32_t i = 0; i < study->variant_count; i++) {
		CLEANUP(changes_free)
		struct changes changes = changes_between(study, study->baseline, i);
		auto_free char *aside =
			xasprintf("%zu config symbol%s", changes.config.count,
				  changes.config.count == 1 ? " differs" : "s differ");

		if (!changes.config.count)
			continue;
		open_details(out, false, study->variants[i].name, aside);
		for (size_t j = 0; j < changes.config.count; j++) {
			fputs("<code>", out);
			write_markup(out, changes.config.items[j]);
			fputs("</code><br>\n", out);
		}
		fputs("</details>\n", out);
	}
}

static void put_comparison(struct page *page, const struct report *report, size_t index)
{
	const struct section_context context = { page, report, &report->comparisons[index], index,
						 report->options.all };
	struct section_context in_full = context;

	in_full.all = true;
	section_answer(&context);
	section_overview(&context);
	section_slots(&context);
	section_remarks(&in_full);
	section_overall(&context);
	section_factors(&context);
	section_ablation(&context);
	put_charts(&context);
	chart_residency(&context);
	chart_curve(&context);
	section_metrics(&context);
	section_noise(&context);
	section_doubts(&context);
	chart_sizes(&context);
	section_variants(&in_full);
	put_configs(&context);
	section_builds(&context);
	section_notes(&context);
	page_flush(page);
}

/* Links to the first part's sections, and to each further part. */
static void put_navigation(FILE *out, const struct strlist *headings)
{
	size_t parts = 0;

	fputs("<nav>", out);
	for (size_t i = 0; i < headings->count; i++) {
		bool is_title = headings->items[i][0] == '1';

		parts += is_title;
		if (!is_title && parts > 1)
			continue;
		fprintf(out, "<a href=\"#part%zu\">", i);
		write_markup(out, i ? headings->items[i] + 1 : "Answer");
		fputs("</a> ", out);
	}
	fputs("</nav>\n", out);
}

static void write_html(FILE *out, const struct report *report)
{
	auto_free char *body = NULL;
	size_t size = 0;
	struct page page = { .out = xmemstream(&body, &size), .style = &html_style };

	sections_fleet(&page, report, true);
	for (size_t i = 0; shows_each_machine(report) && i < report->comparison_count; i++)
		put_comparison(&page, report, i);
	if (report->flames) {
		page.style->heading(&page, 2, "Flame graphs");
		fputs(report->flames, page.out);
	}
	fclose(page.out);
	put_head(out, report);
	put_navigation(out, &page.headings);
	fwrite(body, 1, size, out);
	fputs("</body>\n</html>\n", out);
	strlist_free(&page.headings);
}

static const struct view html_view = { "html", write_html, .explains = true };
VIEW_REGISTER(html_view);
