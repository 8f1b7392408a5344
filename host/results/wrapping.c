#include "host/results/private.h"
#include "lib/crc32.h"
#include "lib/frame.h"

/* lava_common/log.py: - {"dt": "2026-01-02T03:04:05.678", "lvl": "target", "msg": "TEXT"} */
#define LAVA_LEVEL "\"lvl\": \""
#define LAVA_TEXT "\"msg\": \""
#define LAVA_END "\"}"

/* Documentation/networking/netconsole.rst: 6,416,1758426,-,ncfrag=OFFSET/TOTAL;TEXT */
#define FRAGMENT ",ncfrag="

static void close_gap(char *start, const char *end)
{
	memmove(start, end, strlen(end) + 1);
}

/* YAML's escapes. Only those of control characters and quotes matter here. */
static void unescape(char *out, const char *text)
{
	static const char letters[] = "etrn0\"\\", meanings[] = "\033\t\r \r\"\\";

	while (*text) {
		const char *letter = text[0] == '\\' && text[1] ? strchr(letters, text[1]) : NULL;

		if (letter)
			*out++ = meanings[letter - letters];
		else
			*out++ = *text;
		text += letter ? 2 : 1;
	}
	*out = '\0';
}

static bool unwrap_lava(char *line)
{
	char *level = strstr(line, LAVA_LEVEL), *mark = strstr(line, FRAME_MARK);
	char *text = level ? strstr(level, LAVA_TEXT) : NULL;
	size_t length;

	/* A frame before it shows that two lines have run together. */
	if (!level || (mark && mark < (text ? text : level)))
		return !level || mark < level;
	level += strlen(LAVA_LEVEL);
	if (!text || (!starts_with(level, "target\"") && !starts_with(level, "feedback\"")))
		return false;
	text += strlen(LAVA_TEXT);
	length = strlen(text);
	if (length >= strlen(LAVA_END) && streq(text + length - strlen(LAVA_END), LAVA_END))
		text[length - strlen(LAVA_END)] = '\0';
	unescape(line, text);
	return true;
}

static void strip_controls(char *line)
{
	char *out = strpbrk(line, "\033\r");

	if (!out)
		return;
	for (const char *at = out; *at;) {
		if (at[0] == '\033' && at[1] == '[') {
			for (at += 2; *at >= ' ' && *at < '@'; at++)
				;
			/* A code that was cut short must not take a frame's first byte with it. */
			at += *at && *at != FRAME_MARK[0];
		} else if (*at == '\r') {
			at++;
		} else {
			*out++ = *at++;
		}
	}
	*out = '\0';
}

/* A receiver such as nc writes the datagrams of a long message back to back, headers and all. */
static void join_fragments(char *line)
{
	char *first = strstr(line, FRAGMENT "0/"), *body = first ? strchr(first, ';') : NULL, *next;

	while (body && (next = strstr(body, FRAGMENT))) {
		unsigned long offset = strtoul(next + strlen(FRAGMENT), NULL, 10);
		const char *rest = strchr(next, ';');

		if (!rest || !offset || offset >= (size_t)(next - body))
			return;
		close_gap(body + 1 + offset, rest + 1);
	}
}

bool unwrap_line(char *line)
{
	bool from_console = !strchr(line, '"') || unwrap_lava(line);

	strip_controls(line);
	if (strchr(line, ';'))
		join_fragments(line);
	return from_console;
}

static bool made_of(const char *word, size_t length, const char *characters)
{
	return strspn(word, characters) >= length;
}

static size_t count_of(const char *word, size_t length, char wanted)
{
	size_t count = 0;

	for (size_t i = 0; i < length; i++)
		count += word[i] == wanted;
	return count;
}

static bool may_name_sender(const char *word, size_t length)
{
	static const char calendar[] = " Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"
				       " Mon Tue Wed Thu Fri Sat Sun AM PM ";
	const char *found;

	/* Times and counters, but not the addresses of IPv4 and IPv6. */
	if (made_of(word, length, "0123456789:./+-TZ"))
		return count_of(word, length, '.') == 3 || memmem(word, length, "::", 2);
	/* CONFIG_PRINTK_CALLER names a task or a CPU. */
	if (starts_with(word, "caller=") || starts_with(word, &FRAGMENT[1]) ||
	    (word[0] == 'C' && made_of(word + 1, length - 1, "0123456789")))
		return false;
	found = memmem(calendar, sizeof(calendar) - 1, word, length);
	return !found || found[-1] != ' ' || found[length] != ' ';
}

uint32_t sender_of(const char *line, const char *text)
{
	static const char separators[] = " \t[]<>(),;|\"";
	uint32_t hash = 0;

	while ((line += strspn(line, separators)) < text) {
		size_t length = strcspn(line, separators);

		if (length > (size_t)(text - line))
			length = (size_t)(text - line);
		if (may_name_sender(line, length))
			hash = hash * 31 + crc32_of(line, length);
		line += length;
	}
	return hash;
}
