#include "host/base/base.h"
#include "host/build/kconfig/private.h"
#include "host/kernel/kernel.h"

#define PREFIX "CONFIG_"

/* A walk in breadth, so the nearest cause is found first. */
struct walk {
	const struct cause_question *question;
	struct cause *cause;
	struct strlist names;	   /* of the symbols that it has reached */
	struct strlist conditions; /* for each, the unmet condition that led to it */
};

/* Kconfig runs programs through macros, and in no other way. */
static const char *find_macro(const struct strlist *expressions)
{
	for (size_t i = 0; i < expressions->count; i++)
		if (strstr(expressions->items[i], "$("))
			return expressions->items[i];
	return NULL;
}

static void blame(struct walk *walk, const char *condition, const char *name, const char *macro)
{
	if (!macro || walk->cause->test)
		return;
	walk->cause->test = xstrdup(*condition ? condition : macro);
	walk->cause->probe = xasprintf("%s %s", name, macro);
}

static void reach(struct walk *walk, const char *name, const char *condition)
{
	if (strlist_has(&walk->names, name))
		return;
	xadd(&walk->names, name);
	xadd(&walk->conditions, condition);
}

static void reach_all(struct walk *walk, const struct strlist *conditions)
{
	for (size_t i = 0; i < conditions->count; i++) {
		auto_strlist struct strlist names = { 0 };

		expression_symbols(conditions->items[i], &names);
		for (size_t j = 0; j < names.count; j++)
			reach(walk, names.items[j], conditions->items[i]);
	}
}

static bool is_given_up(const struct cause_question *question, const struct kconfig_symbol *symbol,
			const struct strlist *unmet)
{
	auto_strlist struct strlist now_unmet = { 0 };

	if (config_turns_off(question->asked, symbol->name) ||
	    kconfig_chosen(question->kconfig, symbol, question->asked))
		return true;
	expression_find_unmet(&symbol->depends, TRISTATE_MODULE, question->chosen, &now_unmet);
	for (size_t i = 0; i < now_unmet.count; i++)
		if (!strlist_has(unmet, now_unmet.items[i]))
			return true;
	return false;
}

static void visit_option(struct walk *walk, const struct kconfig_symbol *symbol, bool first)
{
	const struct cause_question *question = walk->question;
	bool was_on = first || symbol_is_on(symbol->name, question->before);
	auto_strlist struct strlist unmet = { 0 };

	/* A config may leave out what is on by default. No tool would turn on any other. */
	if (symbol_is_on(symbol->name, question->after) || (!was_on && !symbol->defaults.count))
		return;
	expression_find_unmet(&symbol->depends, TRISTATE_MODULE, question->after, &unmet);
	walk->cause->given_up |= is_given_up(question, symbol, &unmet);
	walk->cause->follows |= was_on && !first;
	blame(walk, "", symbol->name, find_macro(unmet.count ? &unmet : &symbol->depends));
	reach_all(walk, &unmet);
}

/* Of a symbol that is off, the parts of its defaults that are unmet. Of any other, all. */
static void reach_defaults(struct walk *walk, const struct kconfig_symbol *entry, bool off)
{
	auto_strlist struct strlist parts = { 0 }, unmet = { 0 };

	for (size_t i = 0; i < entry->defaults.count; i++) {
		const char *condition = NULL;
		auto_free char *value = expression_before_if(entry->defaults.items[i], &condition);

		xadd(&parts, value);
		if (condition)
			xadd(&parts, condition);
	}
	expression_find_unmet(&parts, TRISTATE_MODULE, walk->question->after, &unmet);
	reach_all(walk, off ? &unmet : &parts);
}

static void visit_entry(struct walk *walk, const struct kconfig_symbol *entry,
			const char *condition)
{
	auto_free char *value = config_value(walk->question->after, entry->name);
	auto_strlist struct strlist unmet = { 0 };

	expression_find_unmet(&entry->depends, TRISTATE_MODULE, walk->question->after, &unmet);
	reach_all(walk, &unmet);
	if (unmet.count)
		return;
	blame(walk, condition, entry->name, find_macro(&entry->defaults));
	blame(walk, condition, entry->name, find_macro(&entry->depends));
	reach_defaults(walk, entry, !value);
}

static bool selects(const struct kconfig_symbol *entry, const char *name)
{
	name += strlen(PREFIX);
	for (size_t i = 0; i < entry->selects.count; i++)
		if (starts_with(entry->selects.items[i], name) &&
		    strchr(" ", entry->selects.items[i][strlen(name)]))
			return true;
	return false;
}

/* A symbol without a prompt gets its value from its entries, and from those that select it. */
static void visit_derived(struct walk *walk, const char *name, const char *condition)
{
	const struct cause_question *question = walk->question;

	for (size_t i = 0; i < question->kconfig->count; i++) {
		const struct kconfig_symbol *entry = &question->kconfig->symbols[i];

		if (streq(entry->name, name))
			visit_entry(walk, entry, condition);
		else if (selects(entry, name) && symbol_is_on(entry->name, question->before) &&
			 !symbol_is_on(entry->name, question->after))
			reach(walk, entry->name, condition);
	}
}

void cause_find(const struct cause_question *question, const struct kconfig_symbol *symbol,
		struct cause *cause)
{
	struct walk walk = { .question = question, .cause = cause };

	*cause = (struct cause){ 0 };
	reach(&walk, symbol->name, "");
	for (size_t i = 0; i < walk.names.count && !cause->given_up; i++) {
		symbol = kconfig_find(question->kconfig, walk.names.items[i]);
		if (symbol && symbol->has_prompt)
			visit_option(&walk, symbol, i == 0);
		else if (symbol)
			visit_derived(&walk, symbol->name, walk.conditions.items[i]);
	}
	strlist_free(&walk.names);
	strlist_free(&walk.conditions);
}

void cause_free(struct cause *cause)
{
	free(cause->test);
	free(cause->probe);
}
