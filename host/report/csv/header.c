#include "host/base/base.h"
#include "host/report/csv/private.h"
#include "host/report/page/private.h"
#include "lib/number.h"

#include <ctype.h>

#define DELIMITERS ",;\t| "
#define FILLER " _-\t\n"
/* How many rows of titles and comments may stand above the header. */
#define MAX_TITLE_ROWS 100
#define MAX_LISTED 300

static bool alike(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, FILLER);
		b += strspn(b, FILLER);
		if (tolower((unsigned char)*a) != tolower((unsigned char)*b))
			return false;
		if (!*a)
			return true;
	}
}

static bool equal(const char *a, const char *b)
{
	return streq(a, b);
}

static size_t find_from(const struct strlist *names, size_t first, const char *name,
			bool (*fits)(const char *, const char *))
{
	for (size_t i = first; i < names->count; i++)
		if (fits(names->items[i], name))
			return i;
	return NO_COLUMN;
}

size_t header_column(const struct strlist *names, const char *name, size_t *twin)
{
	bool (*fits)(const char *, const char *) = strlist_has(names, name) ? equal : alike;
	size_t column = find_from(names, 0, name, fits);
	uint32_t number = 0;

	*twin = column == NO_COLUMN ? NO_COLUMN : find_from(names, column + 1, name, fits);
	if (column == NO_COLUMN && name[0] == '#' && !parse_u32(name + 1, &number) && number >= 1 &&
	    number <= names->count)
		return number - 1;
	return column;
}

bool header_is(const struct header *header, const struct row *row)
{
	if (row->count != header->names.count)
		return false;
	for (size_t i = row->count; i-- > 1;)
		if (!alike(row->cells[i], header->names.items[i]))
			return false;
	return true;
}

/* The row that is most like a header so far. */
struct search {
	const struct strlist *wanted;
	struct header *best;
	size_t best_found;
	char delimiter;
	size_t rows;
};

static size_t count_found(const struct strlist *names, const struct strlist *wanted)
{
	size_t found = 0, twin;

	for (size_t i = 0; i < wanted->count; i++)
		found += header_column(names, wanted->items[i], &twin) != NO_COLUMN;
	return found;
}

static int try_row(const struct row *row, void *context)
{
	struct search *search = context;
	struct header header = { .delimiter = search->delimiter, .line = row->line };
	size_t found;

	/* As gnuplot and NumPy write a header: "# kernel seconds". */
	for (size_t i = search->delimiter == ' ' && streq(row->cells[0], "#"); i < row->count; i++)
		xadd(&header.names,
		     row->cells[i] + (!i && starts_with(row->cells[0], "# ") ? 2 : 0));
	found = count_found(&header.names, search->wanted);
	if (found > search->best_found ||
	    (found == search->best_found && header.names.count > search->best->names.count &&
	     (search->delimiter != ' ' || !search->best->names.count))) {
		strlist_free(&search->best->names);
		*search->best = header;
		search->best_found = found;
	} else {
		strlist_free(&header.names);
	}
	return search->best_found == search->wanted->count || ++search->rows == MAX_TITLE_ROWS;
}

static int refuse(const char *path, const struct header *header, const struct strlist *wanted)
{
	auto_free char *joined = xjoin(&header->names, "\", \""), *listed = printable(joined);
	auto_free char *advice =
		xasprintf("line %u has \"%.*s\"", header->line, MAX_LISTED, listed);
	struct suggestion suggestion = { .word = "" };
	size_t twin;

	if (!header->names.count)
		return fail("%s is empty", path);
	for (size_t i = wanted->count; i-- > 0;)
		if (header_column(&header->names, wanted->items[i], &twin) == NO_COLUMN)
			suggestion.word = wanted->items[i];
	for (size_t i = 0; i < header->names.count; i++)
		suggest(&suggestion, header->names.items[i]);
	return fail("%s has no column \"%s\"; %s", path, suggestion.word,
		    suggestion_or(&suggestion, advice));
}

int header_find(const char *path, const char *text, const struct strlist *wanted,
		struct header *header)
{
	struct search search = { .wanted = wanted, .best = header };
	unsigned int open_quote;

	for (const char *delimiter = DELIMITERS; *delimiter; delimiter++) {
		search.delimiter = *delimiter;
		search.rows = 0;
		each_row(text, *delimiter, try_row, &search, &open_quote);
		if (search.best_found == wanted->count)
			return 0;
	}
	return refuse(path, header, wanted);
}
