#include "host/base/base.h"
#include "host/report/csv/private.h"
#include "host/report/page/private.h"
#include "lib/io.h"

#include <iconv.h>

#define MAX_BYTES GIB
#define MAX_LINE MIB
#define UTF8_MARK "\xef\xbb\xbf"

static bool is_utf8(const char *text)
{
	uint32_t code;

	for (size_t length = 1; *text; text += length) {
		length = utf8_decode(text, &code);
		if (!length)
			return false;
	}
	return true;
}

/* NULL for UTF-8. Without a mark, UTF-16 shows by the zero half of its first character. */
static const char *encoding_of(const char *bytes, size_t size)
{
	if (size >= 4 && memcmp(bytes, "\xff\xfe\0\0", 4) == 0)
		return "UTF-32LE";
	if (size >= 2 && (starts_with(bytes, "\xff\xfe") || (bytes[0] && !bytes[1])))
		return "UTF-16LE";
	if (size >= 2 && (starts_with(bytes, "\xfe\xff") || (!bytes[0] && bytes[1])))
		return "UTF-16BE";
	return is_utf8(bytes) ? NULL : "WINDOWS-1252";
}

static char *convert(const char *encoding, char *bytes, size_t *size)
{
	iconv_t converter = iconv_open("UTF-8", encoding);
	size_t room = 3 * *size, converted;
	char *text, *out;

	if ((intptr_t)converter == -1)
		return NULL;
	text = out = xcalloc(room + 1, 1);
	converted = iconv(converter, &bytes, size, &out, &room);
	iconv_close(converter);
	*size = (size_t)(out - text);
	if (converted != (size_t)-1)
		return text;
	free(text);
	return NULL;
}

/* Files that were joined with cat have a mark each. */
static void drop_marks(char *text)
{
	char *out = strstr(text, UTF8_MARK);

	if (!out)
		return;
	for (const char *at = out; *at;)
		if (starts_with(at, UTF8_MARK))
			at += strlen(UTF8_MARK);
		else
			*out++ = *at++;
	*out = '\0';
}

static int check_lines(const char *path, const char *text)
{
	for (size_t line = 1; *text; line++) {
		size_t length = strcspn(text, "\r\n");

		if (length > MAX_LINE)
			return fail("%s:%zu: too long: a line of a CSV may have 1 MiB", path, line);
		text += length;
		text += starts_with(text, "\r\n") ? 2 : *text != '\0';
	}
	return 0;
}

char *read_text(const char *path)
{
	const char *encoding;
	char *text = NULL;
	size_t size = 0;
	int err = read_file(path, MAX_BYTES, &text, &size);

	if (err) {
		say_error("%s: %s", path,
			  err == -EFBIG ? "too large: a CSV may have 1 GiB" : strerror(-err));
		return NULL;
	}
	if (starts_with(text, "PK\3\4") || starts_with(text, "\xd0\xcf\x11\xe0")) {
		say_error("%s is a workbook or an archive; save the sheet as CSV", path);
		free(text);
		return NULL;
	}
	encoding = encoding_of(text, size);
	if (encoding) {
		auto_free char *bytes = text;

		text = convert(encoding, bytes, &size);
	}
	if (!text || strlen(text) != size) {
		say_error("%s is no text in UTF-8, UTF-16 or Windows-1252, so it is no CSV", path);
		free(text);
		return NULL;
	}
	if (check_lines(path, text)) {
		free(text);
		return NULL;
	}
	drop_marks(text);
	return text;
}
