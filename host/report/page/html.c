/* The page's parts in HTML. */
#include "host/base/base.h"
#include "host/report/page/private.h"

void write_markup(FILE *out, const char *text)
{
	auto_free char *plain = printable(text);

	for (const char *at = plain; *at; at++)
		if (strchr("&<>\"'", *at))
			fprintf(out, "&#%d;", *at);
		else
			fputc(*at, out);
}

const char *tone_class(enum tone tone)
{
	static const char *const names[] = { [TONE_PLAIN] = "plain",
					     [TONE_GOOD] = "good",
					     [TONE_BAD] = "bad",
					     [TONE_CAUTION] = "caution" };

	return names[tone];
}

static void heading(struct page *page, int level, const char *text)
{
	fprintf(page->out, "<h%d id=\"part%zu\">", level, page->headings.count);
	xaddf(&page->headings, "%d%s", level, text);
	write_markup(page->out, text);
	fprintf(page->out, "</h%d>\n", level);
}

static void paragraph(struct page *page, const char *text)
{
	fputs("<p>", page->out);
	write_markup(page->out, text);
	fputs("</p>\n", page->out);
}

static void list(struct page *page, bool opens)
{
	fputs(opens ? "<ul>\n" : "</ul>\n", page->out);
}

static void item(struct page *page, enum tone tone, const char *label, const char *text)
{
	if (label)
		fprintf(page->out, "<li class=\"labelled\"><b class=\"%s\">%s</b> <span>",
			tone_class(tone), label);
	else
		fputs("<li><span>", page->out);
	write_markup(page->out, text);
	fputs("</span></li>\n", page->out);
}

static void put_cell(FILE *out, const char *tag, const struct table *table, size_t column,
		     enum tone tone, const char *text)
{
	const bool numeric = table->columns[column].numeric;
	const bool minor = table_column_is_minor(table, column);

	fprintf(out, "<%s", tag);
	if (numeric || minor || tone != TONE_PLAIN)
		fprintf(out, " class=\"%s%s%s\"", numeric ? "number " : "", minor ? "minor " : "",
			tone_class(tone));
	fputc('>', out);
	write_markup(out, text);
	fprintf(out, "</%s>", tag);
}

static void put_table(struct page *page, const struct table *table)
{
	fputs("<div class=\"scroll\"><table>\n<thead><tr>", page->out);
	for (size_t i = 0; i < table->column_count; i++)
		put_cell(page->out, "th", table, i, TONE_PLAIN, table->columns[i].title);
	fputs("</tr></thead>\n<tbody>\n", page->out);
	for (size_t row = 0; row < table->cell_count; row += table->column_count) {
		const struct table_cell *cells = &table->cells[row];

		fputs(*cells[0].text ? "<tr class=\"first\">" : "<tr>", page->out);
		for (size_t i = 0; i < table->column_count; i++)
			put_cell(page->out, "td", table, i, cells[i].tone, cells[i].text);
		fputs("</tr>\n", page->out);
	}
	fputs("</tbody></table></div>\n", page->out);
}

const struct page_style html_style = { heading, paragraph, list, item, put_table };
