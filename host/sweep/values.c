#include "host/base/base.h"
#include "host/sweep/private.h"
#include "host/sweep/sweep.h"
#include "lib/cmdline.h"
#include "lib/number.h"

#include <inttypes.h>
#include <strings.h>

#define MOST_KEYS 256

static const char *const section_forms[] = {
	[KEY_OF_SWEEP] = "[sweep]",
	[KEY_OF_VARIANT] = "[variant NAME]",
	[KEY_OF_LOAD] = "[load NAME]",
};

static int refuse_key(const struct sweep_section *section, enum key_scope scope, const char *key)
{
	static const char *const kinds[] = { "sweep", "variant ", "load " };
	struct suggestion suggestion = { .word = key };
	const char *name = scope == KEY_OF_SWEEP ? "" : section->name;

	for (const struct key *row = key_table; row->name; row++) {
		if (key_matches(row, key))
			return fail("\"%s\" is no key of [%s%s]; move it under %s", key,
				    kinds[scope], name, section_forms[row->scope]);
		if (key_allowed_in(row, scope))
			suggest(&suggestion, row->name);
	}
	return fail("unknown key \"%.80s\" in [%s%s]; %s", key, kinds[scope], name,
		    suggestion_or(&suggestion, "\"bootvet help keys\" lists them"));
}

static char *plain_number(const struct key *row, const char *value)
{
	bool whole = row->type == KEY_INTEGER;
	double number = 0;

	if (row->choices && strcasecmp(row->choices, value) == 0)
		return xstrdup(row->choices);
	if (!parse_double(value, &number) && number >= row->min && number <= row->max) {
		if (!whole)
			return xstrdup(value);
		if (number == (double)(int64_t)number)
			return xasprintf("%" PRId64, (int64_t)number);
	}
	fail("%s is \"%.80s\"; write a %snumber from %.10g to %.10g, with no unit%s%s (it is %s)",
	     row->name, value, whole ? "whole " : "", row->min, row->max,
	     row->choices ? ", or " : "", row->choices ? row->choices : "", row->help);
	return NULL;
}

static const char *match_word(const struct strlist *words, const char *value)
{
	for (size_t i = 0; i < words->count; i++)
		if (strcasecmp(words->items[i], value) == 0)
			return words->items[i];
	return NULL;
}

static char *plain_choice(const struct key *row, const char *value)
{
	auto_strlist struct strlist choices = { 0 };
	auto_free char *list = NULL;
	const char *choice;

	xsplit(&choices, row->choices, " ");
	choice = match_word(&choices, value);
	if (choice)
		return xstrdup(choice);
	list = xjoin(&choices, ", ");
	fail("%s is \"%.80s\"; choose one of: %s (it is %s)", row->name, value, list, row->help);
	return NULL;
}

static char *plain_switch(const struct key *row, const char *value)
{
	auto_strlist struct strlist on = { 0 }, off = { 0 };

	xsplit(&on, "on yes y true 1", " ");
	xsplit(&off, "off no n false 0", " ");
	if (match_word(&on, value) || match_word(&off, value))
		return xstrdup(match_word(&on, value) ? "on" : "off");
	fail("%s is \"%.80s\"; write on or off", row->name, value);
	return NULL;
}

char *resolve_path(const char *path, const char *folder)
{
	const char *home = getenv("HOME");

	if (starts_with(path, "~/") && home)
		return xasprintf("%s%s", home, path + 1);
	if (*path == '/' || streq(folder, "."))
		return xstrdup(path);
	return xasprintf("%s/%s", folder, path);
}

static bool means_no_path(const struct key *row, const char *value)
{
	return row->choices && strcasecmp(row->choices, value) == 0;
}

/* The quotes around a single path with spaces or commas have gone by now. */
static bool is_one_path(const char *value, const char *folder)
{
	auto_free char *whole = resolve_path(value, folder);

	return *value && access(whole, F_OK) == 0;
}

static char *plain_path(const struct key *row, const char *value, const char *folder)
{
	if (means_no_path(row, value))
		return xstrdup("");
	if (*value)
		return resolve_path(value, folder);
	fail("%s is empty; give a path, or remove the line", row->name);
	return NULL;
}

static char *plain_paths(const struct key *row, const char *value, const char *folder)
{
	auto_strlist struct strlist paths = { 0 };
	char *list = xstrdup("");

	if (means_no_path(row, value))
		return list;
	if (is_one_path(value, folder))
		xadd(&paths, value);
	else if (cmdline_words(value, &paths)) {
		fail("%s has a quote that is not closed", row->name);
		free(list);
		return NULL;
	}
	for (size_t i = 0; i < paths.count; i++) {
		auto_free char *path = resolve_path(paths.items[i], folder);

		xappend(&list, "%s\n", row->type == KEY_WORDS ? paths.items[i] : path);
	}
	return list;
}

static char *plain_value(const struct key *row, const char *value, const char *folder)
{
	switch (row->type) {
	case KEY_INTEGER:
	case KEY_NUMBER:
		return plain_number(row, value);
	case KEY_CHOICE:
		return plain_choice(row, value);
	case KEY_SWITCH:
		return plain_switch(row, value);
	case KEY_PATH:
		return plain_path(row, value, folder);
	case KEY_PATHS:
	case KEY_WORDS:
		return plain_paths(row, value, folder);
	default:
		return xstrdup(value);
	}
}

static char *checked_value(const struct key *row, const char *key, const char *value,
			   const char *folder)
{
	char *plain = plain_value(row, value, folder);
	const char *problem = plain && row->check ? row->check(key, plain) : NULL;

	if (!problem)
		return plain;
	fail("%s: %s", key, problem);
	free(plain);
	return NULL;
}

static char *checked_list(const struct key *row, const char *key, const char *value,
			  const char *folder)
{
	auto_strlist struct strlist items = { 0 }, plain = { 0 };

	if (row->builds && !row->shell_text && !is_one_path(value, folder))
		split_outside_quotes(value, ",", &items);
	if (!items.count || streq(items.items[0], value))
		return checked_value(row, key, value, folder);
	for (size_t i = 0; i < items.count; i++) {
		auto_free char *item = checked_value(row, key, ini_unquote(items.items[i]), folder);

		if (!item)
			return NULL;
		if (strlist_has(&plain, item)) {
			fail("%s lists the same value twice; remove one", key);
			return NULL;
		}
		xadd(&plain, item);
	}
	return xjoin(&plain, LIST_SEPARATOR);
}

int section_take(struct sweep_section *section, enum key_scope scope, const char *written,
		 const char *value, unsigned int line, const char *folder)
{
	bool adds = *written && written[strlen(written) - 1] == '+';
	auto_free char *bare = xasprintf("%.*s", (int)strlen(written) - adds, written);
	const char *key = text_trim(bare);
	const struct key *row = key_find(key, scope);
	auto_free char *plain_key = NULL, *plain = NULL;
	const struct sweep_value *earlier;
	struct sweep_value *entry;

	if (!row)
		return refuse_key(section, scope, key);
	plain_key = xasprintf("%s%s", row->name, key + strlen(row->name));
	earlier = section_find(section, plain_key);
	if (adds && !key_takes_list(row))
		return fail("%s takes one value, so nothing can be added to it; write \"=\"",
			    plain_key);
	if (earlier && !adds)
		return fail("%s is set on line %u too; keep one of them%s", plain_key,
			    earlier->line, key_takes_list(row) ? ", or write \"+=\" here" : "");
	if (section->count == MOST_KEYS)
		return fail("a section may have %d keys; remove some", MOST_KEYS);
	plain = checked_list(row, plain_key, value, folder);
	if (!plain)
		return -EINVAL;
	if (earlier) {
		auto_free char *both = values_join(row, earlier->value, plain, false);

		section_set(section, plain_key, both);
		return 0;
	}

	entry = section_set(section, plain_key, plain);
	entry->adds = adds;
	entry->line = line;
	entry->host_only =
		row->host_only || row->builds || row->type == KEY_PATH || row->type == KEY_PATHS;
	return 0;
}
