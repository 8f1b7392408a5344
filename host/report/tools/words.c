#include "host/report/csv/private.h"
#include "host/report/tools/tools.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>

struct measurement *measurements_add(struct measurements *list, double value, const char *unit,
				     const char *format, ...)
{
	struct measurement *measurement = APPEND(list->items, list->count);
	char name[MAX_NAME + 1];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(name, sizeof(name), format, arguments);
	va_end(arguments);
	*measurement =
		(struct measurement){ xstrdup(name), unit ? xstrdup(unit) : NULL, .value = value };
	return measurement;
}

double take_number(const char **text)
{
	const char *start = *text + strspn(*text, " \t");
	size_t length = strspn(start, "0123456789.,'");
	auto_free char *digits = xasprintf("%.*s", (int)length, start);
	struct figure figure = read_figure(digits);

	if (figure.kind == FIGURE_INVALID || figure.kind == FIGURE_MISSING)
		return NAN;
	*text = start + length + strspn(start + length, " \t");
	return figure.value;
}

char *without_timestamp(char *line)
{
	char *end = strchr(line, ']');

	if (end && (end[1] == ':' || (line[0] == '[' && end[1] == ' ')) &&
	    isdigit((unsigned char)end[-(end > line)]))
		line = end + 2;
	return text_trim(line);
}
