/*
 * The overall figure is a metric like any other: for each boot, the geometric mean of its loads'
 * costs, each as a share of the baseline's. So loads that move together count as that.
 */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

static bool is_load(const struct analysis *analysis)
{
	return analysis->metric->role == ROLE_SPEED && analysis->metric->bytes == 0 &&
	       analysis->metric->counted == analysis->study->counted;
}

/* A load that most variants lack would leave them all without a figure. */
static bool takes_part(const struct analysis *analysis, uint32_t most_variants)
{
	if (!is_load(analysis) || !analysis->groups[analysis->study->baseline].count ||
	    2 * analysis->measured <= most_variants)
		return false;
	for (size_t i = 0; i < analysis->sample_count; i++)
		if (!(analysis->samples[i].value > 0))
			return false;
	return true;
}

struct score {
	double logs;
	uint32_t loads;
};

static void add_load(const struct analysis *analysis, struct score *scores)
{
	double base = analysis->groups[analysis->study->baseline].mean;

	for (size_t i = 0; i < analysis->sample_count; i++) {
		const struct sample *sample = &analysis->samples[i];

		scores[sample->boot].logs -= gain_of(analysis, log(sample->value / base));
		scores[sample->boot].loads++;
	}
}

/* What makes the baseline's figure 1. */
static double baseline_level(const struct study *study, const struct score *scores, size_t loads)
{
	double sum = 0, count = 0;

	for (uint32_t i = 0; i < study->boot_count; i++) {
		if (scores[i].loads != loads || study->boots[i].variant != study->baseline)
			continue;
		sum += exp(scores[i].logs / scores[i].loads);
		count++;
	}
	return sum / count;
}

static void add_runs(struct comparison *comparison, const struct score *scores)
{
	struct study *study = &comparison->study;
	size_t loads = comparison->overall_of.count;
	double level = baseline_level(study, scores, loads);

	for (uint32_t i = 0; i < study->boot_count; i++) {
		struct run run = { .boot = i };

		if (!scores[i].loads)
			continue;
		run.value = exp(scores[i].logs / scores[i].loads) / level;
		if (scores[i].loads < loads)
			run.left_out = study_intern(
				study, "a boot that lacks a metric has no overall figure");
		metric_add_run(&comparison->overall_metric, run);
	}
}

/* Whether the baseline and another variant each have a boot with all the loads. */
static bool is_shared(const struct study *study, const struct score *scores, size_t loads)
{
	bool baseline = false, other = false;

	for (uint32_t i = 0; i < study->boot_count; i++) {
		baseline |= scores[i].loads == loads && study->boots[i].variant == study->baseline;
		other |= scores[i].loads == loads && study->boots[i].variant != study->baseline;
	}
	return baseline && other;
}

void make_overall(struct comparison *comparison)
{
	struct study *study = &comparison->study;
	auto_free struct score *scores = xcalloc(study->boot_count, sizeof(*scores));
	auto_strlist struct strlist others = { 0 };
	uint32_t most_variants = 0;
	double ticks = 0;

	for (uint32_t i = 0; i < study->metric_count; i++)
		if (is_load(&comparison->analyses[i]) &&
		    comparison->analyses[i].measured > most_variants)
			most_variants = comparison->analyses[i].measured;
	for (uint32_t i = 0; i < study->metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];

		if (takes_part(analysis, most_variants)) {
			add_load(analysis, scores);
			ticks += tick_at(analysis, analysis->groups[study->baseline].mean);
			xadd(&comparison->overall_of, analysis->metric->name);
		} else if (is_load(analysis)) {
			xadd(&others, analysis->metric->name);
		}
	}
	if (comparison->overall_of.count < 2 || most_variants < 2)
		return;
	if (!is_shared(study, scores, comparison->overall_of.count)) {
		xadd(&study->notes, "There is no overall figure: it needs boots of the baseline "
				    "and of another variant that have every metric.");
		return;
	}
	if (others.count) {
		auto_free char *names = xjoin(&others, ", ");

		xaddf(&study->notes,
		      "The overall figure leaves out %s: the baseline or half of the variants have "
		      "no value there that can be compared, or a value is not above 0.",
		      names);
	}
	comparison->overall_metric.name = xstrdup("overall");
	comparison->overall_metric.counted = study->counted;
	add_runs(comparison, scores);
	leave_out_incomparable(study, &comparison->overall_metric);
	comparison->overall = xcalloc(1, sizeof(*comparison->overall));
	comparison->overall->study = study;
	comparison->overall->metric = &comparison->overall_metric;
	take_samples(comparison->overall);
	comparison->overall->resolution = ticks / (double)comparison->overall_of.count;
}
