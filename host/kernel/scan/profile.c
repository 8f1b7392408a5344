#include "host/kernel/scan/private.h"

struct feature_set site_features(const struct site *site)
{
	struct feature_set features = { 0 };

	feature_set_add(&features, site->feature);
	if (site->traits & TRAIT_SHORT_EVEX)
		feature_set_add(&features, FEATURE_AVX512VL);
	return features;
}

static enum vector_use vector_use_of(const struct function *function, unsigned int traits)
{
	size_t vectors = 0, copies = 0;
	unsigned int registers = 0;

	if (!(traits & TRAIT_VECTOR))
		return VECTOR_NONE;
	if (traits & TRAIT_FLOAT)
		return VECTOR_FLOAT;
	for (size_t i = 0; i < function->site_count; i++) {
		const struct site *site = &function->sites[i];

		if (!(site->traits & TRAIT_VECTOR))
			continue;
		vectors++;
		copies += (site->traits & TRAIT_COPY) != 0;
		registers |= 1U << site->reg;
	}
	/* A compiler copies through one or two registers. KVM's emulator goes through them all. */
	return copies == vectors && __builtin_popcount(registers) < 4 ? VECTOR_CASUAL
								      : VECTOR_DELIBERATE;
}

struct instruction_use profile_of(const struct function *function)
{
	struct instruction_use profile = { .function = function };

	for (size_t i = 0; i < function->site_count; i++) {
		const struct site *site = &function->sites[i];

		if (site->doubtful)
			continue;
		profile.features = feature_set_or(profile.features, site_features(site));
		profile.traits |= site->traits;
	}
	profile.vector = vector_use_of(function, profile.traits);
	profile.hand_written = profile.vector == VECTOR_DELIBERATE ||
			       feature_set_has(profile.features, FEATURE_ADX) ||
			       feature_set_has(profile.features, FEATURE_SSE4_2);
	return profile;
}
