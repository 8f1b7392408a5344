#include "host/base/base.h"
#include "host/report/page/private.h"

#include <locale.h>
#include <wchar.h>

static bool is_harmful(uint32_t code)
{
	return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
	       (code >= 0x2066 && code <= 0x2069) || code == 0xfffe || code == 0xffff;
}

char *printable(const char *text)
{
	char *copy = xstrdup(text), *out = copy;

	while (*text) {
		uint32_t code;
		size_t length = utf8_decode(text, &code);

		if (length && !is_harmful(code))
			out = mempcpy(out, text, length);
		else
			*out++ = strchr("\t\r\n", *text) ? ' ' : '?';
		text += length ? length : 1;
	}
	*out = '\0';
	return copy;
}

/* The report is UTF-8 whatever the user's locale, and wcwidth() asks the locale. */
static size_t columns_of(uint32_t code)
{
	static locale_t unicode;
	locale_t before;
	int width;

	if (code < 0x300)
		return 1;
	if (!unicode)
		unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
	before = uselocale(unicode);
	width = wcwidth((wchar_t)code);
	uselocale(before);
	return width < 0 ? 1 : (size_t)width;
}

size_t fit_columns(const char *text, size_t limit, size_t *columns)
{
	size_t size = 0;

	*columns = 0;
	while (text[size]) {
		uint32_t code;
		size_t length = utf8_decode(text + size, &code), width = columns_of(code);

		if (*columns + width > limit)
			break;
		*columns += width;
		size += length ? length : 1;
	}
	return size;
}

size_t text_columns(const char *text)
{
	size_t columns;

	fit_columns(text, SIZE_MAX, &columns);
	return columns;
}
