#include "host/base/base.h"
#include "lib/io.h"

#define LARGEST_FILE MIB
#define BLANKS " \t"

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
	text_replace(text, NO_BREAK_SPACE, " ");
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
	auto_free char *text = NULL, *advice = xasprintf("name a %s, saved as UTF-8", what);
	size_t size = 0;
	int err = read_file(path, LARGEST_FILE, &text, &size);

	if (err == -EFBIG)
		return fail("%s is larger than the 1 MiB that a %s may have; is it one?", path,
			    what);
	if (err)
		return fail("can't read the %s %s: %s", what, path, strerror(-err));
	err = text_decode(path, advice, &text, size);
	if (!err)
		split_lines(text, lines);
	return err;
}
