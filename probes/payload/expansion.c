#include "probes/payload/private.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

struct group {
	size_t size;
	size_t last; /* the part of that which a repeat would copy */
};

/* From its "[" to its "]", which may be its first member or end a class such as [:digit:]. */
static const char *end_of_brackets(const char *at)
{
	at += at[1] == '^';
	at += at[1] == ']';
	while (at[1] && *++at != ']') {
		const char closing[] = { at[1], ']', '\0' };
		const char *end = *at == '[' && at[1] && strchr(":.=", at[1])
					  ? strstr(at + 2, closing)
					  : NULL;

		at = end ? end + 1 : at;
	}
	return at;
}

/* Of "{M}", "{M,}" or "{M,N}". Moves on to its last character. */
static size_t take_copies(const char **at)
{
	char *end;
	size_t least = strtoul(*at + 1, &end, 10), most = least;

	if (*end == ',')
		most = MAX(least + 1, strtoul(end + 1, NULL, 10));
	*at += strspn(*at + 1, "0123456789,");
	*at += (*at)[1] == '}';
	return MIN(MAX(most, 1), EXPANSION_MAX + 1);
}

static void repeat(struct group *group, size_t copies)
{
	size_t more = group->last * (copies - 1) + 1;

	group->size += more;
	group->last += more;
}

bool expansion_fits(const char *pattern)
{
	struct group groups[EXPANSION_MAX_DEPTH + 1] = { 0 }, *group = groups;

	for (const char *at = pattern; *at; at++) {
		if (*at == '(') {
			if (group == groups + EXPANSION_MAX_DEPTH)
				return false;
			*++group = (struct group){ .size = 1 };
		} else if (*at == ')' && group > groups) {
			group--;
			group->last = group[1].size;
			group->size += group->last;
		} else if (*at == '{') {
			repeat(group, take_copies(&at));
		} else if (strchr("*?+", *at)) {
			repeat(group, *at == '+' ? 2 : 1);
		} else {
			at = *at == '[' ? end_of_brackets(at) : at + (*at == '\\' && at[1]);
			group->last = 1;
			group->size++;
		}
		if (group->size > EXPANSION_MAX)
			return false;
	}
	return true;
}
