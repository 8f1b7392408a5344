#include "host/base/base.h"

#include <stdarg.h>

__attribute__((noreturn)) static void out_of_memory(void)
{
	fail("out of memory");
	exit(EXIT_ERROR);
}

static void *checked(void *memory)
{
	if (!memory)
		out_of_memory();
	return memory;
}

void *xcalloc(size_t count, size_t size)
{
	return checked(calloc(count ? count : 1, size));
}

void *xreallocarray(void *array, size_t count, size_t size)
{
	return checked(reallocarray(array, count ? count : 1, size));
}

char *xstrdup(const char *text)
{
	return checked(strdup(text));
}

PRINTF(1, 0) static char *format_text(const char *format, va_list arguments)
{
	char *text;

	if (vasprintf(&text, format, arguments) < 0)
		out_of_memory();
	return text;
}

char *xasprintf(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	text = format_text(format, arguments);
	va_end(arguments);
	return text;
}

void *xappend_bytes(void *data, size_t *size, const void *more, size_t count)
{
	char *bytes = xreallocarray(data, *size + count + 1, 1);

	memcpy(bytes + *size, more, count);
	*size += count;
	bytes[*size] = '\0';
	return bytes;
}

void xappend(char **text, const char *format, ...)
{
	size_t length = *text ? strlen(*text) : 0;
	auto_free char *more = NULL;
	va_list arguments;

	va_start(arguments, format);
	more = format_text(format, arguments);
	va_end(arguments);
	*text = xappend_bytes(*text, &length, more, strlen(more));
}

FILE *xmemstream(char **text, size_t *size)
{
	return checked(open_memstream(text, size));
}

void xadd(struct strlist *list, const char *text)
{
	if (strlist_add(list, text))
		out_of_memory();
}

void xaddf(struct strlist *list, const char *format, ...)
{
	auto_free char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = format_text(format, arguments);
	va_end(arguments);
	xadd(list, text);
}

void xsplit(struct strlist *list, const char *text, const char *separators)
{
	if (strlist_split(list, text, separators))
		out_of_memory();
}

char *xjoin(const struct strlist *list, const char *separator)
{
	char *text = xstrdup("");

	for (size_t i = 0; i < list->count; i++)
		xappend(&text, "%s%s", i ? separator : "", list->items[i]);
	return text;
}
