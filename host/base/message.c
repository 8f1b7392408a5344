#include "host/base/base.h"

#include <stdarg.h>

static const char *place_file;
static unsigned int place_line;
static FILE *diverted;

void message_place(const char *file, unsigned int line)
{
	place_file = file;
	place_line = line;
}

void message_divert(FILE *out)
{
	diverted = out;
}

PRINTF(2, 0) static void print_message(const char *kind, const char *format, va_list arguments)
{
	flockfile(stderr);
	fputs("bootvet: ", stderr);
	if (place_file && place_line)
		fprintf(stderr, "%s:%u: ", place_file, place_line);
	else if (place_file)
		fprintf(stderr, "%s: ", place_file);
	fputs(kind, stderr);
	vfprintf(stderr, format, arguments);
	fputc('\n', stderr);
	funlockfile(stderr);
}

void say_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	if (diverted)
		vfprintf(diverted, format, arguments);
	else
		print_message("", format, arguments);
	va_end(arguments);
}

void warn(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message("warning: ", format, arguments);
	va_end(arguments);
}

void progress(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	vfprintf(stderr, format, arguments);
	va_end(arguments);
	fputc('\n', stderr);
}

bool wants_colour(FILE *out)
{
	const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");

	return isatty(fileno(out)) && !(refusal && *refusal) && terminal &&
	       !streq(terminal, "dumb");
}
