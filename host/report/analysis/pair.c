/* Two variants against each other: Tukey-Kramer, the verdict, and what more boots would do. */
#include "host/report/analysis/private.h"

/* No sweep can hold more. */
#define MAX_MORE_BOOTS 9999

const char *verdict_name(enum verdict verdict)
{
	static const char *const names[] = { [VERDICT_INCONCLUSIVE] = "inconclusive",
					     [VERDICT_FASTER] = "faster",
					     [VERDICT_SLOWER] = "slower",
					     [VERDICT_SAME] = "same" };

	return names[verdict];
}

const char *withheld_name(enum withheld withheld)
{
	static const char *const names[] = { [WITHHELD_ONE_BOOT] = "one-boot",
					     [WITHHELD_DRIFT] = "drift",
					     [WITHHELD_ANCHORS] = "anchors" };

	return names[withheld];
}

double gain_of(const struct analysis *analysis, double change)
{
	return analysis->metric->higher_is_better ? change : -change;
}

/*
 * A variant's mean is the baseline's plus a weighted mean of its differences from the baseline
 * within sweeps. With one sweep the baseline cancels out of that; with several, variants that
 * share no sweep carry the noise of both sweeps' baselines.
 */
double sum_variance(const struct analysis *analysis, const struct term *terms, size_t count)
{
	uint32_t baseline = analysis->study->baseline;
	double variance = 0;

	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++) {
		const struct cell *anchors = cell_at(analysis, baseline, sweep);
		double on_anchors = 0;

		for (size_t i = 0; i < count; i++) {
			const struct cell *cell = cell_at(analysis, terms[i].variant, sweep);
			double on_cell = terms[i].factor * cell->weight;

			on_anchors += terms[i].factor * anchors->weight;
			if (cell == anchors || !cell->count)
				continue;
			on_anchors -= on_cell;
			variance += on_cell * on_cell / cell->count;
		}
		if (anchors->count)
			variance += on_anchors * on_anchors / anchors->count;
	}
	return variance;
}

/* Fieller's interval, which leaves out 0 exactly when the test of the difference does. */
struct estimate percent_change(const struct difference *difference, double t)
{
	double base = fabs(difference->base), value = difference->value;
	double covariance = difference->base < 0 ? -difference->covariance : difference->covariance;
	double a = base * base - t * t * difference->base_variance;
	double b = value * base - t * t * covariance;
	double c = value * value - t * t * difference->variance;
	struct estimate estimate = NO_ESTIMATE;

	if (base > 0)
		estimate.change = 100 * value / base;
	if (a > 0) {
		double reach = sqrt(fmax(0, b * b - a * c));

		estimate.low = 100 * (b - reach) / a;
		estimate.high = 100 * (b + reach) / a;
	}
	return estimate;
}

enum verdict verdict_for(const struct analysis *analysis, const struct difference *difference,
			 double p, double t)
{
	struct estimate wide = percent_change(difference, t);
	double margin = analysis->study->margin;

	if (p < analysis->alpha)
		return gain_of(analysis, difference->value) > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
	if ((wide.low >= -margin && wide.high <= margin) ||
	    (difference->value == 0 && difference->variance == 0))
		return VERDICT_SAME;
	return VERDICT_INCONCLUSIVE;
}

static struct difference difference_of(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	const struct term terms[] = { { a, -1 }, { b, 1 } };
	double of_a = sum_variance(analysis, &terms[0], 1);
	double of_b = sum_variance(analysis, &terms[1], 1);
	double of_both = sum_variance(analysis, terms, 2);

	return (struct difference){
		.value = analysis->groups[b].mean - analysis->groups[a].mean,
		.base = analysis->groups[a].mean,
		.variance = analysis->variance * of_both,
		.base_variance = analysis->variance * of_a,
		.covariance = analysis->variance * (of_b - of_a - of_both) / 2,
	};
}

static double anchored_or_zero(const struct analysis *analysis, uint32_t variant)
{
	return variant == analysis->study->baseline
		       ? 0
		       : analysis->groups[variant].versus.anchored.change;
}

static enum withheld reason_to_withhold(const struct analysis *analysis, const struct pair *pair)
{
	double anchored = anchored_or_zero(analysis, pair->b) - anchored_or_zero(analysis, pair->a);

	if (analysis->groups[pair->a].count < 2 || analysis->groups[pair->b].count < 2 ||
	    !analysis->range)
		return WITHHELD_ONE_BOOT;
	if (analysis->drift.past_limit)
		return WITHHELD_DRIFT;
	if (pair->p < analysis->alpha && anchored * pair->estimate.change < 0)
		return WITHHELD_ANCHORS;
	return WITHHELD_NOT;
}

bool separate_builds(const struct study *study, uint32_t a, uint32_t b)
{
	const char *first = study->variants[a].kernel_id, *second = study->variants[b].kernel_id;

	return first && second && !streq(first, second);
}

struct pair pair_compare(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	struct difference difference = difference_of(analysis, a, b);
	struct pair pair = { .a = a, .b = b, .q = NAN, .p = NAN };

	pair.estimate = percent_change(&difference, analysis->interval_t);
	if (analysis->range) {
		pair.q = difference.value == 0
				 ? 0
				 : fabs(difference.value) / sqrt(difference.variance / 2);
		pair.p = range_p(analysis->range, pair.q);
	}
	pair.withheld = reason_to_withhold(analysis, &pair);
	if (pair.withheld)
		return pair;
	pair.verdict = verdict_for(analysis, &difference, pair.p, analysis->verdict_t);
	pair.layout = (pair.verdict == VERDICT_FASTER || pair.verdict == VERDICT_SLOWER) &&
		      metric_is_timed(analysis->metric) && separate_builds(analysis->study, a, b) &&
		      fabs(pair.estimate.change) <= LAYOUT_PERCENT;
	return pair;
}

/*
 * A case is settled when either the change stands out or its interval fits inside the margin. This
 * takes the change and the noise as they were seen, and lets the whole sweep grow alike.
 */
static double boots_to_settle(const struct analysis *analysis, const struct group *group,
			      double error)
{
	double change = fabs(group->versus.pair.estimate.change), count = group->count;
	double errors = fmax(change, analysis->study->margin - change) / error;
	double alpha = t_two_sided(analysis->verdict_t, analysis->df);
	double least = detectable_errors(t_critical(alpha, INFINITY), INFINITY) / errors;
	double start = fmax(count + 1, floor(count * least * least));

	if (!(errors > 0) || start > count + MAX_MORE_BOOTS)
		return NAN;
	for (uint32_t boots = (uint32_t)start;; boots++) {
		double growth = boots / count;
		double df = analysis->df + (growth - 1) * (double)analysis->sample_count;

		if (detectable_errors(t_critical(alpha, df), df) <= errors * sqrt(growth))
			return boots - count;
	}
}

void compare_with_baseline(struct analysis *analysis, uint32_t variant)
{
	uint32_t baseline = analysis->study->baseline;
	struct difference difference = difference_of(analysis, baseline, variant);
	double error = 100 * sqrt(difference.variance) / fabs(difference.base);
	struct group *group = &analysis->groups[variant];
	struct versus *versus = &group->versus;

	group->compared = true;
	versus->anchored = anchored_change(analysis, variant);
	versus->pair = pair_compare(analysis, baseline, variant);
	versus->detectable = versus->more_boots = NAN;
	robust_compare(analysis, variant, versus);
	if (versus->pair.withheld == WITHHELD_ONE_BOOT || !isfinite(error))
		return;
	/* A deviation from few samples falls short of the true one by about this much. */
	error *= 1 + 1 / (4 * analysis->df);
	versus->detectable = error * detectable_errors(analysis->verdict_t, analysis->df);
	if (versus->pair.verdict == VERDICT_INCONCLUSIVE && !versus->pair.withheld && error > 0)
		versus->more_boots = boots_to_settle(analysis, group, error);
}
