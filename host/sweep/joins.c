#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/cmdline.h"
#include "lib/image.h"
#include "lib/plan.h"

static bool has_lines(const struct key *row)
{
	return row->type == KEY_PATHS || row->type == KEY_WORDS;
}

bool key_takes_list(const struct key *row)
{
	return row->joiner || has_lines(row) || row->type == KEY_NAMES;
}

static void split_items(const struct key *row, const char *value, struct strlist *items)
{
	if (has_lines(row))
		xsplit(items, value, "\n");
	else if (row->type == KEY_NAMES)
		xsplit(items, value, MODULE_SEPARATORS);
	else if (streq(row->name, "options"))
		split_options(value, items);
	else
		split_outside_quotes(value, streq(row->joiner, " ") ? " \t" : row->joiner, items);
}

bool value_items(const char *key, const char *value, struct strlist *items)
{
	const struct key *row = key_find(key, KEY_OF_VARIANT);

	if (!row || !key_takes_list(row))
		return false;
	split_items(row, value, items);
	return true;
}

static char *join_items(const struct key *row, const char *first, const char *second, bool merge)
{
	auto_strlist struct strlist items = { 0 }, more = { 0 };
	size_t common = 0;
	char *joined;

	split_items(row, first, &items);
	split_items(row, second, &more);
	while (merge && common < items.count && common < more.count &&
	       streq(items.items[common], more.items[common]))
		common++;
	for (size_t i = common; i < more.count; i++)
		xadd(&items, more.items[i]);
	joined = xjoin(&items, has_lines(row) ? "\n" : row->joiner ? row->joiner : " ");
	if (has_lines(row) && items.count)
		xappend(&joined, "\n");
	return joined;
}

/* What follows a "--" is for the init, and stays last. */
static char *join_cmdlines(const struct key *row, const char *first, const char *second, bool merge)
{
	const char *const lines[] = { first, second };
	auto_strlist struct strlist kernel = { 0 }, init = { 0 };
	auto_free char *arguments = NULL;
	char *joined;

	for (size_t i = 0; i < ARRAY_SIZE(lines); i++) {
		size_t length = cmdline_kernel_part(lines[i]);
		const char *dashes = strstr(lines[i] + length, "--");

		xaddf(&kernel, "%.*s", (int)length, lines[i]);
		xadd(&init, dashes ? dashes + 2 : "");
	}
	joined = join_items(row, kernel.items[0], kernel.items[1], merge);
	arguments = join_items(row, init.items[0], init.items[1], merge);
	if (*arguments)
		xappend(&joined, "%s-- %s", *joined ? " " : "", arguments);
	return joined;
}

static void split_choices(const char *value, struct strlist *choices)
{
	auto_free char *copy = xstrdup(value);

	for (char *rest = copy; rest;)
		xadd(choices, strsep(&rest, LIST_SEPARATOR));
}

/* Comma lists give every combination. One more than a sweep may have is enough to refuse it. */
char *values_join(const struct key *row, const char *first, const char *second, bool merge)
{
	auto_strlist struct strlist firsts = { 0 }, seconds = { 0 }, all = { 0 };

	if (streq(row->name, "cmdline"))
		return join_cmdlines(row, first, second, merge);
	split_choices(first, &firsts);
	split_choices(second, &seconds);
	for (size_t i = 0; i < firsts.count * seconds.count && i <= PLAN_MAX_VARIANTS; i++) {
		auto_free char *one = join_items(row, firsts.items[i / seconds.count],
						 seconds.items[i % seconds.count], merge);

		if (!strlist_has(&all, one))
			xadd(&all, one);
	}
	return xjoin(&all, LIST_SEPARATOR);
}
