#include "host/sweep/sweep.h"
#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/plan.h"

#include <strings.h>
#include <sys/param.h>

#define MOST_PAYLOADS 64
#define LONGEST_FACTOR 40
#define LOAD_NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"

struct reader {
	struct sweep *sweep;
	char *folder;
	struct sweep_section *section;
	enum key_scope scope;
};

void sweep_place(const struct sweep *sweep, const struct sweep_section *section, const char *key)
{
	const struct sweep_value *value = key ? section_find(section, key) : NULL;

	message_place(sweep->path, value && value->line ? value->line : section->line);
}

const struct variant *sweep_find_variant(const struct sweep *sweep, const char *name)
{
	for (uint32_t i = 0; i < sweep->variant_count; i++)
		if (strcasecmp(sweep->variants[i].section.name, name) == 0)
			return &sweep->variants[i];
	return NULL;
}

static int open_variant(struct reader *reader, const char *name)
{
	struct sweep *sweep = reader->sweep;
	const struct variant *twin = sweep_find_variant(sweep, name);

	if (twin)
		return fail("a variant named \"%s\" stands on line %u too; give each its own name",
			    twin->section.name, twin->section.line);
	if (sweep->variant_count == PLAN_MAX_VARIANTS)
		return fail("a sweep may have %d variants; split this one", PLAN_MAX_VARIANTS);
	reader->section = &sweep->variants[sweep->variant_count++].section;
	reader->scope = KEY_OF_VARIANT;
	return 0;
}

static int open_payload(struct reader *reader, const char *name)
{
	struct sweep *sweep = reader->sweep;
	const struct payload *twin = sweep_find_payload(sweep, name);

	if (name[strspn(name, LOAD_NAME_CHARACTERS)])
		return fail("a load's name has only letters, digits, \"_\" and \"-\"");
	if (twin)
		return fail("a load named \"%s\" stands on line %u too; give each its own name",
			    twin->section.name, twin->section.line);
	if (sweep->payload_count == MOST_PAYLOADS)
		return fail("a sweep may have %d [load] sections; split this one", MOST_PAYLOADS);
	reader->section = &APPEND(sweep->payloads, sweep->payload_count)->section;
	reader->scope = KEY_OF_LOAD;
	return 0;
}

static int open_factor(struct reader *reader, const char *name)
{
	struct sweep *sweep = reader->sweep;

	if (name[strspn(name, LOAD_NAME_CHARACTERS ".")] || *name == '-' ||
	    strlen(name) > LONGEST_FACTOR)
		return fail("a factor's name has up to %d letters, digits, \"_\", \".\" and, after "
			    "the first, \"-\"",
			    LONGEST_FACTOR);
	for (uint32_t i = 0; i < sweep->factor_count; i++)
		if (strcasecmp(sweep->factors[i].name, name) == 0)
			return fail(
				"a factor named \"%s\" stands on line %u too; give each its own "
				"name",
				sweep->factors[i].name, sweep->factors[i].line);
	if (sweep->factor_count == MOST_FACTORS)
		return fail("a sweep may have %d factors; split this one", MOST_FACTORS);
	reader->section = APPEND(sweep->factors, sweep->factor_count);
	reader->scope = KEY_OF_VARIANT;
	return 0;
}

static int open_sweep(struct reader *reader, const char *name)
{
	if (*name)
		return fail("[sweep] takes no name; write \"name = %.80s\" under it", name);
	if (reader->sweep->section.line)
		return fail("[sweep] stands on line %u too; join the two",
			    reader->sweep->section.line);
	reader->section = &reader->sweep->section;
	reader->scope = KEY_OF_SWEEP;
	return 0;
}

static int on_section(void *data, char *header, unsigned int line)
{
	static const struct {
		const char *kind;
		int (*open)(struct reader *reader, const char *name);
	} kinds[] = { { "sweep", open_sweep },
		      { "variant", open_variant },
		      { "factor", open_factor },
		      { "load", open_payload } };
	struct reader *reader = data;
	char *rest = header, none[] = "";
	struct suggestion suggestion = { .word = strsep(&rest, " \t") };
	const char *name = ini_unquote(rest ? rest : none);

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		int err;

		suggest(&suggestion, kinds[i].kind);
		if (strcasecmp(header, kinds[i].kind) != 0)
			continue;
		if (kinds[i].open != open_sweep && check_name(NULL, name))
			return fail("write [%s NAME]; %s", kinds[i].kind, check_name(NULL, name));
		err = kinds[i].open(reader, name);
		if (!err)
			*reader->section =
				(struct sweep_section){ .name = xstrdup(name), .line = line };
		return err;
	}
	return fail("unknown section [%.80s]; %s", header,
		    suggestion_or(&suggestion,
				  "write [sweep], [variant NAME], [factor NAME] or [load NAME]"));
}

static int on_value(void *data, char *key, char *value, unsigned int line)
{
	struct reader *reader = data;

	if (!reader->section)
		return fail("\"%.80s\" stands before any section; put [sweep] above it", key);
	if (reader->scope == KEY_OF_SWEEP && strcasecmp(key, "from") == 0)
		return fail("\"from\" is no key of [sweep]; move it under [variant NAME]");
	return section_take(reader->section, reader->scope, key, value, line, reader->folder);
}

static void resolve_sweep(struct sweep *sweep)
{
	if (!section_find(&sweep->section, "name")) {
		auto_free char *stem = xasprintf("%.*s", LONGEST_NAME, basename(sweep->path));
		char *dot = strrchr(stem, '.');

		if (dot && dot != stem)
			*dot = '\0';
		section_set(&sweep->section, "name", stem)->host_only = true;
	}
	members_fill(&sweep->section, KEY_OF_SWEEP, &sweep->keys);
	sweep->automatic = !sweep->keys.boots;
	if (sweep->automatic)
		sweep->keys.boots = sweep->factor_count ? DESIGN_BOOTS : FIRST_BOOTS;
	/* Each layout gets them, and what counts is the number of layouts. */
	if (sweep->keys.layouts > 1 && (sweep->automatic || !section_has(&sweep->section, "boots")))
		sweep->keys.boots = DESIGN_BOOTS;
}

/* Unless the sweep limits its boots itself, they have time for a load that needs more. */
static void allow_for_payloads(struct sweep *sweep)
{
	uint32_t usual = sweep->keys.timeout, *timeout = &sweep->keys.timeout;

	for (size_t i = 0; !section_has(&sweep->section, "timeout") && i < sweep->payload_count;
	     i++)
		if (sweep_runs_payload(sweep, &sweep->payloads[i]) &&
		    sweep->payloads[i].keys.timeout >= usual)
			*timeout = MIN(*timeout + sweep->payloads[i].keys.timeout, LONGEST_BOOT);
}

static void fill_all(struct sweep *sweep)
{
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		struct variant *variant = &sweep->variants[i];

		variant->name = variant->section.name;
		members_fill(&variant->section, KEY_OF_VARIANT, &variant->keys);
	}
	for (size_t i = 0; i < sweep->payload_count; i++) {
		struct payload *payload = &sweep->payloads[i];

		payload->name = payload->section.name;
		members_fill(&payload->section, KEY_OF_LOAD, &payload->keys);
	}
	allow_for_payloads(sweep);
}

int sweep_read(const char *path, struct sweep *sweep)
{
	auto_free char *folder = folder_of(path);
	struct reader reader = { .sweep = sweep, .folder = folder };
	int err;

	*sweep = (struct sweep){
		.path = xstrdup(path),
		.variants = xcalloc(PLAN_MAX_VARIANTS, sizeof(*sweep->variants)),
	};
	err = ini_read(path, &(struct ini_handler){ on_section, on_value, &reader });
	if (!err)
		err = sweep_resolve_variants(sweep);
	if (!err)
		err = sweep_resolve_factors(sweep);
	if (!err)
		resolve_sweep(sweep);
	if (!err)
		err = sweep_resolve_loads(sweep);
	if (!err)
		fill_all(sweep);
	if (!err)
		err = sweep_add_layouts(sweep, sweep->written_count);
	message_place(NULL, 0);
	if (err)
		sweep_free(sweep);
	return err;
}

void sweep_free(struct sweep *sweep)
{
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		section_free(&sweep->variants[i].section);
		members_free(KEY_OF_VARIANT, &sweep->variants[i].keys);
	}
	for (size_t i = 0; i < sweep->payload_count; i++) {
		section_free(&sweep->payloads[i].section);
		members_free(KEY_OF_LOAD, &sweep->payloads[i].keys);
	}
	for (uint32_t i = 0; i < sweep->factor_count; i++)
		section_free(&sweep->factors[i]);
	free(sweep->factors);
	members_free(KEY_OF_SWEEP, &sweep->keys);
	section_free(&sweep->section);
	strlist_free(&sweep->loads);
	free(sweep->variants);
	free(sweep->payloads);
	free(sweep->path);
	*sweep = (struct sweep){ 0 };
}
