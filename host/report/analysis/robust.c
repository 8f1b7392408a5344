/* What speaks against Tukey's assumptions, and a comparison that does without them. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

/* Of each end, for Yuen's test. */
#define TRIM 0.2
/* The median absolute deviation of a normal distribution, and its efficiency. */
#define MAD_OF_NORMAL 0.6745
#define MAD_EFFICIENCY 0.37

static size_t cell_count(const struct analysis *analysis)
{
	return analysis->study->variant_count * analysis->study->sweeps.count;
}

/* Bartlett's test. Heavy tails trip it too, which is as good a reason for doubt. */
static bool variances_differ(const struct analysis *analysis)
{
	double cells = 0, statistic = 0, inverse_df = 0, correction;

	for (size_t i = 0; i < cell_count(analysis); i++) {
		const struct cell *cell = &analysis->cells[i];
		double df = cell->count - 1.0;

		if (cell->count < 2)
			continue;
		/* Rounded values can tie, and the logarithm of 0 would decide alone. */
		statistic -= df * log(fmax(cell->squares / df / analysis->variance, 1e-3));
		inverse_df += 1 / df;
		cells++;
	}
	if (cells < 2)
		return false;
	correction = 1 + (inverse_df - 1 / analysis->df) / (3 * (cells - 1));
	return chi_square_upper(statistic / correction, cells - 1) < CHECK_ALPHA;
}

/*
 * How far from its cell's median a sample may lie, by a scale that outliers don't inflate: the
 * median distance between two samples of a cell. Distances from the medians themselves would be too
 * small in cells of a few boots.
 */
static double reach_by_medians(const struct analysis *analysis, double alpha)
{
	auto_free double *distances = xcalloc(analysis->sample_count, sizeof(*distances));
	size_t count = 0;

	for (size_t i = 0; i < cell_count(analysis); i++) {
		const struct cell *cell = &analysis->cells[i];

		for (uint32_t j = 0; j < cell->count; j++) {
			const struct sample *other =
				&cell->samples[(j + cell->count / 2) % cell->count];

			if (other->value != cell->samples[j].value)
				distances[count++] = fabs(other->value - cell->samples[j].value);
		}
	}
	if (count < 3)
		return INFINITY;
	return select_value(distances, count, count / 2) / M_SQRT2 / MAD_OF_NORMAL *
	       t_critical(alpha, MAD_EFFICIENCY * fmin((double)count, analysis->df));
}

/* The pooled deviation of all samples but one. It is sharper where only one is far out. */
static double deviation_without(const struct analysis *analysis, const struct cell *cell,
				double value)
{
	double own = (value - cell->mean) * (value - cell->mean) * cell->count / (cell->count - 1);

	return sqrt(fmax(0, analysis->variance * analysis->df - own) / (analysis->df - 1));
}

void find_doubts(struct analysis *analysis)
{
	double alpha = CHECK_ALPHA / (double)analysis->sample_count, reach, t;

	if (!(analysis_spread(analysis) > 0) || analysis->df < 2 || analysis->metric->counted)
		return;
	analysis->unequal_variances = variances_differ(analysis);
	reach = reach_by_medians(analysis, alpha);
	t = t_critical(alpha, analysis->df - 1);
	for (size_t i = 0; i < cell_count(analysis); i++) {
		const struct cell *cell = &analysis->cells[i];

		for (uint32_t j = 0; cell->count > 2 && j < cell->count; j++) {
			struct sample *sample = &cell->samples[j];
			double limit =
				fmin(reach, t * deviation_without(analysis, cell, sample->value));

			sample->outlier = fabs(sample->value - cell->median) >
					  limit * sqrt(1 + 1.0 / (cell->count - 1));
			analysis->outliers += sample->outlier;
			analysis->groups[i / analysis->study->sweeps.count].has_outlier |=
				sample->outlier;
		}
	}
}

bool analysis_doubtful(const struct analysis *analysis)
{
	return analysis->unequal_variances || analysis->outliers;
}

static double trimmed_df(const struct trimmed *a, const struct trimmed *b)
{
	double sum = a->variance + b->variance;

	return sum * sum / (a->variance * a->variance / a->df + b->variance * b->variance / b->df);
}

struct trimmed trim_mean(const double *sorted, uint32_t count)
{
	uint32_t cut = (uint32_t)(TRIM * count), kept = count - 2 * cut;
	double low = sorted[cut], high = sorted[count - 1 - cut];
	double sum = 0, clipped_sum = 0, clipped_squares = 0;

	for (uint32_t i = 0; i < count; i++) {
		double clipped = fmin(fmax(sorted[i], low), high) - low;

		if (i >= cut && i < count - cut)
			sum += clipped;
		clipped_sum += clipped;
		clipped_squares += clipped * clipped;
	}
	return (struct trimmed){
		.mean = low + sum / kept,
		.variance =
			(clipped_squares - clipped_sum * clipped_sum / count) / kept / (kept - 1),
		.df = kept - 1,
	};
}

/* The baseline is known only as well as its boots in the variant's own sweeps tell. */
static double baseline_share(const struct analysis *analysis, uint32_t variant)
{
	uint32_t baseline = analysis->study->baseline;
	double count = 0;

	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++)
		if (cell_at(analysis, variant, sweep)->count)
			count += cell_at(analysis, baseline, sweep)->count;
	return count / analysis->groups[baseline].count;
}

static enum verdict verdict_for(const struct analysis *analysis,
				const struct difference *difference, double p, double t)
{
	struct estimate wide = percent_change(difference, t);
	double margin = analysis->study->margin;

	if (p < analysis->alpha)
		return gain_of(analysis, difference->value) > 0 ? VERDICT_FASTER : VERDICT_SLOWER;
	return wide.low >= -margin && wide.high <= margin ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

/* Yuen's test, with Bonferroni's correction for the variants that meet the baseline. */
void robust_compare(const struct analysis *analysis, uint32_t variant, struct versus *versus)
{
	struct trimmed a = analysis->groups[analysis->study->baseline].trimmed;
	struct trimmed b = analysis->groups[variant].trimmed;
	double pairs = analysis->measured - 1, df, t;
	struct difference difference;

	versus->robust = NO_ESTIMATE;
	versus->robust_p = NAN;
	if (a.df < 1 || b.df < 1)
		return;
	a.variance /= baseline_share(analysis, variant);
	if (a.variance + b.variance == 0)
		a.variance = b.variance = analysis->resolution * analysis->resolution / 4;
	df = trimmed_df(&a, &b);
	difference = (struct difference){ .value = b.mean - a.mean,
					  .base = a.mean,
					  .variance = a.variance + b.variance,
					  .base_variance = a.variance,
					  .covariance = -a.variance };
	t = difference.value == 0 ? 0 : difference.value / sqrt(difference.variance);
	versus->robust = percent_change(&difference, t_critical(ALPHA / pairs, df));
	versus->robust_p = fmin(1, pairs * t_two_sided(t, df));
	if (!versus->pair.withheld)
		versus->robust_verdict = verdict_for(analysis, &difference, versus->robust_p,
						     t_critical(analysis->alpha / pairs, df));
}
