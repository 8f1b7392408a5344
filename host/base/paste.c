#include "host/base/base.h"
#include "lib/io.h"
#include "lib/machine.h"

/* The length of a terminal's colour code, or 0. */
static size_t colour_length(const char *text)
{
	size_t length =
		text[0] == '\033' && text[1] == '[' ? 2 + strspn(text + 2, "0123456789;") : 0;

	return length && (text[length] == 'm' || text[length] == 'K') ? length + 1 : 0;
}

static void make_plain(char *text)
{
	char *line = text, *to = text;

	text_replace(text, NO_BREAK_SPACE, " ");
	text_replace(text, "\r\n", "\n");
	for (const char *from = text; *from; from++) {
		if (colour_length(from)) {
			from += colour_length(from) - 1;
		} else if (*from == '\r' || *from == '\n') {
			while (to > line && (to[-1] == ' ' || to[-1] == '\t'))
				to--;
			*to++ = '\n';
			line = to;
		} else if (to > line || !strchr("> \t", *from)) {
			*to++ = *from;
		}
	}
	*to = '\0';
}

int read_plain_text(const char *path, const char *advice, char **text)
{
	bool piped = streq(path, "-");
	const char *name = piped ? "standard input" : path;
	size_t size = 0;
	int err = piped ? read_stream(STDIN_FILENO, CAPTURE_MAX_BYTES, text, &size)
			: read_file(path, CAPTURE_MAX_BYTES, text, &size);

	if (err == -EFBIG)
		return fail(CAPTURE_TOO_LARGE, name);
	if (err)
		return fail("can't read %s: %s", name, strerror(-err));
	err = text_decode(name, advice, text, size);
	if (!err)
		make_plain(*text);
	return err;
}
