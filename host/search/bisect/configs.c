/*
 * The way from one config to another as a space. Each point changes one more symbol, and has its
 * name. Symbols go off before those that they need, and come on after them, so that no step drags
 * another along.
 */
#include "host/kernel/kernel.h"
#include "host/search/bisect/private.h"

#define GOOD_END "good"

struct symbol_change {
	char *name, *values[2]; /* at the good end and at the bad end */
	const struct kconfig_symbol *symbol;
	char *replaces; /* the member of its choice that goes off for it, or NULL */
	size_t depth;	/* how long a chain of other changes it rests on */
	size_t place;
};

struct configs {
	struct line line;
	char *folder;
	char *ends[2]; /* as the tree's Kconfig has settled them */
	ARRAY_OF(struct symbol_change) changes;
};

static void set_config(struct sweep_section *keys, const char *path)
{
	auto_free char *value = xasprintf("%s\n", path);

	section_set(keys, "config", value)->host_only = true;
}

/* A file may leave symbols to their defaults. The batch is left with the tree, for its Kconfig. */
static int settle_end(const struct sweep *sweep, const char *path, struct sweep *part,
		      struct batch *batch, char **config)
{
	CLEANUP(section_free) struct sweep_section keys = { .name = xstrdup(basename(path)) };
	auto_free char *whole = realpath(path, NULL);
	int err;

	section_copy(&keys, &sweep->variants[0].section);
	set_config(&keys, whole ? whole : path);
	sweep_start_part(sweep, "ends", 1, part);
	sweep_add_variant(part, &keys);
	err = batch_run(
		batch, part,
		(struct batch_options){ .config_only = true, .force = true, .stepwise = true });
	if (err || batch->builds[0].state == BUILD_FAILED)
		return err ? err : failure();
	*config = xstrdup(batch->builds[0].config);
	return 0;
}

/* By name. A symbol that a config lacks is off. */
static json_t *values_of(const char *config)
{
	json_t *values = json_object();
	struct config_line line;

	while (config_next(&config, &line))
		json_object_setn_new_nocheck(
			values, line.symbol, (size_t)line.symbol_length,
			json_stringn_nocheck(line.value, (size_t)line.value_length));
	return values;
}

static const char *value_in(const json_t *values, const char *name)
{
	const char *value = json_string_value(json_object_get(values, name));

	return value ? value : "n";
}

/* Those without a prompt follow from the others. */
static void find_changes(struct configs *configs, const struct kconfig *kconfig)
{
	json_t *good = values_of(configs->ends[0]), *bad = values_of(configs->ends[1]);
	json_t *all = json_copy(bad);

	json_object_update_missing(all, good);
	for (void *at = json_object_iter(all); at; at = json_object_iter_next(all, at)) {
		const char *name = json_object_iter_key(at);
		const char *from = value_in(good, name), *to = value_in(bad, name);
		const struct kconfig_symbol *symbol =
			streq(from, to) ? NULL : kconfig_find(kconfig, name);
		size_t place = configs->changes.count;

		if (symbol && symbol->has_prompt)
			array_add(&configs->changes,
				  (struct symbol_change){ xstrdup(name),
							  { xstrdup(from), xstrdup(to) },
							  symbol,
							  .place = place });
	}
	json_decref(all);
	json_decref(good);
	json_decref(bad);
}

static void change_free(struct symbol_change *change)
{
	free(change->name);
	free(change->values[0]);
	free(change->values[1]);
	free(change->replaces);
}

static bool goes_down(const struct symbol_change *change)
{
	return streq(change->values[1], "n") ||
	       (streq(change->values[0], "y") && streq(change->values[1], "m"));
}

/* One member of a choice going off and another coming on is one change. */
static void join_choices(struct configs *configs)
{
	struct symbol_change *changes = configs->changes.items;
	size_t kept = 0;

	for (size_t i = 0; i < configs->changes.count; i++) {
		for (size_t j = 0; changes[i].symbol->choice && goes_down(&changes[i]) &&
				   j < configs->changes.count;
		     j++) {
			if (changes[j].symbol->choice != changes[i].symbol->choice ||
			    goes_down(&changes[j]) || changes[j].replaces)
				continue;
			changes[j].replaces = changes[i].name;
			changes[i].name = NULL;
			break;
		}
	}
	for (size_t i = 0; i < configs->changes.count; i++)
		if (changes[i].name)
			changes[kept++] = changes[i];
		else
			change_free(&changes[i]);
	configs->changes.count = kept;
}

/* Adds the places of the changes that a condition names. */
static void add_named(const struct index *places, const char *condition, bool first_only,
		      json_t *list)
{
	for (const char *at = condition; *at; at += *at != '\0') {
		size_t length = strspn(at, KCONFIG_NAME_CHARACTERS);
		auto_free char *name = xasprintf(
			"%s%.*s", starts_with(at, "CONFIG_") ? "" : "CONFIG_", (int)length, at);
		uint32_t place = index_find(places, name);

		if (place != NOWHERE)
			json_array_append_new(list, json_integer(place));
		if (first_only)
			return;
		at += length;
	}
}

static json_t *needs_of(const struct index *places, const struct kconfig_symbol *symbol)
{
	json_t *needs = json_array();

	for (size_t i = 0; i < symbol->depends.count; i++)
		add_named(places, symbol->depends.items[i], false, needs);
	for (size_t i = 0; i < symbol->visible.count; i++)
		add_named(places, symbol->visible.items[i], false, needs);
	for (size_t i = 0; i < symbol->selects.count; i++)
		add_named(places, symbol->selects.items[i], true, needs);
	return needs;
}

static bool rests_on_deeper(const struct symbol_change *changes, size_t index, const json_t *needs)
{
	for (size_t i = 0; i < json_array_size(needs); i++) {
		size_t other = (size_t)json_integer_value(json_array_get(needs, i));

		if (other != index && changes[other].depth >= changes[index].depth)
			return true;
	}
	return false;
}

/* Kconfig's own chains are far shorter. The limit ends a cycle through a select. */
#define DEEPEST 32

static void find_depths(struct configs *configs)
{
	struct symbol_change *changes = configs->changes.items;
	json_t *needs = json_array();
	struct index places = { 0 };

	for (size_t i = 0; i < configs->changes.count; i++) {
		index_add(&places, changes[i].name, i);
		if (changes[i].replaces)
			index_add(&places, changes[i].replaces, i);
	}
	for (size_t i = 0; i < configs->changes.count; i++)
		json_array_append_new(needs, needs_of(&places, changes[i].symbol));
	for (size_t pass = 0; pass < DEEPEST; pass++)
		for (size_t i = 0; i < configs->changes.count; i++)
			changes[i].depth += rests_on_deeper(changes, i, json_array_get(needs, i));
	json_decref(needs);
	index_free(&places);
}

static int in_order(const void *left, const void *right)
{
	const struct symbol_change *a = left, *b = right;

	if (goes_down(a) != goes_down(b))
		return goes_down(a) ? -1 : 1;
	if (a->depth != b->depth)
		return (a->depth < b->depth) != goes_down(a) ? -1 : 1;
	return a->place < b->place ? -1 : 1;
}

static void set_value(json_t *values, const char *name, const char *value)
{
	json_object_set_new_nocheck(values, name, json_string_nocheck(value));
}

static char *text_of(json_t *values)
{
	char *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);

	for (void *at = json_object_iter(values); at; at = json_object_iter_next(values, at)) {
		const char *value = json_string_value(json_object_iter_value(at));

		if (streq(value, "n"))
			fprintf(out, "# %s is not set\n", json_object_iter_key(at));
		else
			fprintf(out, "%s=%s\n", json_object_iter_key(at), value);
	}
	fclose(out);
	return text;
}

/* A symbol whose turn has not come is turned off in writing, or it might come on by default. */
static int apply(struct space *space, const char *point, bool undo, struct sweep_section *keys)
{
	const struct configs *configs = (struct configs *)space;
	const uint32_t place = index_find(&configs->line.places, point);
	auto_free char *path = xasprintf("%s/%s%u.config", configs->folder, undo ? "without-" : "",
					 place),
		       *text = NULL;
	json_t *values = values_of(configs->ends[0]);

	for (size_t i = 0; i < configs->changes.count; i++) {
		const struct symbol_change *change = &configs->changes.items[i];
		bool taken = undo ? i + 1 != place : i < place;

		set_value(values, change->name, change->values[taken]);
		if (change->replaces)
			set_value(values, change->replaces, taken ? "n" : "y");
	}
	text = text_of(values);
	json_decref(values);
	set_config(keys, path);
	return put_text(path, text);
}

static char *describe(struct space *space, const char *point)
{
	const struct configs *configs = (struct configs *)space;
	const uint32_t place = index_find(&configs->line.places, point);
	const struct symbol_change *change = &configs->changes.items[place ? place - 1 : 0];

	if (!place)
		return xstrdup("the good config");
	if (change->replaces)
		return xasprintf("%s=y, in place of %s", change->name, change->replaces);
	return xasprintf("%s=%s, in place of %s", change->name, change->values[1],
			 change->values[0]);
}

static void configs_free(struct space *space)
{
	struct configs *configs = (struct configs *)space;

	for (size_t i = 0; i < configs->changes.count; i++)
		change_free(&configs->changes.items[i]);
	free(configs->changes.items);
	line_free(&configs->line);
	free(configs->ends[0]);
	free(configs->ends[1]);
	free(configs->folder);
	free(configs);
}

static int lay_out(struct configs *configs, const struct sweep *sweep,
		   const struct bisect_request *request)
{
	auto_sweep struct sweep good_part = { 0 }, bad_part = { 0 };
	auto_batch struct batch good = { 0 }, bad = { 0 };
	int err = settle_end(sweep, request->good, &good_part, &good, &configs->ends[0]);

	if (!err)
		err = settle_end(sweep, request->bad, &bad_part, &bad, &configs->ends[1]);
	if (err)
		return err;
	find_changes(configs, build_kconfig(&bad.builds[0]));
	if (!configs->changes.count)
		return fail("in this tree, %s and %s give the same config", request->good,
			    request->bad);
	join_choices(configs);
	find_depths(configs);
	qsort(configs->changes.items, configs->changes.count, sizeof(*configs->changes.items),
	      in_order);
	line_add(&configs->line, GOOD_END);
	for (size_t i = 0; i < configs->changes.count; i++)
		line_add(&configs->line, configs->changes.items[i].name);
	return 0;
}

struct space *configs_open(const struct sweep *sweep, const struct bisect_request *request,
			   const char *folder)
{
	static const struct space_kind kind = { line_suspects, line_parents, line_precedes,
						apply,	       describe,     configs_free };
	struct configs *configs = xcalloc(1, sizeof(*configs));

	configs->line.space.kind = &kind;
	configs->folder = xasprintf("%s/bisected-configs", folder);
	if (!lay_out(configs, sweep, request))
		return &configs->line.space;
	configs_free(&configs->line.space);
	return NULL;
}
