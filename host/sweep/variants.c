#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/plan.h"

#include <strings.h>

#define MOST_PARENTS 32

/* A [variant] section, and the variants that it stands for. It has none until it is resolved. */
struct family {
	struct sweep_section keys;
	struct sections members;
	bool resolving;
	bool descends[PLAN_MAX_VARIANTS]; /* from that family, or is it */
};

struct families {
	struct sweep *sweep;
	struct family *all;
	size_t count;
};

/*
 * The section of that name, or else the one with the longest name that a list could extend to it.
 */
static struct family *find_family(const struct families *families, const char *name)
{
	struct family *best = NULL;

	for (size_t i = 0; i < families->count; i++) {
		struct family *family = &families->all[i];
		size_t length = strlen(family->keys.name);

		if (strncasecmp(family->keys.name, name, length) != 0)
			continue;
		if (!name[length])
			return family;
		if (name[length] == '-' && !family->resolving &&
		    (!best || length > strlen(best->keys.name)))
			best = family;
	}
	return best;
}

static const struct sweep_section *find_in_family(const struct family *family, const char *name)
{
	if (strcasecmp(family->keys.name, name) == 0)
		return &family->keys;
	for (size_t i = 0; i < family->members.count; i++)
		if (strcasecmp(family->members.items[i].name, name) == 0)
			return &family->members.items[i];
	return NULL;
}

static int refuse_name(const struct families *families, const struct sweep_section *section,
		       const char *key, const char *name)
{
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < families->count; i++) {
		const struct family *family = &families->all[i];

		suggest(&suggestion, family->keys.name);
		for (size_t j = 0; j < family->members.count; j++)
			suggest(&suggestion, family->members.items[j].name);
	}
	sweep_place(families->sweep, section, key);
	return fail("%s names \"%.80s\", which is no variant; %s", key, suggestion.word,
		    suggestion_or(&suggestion, "give the NAME of a [variant NAME]"));
}

/* A name may hold spaces and commas, so the whole value is tried as one first. */
static void split_parents(const struct families *families, const char *from, struct strlist *names)
{
	auto_strlist struct strlist pieces = { 0 };
	const struct family *whole = find_family(families, from);

	if (!whole || (strcasecmp(whole->keys.name, from) != 0 &&
		       strpbrk(from + strlen(whole->keys.name), " \t,")))
		split_outside_quotes(from, strchr(from, ',') ? "," : " \t", &pieces);
	for (size_t i = 0; i < pieces.count; i++)
		xadd(names, ini_unquote(pieces.items[i]));
	if (!names->count)
		xadd(names, from);
}

static void trace_line(const struct families *families, const struct family *family,
		       struct parent *parent)
{
	parent->line = xcalloc(families->count + 1, sizeof(void *));
	parent->line[parent->length++] = &families->sweep->section;
	for (size_t i = 0; i < families->count; i++)
		if (family->descends[i])
			parent->line[parent->length++] = &families->all[i].keys;
}

static int resolve(const struct families *families, struct family *family, const char *heirs);

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than a sweep has variants. */
static int find_parent(const struct families *families, struct family *family, const char *name,
		       const char *heirs, struct parent *parent)
{
	struct family *found = find_family(families, name);
	int err = found ? resolve(families, found, heirs) : 0;

	if (err)
		return err;
	parent->keys = found ? find_in_family(found, name) : NULL;
	if (!parent->keys)
		return refuse_name(families, &family->keys, "from", name);
	for (size_t i = 0; i < families->count; i++)
		family->descends[i] |= found->descends[i];
	trace_line(families, found, parent);
	return 0;
}

/* The first parent is the one that the plan and the report name. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static int take_from_parents(const struct families *families, struct family *family,
			     const char *heirs)
{
	auto_strlist struct strlist names = { 0 };
	struct parent parents[MOST_PARENTS] = { 0 };
	int err = 0;

	split_parents(families, section_get(&family->keys, "from", ""), &names);
	sweep_place(families->sweep, &family->keys, "from");
	if (names.count > MOST_PARENTS)
		return fail("a variant may have %d parents; remove some", MOST_PARENTS);
	for (size_t i = 0; i < names.count && !err; i++) {
		err = find_parent(families, family, names.items[i], heirs, &parents[i]);
		sweep_place(families->sweep, &family->keys, "from");
	}
	if (!err && parents[0].keys) {
		section_set(&family->keys, "from", parents[0].keys->name);
		err = inherit_from_all(&family->keys, parents, names.count);
	}
	for (size_t i = 0; i < names.count; i++)
		free(parents[i].line);
	return err;
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static int resolve(const struct families *families, struct family *family, const char *heirs)
{
	auto_free char *names = xasprintf("%s%s%s", heirs, *heirs ? " -> " : "", family->keys.name);
	struct sweep_section *keys = &family->keys;
	int err = 0;

	if (family->members.count)
		return 0;
	if (family->resolving)
		return fail("\"from\" runs in a cycle (%s); remove one of these lines", names);
	family->resolving = family->descends[family - families->all] = true;
	if (section_has(keys, "from"))
		err = take_from_parents(families, family, names);
	family->resolving = false;
	if (err)
		return err;
	inherit(keys, &families->sweep->section);
	for (size_t i = 0; i < keys->count; i++)
		keys->values[i].adds = false;
	err = check_origin(families->sweep, keys);
	return err ? err : lists_expand(families->sweep, keys, &family->members);
}

static int adopt(struct sweep *sweep, struct sweep_section *member)
{
	const struct variant *twin = sweep_find_variant(sweep, member->name);
	struct variant *variant;

	sweep_place(sweep, member, NULL);
	if (twin)
		return fail("this section and that on line %u both make a variant named \"%s\"; "
			    "rename one of them",
			    twin->section.line, member->name);
	if (sweep->variant_count == PLAN_MAX_VARIANTS)
		return fail("a sweep may have %d variants; split this one", PLAN_MAX_VARIANTS);
	variant = &sweep->variants[sweep->variant_count++];
	variant->section = *member;
	*member = (struct sweep_section){ 0 };
	return 0;
}

/* An heir of a section with a list comes from the member with the same values, if there is one. */
static void match_parent(const struct family *family, const struct family *parents,
			 struct sweep_section *member)
{
	auto_free char *name =
		xasprintf("%s%s", parents->keys.name, member->name + strlen(family->keys.name));
	const struct sweep_section *parent = find_in_family(parents, name);

	if (parent && parent != &parents->keys)
		section_set(member, "from", parent->name);
	else
		section_remove(member, "from");
}

static void match_parents(const struct families *families, const struct family *family)
{
	const char *from = section_get(&family->keys, "from", NULL);
	const struct family *parents = from ? find_family(families, from) : NULL;

	if (!parents || !streq(parents->keys.name, from) ||
	    streq(parents->members.items[0].name, from))
		return;
	for (size_t i = 0; i < family->members.count; i++)
		match_parent(family, parents, &family->members.items[i]);
}

/* The name of a section with a list stands for its first variant. */
static int find_baseline(const struct families *families, char **name)
{
	const struct sweep_section *keys = &families->sweep->section;
	const char *wanted = section_get(keys, "baseline", families->all[0].keys.name);
	const struct family *family = find_family(families, wanted);
	const struct sweep_section *found = family ? find_in_family(family, wanted) : NULL;

	if (!found)
		return refuse_name(families, keys, "baseline", wanted);
	*name = xstrdup(found == &family->keys ? family->members.items[0].name : found->name);
	return 0;
}

static int resolve_all(const struct families *families)
{
	struct sweep *sweep = families->sweep;
	auto_free char *baseline = NULL;
	int err = 0;

	for (size_t i = 0; i < families->count && !err; i++)
		err = resolve(families, &families->all[i], "");
	if (!err)
		err = find_baseline(families, &baseline);
	for (size_t i = 0; i < families->count && !err; i++)
		match_parents(families, &families->all[i]);
	for (size_t i = 0; i < families->count; i++)
		for (size_t j = 0; j < families->all[i].members.count && !err; j++)
			err = adopt(sweep, &families->all[i].members.items[j]);
	if (!err)
		sweep->baseline = (uint32_t)(sweep_find_variant(sweep, baseline) - sweep->variants);
	return err;
}

int sweep_resolve_variants(struct sweep *sweep)
{
	struct families families = { .sweep = sweep, .count = sweep->variant_count };
	int err;

	message_place(sweep->path, 0);
	if (!families.count)
		return fail(
			"there is no variant; add [variant NAME] with \"kernel = PATH\" under it");
	families.all = xcalloc(families.count, sizeof(*families.all));
	for (size_t i = 0; i < families.count; i++)
		families.all[i].keys = sweep->variants[i].section;
	sweep->variant_count = 0;
	err = resolve_all(&families);
	for (size_t i = 0; i < families.count; i++) {
		section_free(&families.all[i].keys);
		sections_free(&families.all[i].members);
	}
	free(families.all);
	return err;
}
