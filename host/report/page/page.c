#include "host/base/base.h"
#include "host/report/page/private.h"

#include <stdarg.h>

void table_add(struct table *table, enum tone tone, const char *text)
{
	*APPEND(table->cells, table->cell_count) =
		(struct table_cell){ printable(text ? text : ""), tone };
}

void table_take(struct table *table, enum tone tone, char *text)
{
	table_add(table, tone, text);
	free(text);
}

bool table_column_is_minor(const struct table *table, size_t column)
{
	return column < 32 && table->minor >> column & 1;
}

void table_end_row(struct table *table)
{
	while (table->cell_count % table->column_count)
		table_add(table, TONE_PLAIN, NULL);
}

PRINTF(1, 0) static char *format_printable(const char *format, va_list arguments)
{
	auto_free char *text = NULL;

	if (vasprintf(&text, format, arguments) < 0)
		text = NULL;
	return printable(text ? text : format);
}

void page_flush(struct page *page)
{
	if (page->in_list)
		page->style->list(page, false);
	page->in_list = false;
}

void page_heading(struct page *page, int level, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = format_printable(format, arguments);
	va_end(arguments);
	page_flush(page);
	page->style->heading(page, level, text);
	page->begun = true;
}

void page_paragraph(struct page *page, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = format_printable(format, arguments);
	va_end(arguments);
	page_flush(page);
	page->style->paragraph(page, text);
}

void page_item(struct page *page, enum tone tone, const char *label, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = format_printable(format, arguments);
	va_end(arguments);
	if (!page->in_list)
		page->style->list(page, true);
	page->in_list = true;
	page->style->item(page, tone, label, text);
}

static bool column_is_empty(const struct table *table, size_t column)
{
	for (size_t i = column; i < table->cell_count; i += table->column_count)
		if (*table->cells[i].text)
			return false;
	return true;
}

void page_table(struct page *page, struct table *table)
{
	auto_free struct column *columns = xcalloc(table->column_count, sizeof(*columns));
	auto_free bool *kept = xcalloc(table->column_count, sizeof(*kept));
	struct table shown = { .columns = columns };

	for (size_t i = 0; i < table->column_count; i++) {
		kept[i] = !column_is_empty(table, i);
		if (kept[i] && table_column_is_minor(table, i))
			shown.minor |= 1U << shown.column_count;
		if (kept[i])
			columns[shown.column_count++] = table->columns[i];
	}
	for (size_t row = 0; row < table->cell_count; row += table->column_count)
		for (size_t i = 0; i < table->column_count; i++)
			if (kept[i])
				*APPEND(shown.cells, shown.cell_count) = table->cells[row + i];
	page_flush(page);
	if (shown.cell_count)
		page->style->table(page, &shown);
	for (size_t i = 0; i < table->cell_count; i++)
		free(table->cells[i].text);
	free(shown.cells);
	free(table->cells);
	table->cells = NULL;
	table->cell_count = 0;
}
