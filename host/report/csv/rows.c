#include "host/base/base.h"
#include "host/report/csv/private.h"

#define ZERO_WIDTH_SPACE "\xe2\x80\x8b"

struct reader {
	char *text; /* the row's cells, one after another */
	size_t size, room;
	struct row row;
	size_t cell_room;
	char delimiter;
	unsigned int line;
};

static void trim(const char **text, size_t *size)
{
	static const char *const blanks[] = { " ",  "\t",	    "\r",
					      "\n", NO_BREAK_SPACE, ZERO_WIDTH_SPACE };

	if (*size && (*text)[0] > ' ' && (*text)[*size - 1] > ' ')
		return;
	for (size_t i = 0; i < ARRAY_SIZE(blanks);) {
		size_t length = strlen(blanks[i]);

		if (*size >= length && memcmp(*text, blanks[i], length) == 0) {
			*text += length;
		} else if (*size < length ||
			   memcmp(*text + *size - length, blanks[i], length) != 0) {
			i++;
			continue;
		}
		*size -= length;
		i = 0;
	}
}

/* Within quotes, a doubled quote stands for one, and every kind of line end is a line feed. */
static void take_cell(struct reader *reader, const char *text, size_t size, bool quoted)
{
	trim(&text, &size);
	if (!size && reader->delimiter == ' ')
		return;
	if (!reader->text || reader->size + size + 1 > reader->room) {
		reader->room = 2 * (reader->size + size + 1);
		reader->text = xreallocarray(reader->text, reader->room, 1);
	}
	for (size_t i = 0; i < size; i++) {
		char byte = text[i], next = (char)(i + 1 < size ? text[i + 1] : '\0');

		if (byte == NO_BREAK_SPACE[0] && next == NO_BREAK_SPACE[1]) {
			byte = ' ';
			i++;
		} else if (byte == '\r') {
			byte = '\n';
			i += next == '\n';
		} else if (quoted && byte == '"') {
			i += next == '"';
		}
		reader->text[reader->size++] = byte;
	}
	reader->text[reader->size++] = '\0';
	reader->row.count++;
}

static int take_row(struct reader *reader, row_handler handler, void *context)
{
	struct row *row = &reader->row;
	const char *cell = reader->text;

	if (row->count > reader->cell_room) {
		reader->cell_room = row->count;
		row->cells = xreallocarray(row->cells, row->count, sizeof(*row->cells));
	}
	for (size_t i = 0; i < row->count; i++, cell += strlen(cell) + 1)
		row->cells[i] = cell;
	while (row->count && !*row->cells[row->count - 1])
		row->count--;
	return row->count ? handler(row, context) : 0;
}

static bool ends_cell(const struct reader *reader, char byte)
{
	return byte == reader->delimiter || byte == '\n' || byte == '\r' || !byte;
}

static const char *skip_padding(const struct reader *reader, const char *text)
{
	while (*text == ' ' && reader->delimiter != ' ')
		text++;
	return text;
}

/* A lone quote in the middle of a cell is part of it. NULL if the cell is never closed. */
static const char *find_closing_quote(struct reader *reader, const char *text)
{
	for (; *text; text++) {
		if (*text == '\n' || (*text == '\r' && text[1] != '\n'))
			reader->line++;
		else if (*text == '"' && text[1] == '"')
			text++;
		else if (*text == '"' && ends_cell(reader, *skip_padding(reader, text + 1)))
			return text;
	}
	return NULL;
}

/* Returns the delimiter or the line end after the cell, or NULL if its quote is never closed. */
static const char *read_cell(struct reader *reader, const char *text)
{
	const char *start = skip_padding(reader, text), *end = start;

	if (*start != '"') {
		while (!ends_cell(reader, *end))
			end++;
		take_cell(reader, start, (size_t)(end - start), false);
		return end;
	}
	end = find_closing_quote(reader, ++start);
	if (!end)
		return NULL;
	take_cell(reader, start, (size_t)(end - start), true);
	return skip_padding(reader, end + 1);
}

int each_row(const char *text, char delimiter, row_handler handler, void *context,
	     unsigned int *open_quote)
{
	struct reader reader = { .delimiter = delimiter };
	int stop = 0;

	while (*text && !stop) {
		reader.row.line = ++reader.line;
		reader.row.count = reader.size = 0;
		while ((text = read_cell(&reader, text)) && *text && *text == delimiter)
			text++;
		if (!text)
			break;
		stop = take_row(&reader, handler, context);
		text += starts_with(text, "\r\n") ? 2 : *text != '\0';
	}
	*open_quote = text ? 0 : reader.row.line;
	free(reader.text);
	free(reader.row.cells);
	return stop;
}
