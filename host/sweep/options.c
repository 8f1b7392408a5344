#include "host/base/base.h"
#include "host/sweep/sweep.h"
#include "lib/number.h"

#include <ctype.h>
#include <strings.h>

#define BLANKS " \t"
#define PREFIX "CONFIG_"

void split_outside_quotes(const char *text, const char *separators, struct strlist *pieces)
{
	bool quoted = false;

	for (const char *at = text;; at++) {
		if (quoted && at[0] == '\\' && at[1])
			at++;
		else if (*at == '"')
			quoted = !quoted;
		else if (!*at || (!quoted && strchr(separators, *at))) {
			if (text + strspn(text, " \t") < at)
				xaddf(pieces, "%.*s", (int)(at - text), text);
			if (!*at)
				return;
			text = at + 1;
		}
	}
}

char *short_name(const char *word)
{
	static const char *const endings[] = { ".gz",  ".xz",	  ".zst",   ".bz2",
					       ".tar", ".config", ".patch", ".diff" };
	auto_free char *whole = xstrdup(word);
	size_t length = strlen(whole);
	char *name;

	while (length > 1 && whole[length - 1] == '/')
		whole[--length] = '\0';
	name = starts_with(whole, "CONFIG_") ? whole + strlen("CONFIG_") : basename(whole);
	for (size_t i = 0; i < ARRAY_SIZE(endings); i++) {
		char *dot = strrchr(name, '.');

		if (dot && dot != name && streq(dot, endings[i]))
			*dot = '\0';
	}
	return xstrdup(name);
}

static bool is_number(const char *text)
{
	uint64_t number = 0;

	return !parse_u64(text + (*text == '-'), &number);
}

/* Text that is no number needs quotes in a .config, and people leave them out. */
static char *plain_value(const char *text)
{
	auto_strlist struct strlist words = { 0 };
	const char *value;
	size_t length;

	split_outside_quotes(text, BLANKS, &words);
	if (!words.count || (words.count > 1 && words.items[1][0] != '#'))
		return NULL;
	value = words.items[0];
	length = strlen(value);
	if (length == 1 && strchr("ymnYMN", *value))
		return xasprintf("%c", tolower((unsigned char)*value));
	if (strchr(value, '"'))
		return length > 1 && *value == '"' && value[length - 1] == '"' ? xstrdup(value)
									       : NULL;
	return is_number(value) ? xstrdup(value) : xasprintf("\"%s\"", value);
}

char *option_parse(const char *text)
{
	bool unset = *text == '#';
	const char *name = text + strspn(text, "#" BLANKS), *rest;
	bool prefixed = strncasecmp(name, PREFIX, strlen(PREFIX)) == 0;
	auto_free char *value = NULL;
	int length;

	name += prefixed ? strlen(PREFIX) : 0;
	length = (int)strspn(name, KCONFIG_NAME_CHARACTERS);
	rest = name + length + strspn(name + length, BLANKS);
	if (unset && prefixed && starts_with(rest, "is not set"))
		value = xstrdup("n");
	else if (!unset && *rest == '=')
		value = plain_value(rest + 1);
	return length && value ? xasprintf(PREFIX "%.*s=%s", length, name, value) : NULL;
}

void split_options(const char *text, struct strlist *words)
{
	if (strcasecmp(text, "none") != 0)
		split_outside_quotes(text, " \t", words);
}
