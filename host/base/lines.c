#include "host/base/base.h"
#include "lib/io.h"

#include <iconv.h>
#include <stdint.h>

#define LARGEST_FILE MIB
#define BLANKS " \t"
#define UTF8_MARK "\xef\xbb\xbf"
#define NO_BREAK_SPACE "\xc2\xa0"

/* Notepad and PowerShell write UTF-16 with a byte-order mark. */
static int convert_utf16(char **text, size_t *size)
{
	size_t left = *size, room = 2 * *size;
	char *converted, *from = *text, *to;
	iconv_t converter;
	bool whole;

	if (!starts_with(*text, "\xff\xfe") && !starts_with(*text, "\xfe\xff"))
		return 0;
	converter = iconv_open("UTF-8", "UTF-16");
	if ((intptr_t)converter == -1)
		return fail("this system can't read UTF-16; save the file as UTF-8");
	to = converted = xcalloc(room + 1, 1);
	whole = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
	iconv_close(converter);
	free(*text);
	*text = converted;
	*size = (size_t)(to - converted);
	return whole ? 0 : fail("this is damaged UTF-16; save the file as UTF-8");
}

static void replace_with_spaces(char *text, const char *unwanted)
{
	char *to = text;

	while (*text) {
		bool found = starts_with(text, unwanted);

		*to++ = (char)(found ? ' ' : *text);
		text += found ? strlen(unwanted) : 1;
	}
	*to = '\0';
}

char *text_trim(char *text)
{
	size_t length;

	text += strspn(text, BLANKS);
	length = strlen(text);
	while (length && strchr(BLANKS, text[length - 1]))
		text[--length] = '\0';
	return text;
}

static void split_lines(char *text, struct strlist *lines)
{
	replace_with_spaces(text, UTF8_MARK);
	replace_with_spaces(text, NO_BREAK_SPACE);
	while (*text) {
		char *line = text;

		text += strcspn(text, "\r\n");
		if (starts_with(text, "\r\n"))
			*text++ = '\0';
		if (*text)
			*text++ = '\0';
		xadd(lines, text_trim(line));
	}
}

int text_read_lines(const char *path, const char *what, struct strlist *lines)
{
	auto_free char *text = NULL;
	size_t size = 0;
	int err = read_file(path, LARGEST_FILE, &text, &size);

	if (err == -EFBIG)
		return fail("%s is larger than the 1 MiB that a %s may have; is it one?", path,
			    what);
	if (err)
		return fail("can't read the %s %s: %s", what, path, strerror(-err));
	message_place(path, 0);
	err = convert_utf16(&text, &size);
	if (!err && strlen(text) != size)
		err = fail("this is not a text file; name a %s, saved as UTF-8", what);
	if (!err)
		split_lines(text, lines);
	message_place(NULL, 0);
	return err;
}
