#include "host/base/base.h"
#include "lib/io.h"
#include "lib/machine.h"

static void make_plain(char *text)
{
	bool line_start = true;

	text_replace(text, NO_BREAK_SPACE, " ");
	text_replace(text, "\r\n", "\n");
	for (const char *from = text; *from; from++) {
		if (line_start && strchr("> \t", *from))
			continue;
		line_start = *from == '\r' || *from == '\n';
		*text++ = (char)(line_start ? '\n' : *from);
	}
	*text = '\0';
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
