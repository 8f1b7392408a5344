#include "host/base/base.h"
#include "lib/io.h"
#include "lib/machine.h"

#define NO_BREAK_SPACE "\xc2\xa0"
#define UTF8_MARK "\xef\xbb\xbf"

/* All that matters in these files is ASCII, so the rest of UTF-16 needs no proper conversion. */
static void narrow_utf16(char *text, size_t *size)
{
	const unsigned char *bytes = (const unsigned char *)text;
	size_t high, length = 0;

	if (*size < 4)
		return;
	if ((bytes[0] == 0xff && bytes[1] == 0xfe) ||
	    (bytes[0] && !bytes[1] && bytes[2] && !bytes[3]))
		high = 1;
	else if (bytes[0] == 0xfe && bytes[1] == 0xff)
		high = 0;
	else
		return;
	for (size_t i = 0; i + 1 < *size; i += 2) {
		unsigned char low = bytes[i + 1 - high];

		text[length++] = (char)(bytes[i + high] || low > '~' ? ' ' : low);
	}
	text[length] = '\0';
	*size = length;
}

static void make_plain(char *text)
{
	const char *from = starts_with(text, UTF8_MARK) ? text + strlen(UTF8_MARK) : text;
	bool line_start = true;

	while (*from) {
		if (starts_with(from, NO_BREAK_SPACE)) {
			*text++ = ' ';
			from += strlen(NO_BREAK_SPACE);
		} else if (starts_with(from, "\r\n") || (line_start && strchr("> \t", *from))) {
			from++;
		} else {
			line_start = *from == '\r' || *from == '\n';
			*text++ = (char)(line_start ? '\n' : *from);
			from++;
		}
	}
	*text = '\0';
}

int read_plain_text(const char *path, const char *advice, char **text)
{
	size_t size = 0;
	int err = streq(path, "-") ? read_stream(STDIN_FILENO, CAPTURE_MAX_BYTES, text, &size)
				   : read_file(path, CAPTURE_MAX_BYTES, text, &size);

	if (err == -EFBIG)
		return fail(CAPTURE_TOO_LARGE, path);
	if (err)
		return fail("%s: %s", path, strerror(-err));
	narrow_utf16(*text, &size);
	if (memchr(*text, '\0', size))
		return fail("%s is not text; %s", path, advice);
	make_plain(*text);
	return 0;
}
