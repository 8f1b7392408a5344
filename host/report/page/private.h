/* What this folder gives to the rest of host/report. */
#pragma once

#include "host/report/report.h"
#include "lib/macro.h"
#include "lib/strlist.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * page.c
 *
 * A page for people: headings, paragraphs, lists and tables. The sections say what is on it, and a
 * style writes it as text, Markdown or HTML. All that passes through here is plain text.
 */

enum tone {
	TONE_PLAIN,
	TONE_GOOD,
	TONE_BAD,
	TONE_CAUTION,
};

struct column {
	const char *title;
	bool numeric; /* stands to the right */
};

struct table_cell {
	char *text;
	enum tone tone;
};

/* Cells are added row by row. A column that stays empty is not shown. */
struct table {
	const struct column *columns;
	size_t column_count;
	struct table_cell *cells;
	size_t cell_count;
	uint32_t minor; /* a bit for each column that a narrow screen leaves out */
};

#define TABLE_OF(list) ((struct table){ .columns = (list), .column_count = ARRAY_SIZE(list) })

void table_add(struct table *table, enum tone tone, const char *text);
/* Takes the text, and frees it. */
void table_take(struct table *table, enum tone tone, char *text);
bool table_column_is_minor(const struct table *table, size_t column);
/* Fills the rest of the row with empty cells. */
void table_end_row(struct table *table);

struct page {
	FILE *out;
	const struct page_style *style;
	bool colour;
	bool in_list;
	bool begun, after_heading;
	struct strlist headings; /* in HTML, each with its level in front */
};

/* Each gets printable text. */
struct page_style {
	void (*heading)(struct page *page, int level, const char *text);
	void (*paragraph)(struct page *page, const char *text);
	void (*list)(struct page *page, bool opens);
	void (*item)(struct page *page, enum tone tone, const char *label, const char *text);
	void (*table)(struct page *page, const struct table *table);
};

extern const struct page_style text_style, markdown_style, html_style;

/* Level 1 is the page's title. */
void page_heading(struct page *page, int level, const char *format, ...) PRINTF(3, 4);
void page_paragraph(struct page *page, const char *format, ...) PRINTF(2, 3);
/* Items in a row make a list. The label is a word or two of bootvet's own, or NULL. */
void page_item(struct page *page, enum tone tone, const char *label, const char *format, ...)
	PRINTF(4, 5);
/* Frees the table. One with no rows shows nothing. */
void page_table(struct page *page, struct table *table);
/* Ends the list, if one is open. */
void page_flush(struct page *page);

/* The HTML class of a tone. */
const char *tone_class(enum tone tone);

/*
 * unicode.c
 *
 * Text from users and kernels, made safe to show.
 */

/*
 * A copy on one line, in which damaged UTF-8, control characters and the marks that turn the
 * direction of writing are '?'.
 */
__attribute__((returns_nonnull)) char *printable(const char *text);
/* How many bytes of printable text fit so many columns of a terminal, and the columns they take. */
size_t fit_columns(const char *text, size_t limit, size_t *columns);
size_t text_columns(const char *text);
