/* Two variants against each other: Tukey-Kramer's figures, the verdict, and what more boots would
 * do. */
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
					     [WITHHELD_EMULATED] = "emulated",
					     [WITHHELD_SWEEPS] = "sweeps" };

	return names[withheld];
}

double gain_of(const struct analysis *analysis, double change)
{
	return analysis->metric->higher_is_better ? change : -change;
}

bool analysis_is_emulated(const struct analysis *analysis)
{
	return analysis->study->emulated && !analysis->metric->counted;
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
		/* What is never negative can't fall by more than all of it. */
		if (difference->base > 0 && difference->base + value >= 0)
			estimate.low = fmax(estimate.low, -100);
	}
	return estimate;
}

static void add_tukey(const struct analysis *analysis, struct pair *pair)
{
	const struct term terms[] = { { pair->a, -1 }, { pair->b, 1 } };
	double difference = analysis->groups[pair->b].mean - analysis->groups[pair->a].mean;

	if (!analysis->range)
		return;
	pair->q =
		fabs(difference) / sqrt(analysis->variance * sum_variance(analysis, terms, 2) / 2);
	pair->p = range_p(analysis->range, pair->q);
}

/* A difference of steady values, in percent of that variant. */
static double in_percent(const struct analysis *analysis, uint32_t base, double difference)
{
	double mean = fabs(analysis->groups[base].mean);

	if (analysis->logarithms)
		return 100 * expm1(difference);
	if (mean == 0)
		return NAN;
	return fmax(100 * difference / mean, analysis->never_negative ? -100 : -INFINITY);
}

static enum verdict verdict_of(const struct analysis *analysis, const struct pair *pair,
			       const struct decision *decision)
{
	const struct group *a = &analysis->groups[pair->a], *b = &analysis->groups[pair->b];
	const double margin = analysis->study->margin;

	if (decision->sure.low > 0 || decision->sure.high < 0)
		return gain_of(analysis, decision->sure.low) > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
	if (a->min == 0 && a->max == 0 && b->min == 0 && b->max == 0)
		return VERDICT_SAME;
	/* Trimming must not make a variant with one dreadful boot the same. */
	if (pair->estimate.low >= -margin && pair->estimate.high <= margin &&
	    (pair->method != METHOD_TRIMMED || fabs(pair->mean_change) <= margin))
		return VERDICT_SAME;
	return VERDICT_INCONCLUSIVE;
}

static enum withheld reason_to_withhold(const struct analysis *analysis, const struct pair *pair)
{
	if (pair->sweeps_differ && pair->verdict == VERDICT_INCONCLUSIVE)
		return WITHHELD_SWEEPS;
	if (analysis->drift.past_limit && fabs(pair->estimate.change) <= analysis->drift.per_round)
		return WITHHELD_DRIFT;
	return WITHHELD_NOT;
}

bool separate_builds(const struct study *study, uint32_t a, uint32_t b)
{
	const char *first = study->variants[a].kernel_id, *second = study->variants[b].kernel_id;

	return first && second && !streq(first, second);
}

/* Whether some sweep has two boots of it, and so shows its noise. */
static bool is_repeated(const struct analysis *analysis, uint32_t variant)
{
	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++)
		if (cell_at(analysis, variant, sweep)->count > 1)
			return true;
	return false;
}

static bool is_sure(const struct analysis *analysis, const struct decision *decision)
{
	const struct contrast *contrast = &decision->contrast;
	double machines = (double)analysis->study->machines;

	return machines < 2 || contrast->method == METHOD_COUNTS ||
	       machines * t_two_sided(contrast->value / sqrt(contrast->variance), contrast->df) <
		       decision->level;
}

/* The decision stays as it is if there are too few boots for one. */
static struct pair judge_pair(const struct analysis *analysis, uint32_t a, uint32_t b,
			      struct decision *decision)
{
	const double base = analysis->groups[a].mean;
	struct pair pair = { .a = a, .b = b, .q = NAN, .p = NAN, .estimate = NO_ESTIMATE };

	add_tukey(analysis, &pair);
	pair.mean_change = base == 0 ? NAN : 100 * (analysis->groups[b].mean - base) / fabs(base);
	pair.estimate.change = pair.mean_change;
	if (!is_repeated(analysis, a) || !is_repeated(analysis, b)) {
		pair.withheld = WITHHELD_ONE_BOOT;
	} else {
		*decision = decide(analysis, a, b);
		pair.method = decision->contrast.method;
		pair.sweeps_differ = decision->sweeps_differ;
		pair.estimate =
			(struct estimate){ in_percent(analysis, a, decision->contrast.value),
					   in_percent(analysis, a, decision->likely.low),
					   in_percent(analysis, a, decision->likely.high) };
		pair.verdict = verdict_of(analysis, &pair, decision);
		pair.withheld = reason_to_withhold(analysis, &pair);
	}
	if (analysis_is_emulated(analysis))
		pair.withheld = WITHHELD_EMULATED;
	if (pair.withheld)
		pair.verdict = VERDICT_INCONCLUSIVE;
	if (pair.verdict != VERDICT_FASTER && pair.verdict != VERDICT_SLOWER)
		return pair;
	pair.sure = is_sure(analysis, decision);
	pair.layout = metric_is_timed(analysis->metric) && !analysis->metric->counted &&
		      separate_builds(analysis->study, a, b) &&
		      (count_layouts(analysis, a) < 2 || count_layouts(analysis, b) < 2) &&
		      fabs(pair.estimate.change) <= LAYOUT_PERCENT;
	return pair;
}

struct pair pair_compare(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	struct decision decision;

	return judge_pair(analysis, a, b, &decision);
}

/* The further boots with which a distance of so many of today's errors would show at that level. */
static double boots_to_show(double count, double df, double errors, double level)
{
	double least = detectable_errors(t_critical(level, INFINITY), INFINITY) / errors;
	double start = fmax(count + 1, floor(count * least * least));

	if (!(errors > 0) || start > count + MAX_MORE_BOOTS)
		return NAN;
	for (uint32_t boots = (uint32_t)start;; boots++) {
		double more_df = df * (boots - 1) / (count - 1);

		if (detectable_errors(t_critical(level, more_df), more_df) <=
		    errors * sqrt(boots / count))
			return boots - count;
	}
}

/*
 * A case is settled when either the change stands out or its interval fits inside the margin. This
 * takes the change and the noise as they were seen, and lets the whole sweep grow alike.
 */
static double boots_to_settle(const struct analysis *analysis, const struct group *group,
			      const struct decision *decision, double error)
{
	double change = fabs(decision->contrast.value), df = decision->contrast.df;
	double margin = analysis->study->margin / 100;

	if (!analysis->logarithms)
		margin *= fabs(analysis->groups[analysis->study->baseline].mean);
	return fmin(boots_to_show(group->count, df, change / error, decision->level),
		    boots_to_show(group->count, df, (margin - change) / error,
				  fmax(decision->level, ALPHA * decision->share)));
}

void compare_with_baseline(struct analysis *analysis, uint32_t variant)
{
	const uint32_t baseline = analysis->study->baseline;
	struct group *group = &analysis->groups[variant];
	struct versus *versus = &group->versus;
	struct decision decision = { 0 };
	double error, df, reach;

	group->compared = true;
	versus->anchored = anchored_change(analysis, variant);
	versus->pair = judge_pair(analysis, baseline, variant, &decision);
	versus->detectable = versus->more_boots = NAN;
	robust_compare(analysis, variant, versus);
	df = decision.contrast.df;
	if (df == 0 || versus->pair.withheld == WITHHELD_EMULATED)
		return;
	/* A deviation from few samples falls short of the true one by about this much. */
	error = sqrt(decision.contrast.variance) * (1 + 1 / (4 * df));
	reach = error * detectable_errors(t_critical(decision.level, df), df);
	versus->detectable = in_percent(analysis, baseline, fmax(reach, decision.reach));
	/* More boots don't help with values that repeat. */
	if (versus->pair.verdict == VERDICT_INCONCLUSIVE && !versus->pair.withheld &&
	    (versus->pair.method != METHOD_LAYOUTS ||
	     boots_help_layouts(analysis, baseline, variant)) &&
	    analysis_spread(analysis) > (analysis->metric->counted ? COUNT_FLOOR : 0))
		versus->more_boots = boots_to_settle(analysis, group, &decision, error);
}
