#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/plan.h"

#include <strings.h>

/* A [variant] section, and the variants that it stands for. It has none until it is resolved. */
struct family {
	struct sweep_section keys;
	struct sections members;
	bool resolving;
};

struct families {
	struct sweep *sweep;
	struct family *all;
	size_t count;
};

/* The section of that name, or else the one with the longest name that a list could extend to it.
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
		       const char *key)
{
	struct suggestion suggestion = { .word = section_get(section, key, "") };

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

/* A variant's kernel is either named or built, and the nearest of the two keys decides. */
static void inherit(struct sweep_section *heir, const struct sweep_section *from)
{
	bool named = section_find(heir, "kernel"), built = section_find(heir, "source");

	for (size_t i = 0; i < from->count; i++) {
		const struct sweep_value *value = &from->values[i];
		bool names_kernel = streq(value->key, "kernel") ||
				    (streq(value->key, "modules") && *value->value);

		if (!section_find(heir, value->key) && key_find(value->key, KEY_OF_VARIANT) &&
		    !(named && is_build_key(value->key)) && !(built && names_kernel))
			section_copy_value(heir, value);
	}
}

static int check_origin(const struct sweep *sweep, const struct sweep_section *keys)
{
	bool named = section_find(keys, "kernel"), built = section_find(keys, "source");

	sweep_place(sweep, keys, NULL);
	if (!named && !built)
		return fail(
			"[variant %s] has no kernel; add \"kernel = PATH\", \"source = TREE\" or "
			"\"from = VARIANT\"",
			keys->name);
	if (named && built)
		return fail("[variant %s] has both kernel and source; keep one of them",
			    keys->name);
	sweep_place(sweep, keys, "modules");
	if (built && *section_get(keys, "modules", ""))
		return fail(
			"[variant %s] is built with its own modules; remove this line, or write "
			"\"modules = none\"",
			keys->name);
	for (size_t i = 0; i < keys->count && named; i++) {
		if (!is_build_key(keys->values[i].key))
			continue;
		sweep_place(sweep, keys, keys->values[i].key);
		return fail("%s says how to build, but [variant %s] has a finished kernel; give it "
			    "\"source = TREE\" in its place, or remove this line",
			    keys->values[i].key, keys->name);
	}
	return 0;
}

/* Its parent, if it has one, is resolved. */
static int resolve(const struct families *families, struct family *family,
		   const struct family *parents)
{
	struct sweep_section *keys = &family->keys;
	const char *from = section_get(keys, "from", NULL);
	int err;

	if (from) {
		const struct sweep_section *parent = parents ? find_in_family(parents, from) : NULL;

		if (!parent)
			return refuse_name(families, keys, "from");
		section_set(keys, "from", parent->name);
		inherit(keys, parent);
	}
	inherit(keys, &families->sweep->section);
	err = check_origin(families->sweep, keys);
	return err ? err : lists_expand(families->sweep, keys, &family->members);
}

static int resolve_with_ancestors(const struct families *families, struct family *family)
{
	struct family *chain[PLAN_MAX_VARIANTS];
	auto_free char *names = NULL;
	size_t length = 0;
	int err = 0;

	while (family && !family->members.count) {
		const char *from = section_get(&family->keys, "from", NULL);

		xappend(&names, "%s%s", names ? " -> " : "", family->keys.name);
		if (family->resolving)
			return fail("\"from\" runs in a cycle (%s); remove one of these lines",
				    names);
		sweep_place(families->sweep, &family->keys, "from");
		family->resolving = true;
		chain[length++] = family;
		family = from ? find_family(families, from) : NULL;
	}
	for (; length && !err; family = chain[length]) {
		err = resolve(families, chain[--length], family);
		chain[length]->resolving = false;
	}
	return err;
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
		return refuse_name(families, keys, "baseline");
	*name = xstrdup(found == &family->keys ? family->members.items[0].name : found->name);
	return 0;
}

static int resolve_all(const struct families *families)
{
	struct sweep *sweep = families->sweep;
	auto_free char *baseline = NULL;
	int err = 0;

	for (size_t i = 0; i < families->count && !err; i++)
		err = resolve_with_ancestors(families, &families->all[i]);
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
