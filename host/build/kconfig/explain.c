/* Why Kconfig gave a symbol another value than the one that was asked for. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/kconfig/private.h"
#include "host/kernel/kernel.h"

#define PREFIX "CONFIG_"
#define LONGEST_CHAIN 4
#define MOST_SELECTORS 6

struct question {
	const struct kconfig *kconfig;
	const char *config;
	const struct kconfig_symbol *symbol;
	const char *wanted; /* as it is written after "=" */
};

static bool has_type(const struct kconfig_symbol *symbol, const char *type)
{
	return symbol->type && streq(symbol->type, type);
}

/* "A && !B (CONFIG_A=n, CONFIG_B=y)" */
static char *describe_unmet(const struct strlist *unmet, const char *config)
{
	auto_strlist struct strlist names = { 0 };
	char *text = NULL;

	for (size_t i = 0; i < unmet->count; i++) {
		const char *part = unmet->items[i];
		bool brackets = unmet->count > 1 && strstr(part, "||") && *part != '(';

		xappend(&text, brackets ? "%s(%s)" : "%s%s", i ? " && " : "", part);
		expression_symbols(part, &names);
	}
	for (size_t i = 0; i < names.count; i++) {
		auto_free char *value = config_value(config, names.items[i]);

		xappend(&text, "%s%s=%s%s", i ? ", " : " (", names.items[i], value ? value : "n",
			i + 1 == names.count ? ")" : "");
	}
	return text;
}

/* Follows the first unmet dependency for as long as that is a symbol with unmet ones of its own. */
static char *explain_depends(const struct question *question)
{
	const struct kconfig_symbol *symbol = question->symbol;
	bool built_in = streq(question->wanted, "y") && has_type(symbol, "tristate");
	char *text = NULL;

	for (int i = 0; i < LONGEST_CHAIN && symbol && !streq(question->wanted, "n"); i++) {
		auto_strlist struct strlist unmet = { 0 };
		auto_free char *description = NULL, *next = NULL;

		expression_find_unmet(&symbol->depends,
				      built_in && !i ? TRISTATE_YES : TRISTATE_MODULE,
				      question->config, &unmet);
		if (!unmet.count)
			break;
		description = describe_unmet(&unmet, question->config);
		xappend(&text, "%s%s depends on %s", i ? ", and " : "",
			i ? symbol->name + strlen(PREFIX) : "it", description);
		next = xasprintf(PREFIX "%s", unmet.items[0]);
		symbol = kconfig_find(question->kconfig, next);
	}
	return text;
}

static bool selects(const struct kconfig_symbol *selector, const char *name, enum tristate above,
		    const char *config)
{
	for (size_t i = 0; i < selector->selects.count; i++) {
		const char *select = selector->selects.items[i],
			   *rest = select + strcspn(select, " ");

		if (starts_with(select, name) && rest == select + strlen(name) &&
		    expression_value(selector->name + strlen(PREFIX), config) > above &&
		    (!starts_with(rest, " if ") ||
		     expression_value(rest + strlen(" if "), config) > above))
			return true;
	}
	return false;
}

bool kconfig_is_selected(const struct kconfig *kconfig, const char *config, const char *name)
{
	for (size_t i = 0; i < kconfig->count; i++)
		if (selects(&kconfig->symbols[i], name + strlen(PREFIX), TRISTATE_NO, config))
			return true;
	return false;
}

static char *explain_selects(const struct question *question)
{
	enum tristate wanted = streq(question->wanted, "m") ? TRISTATE_MODULE : TRISTATE_NO;
	size_t count = 0;
	char *text = NULL;

	if (wanted == TRISTATE_NO && !streq(question->wanted, "n"))
		return NULL;
	for (size_t i = 0; i < question->kconfig->count; i++) {
		const struct kconfig_symbol *selector = &question->kconfig->symbols[i];

		if (selects(selector, question->symbol->name + strlen(PREFIX), wanted,
			    question->config) &&
		    ++count <= MOST_SELECTORS)
			xappend(&text, "%s%s", text ? ", " : "it is selected by ", selector->name);
	}
	if (count > MOST_SELECTORS)
		xappend(&text, " and %zu more", count - MOST_SELECTORS);
	return text;
}

static char *explain_type(const struct question *question)
{
	const struct kconfig_symbol *symbol = question->symbol;
	const char *wanted = question->wanted;
	bool letter = !wanted[1] && strchr("ymn", *wanted), quoted = *wanted == '"';

	if (has_type(symbol, "bool") && (!letter || *wanted == 'm'))
		return xstrdup("it takes y or n");
	if (has_type(symbol, "tristate") && !letter)
		return xstrdup("it takes y, m or n");
	if ((has_type(symbol, "int") || has_type(symbol, "hex")) && (letter || quoted))
		return xstrdup("it takes a number");
	if (has_type(symbol, "string") && !quoted)
		return xstrdup("it takes text in double quotes");
	if (streq(wanted, "m") && !config_is_built_in(question->config, "CONFIG_MODULES"))
		return xstrdup("a module depends on CONFIG_MODULES=y");
	return NULL;
}

static char *explain_prompt(const struct question *question)
{
	auto_strlist struct strlist unmet = { 0 };
	auto_free char *description = NULL;

	if (!question->symbol->has_prompt)
		return xstrdup(
			"it has no prompt, so Kconfig derives it from other options; set those");
	expression_find_unmet(&question->symbol->visible, TRISTATE_MODULE, question->config,
			      &unmet);
	description = describe_unmet(&unmet, question->config);
	return description ? xasprintf("it can be changed only with %s", description) : NULL;
}

static char *explain_macro(const struct question *question)
{
	const struct strlist *depends = &question->symbol->depends;

	for (size_t i = 0; i < depends->count && !streq(question->wanted, "n"); i++)
		if (strstr(depends->items[i], "$("))
			return xasprintf("it depends on a test of the compiler or its tools, %s",
					 depends->items[i]);
	return NULL;
}

static char *explain_range(const struct question *question)
{
	const struct strlist *ranges = &question->symbol->ranges;

	for (size_t i = 0; i < ranges->count; i++) {
		const char *condition = strstr(ranges->items[i], " if ");
		auto_strlist struct strlist ends = { 0 };
		char *text = NULL;

		if (condition && !expression_value(condition + strlen(" if "), question->config))
			continue;
		xsplit(&ends, ranges->items[i], " ");
		for (size_t j = 0; j < 2 && j < ends.count; j++) {
			auto_free char *name = xasprintf(PREFIX "%s", ends.items[j]);
			auto_free char *value = config_value(question->config, name);

			xappend(&text, "%s%s", j ? " to " : "its range is ",
				value ? value : ends.items[j]);
			if (value)
				xappend(&text, " (%s)", name);
		}
		return text;
	}
	return NULL;
}

static char *explain_choice(const struct question *question)
{
	char *others = NULL;

	for (size_t i = 0; question->symbol->choice && i < question->kconfig->count; i++) {
		const struct kconfig_symbol *other = &question->kconfig->symbols[i];

		if (other->choice == question->symbol->choice && other != question->symbol)
			xappend(&others, "%s%s",
				others ? ", "
				       : "it is part of a choice, where one is always on; the "
					 "others are ",
				other->name);
	}
	return others;
}

static char *explain_unknown(const struct kconfig *kconfig, const char *name)
{
	struct suggestion suggestion = { .word = name + strlen(PREFIX) };

	for (size_t i = 0; i < kconfig->count; i++)
		suggest(&suggestion, kconfig->symbols[i].name + strlen(PREFIX));
	return xasprintf("this tree has no such option for x86; %s",
			 suggestion_or(&suggestion, "remove it, or add the patch that brings it"));
}

char *kconfig_explain(const struct kconfig *kconfig, const char *config, const char *option)
{
	static char *(*const reasons[])(const struct question *question) = {
		explain_type,	explain_depends, explain_selects, explain_macro,
		explain_prompt, explain_range,	 explain_choice,
	};
	auto_free char *name = xasprintf("%.*s", (int)strcspn(option, "="), option), *value = NULL;
	const struct question question = { kconfig, config, kconfig_find(kconfig, name),
					   option + strlen(name) + 1 };
	char *text = NULL;

	if (!question.symbol)
		return explain_unknown(kconfig, name);
	for (size_t i = 0; i < ARRAY_SIZE(reasons) && !text; i++)
		text = reasons[i](&question);
	value = config_value(config, name);
	return text ? text
		    : xasprintf("Kconfig made it %s; \"make menuconfig\" shows its dependencies",
				value ? value : "n");
}
