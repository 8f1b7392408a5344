#include "host/base/base.h"
#include "host/sweep/private.h"

/* Lists that are added to over many generations may grow fast. */
#define LONGEST_VALUE (64 * KIB)

/* A variant's kernel is either named or built, and the nearest of the two keys decides. */
void inherit(struct sweep_section *heir, const struct sweep_section *from)
{
	bool named = section_find(heir, "kernel"), built = section_find(heir, "source");

	for (size_t i = 0; i < from->count; i++) {
		const struct sweep_value *value = &from->values[i];
		const struct sweep_value *own = section_find(heir, value->key);
		const struct key *row = key_find(value->key, KEY_OF_VARIANT);
		bool names_kernel = streq(value->key, "kernel") ||
				    (streq(value->key, "modules") && *value->value);
		auto_free char *both = NULL;

		if (!row || (named && row->builds) || (built && names_kernel))
			continue;
		if (!own) {
			section_copy_value(heir, value);
		} else if (own->adds) {
			both = values_join(row, value->value, own->value, false);
			section_set(heir, value->key, both)->adds = false;
		}
	}
}

/* Whether the parent once inherited that value, and has replaced it, added to it or dropped it. */
static bool has_changed(const struct parent *parent, const struct sweep_value *value)
{
	const struct sweep_value *now = section_find(parent->keys, value->key);

	for (size_t i = 0; i < parent->length && !(now && now->line == value->line); i++) {
		const struct sweep_value *once = section_find(parent->line[i], value->key);

		if (once && once->line == value->line)
			return true;
	}
	return false;
}

static int merge_value(struct sweep_section *merged, const struct sweep_section *heir,
		       const struct sweep_value *value)
{
	const struct sweep_value *other = section_find(merged, value->key);
	const struct key *row = key_find(value->key, KEY_OF_VARIANT);
	auto_free char *both = NULL;

	if (!other)
		section_copy_value(merged, value);
	if (!other || streq(other->value, value->value) || streq(value->key, "from"))
		return 0;
	if (!key_takes_list(row))
		return section_has(heir, value->key)
			       ? 0
			       : fail("the parents of [variant %s] set %s differently, on lines %u "
				      "and %u; set it in this section too",
				      heir->name, value->key, other->line, value->line);
	both = values_join(row, other->value, value->value, true);
	section_set(merged, value->key, both)->line = section_find(heir, "from")->line;
	return strlen(both) > LONGEST_VALUE
		       ? fail("the parents' %s is too long together; shorten it", value->key)
		       : 0;
}

int inherit_from_all(struct sweep_section *heir, const struct parent *parents, size_t count)
{
	CLEANUP(section_free) struct sweep_section merged = { 0 };
	int err = 0;

	for (size_t i = 0; i < count; i++) {
		for (size_t j = 0; j < parents[i].keys->count && !err; j++) {
			const struct sweep_value *value = &parents[i].keys->values[j];
			bool outdated = false;

			for (size_t other = 0; other < count && !outdated; other++)
				outdated = other != i && has_changed(&parents[other], value);
			if (!outdated)
				err = merge_value(&merged, heir, value);
		}
	}
	inherit(heir, &merged);
	return err;
}

int check_origin(const struct sweep *sweep, const struct sweep_section *keys)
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
