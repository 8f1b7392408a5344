#include "host/base/base.h"
#include "host/sweep/private.h"

#include <ctype.h>

#define BLANKS " \t"
#define KEY_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

static bool is_comment_or_end(const char *text)
{
	text += strspn(text, BLANKS);
	return !*text || *text == ';' || *text == '#';
}

char *ini_unquote(char *text)
{
	char *close;

	text = text_trim(text);
	close = *text == '"' || *text == '\'' ? strchr(text + 1, *text) : NULL;
	if (!close || close[1])
		return text;
	*close = '\0';
	return text + 1;
}

/* A comment starts at a ';' or '#' that follows white space and stands outside quotes. */
static void cut_comment(char *value, bool shell_text)
{
	const char *start = value + strspn(value, BLANKS);
	char quote = '\0';

	for (char *at = value; *at; at++) {
		if (quote) {
			quote = (char)(*at == quote ? '\0' : quote);
		} else if (*at == '"' || (*at == '\'' && at == start)) {
			quote = *at;
		} else if ((*at == ';' || *at == '#') && at > value && strchr(BLANKS, at[-1])) {
			if (*at == ';' && shell_text)
				warn("\"%.40s\" is read as a comment; write \"a; b\" for two "
				     "commands, and \"#\" for a comment",
				     at);
			*at = '\0';
			return;
		}
	}
}

static int read_section(char *line, unsigned int number, const struct ini_handler *handler)
{
	char *close = line;

	while ((close = strchr(close + 1, ']')) && !is_comment_or_end(close + 1))
		;
	if (!close)
		return fail("a section's header stands alone on its line and ends with \"]\"");
	*close = '\0';
	return handler->on_section(handler->data, text_trim(line + 1), number);
}

static int read_value_line(char *line, unsigned int number, const struct ini_handler *handler)
{
	char *separator = line + strspn(line, KEY_CHARACTERS);

	/* A colon may stand for "=", but only after a plain key: a sysfs path can hold one too. */
	separator += strspn(separator, BLANKS);
	if (*separator != ':')
		separator = strchr(line, '=');
	if (!separator || separator == line)
		return fail("\"%.40s\" is neither a [section] nor KEY = VALUE; a value stays on "
			    "one line, and a comment starts with \";\" or \"#\"",
			    line);
	*separator++ = '\0';
	line = ini_unquote(line);
	cut_comment(separator, takes_shell_text(line));
	return handler->on_value(handler->data, line, ini_unquote(separator), number);
}

static int read_line(char *line, unsigned int number, const struct ini_handler *handler)
{
	if (is_comment_or_end(line))
		return 0;
	for (const char *at = line; *at; at++)
		if (iscntrl((unsigned char)*at) && *at != '\t')
			return fail("the line holds the control character 0x%02x; remove it", *at);
	if (strstr(line, "\xe2\x80\x9c") || strstr(line, "\xe2\x80\x9d"))
		return fail("the line holds curly quotes; type straight ones (\")");
	return *line == '[' ? read_section(line, number, handler)
			    : read_value_line(line, number, handler);
}

int ini_read(const char *path, const struct ini_handler *handler)
{
	auto_strlist struct strlist lines = { 0 };
	int err = text_read_lines(path, "sweep file", &lines);

	for (unsigned int i = 0; i < lines.count && !err; i++) {
		message_place(path, i + 1);
		err = read_line(lines.items[i], i + 1, handler);
	}
	message_place(NULL, 0);
	return err;
}
