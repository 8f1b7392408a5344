/* The page in GitHub's Markdown. */
#include "host/report/page/private.h"

#include <ctype.h>

/* Whether the character could start a link, a mention, an emoji or any other markup here. */
static bool is_markup(const char *text, const char *at)
{
	bool in_word = at > text && isalnum((unsigned char)at[-1]) && isalnum((unsigned char)at[1]);

	if (*at == '_')
		return !in_word;
	if (*at == ':')
		return at[1] && at[1] != ' ';
	if (*at == '.' && at - text >= 3 && strncasecmp(at - 3, "www", 3) == 0)
		return true;
	return strchr("\\`*[]<>|&~#$@!", *at);
}

void write_markdown_text(FILE *out, const char *text)
{
	for (const char *at = text; *at; at++) {
		if (is_markup(text, at))
			fputc('\\', out);
		fputc(*at, out);
	}
}

/* At the start of a block, spaces would make code, and "- " or "1. " a list. */
static void put_block(FILE *out, const char *text)
{
	size_t digits;

	text += strspn(text, " ");
	digits = strspn(text, "0123456789");
	if (text[digits] && strchr(digits ? ".)" : "-+=", text[digits])) {
		fprintf(out, "%.*s\\%c", (int)digits, text, text[digits]);
		text += digits + 1;
	}
	write_markdown_text(out, text);
	fputc('\n', out);
}

static void heading(struct page *page, int level, const char *text)
{
	fprintf(page->out, "%s%.*s ", page->begun ? "\n" : "", level, "######");
	put_block(page->out, text);
}

static void paragraph(struct page *page, const char *text)
{
	fputc('\n', page->out);
	put_block(page->out, text);
}

static void list(struct page *page, bool opens)
{
	if (opens)
		fputc('\n', page->out);
}

static void item(struct page *page, enum tone tone, const char *label, const char *text)
{
	(void)tone;
	fputs("- ", page->out);
	if (label)
		fprintf(page->out, "**%s** ", label);
	put_block(page->out, text);
}

static void put_table(struct page *page, const struct table *table)
{
	fputs("\n|", page->out);
	for (size_t i = 0; i < table->column_count; i++)
		fprintf(page->out, " %s |", table->columns[i].title);
	fputs("\n|", page->out);
	for (size_t i = 0; i < table->column_count; i++)
		fputs(table->columns[i].numeric ? "--:|" : "---|", page->out);
	for (size_t row = 0; row < table->cell_count; row += table->column_count) {
		fputs("\n|", page->out);
		for (size_t i = 0; i < table->column_count; i++) {
			fputc(' ', page->out);
			write_markdown_text(page->out, table->cells[row + i].text);
			fputs(" |", page->out);
		}
	}
	fputc('\n', page->out);
}

const struct page_style markdown_style = { heading, paragraph, list, item, put_table };
