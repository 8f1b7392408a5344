#include "host/base/base.h"
#include "host/sweep/private.h"
#include "lib/plan.h"

#include <inttypes.h>
#include <strings.h>

/* A mix with a longer name than this is numbered. */
#define LONGEST_MIX_NAME 40

/*
 * A mix has a factor if its row's number has an odd count of the bits of that factor's column. No
 * three columns with odd counts of bits cancel out, which gives resolution IV. Five factors fit a
 * half of all their mixes so that even pairs are told apart.
 */
static void choose_columns(size_t count, size_t rows, unsigned int *columns)
{
	size_t chosen = 0;

	for (int bits = 1; chosen < count; bits += 2)
		for (unsigned int column = 1; column < rows && chosen < count; column++)
			if (__builtin_popcount(column) == bits)
				columns[chosen++] = column;
	if (count == 5)
		columns[4] = 0xf;
}

size_t design_make(uint64_t factors, uint64_t mixes[MOST_MIXES])
{
	size_t count = (size_t)__builtin_popcountll(factors), rows = 1;
	unsigned int columns[MOST_FACTORS] = { 0 };
	uint32_t state = 1;

	while (rows < 2 * count)
		rows *= 2;
	choose_columns(count, rows, columns);
	for (unsigned int row = 0; row < rows; row++) {
		const unsigned int *column = columns;

		mixes[row] = 0;
		for (unsigned int factor = 0; factor < MOST_FACTORS; factor++)
			if (factors & FACTOR_BIT(factor) && __builtin_parity(row & *column++))
				mixes[row] |= FACTOR_BIT(factor);
	}
	/* In the order of their numbers, a factor would come late, and drift would pass for it. */
	for (size_t row = rows - 1; row > 1; row--) {
		uint64_t mix = mixes[row];
		size_t other;

		state = state * 1664525 + 1013904223;
		other = 1 + (state >> 16) % row;
		mixes[row] = mixes[other];
		mixes[other] = mix;
	}
	return rows;
}

/* A second base config would be taken for a fragment. */
static bool adds_to_baseline(const struct sweep_value *value)
{
	return value->adds || (key_takes_list(key_find(value->key, KEY_OF_VARIANT)) &&
			       !streq(value->key, "config"));
}

static void apply_factor(const struct sweep_section *factor, struct sweep_section *section)
{
	struct sweep_section heir = { .name = section->name, .line = factor->line };

	section_copy(&heir, factor);
	for (size_t i = 0; i < heir.count; i++)
		heir.values[i].adds = adds_to_baseline(&heir.values[i]);
	inherit(&heir, section);
	for (size_t i = 0; i < heir.count; i++)
		heir.values[i].adds = false;
	section->name = NULL;
	section_free(section);
	*section = heir;
}

static char *name_mix(const struct sweep *sweep, uint64_t mix)
{
	char *name = xstrdup(sweep->variants[sweep->baseline].section.name);

	for (uint32_t i = 0; i < sweep->factor_count; i++)
		if (mix & FACTOR_BIT(i))
			xappend(&name, "+%s", sweep->factors[i].name);
	if (!mix || strlen(name) <= LONGEST_MIX_NAME)
		return name;
	free(name);
	return xasprintf("mix-%" PRIx64, mix);
}

static void note_factors(const struct sweep *sweep, uint64_t mix, struct sweep_section *section)
{
	auto_free char *setting = NULL;

	for (uint32_t i = 0; i < sweep->factor_count; i++)
		xappend(&setting, "%s%s%s", i ? " " : "", mix & FACTOR_BIT(i) ? "" : "-",
			sweep->factors[i].name);
	section_set(section, FACTORS_KEY, setting ? setting : "");
}

void sweep_mix(const struct sweep *sweep, uint64_t mix, struct sweep_section *section)
{
	const struct sweep_section *baseline = &sweep->variants[sweep->baseline].section;

	*section = (struct sweep_section){ .name = name_mix(sweep, mix), .line = baseline->line };
	section_copy(section, baseline);
	section_remove(section, "from");
	for (uint32_t i = 0; i < sweep->factor_count; i++)
		if (mix & FACTOR_BIT(i))
			apply_factor(&sweep->factors[i], section);
	note_factors(sweep, mix, section);
}

bool sweep_find_mix(const struct sweep *sweep, const char *setting, uint64_t *mix)
{
	auto_strlist struct strlist names = { 0 };

	*mix = 0;
	xsplit(&names, setting, " ");
	for (size_t i = 0; i < names.count; i++) {
		uint32_t at = 0;

		if (*names.items[i] == '-')
			continue;
		while (at < sweep->factor_count &&
		       strcasecmp(sweep->factors[at].name, names.items[i]) != 0)
			at++;
		if (at == sweep->factor_count)
			return false;
		*mix |= FACTOR_BIT(at);
	}
	return true;
}

static int check_value(const struct sweep *sweep, const struct sweep_section *factor,
		       const struct sweep_value *value)
{
	const char *key = value->key;

	sweep_place(sweep, factor, key);
	if (streq(key, "from") || streq(key, "ablation"))
		return fail("a factor is one change to the baseline, so it has no %s; remove it",
			    key);
	if (strstr(value->value, LIST_SEPARATOR))
		return fail("a factor is either on or off, so it takes no comma list; put spaces "
			    "between things that go together");
	for (const struct sweep_section *other = sweep->factors; other < factor; other++) {
		const struct sweep_value *rival = section_find(other, key);

		if (rival && !adds_to_baseline(value))
			return fail(
				"[factor %s] sets %s too, so the two can't be combined; compare "
				"them as variants",
				other->name, key);
	}
	return 0;
}

static int check_factor(const struct sweep *sweep, uint32_t index)
{
	const struct sweep_section *factor = &sweep->factors[index];
	CLEANUP(section_free) struct sweep_section alone = { 0 };
	int err = 0;

	sweep_place(sweep, factor, NULL);
	if (!factor->count)
		return fail("[factor %s] changes nothing; put a key under it", factor->name);
	for (size_t i = 0; i < factor->count && !err; i++)
		err = check_value(sweep, factor, &factor->values[i]);
	if (err)
		return err;
	sweep_mix(sweep, FACTOR_BIT(index), &alone);
	return check_origin(sweep, &alone);
}

static int add_mix(struct sweep *sweep, uint64_t mix)
{
	CLEANUP(section_free) struct sweep_section section = { 0 };
	const struct variant *twin;

	sweep_mix(sweep, mix, &section);
	twin = sweep_find_variant(sweep, section.name);
	sweep_place(sweep, twin ? &twin->section : &section, NULL);
	if (twin)
		return fail("a mix of the factors is named \"%s\" too; rename this variant",
			    section.name);
	if (sweep->variant_count == PLAN_MAX_VARIANTS)
		return fail("with the mixes of its factors, the sweep has more than %d variants; "
			    "split it",
			    PLAN_MAX_VARIANTS);
	if (check_origin(sweep, &section))
		return failure();
	sweep->variants[sweep->variant_count++].section = section;
	section = (struct sweep_section){ 0 };
	return 0;
}

int sweep_resolve_factors(struct sweep *sweep)
{
	auto_free char *boots = xasprintf("%d", DESIGN_BOOTS);
	uint64_t mixes[MOST_MIXES];
	size_t count = design_make(FACTOR_BIT(sweep->factor_count) - 1, mixes);
	int err = 0;

	sweep->written_count = sweep->variant_count;
	if (!sweep->factor_count)
		return 0;
	for (uint32_t i = 0; i < sweep->factor_count && !err; i++)
		err = check_factor(sweep, i);
	for (size_t i = 1; i < count && !err; i++)
		err = add_mix(sweep, mixes[i]);
	sweep->mix_count = sweep->variant_count - sweep->written_count;
	note_factors(sweep, 0, &sweep->variants[sweep->baseline].section);
	if (!section_has(&sweep->section, "boots"))
		section_set(&sweep->section, "boots", boots)->host_only = true;
	return err;
}
