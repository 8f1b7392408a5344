/* The kernel seldom prints a value just as it was written. */
#include "lib/number.h"
#include "lib/strlist.h"
#include "probes/tunes/tunes.h"

#define SPACES " \t\n"

/* Parameters and debugfs print a switch as Y or N, and some sysfs files as true or enabled. */
static const char *plain_switch(const char *word)
{
	static const char *const words[][2] = { { "n", "y" },
						{ "no", "yes" },
						{ "off", "on" },
						{ "false", "true" },
						{ "disabled", "enabled" } };

	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		for (size_t on = 0; on < 2; on++)
			if (strcasecmp(word, words[i][on]) == 0)
				return on ? "1" : "0";
	return word;
}

static bool same_word(const char *a, const char *b)
{
	uint64_t first = 0, second = 0;

	a = plain_switch(a);
	b = plain_switch(b);
	return streq(a, b) || (!parse_u64(a, &first) && !parse_u64(b, &second) && first == second);
}

/* sched/preempt in debugfs marks its choice with parentheses, which elsewhere hold a remark. */
char *tune_text_chosen(const char *path, char *text)
{
	const char *marks = strstr(path, "/sched/preempt") ? "()" : "[]";
	char *open = strchr(text, marks[0]), *close = open ? strchr(open, marks[1]) : NULL;

	if (!close)
		return text;
	*close = '\0';
	return open + 1;
}

/* sched/features lists every feature, as NAME or NO_NAME, and a write sets one of them. */
char *tune_text_feature(char *text, const char *wanted)
{
	const char *name = starts_with(wanted, "NO_") ? wanted + strlen("NO_") : wanted;
	char *word;

	while ((word = strsep(&text, SPACES)))
		if (streq(starts_with(word, "NO_") ? word + strlen("NO_") : word, name))
			break;
	return word;
}

bool tune_text_shows(const char *text, const char *wanted)
{
	auto_strlist struct strlist shown = { 0 };
	auto_strlist struct strlist words = { 0 };

	if (strlist_split(&shown, text, SPACES) || strlist_split(&words, wanted, SPACES) ||
	    shown.count != words.count)
		return false;
	for (size_t i = 0; i < words.count; i++)
		if (!same_word(shown.items[i], words.items[i]))
			return false;
	return true;
}

/* mm/shmem.c prints these in units of its own, and only if they differ from the default. */
static bool is_amount(const char *option)
{
	static const char *const keys[] = { "size=", "nr_blocks=", "nr_inodes=",
					    "mode=", "uid=",	   "gid=" };

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++)
		if (starts_with(option, keys[i]))
			return true;
	return false;
}

static bool shows_option(const struct strlist *shown, const char *option)
{
	/* A default is never printed, so it holds where nothing is that contradicts it. */
	static const char *const defaults[][2] = {
		{ "huge=never", "huge=" }, { "mpol=default", "mpol=" },	  { "inode32", "inode64" },
		{ "atime", "noatime" },	   { "strictatime", "relatime" }, { "defaults", "ro" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(defaults); i++) {
		if (!streq(option, defaults[i][0]))
			continue;
		for (size_t j = 0; j < shown->count; j++)
			if (starts_with(shown->items[j], defaults[i][1]))
				return false;
		return true;
	}
	return is_amount(option) || strlist_has(shown, option);
}

bool tune_mount_shows(const char *shown, const char *wanted)
{
	auto_strlist struct strlist have = { 0 };
	auto_strlist struct strlist want = { 0 };

	if (strlist_split(&have, shown, ",") || strlist_split(&want, wanted, ", "))
		return false;
	for (size_t i = 0; i < want.count; i++)
		if (!shows_option(&have, want.items[i]))
			return false;
	return true;
}
