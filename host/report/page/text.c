/* The page for a terminal. Nothing is cut: what doesn't fit the width goes on to the next line. */
#include "host/base/base.h"
#include "host/report/page/private.h"

#define WIDTH 100
#define GAP 2
#define LABEL_WIDTH 14
/* No column shrinks below this, so that any character fits. */
#define LEAST_COLUMN 4

static void put(const struct page *page, enum tone tone, const char *text, size_t size)
{
	static const char *const colours[] = {
		[TONE_GOOD] = "\033[32m", [TONE_BAD] = "\033[31m", [TONE_CAUTION] = "\033[33m"
	};
	bool coloured = page->colour && tone != TONE_PLAIN;

	fprintf(page->out, "%s%.*s%s", coloured ? colours[tone] : "", (int)size, text,
		coloured ? "\033[0m" : "");
}

struct line {
	const char *text;
	size_t size, columns;
};

/* Takes the next line off the text, ending it at a space where there is one. */
static struct line next_line(const char **text, size_t width)
{
	struct line line = { .text = *text };
	const char *space;

	line.size = fit_columns(line.text, width, &line.columns);
	if (line.text[line.size] && line.text[line.size] != ' ' &&
	    (space = memrchr(line.text, ' ', line.size)) && space > line.text) {
		auto_free char *head = xasprintf("%.*s", (int)(space - line.text), line.text);

		line.size = strlen(head);
		line.columns = text_columns(head);
	}
	*text += line.size + strspn(line.text + line.size, " ");
	return line;
}

/* The first line's indent is written already. */
static void put_wrapped(const struct page *page, const char *text, int indent)
{
	for (int before = 0; *text; before = indent) {
		struct line line = next_line(&text, (size_t)(WIDTH - indent));

		fprintf(page->out, "%*s%.*s\n", before, "", (int)line.size, line.text);
	}
}

static void heading(struct page *page, int level, const char *text)
{
	size_t columns = text_columns(text);

	if (page->begun)
		fputc('\n', page->out);
	put_wrapped(page, text, 0);
	for (size_t i = 0; i < columns && i < WIDTH; i++)
		fputc(level == 1 ? '=' : '-', page->out);
	fputc('\n', page->out);
	page->after_heading = true;
}

static void part(struct page *page)
{
	if (!page->after_heading)
		fputc('\n', page->out);
	page->after_heading = false;
}

static void paragraph(struct page *page, const char *text)
{
	part(page);
	put_wrapped(page, text, 0);
}

static void list(struct page *page, bool opens)
{
	if (opens)
		part(page);
}

static void item(struct page *page, enum tone tone, const char *label, const char *text)
{
	int width = label ? LABEL_WIDTH : 2;

	if (!label)
		label = "-";
	put(page, tone, label, strlen(label));
	fprintf(page->out, "%*s", width - (int)strlen(label), "");
	put_wrapped(page, text, width);
}

/* Narrows the widest column, words before numbers, until the table fits. */
static size_t *column_widths(const struct table *table)
{
	size_t *widths = xcalloc(table->column_count, sizeof(*widths));
	size_t total = GAP * (table->column_count - 1);

	for (size_t column = 0; column < table->column_count; column++) {
		widths[column] = text_columns(table->columns[column].title);
		for (size_t i = column; i < table->cell_count; i += table->column_count) {
			size_t columns = text_columns(table->cells[i].text);

			if (columns > widths[column])
				widths[column] = columns < WIDTH ? columns : WIDTH;
		}
		total += widths[column];
	}
	for (; total > WIDTH; total--) {
		size_t widest = 0, most = 0;

		for (size_t i = 0; i < table->column_count; i++) {
			size_t room = table->columns[i].numeric ? widths[i] : 3 * widths[i];

			if (widths[i] > LEAST_COLUMN && room > most) {
				widest = i;
				most = room;
			}
		}
		widths[widest] -= most > 0;
	}
	return widths;
}

static void put_row(const struct page *page, const struct table *table, const size_t *widths,
		    const char **rests, const struct table_cell *cells)
{
	for (bool more = true; more;) {
		size_t spaces = 0;

		more = false;
		for (size_t i = 0; i < table->column_count; i++) {
			struct line line = next_line(&rests[i], widths[i]);
			size_t padding = widths[i] - line.columns;

			if (table->columns[i].numeric)
				spaces += padding;
			if (line.size) {
				fprintf(page->out, "%*s", (int)spaces, "");
				put(page, cells ? cells[i].tone : TONE_PLAIN, line.text, line.size);
				spaces = 0;
			}
			spaces += GAP + (table->columns[i].numeric ? 0 : padding);
			more |= *rests[i] != '\0';
		}
		fputc('\n', page->out);
	}
}

static void put_table(struct page *page, const struct table *table)
{
	auto_free const char **rests = xcalloc(table->column_count, sizeof(*rests));
	auto_free size_t *widths = column_widths(table);

	part(page);
	for (size_t i = 0; i < table->column_count; i++)
		rests[i] = table->columns[i].title;
	put_row(page, table, widths, rests, NULL);
	for (size_t row = 0; row < table->cell_count; row += table->column_count) {
		for (size_t i = 0; i < table->column_count; i++)
			rests[i] = table->cells[row + i].text;
		put_row(page, table, widths, rests, &table->cells[row]);
	}
}

const struct page_style text_style = { heading, paragraph, list, item, put_table };
