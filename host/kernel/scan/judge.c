#include "host/kernel/scan/private.h"

/* A label can split hand-written code, and so can a wrong guess at a function's bounds. */
#define SAME_CODE_DISTANCE (2 * KIB)
/* How far from floating-point code its helpers lie, which only move its numbers. */
#define FLOAT_CODE_DISTANCE (64 * KIB)
/* zstd has up to 20 BMI2 variants. A kernel built for BMI2 has it in hundreds of functions. */
#define MOST_BMI2_VARIANTS 48
/* In how many functions a module that asks what the CPU has may use a feature and be believed. */
#define MOST_CHECKED_FUNCTIONS 2
/* So many casual uses of vectors are a leak even where some are deliberate. */
#define FEWEST_LEAKY_FUNCTIONS 4
/* One byte makes an APX or lahf instruction, so a kernel's stray data may hold a few. */
#define FEWEST_SHORT_INSTRUCTIONS 8

struct court {
	const struct object *object;
	const struct hints *hints;
	ARRAY_OF(struct instruction_use) profiles;
	bool checks_cpu, saves_vectors;
	address_list bare; /* see fpu_find_bare() */
	struct tally unguarded[FEATURE_COUNT];
};

bool compilers_emit(enum feature feature)
{
	return feature == FEATURE_POPCNT || feature == FEATURE_LZCNT || feature == FEATURE_BMI1 ||
	       feature == FEATURE_BMI2 || feature == FEATURE_MOVBE || feature == FEATURE_TBM ||
	       feature == FEATURE_APX || feature == FEATURE_LAHF_LM;
}

/* Other integer instructions, which take an intrinsic or assembly. */
static bool programmers_write(enum feature feature)
{
	return feature == FEATURE_ADX || feature == FEATURE_SSE4_2 || feature == FEATURE_CMPCCXADD;
}

static void count(struct tally *tally, const struct instruction_use *profile,
		  const struct site *site)
{
	if (!tally->instructions++) {
		tally->mnemonic = site->mnemonic;
		tally->address = site->address;
	}
	tally->functions += tally->last_function != profile;
	tally->last_function = profile;
}

static void count_features(struct tally *tallies, const struct instruction_use *profile,
			   const struct site *site)
{
	for (EACH_FEATURE(feature, site_features(site)))
		count(&tallies[feature], profile, site);
}

static bool is_hand_written(const struct instruction_use *profile)
{
	return profile->hand_written;
}

static bool is_bmi2_variant(const struct instruction_use *profile)
{
	return profile->bmi2_variant;
}

static bool is_float(const struct instruction_use *profile)
{
	return profile->vector == VECTOR_FLOAT;
}

/* Whether the function, or one within that distance of it, is of some kind. */
static bool near(const struct court *court, const struct instruction_use *profile,
		 uint64_t distance, bool (*is_kind)(const struct instruction_use *profile))
{
	const struct instruction_use *first = court->profiles.items,
				     *end = first + court->profiles.count;
	struct range range = profile->function->range;

	for (const struct instruction_use *other = profile;
	     other > first && range.start - other[-1].function->range.end < distance; other--)
		if (is_kind(other - 1))
			return true;
	for (const struct instruction_use *other = profile + 1;
	     other < end && other->function->range.start - range.end < distance; other++)
		if (is_kind(other))
			return true;
	return is_kind(profile);
}

static bool has_compiled_bmi2(const struct instruction_use *profile)
{
	return feature_set_has(profile->features, FEATURE_BMI2) && !profile->hand_written &&
	       !profile->function->replacement;
}

/* In the kernel itself only zstd has variants, so a known name must be one of its own. */
static bool may_be_variant(const struct court *court, const struct instruction_use *profile)
{
	static const char *const signs[] = { "bmi2", "zstd", "huf_", "fse_" };
	const struct symbol *symbol =
		object_symbol_at(court->object, profile->function->range.start);

	if (!symbol || court->object->is_module)
		return true;
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++)
		if (strcasestr(symbol->name, signs[i]))
			return true;
	return false;
}

/*
 * Some functions are compiled twice, with and without BMI2, and CPUID picks one. Then they are
 * few, and at least as many others shift by %cl, which a compiler that has BMI2 avoids.
 */
static void find_bmi2_variants(struct court *court)
{
	size_t with = 0, without = 0;

	for (size_t i = 0; i < court->profiles.count; i++) {
		const struct instruction_use *profile = &court->profiles.items[i];

		if (has_compiled_bmi2(profile))
			with++;
		else if (profile->traits & TRAIT_SHIFT_BY_CL)
			without++;
	}
	if (!court->checks_cpu || with > MOST_BMI2_VARIANTS || with > without)
		return;
	for (size_t i = 0; i < court->profiles.count; i++) {
		struct instruction_use *profile = &court->profiles.items[i];

		profile->bmi2_variant =
			has_compiled_bmi2(profile) && may_be_variant(court, profile);
	}
}

/* A module that neither asks what the CPU has, nor has callers who could, guards nothing. */
static bool is_blind(const struct court *court)
{
	return court->object->is_module && !court->checks_cpu && !court->hints->exports;
}

static bool is_guarded(const struct court *court, const struct instruction_use *profile,
		       enum feature feature)
{
	if (feature_set_has(hints_tested(court->hints, profile->function->range), feature))
		return true;
	if (is_blind(court))
		return false;
	if (programmers_write(feature) || near(court, profile, SAME_CODE_DISTANCE, is_hand_written))
		return true;
	/* zstd builds its variants for all three. */
	return (feature == FEATURE_BMI1 || feature == FEATURE_LZCNT || feature == FEATURE_BMI2) &&
	       near(court, profile, feature == FEATURE_BMI2 ? 0 : SAME_CODE_DISTANCE,
		    is_bmi2_variant);
}

static bool may_run(const struct court *court, const struct instruction_use *profile,
		    const struct site *site)
{
	return !site->doubtful && !profile->function->replacement &&
	       hints_may_be_compiled(court->hints, site->address);
}

static void find_unguarded(struct court *court, const struct instruction_use *profile)
{
	for (EACH_FEATURE(feature, profile->features)) {
		if (!(compilers_emit(feature) || programmers_write(feature)) ||
		    is_guarded(court, profile, feature))
			continue;
		for (size_t i = 0; i < profile->function->site_count; i++) {
			const struct site *site = &profile->function->sites[i];

			if (site->feature == feature && may_run(court, profile, site))
				count(&court->unguarded[feature], profile, site);
		}
	}
}

/* What is left of a module's features where it has no check at all. */
static void find_unchecked(struct court *court, const struct instruction_use *profile,
			   struct feature_set *unproven)
{
	for (size_t i = 0; i < profile->function->site_count; i++) {
		const struct site *site = &profile->function->sites[i];

		/* A guest's driver calls its hypervisor with these, whatever CPUID says. */
		if (!may_run(court, profile, site) || site->feature == FEATURE_VMX ||
		    site->feature == FEATURE_SVM)
			continue;
		if (site->traits & TRAIT_VECTOR && is_blind(court))
			count_features(court->unguarded, profile, site);
		else
			*unproven = feature_set_or(*unproven, site_features(site));
	}
}

/* Drops what is too little to count as evidence. */
static void drop_weak_evidence(struct court *court)
{
	static const enum feature one_byte[] = { FEATURE_APX, FEATURE_LAHF_LM };
	bool compiled_in = false;

	for (size_t i = 0; i < ARRAY_SIZE(one_byte) && !court->object->is_module; i++)
		if (court->unguarded[one_byte[i]].instructions < FEWEST_SHORT_INSTRUCTIONS)
			court->unguarded[one_byte[i]] = (struct tally){ 0 };
	for (size_t i = 0; i < FEATURE_COUNT; i++)
		compiled_in |= court->unguarded[i].functions > MOST_CHECKED_FUNCTIONS;
	if (court->object->is_module && court->checks_cpu && !compiled_in &&
	    !court->unguarded[FEATURE_BMI2].functions)
		memset(court->unguarded, 0, sizeof(court->unguarded));
}

static bool is_leaky(const struct court *court, const struct instruction_use *profile)
{
	if (profile->vector == VECTOR_NONE)
		return false;
	if (!court->saves_vectors && court->object->is_module && !court->hints->exports)
		return true;
	return profile->vector == VECTOR_CASUAL &&
	       !near(court, profile, SAME_CODE_DISTANCE, is_hand_written) &&
	       !near(court, profile, FLOAT_CODE_DISTANCE, is_float);
}

static bool is_bare(const struct court *court, const struct site *site)
{
	size_t rank = array_rank(&court->bare, site->address);

	return rank && court->bare.items[rank - 1] == site->address;
}

static void count_leak(const struct court *court, bool bare_only, struct tally *leak,
		       struct tally *by_feature)
{
	for (size_t i = 0; i < court->profiles.count; i++) {
		const struct instruction_use *profile = &court->profiles.items[i];
		bool leaky = !bare_only && is_leaky(court, profile);
		size_t site_count = leaky || court->bare.count ? profile->function->site_count : 0;

		for (size_t j = 0; j < site_count; j++) {
			const struct site *site = &profile->function->sites[j];

			if (!(site->traits & TRAIT_VECTOR) || !may_run(court, profile, site) ||
			    !(leaky || is_bare(court, site)))
				continue;
			count(leak, profile, site);
			count_features(by_feature, profile, site);
		}
	}
}

static void find_leak(struct court *court, struct tally *leak)
{
	struct tally by_feature[FEATURE_COUNT] = { 0 };

	count_leak(court, false, leak, by_feature);
	if (court->saves_vectors && leak->functions < FEWEST_LEAKY_FUNCTIONS) {
		*leak = (struct tally){ 0 };
		memset(by_feature, 0, sizeof(by_feature));
		count_leak(court, true, leak, by_feature);
	}
	for (size_t i = 0; i < FEATURE_COUNT; i++)
		if (by_feature[i].instructions > court->unguarded[i].instructions)
			court->unguarded[i] = by_feature[i];
}

static void open_court(struct court *court, const struct walk *walk)
{
	unsigned int traits = 0;

	for (size_t i = 0; i < walk->functions.count; i++) {
		struct instruction_use profile = profile_of(&walk->functions.items[i]);

		traits |= profile.traits;
		array_add(&court->profiles, profile);
	}
	court->checks_cpu = traits & TRAIT_CPUID || court->hints->reads_features;
	court->saves_vectors = traits & TRAIT_SAVES_VECTORS || court->hints->borrows_fpu;
	/*
	 * Code with floating-point numbers, as amdgpu's, borrows the registers many calls earlier.
	 */
	if (court->object->is_module && traits & TRAIT_VECTOR &&
	    !(traits & (TRAIT_FLOAT | TRAIT_SAVES_VECTORS)) && !court->hints->manages_fpu)
		fpu_find_bare(court->object, &court->bare);
}

static void sum_up(const struct court *court, struct scan_judgement *judgement)
{
	for (size_t i = 0; i < court->profiles.count; i++) {
		const struct instruction_use *profile = &court->profiles.items[i];

		for (size_t j = 0; j < profile->function->site_count; j++)
			if (!profile->function->sites[j].doubtful)
				count_features(judgement->tallies, profile,
					       &profile->function->sites[j]);
		judgement->used = feature_set_or(judgement->used, profile->features);
	}
	for (EACH_FEATURE(feature, judgement->used)) {
		if (!court->unguarded[feature].instructions)
			continue;
		feature_set_add(&judgement->needs, feature);
		judgement->tallies[feature] = court->unguarded[feature];
	}
}

void judge_object(const struct object *object, struct memo *memo, struct scan_judgement *judgement)
{
	auto_hints struct hints hints = { 0 };
	auto_walk struct walk walk = { 0 };
	struct court court = { .object = object, .hints = &hints };

	hints_read(object, &hints);
	walk_code(object, &hints, memo, &walk);
	*judgement = (struct scan_judgement){ .instructions = walk.instructions,
					      .functions = walk.function_count,
					      .garbled = walk_is_garbled(&walk) };
	if (judgement->garbled)
		return;
	judgement->objtool = objtool_gave_up(object, &hints);
	/* The ORC tables then lack the very code that it gave up on. */
	if (judgement->objtool)
		hints.unwound.count = 0;
	open_court(&court, &walk);
	find_bmi2_variants(&court);
	for (size_t i = 0; i < court.profiles.count; i++)
		find_unguarded(&court, &court.profiles.items[i]);
	drop_weak_evidence(&court);
	if (object->is_module && !court.checks_cpu && !hints.patches_features)
		for (size_t i = 0; i < court.profiles.count; i++)
			find_unchecked(&court, &court.profiles.items[i], &judgement->unproven);
	find_leak(&court, &judgement->vector_leak);
	sum_up(&court, judgement);
	judgement->unproven = feature_set_minus(judgement->unproven, judgement->needs);
	free(court.bare.items);
	free(court.profiles.items);
}
