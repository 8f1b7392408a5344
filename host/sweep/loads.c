/* Which loads a sweep runs. */
#include "host/base/base.h"
#include "host/sweep/private.h"
#include "probes/payload/payload.h"

#include <ctype.h>
#include <strings.h>

#define DEFAULT_SET "quick"

const struct payload *sweep_find_payload(const struct sweep *sweep, const char *name)
{
	for (size_t i = 0; i < sweep->payload_count; i++)
		if (strcasecmp(sweep->payloads[i].section.name, name) == 0)
			return &sweep->payloads[i];
	return NULL;
}

bool sweep_runs_payload(const struct sweep *sweep, const struct payload *payload)
{
	return strlist_has(&sweep->loads, payload->name);
}

static void add_load(struct sweep *sweep, const char *name)
{
	if (!strlist_has(&sweep->loads, name))
		xadd(&sweep->loads, name);
}

static void add_payloads(struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->payload_count; i++)
		add_load(sweep, sweep->payloads[i].section.name);
}

/* Returns whether the name is that of any built-in load or set. */
static bool add_built_in(struct sweep *sweep, const char *name)
{
	bool known = false;

	for (size_t i = 0; i < probe_count(); i++) {
		const struct probe *probe = probe_at(i);

		if (probe_in_set(probe, name) ||
		    (probe->stage == PROBE_LOAD && streq(probe->name, name))) {
			add_load(sweep, probe->name);
			known = true;
		}
	}
	return known;
}

/* A recipe's name stands for a section that has only that recipe. */
static bool add_recipe(struct sweep *sweep, const char *name)
{
	const struct sweep_value *loads = section_find(&sweep->section, "loads");
	auto_strlist struct strlist recipes = { 0 };
	struct payload *payload;

	recipe_names(&recipes);
	if (!strlist_has(&recipes, name))
		return false;
	payload = APPEND(sweep->payloads, sweep->payload_count);
	*payload = (struct payload){ .section = { .name = xstrdup(name), .line = loads->line } };
	section_set(&payload->section, "recipe", name)->host_only = true;
	add_load(sweep, name);
	return true;
}

static int refuse_load(const struct sweep *sweep, const char *name)
{
	auto_strlist struct strlist known = { 0 };
	struct suggestion suggestion = { .word = name };

	if (probe_find(name))
		return fail("\"%s\" is a probe, which runs in every slot; take it out of loads",
			    name);
	xsplit(&known, "all none", " ");
	for (size_t i = 0; i < probe_count(); i++) {
		if (probe_at(i)->stage != PROBE_LOAD)
			continue;
		xadd(&known, probe_at(i)->name);
		xsplit(&known, probe_at(i)->sets ? probe_at(i)->sets : "", " ");
	}
	for (size_t i = 0; i < sweep->payload_count; i++)
		xadd(&known, sweep->payloads[i].section.name);
	recipe_names(&known);
	for (size_t i = 0; i < known.count; i++)
		suggest(&suggestion, known.items[i]);
	return fail("unknown load \"%.80s\"; %s", name,
		    suggestion_or(&suggestion, "\"bootvet bench --list\" shows them"));
}

/* A payload's name comes first, so that a later release's new load can't take its place. */
static int add_named(struct sweep *sweep, char *name)
{
	const struct payload *payload = sweep_find_payload(sweep, name);

	for (char *at = name; *at; at++)
		*at = (char)tolower((unsigned char)*at);
	if (payload)
		add_load(sweep, payload->section.name);
	else if (!add_built_in(sweep, name) && !streq(name, "none") && !add_recipe(sweep, name))
		return refuse_load(sweep, name);
	if (streq(name, "all"))
		add_payloads(sweep);
	return 0;
}

static int check_figures(const struct sweep *sweep, const struct sweep_section *payload)
{
	size_t count = 0;

	for (size_t i = 0; i < payload->count; i++) {
		const char *key = payload->values[i].key;
		auto_free char *name = NULL;

		if (!starts_with(key, PAYLOAD_FIGURE_PREFIX))
			continue;
		count++;
		name = xasprintf("%s-%s", payload->name, key + strlen(PAYLOAD_FIGURE_PREFIX));
		if (strlist_has(&sweep->loads, name))
			return fail("%s would be named %s, as a load is; rename one", key, name);
	}
	if (count > PAYLOAD_MAX_FIGURES)
		return fail("a load may have %d metrics; remove some", PAYLOAD_MAX_FIGURES);
	if (!count && streq(section_get(payload, "fixed_time", "off"), "on"))
		return fail("with fixed_time, [load %s] measures nothing; add a metric.NAME",
			    payload->name);
	return 0;
}

static int check_payload(const struct sweep *sweep, const struct sweep_section *payload)
{
	const struct probe *probe = probe_find(payload->name);

	sweep_place(sweep, payload, NULL);
	if (probe && probe->stage != PROBE_LOAD)
		return fail("\"%s\" is the name of a probe; give this load another", payload->name);
	if (!*section_get(payload, "command", ""))
		return fail("[load %s] has no command; add \"command = ...\" or \"recipe = NAME\"",
			    payload->name);
	if (!strlist_has(&sweep->loads, payload->name))
		warn("[load %s] will not run, since loads doesn't name it", payload->name);
	return check_figures(sweep, payload);
}

int sweep_resolve_loads(struct sweep *sweep)
{
	auto_strlist struct strlist names = { 0 };
	const char *wanted = section_get(&sweep->section, "loads", NULL);
	int err = 0;

	sweep_place(sweep, &sweep->section, "loads");
	if (wanted)
		xsplit(&names, wanted, " \t,\"'");
	if (!wanted || section_find(&sweep->section, "loads")->adds) {
		add_built_in(sweep, DEFAULT_SET);
		add_payloads(sweep);
	}
	for (size_t i = 0; i < names.count && !err; i++)
		err = add_named(sweep, names.items[i]);
	for (size_t i = 0; i < sweep->payload_count && !err; i++) {
		err = recipe_apply(sweep, &sweep->payloads[i].section);
		if (!err)
			err = check_payload(sweep, &sweep->payloads[i].section);
	}
	return err;
}
