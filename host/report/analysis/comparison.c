/* Takes a study through the stages. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

static bool can_have_verdict(const struct analysis *analysis)
{
	uint32_t repeated = 0;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++)
		repeated += analysis->groups[i].count > 1;
	return repeated > 1 && !analysis_is_emulated(analysis);
}

/* Metrics that answer one question share its level. Counters only explain, and take none of it. */
enum family {
	FAMILY_SPEED,
	FAMILY_SLEEP,
	FAMILY_ENERGY,
	FAMILY_EXPLAINING,
	FAMILIES,
};

static enum family family_of(const struct metric *metric)
{
	if (metric_is_headline(metric))
		return FAMILY_SPEED;
	if (metric_is_energy(metric))
		return FAMILY_ENERGY;
	return metric->role == ROLE_IDLE ? FAMILY_SLEEP : FAMILY_EXPLAINING;
}

static void analyse(struct comparison *comparison, struct analysis *analysis,
		    struct range_cache *ranges, const uint32_t tested[FAMILIES])
{
	const struct study *study = &comparison->study;

	analyse_variance(analysis, ranges,
			 study_alpha(study) / fmax(1, tested[family_of(analysis->metric)]));
	steady_samples(analysis);
	measure_drift(analysis);
	find_doubts(analysis);
	if (!analysis->groups[study->baseline].count)
		return;
	for (uint32_t i = 0; i < study->variant_count; i++)
		if (i != study->baseline && analysis->groups[i].count)
			compare_with_baseline(analysis, i);
}

void comparison_make(struct comparison *comparison, const struct study *source,
		     struct range_cache *ranges)
{
	struct study *study = &comparison->study;
	uint32_t tested[FAMILIES] = { 0 };

	*comparison = (struct comparison){ .study = *source };
	comparison->analyses = xcalloc(study->metric_count, sizeof(*comparison->analyses));
	for (uint32_t i = 0; i < study->metric_count; i++) {
		struct analysis *analysis = &comparison->analyses[i];

		leave_out_incomparable(study, &study->metrics[i]);
		analysis->study = study;
		analysis->metric = &study->metrics[i];
		take_samples(analysis);
		tested[family_of(analysis->metric)] += can_have_verdict(analysis);
	}
	make_overall(comparison);
	if (comparison->overall) {
		tested[FAMILY_SPEED] += can_have_verdict(comparison->overall);
		analyse(comparison, comparison->overall, ranges, tested);
	}
	comparison->tested = tested[FAMILY_SPEED];
	for (uint32_t i = 0; i < study->metric_count; i++)
		analyse(comparison, &comparison->analyses[i], ranges, tested);
	find_combinations(comparison);
}

const struct analysis *comparison_summary(const struct comparison *comparison)
{
	if (comparison->overall || comparison->overall_of.count != 1)
		return comparison->overall;
	return &comparison->analyses[index_find(&comparison->study.metric_index,
						comparison->overall_of.items[0])];
}

static void analysis_free(struct analysis *analysis)
{
	free(analysis->samples);
	free(analysis->cells);
	free(analysis->groups);
	free(analysis->left_out);
}

void comparison_free(struct comparison *comparison)
{
	for (uint32_t i = 0; i < comparison->study.metric_count; i++)
		analysis_free(&comparison->analyses[i]);
	if (comparison->overall)
		analysis_free(comparison->overall);
	for (size_t i = 0; i < comparison->combination_count; i++)
		free(comparison->combinations[i].parts);
	free(comparison->combinations);
	free(comparison->analyses);
	free(comparison->overall);
	free(comparison->overall_metric.name);
	free(comparison->overall_metric.runs);
	strlist_free(&comparison->overall_of);
	study_release(&comparison->study);
}
