#include "host/base/base.h"

#include <ctype.h>
#include <stdarg.h>

#define COLUMNS 100
#define NARROWEST 30

/* A word that is longer than a line, such as a path, stays whole. */
static size_t line_length(const char *text, size_t width)
{
	const char *space;

	if (strlen(text) <= width)
		return strlen(text);
	space = memrchr(text, ' ', width + 1);
	return space ? (size_t)(space - text) : strcspn(text, " ");
}

void print_wrapped(const char *start, int indent, const char *format, ...)
{
	size_t width = indent < COLUMNS - NARROWEST ? (size_t)(COLUMNS - indent) : NARROWEST;
	char text[4096];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	/* Names from files that nobody has vouched for must not steer the terminal. */
	for (char *at = text; *at; at++)
		if (iscntrl((unsigned char)*at) && !isspace((unsigned char)*at))
			*at = '?';
	for (const char *line = text; *line; line += strspn(line, " "), start = "") {
		size_t length = line_length(line, width);

		printf("%-*s%.*s\n", indent, start, (int)length, line);
		line += length;
	}
}
