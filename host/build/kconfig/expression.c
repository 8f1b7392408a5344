#include "host/base/base.h"
#include "host/build/kconfig/private.h"
#include "host/kernel/kernel.h"

#include <ctype.h>
#include <sys/param.h>

#define DEEPEST 32

/* The length of the name, number, string, macro or operator that starts there. */
static size_t token_length(const char *text)
{
	size_t length = strspn(text + (*text == '-'), KCONFIG_NAME_CHARACTERS) + (*text == '-');
	int depth = 0;

	if (length || !*text)
		return length;
	if (*text == '"') {
		length = 1 + strcspn(text + 1, "\"");
		return length + (text[length] != '\0');
	}
	if (!starts_with(text, "$("))
		return (strchr("!<>", *text) && text[1] == '=') || starts_with(text, "&&") ||
				       starts_with(text, "||")
			       ? 2
			       : 1;
	for (length = 1; text[length] && (length == 1 || depth); length++)
		depth += (text[length] == '(') - (text[length] == ')');
	return length;
}

static void tokenise(const char *text, struct strlist *tokens)
{
	for (text += strspn(text, " "); *text; text += strspn(text, " ")) {
		size_t length = token_length(text);

		xaddf(tokens, "%.*s", (int)length, text);
		text += length;
	}
}

static bool is_symbol(const char *token)
{
	char *end = NULL;

	if (!isalnum((unsigned char)*token) || (!token[1] && strchr("ymn", *token)))
		return false;
	/* 64BIT is one, and 0x40 is not. */
	(void)!strtoll(token, &end, 0);
	return *end;
}

static char *text_of(const char *token, const char *config)
{
	auto_free char *name = xasprintf("CONFIG_%s", token);
	char *value;

	if (*token == '"')
		return xasprintf("%.*s", (int)strcspn(token + 1, "\""), token + 1);
	if (!is_symbol(token))
		return xstrdup(*token == '$' ? "y" : token);
	value = config_value(config, name);
	return value ? value : xstrdup("n");
}

static enum tristate compare(const char *left, const char *sign, const char *right)
{
	char *left_end = NULL, *right_end = NULL;
	long long a = strtoll(left, &left_end, 0), b = strtoll(right, &right_end, 0);
	/* A number that is not set reads as "n", and counts as 0. */
	bool numbers = left_end != left || right_end != right;
	int order = numbers ? (a > b) - (a < b) : strcmp(left, right);
	bool holds = order == 0 ? strchr(sign, '=') && *sign != '!'
				: *sign == '!' || *sign == (order < 0 ? '<' : '>');

	return holds ? TRISTATE_YES : TRISTATE_NO;
}

/* A symbol, or a comparison of two. Moves to its last token. */
static enum tristate operand_value(char *const **token, const char *config)
{
	const char *sign = (*token)[1];
	auto_free char *left = text_of(**token, config), *right = NULL;

	if (!sign || !strchr("=!<>", *sign) || !(*token)[2])
		return streq(left, "y")	  ? TRISTATE_YES
		       : streq(left, "m") ? TRISTATE_MODULE
					  : TRISTATE_NO;
	*token += 2;
	right = text_of(**token, config);
	return compare(left, sign, right);
}

/* Inside one pair of brackets: the best of the finished "||" terms, and the term at hand. */
struct level {
	enum tristate any, all;
	bool negated;
};

static void take_value(struct level *level, enum tristate value)
{
	level->all = MIN(level->all, level->negated ? TRISTATE_YES - value : value);
	level->negated = false;
}

enum tristate expression_value(const char *expression, const char *config)
{
	struct level levels[DEEPEST] = { { .all = TRISTATE_YES } }, *level = levels;
	auto_strlist struct strlist tokens = { 0 };

	tokenise(expression, &tokens);
	for (char *const *token = tokens.items; token && *token; token++) {
		if (streq(*token, "!")) {
			level->negated = !level->negated;
		} else if (streq(*token, "||")) {
			*level = (struct level){ MAX(level->any, level->all), .all = TRISTATE_YES };
		} else if (streq(*token, "(") && level < levels + DEEPEST - 1) {
			*++level = (struct level){ .all = TRISTATE_YES };
		} else if (streq(*token, ")") && level > levels) {
			enum tristate value = MAX(level->any, level->all);

			/* Only the reader writes this, for "depends on X if Y". */
			if (token[1] && streq(token[1], "=") && token[2] && streq(token[2], "n")) {
				value = value == TRISTATE_NO ? TRISTATE_YES : TRISTATE_NO;
				token += 2;
			}
			take_value(--level, value);
		} else if (!streq(*token, "&&")) {
			take_value(level, operand_value(&token, config));
		}
	}
	return MAX(level->any, level->all);
}

void expression_split(const char *expression, struct strlist *parts)
{
	auto_strlist struct strlist found = { 0 };
	const char *start = expression, *at;
	int depth = 0;

	for (at = expression; *at; at += token_length(at)) {
		depth += (*at == '(') - (*at == ')');
		if (!depth && starts_with(at, "||")) {
			xadd(parts, expression);
			return;
		}
		if (depth || !starts_with(at, "&&"))
			continue;
		xaddf(&found, "%.*s", (int)(at - start) - (at > start && at[-1] == ' '), start);
		start = at + strlen("&&") + (at[strlen("&&")] == ' ');
	}
	for (size_t i = 0; i < found.count; i++)
		xadd(parts, found.items[i]);
	xadd(parts, start);
}

void expression_symbols(const char *expression, struct strlist *symbols)
{
	auto_strlist struct strlist tokens = { 0 };

	tokenise(expression, &tokens);
	for (size_t i = 0; i < tokens.count; i++) {
		auto_free char *name = xasprintf("CONFIG_%s", tokens.items[i]);

		if (is_symbol(tokens.items[i]) && !strlist_has(symbols, name))
			xadd(symbols, name);
	}
}

void expression_find_unmet(const struct strlist *conditions, enum tristate least,
			   const char *config, struct strlist *unmet)
{
	auto_strlist struct strlist parts = { 0 };

	for (size_t i = 0; i < conditions->count; i++)
		expression_split(conditions->items[i], &parts);
	for (size_t i = 0; i < parts.count; i++)
		if (expression_value(parts.items[i], config) < least &&
		    !strlist_has(unmet, parts.items[i]))
			xadd(unmet, parts.items[i]);
}

char *expression_before_if(const char *text, const char **condition)
{
	const char *at = text;

	while (*at && !starts_with(at, " if "))
		at += token_length(at);
	*condition = *at ? at + strlen(" if ") : NULL;
	return xasprintf("%.*s", (int)(at - text), text);
}

bool symbol_is_on(const char *name, const char *config)
{
	return expression_value(name + strlen("CONFIG_"), config) != TRISTATE_NO;
}
