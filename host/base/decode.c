#include "host/base/base.h"

#include <iconv.h>

#define UTF8_MARK "\xef\xbb\xbf"

/* The encoding that a byte-order mark names, or NULL for UTF-8. */
static const char *marked_encoding(const char *bytes, size_t size)
{
	if (size >= 4 && memcmp(bytes, "\xff\xfe\0\0", 4) == 0)
		return "UTF-32";
	return starts_with(bytes, "\xff\xfe") || starts_with(bytes, "\xfe\xff") ? "UTF-16" : NULL;
}

static bool convert(const char *encoding, char **text, size_t *size)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t left = *size, room = 2 * *size;
	char *converted, *from = *text, *to;
	bool whole;

	if ((intptr_t)converter == -1)
		return false;
	to = converted = xcalloc(room + 1, 1);
	whole = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
	iconv_close(converter);
	free(*text);
	*text = converted;
	*size = (size_t)(to - converted);
	return whole;
}

void text_replace(char *text, const char *unwanted, const char *shorter)
{
	char *to = strstr(text, unwanted);

	if (!to)
		return;
	for (const char *from = to; *from;) {
		if (starts_with(from, unwanted)) {
			from += strlen(unwanted);
			to = mempcpy(to, shorter, strlen(shorter));
		} else {
			*to++ = *from++;
		}
	}
	*to = '\0';
}

int text_decode(const char *name, const char *advice, char **text, size_t size)
{
	const char *encoding = marked_encoding(*text, size);

	if (encoding && !convert(encoding, text, &size))
		return fail("%s is damaged %s; save it again, as UTF-8", name, encoding);
	if (strlen(*text) != size)
		return fail("%s is not text in UTF-8, or in UTF-16 with a byte-order mark; %s",
			    name, advice);
	/* Files that were joined with cat have a mark each. */
	text_replace(*text, UTF8_MARK, "");
	return 0;
}

size_t utf8_decode(const char *text, uint32_t *code)
{
	static const uint32_t least[] = { 0, 0, 0x80, 0x800, 0x10000 };
	const unsigned char *bytes = (const unsigned char *)text;
	size_t length = bytes[0] >= 0xf0 ? 4 : bytes[0] >= 0xe0 ? 3 : 2;

	*code = bytes[0];
	if (bytes[0] < 0x80)
		return 1;
	if (bytes[0] < 0xc0 || bytes[0] > 0xf4)
		return 0;
	*code &= 0x7fU >> length;
	for (size_t i = 1; i < length; i++) {
		if ((bytes[i] & 0xc0) != 0x80)
			return 0;
		*code = *code << 6 | (bytes[i] & 0x3f);
	}
	if (*code < least[length] || *code > 0x10ffff || (*code >= 0xd800 && *code <= 0xdfff))
		return 0;
	return length;
}
