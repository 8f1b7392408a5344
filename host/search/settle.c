/*
 * A variant gets at most MOST_LOOKS rounds, and the report divides its level by that number. So
 * the chance of a false verdict stays within the level, whichever round gives it.
 */
#include "host/search/private.h"

#include <sys/param.h>

static bool is_load(const struct metric *metric)
{
	return metric->role == ROLE_SPEED && metric->bytes == 0;
}

/* The loads are the question. A sweep without any asks about sleep and the time to boot. */
static bool decides(const struct comparison *comparison, const struct analysis *analysis)
{
	const struct metric *metric = analysis->metric;

	for (uint32_t i = 0; i < comparison->study.metric_count; i++)
		if (is_load(&comparison->study.metrics[i]))
			return is_load(metric) && !analysis_is_emulated(analysis);
	return (metric->role == ROLE_BOOT || streq(metric->name, "idle-power")) &&
	       !analysis_is_emulated(analysis);
}

struct need {
	bool open, helped; /* by more boots */
};

static struct need design_need(const struct comparison *comparison)
{
	const struct analysis *analysis;
	struct need need = { false, false };

	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		CLEANUP(factor_results_free) struct factor_results results = { 0 };

		if (decides(comparison, analysis))
			factors_analyse(analysis, &results);
		for (size_t j = 0; j < results.factors.count; j++)
			need.open |= results.factors.items[j].verdict == VERDICT_INCONCLUSIVE &&
				     !isnan(results.factors.items[j].estimate.change);
	}
	need.helped = need.open && !comparison->study.counted;
	return need;
}

static struct need variant_need(const struct comparison *comparison, uint32_t variant)
{
	const struct analysis *analysis;
	struct need need = { false, false };

	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		const struct group *group = &analysis->groups[variant];

		if (!decides(comparison, analysis) || !group->compared ||
		    group->versus.pair.verdict != VERDICT_INCONCLUSIVE)
			continue;
		need.open = true;
		need.helped |= group->versus.more_boots > 0 ||
			       group->versus.pair.withheld == WITHHELD_ONE_BOOT;
	}
	return need;
}

uint32_t settle_next(const struct comparison *comparison, uint32_t first_boots,
		     struct standing *standings, size_t count)
{
	const struct study *study = &comparison->study;
	const struct need of_design = design_need(comparison);
	uint32_t least = UINT32_MAX;

	for (struct standing *one = standings; one < standings + count; one++) {
		uint32_t variant = index_find(&study->variant_index, one->name);
		struct need need = { !one->rounds, !one->rounds };

		if (one->rounds && variant != NOWHERE && variant != study->baseline)
			need = study->variants[variant].factors ? of_design
								: variant_need(comparison, variant);
		one->open = need.open;
		one->chosen = need.helped && one->rounds < MOST_LOOKS;
		if (one->chosen)
			least = MIN(least, one->boots);
	}
	/* Those that lag behind catch up first, and each round doubles their boots. */
	for (size_t i = 0; i < count; i++)
		standings[i].chosen &= standings[i].boots == least;
	return least == UINT32_MAX ? 0 : MAX(least, first_boots);
}
