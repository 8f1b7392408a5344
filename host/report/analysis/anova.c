/* The one-way analysis of variance, and the noise that it finds. */
#include "host/report/analysis/private.h"

/* Adds one sweep's sums of squares. Differences between sweeps are no part of either. */
static void add_sweep(struct analysis *analysis, size_t sweep, double *within, double *between)
{
	double count = 0, mean = 0, cells = 0;

	for (uint32_t variant = 0; variant < analysis->study->variant_count; variant++) {
		const struct cell *cell = cell_at(analysis, variant, sweep);
		double step = cell->mean - mean, share;

		if (!cell->count)
			continue;
		share = cell->count / (count + cell->count);
		*between += step * step * count * share;
		*within += cell->squares;
		mean += step * share;
		count += cell->count;
		cells++;
	}
	analysis->df += count - cells;
	analysis->df_between += fmax(cells - 1, 0);
}

/* A boot's mean varies by the boot's own noise, and by its runs' noise over their number. */
static void split_noise(struct analysis *analysis)
{
	double count = (double)analysis->sample_count, level = 0, run_share = 0;
	double boot_variance = analysis->variance;

	for (size_t i = 0; i < analysis->sample_count; i++) {
		level += analysis->samples[i].value / count;
		run_share += 1.0 / analysis->samples[i].runs / count;
	}
	if (!isnan(analysis->run_variance) && !isnan(boot_variance))
		boot_variance = fmax(0, boot_variance - analysis->run_variance * run_share);
	analysis->within_noise = 100 * sqrt(analysis->run_variance) / fabs(level);
	analysis->between_noise = 100 * sqrt(boot_variance) / fabs(level);
}

void analyse_variance(struct analysis *analysis, struct range_cache *ranges, double alpha)
{
	double within = 0, between = 0;

	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++)
		add_sweep(analysis, sweep, &within, &between);
	analysis->alpha = alpha;
	analysis->variance = analysis->df > 0 ? within / analysis->df : NAN;
	analysis->f = analysis->p = analysis->interval_t = NAN;
	split_noise(analysis);
	if (analysis->df == 0 || analysis->df_between == 0)
		return;
	/* Values that all read the same are known only to their last digit. */
	if (analysis->variance == 0)
		analysis->variance = analysis->resolution * analysis->resolution / 12;
	analysis->f = between / analysis->df_between / analysis->variance;
	analysis->p = f_upper(analysis->f, analysis->df_between, analysis->df);
	analysis->range = range_for(ranges, analysis->measured, analysis->df);
	analysis->interval_t = range_critical(analysis->range, ALPHA) / M_SQRT2;
}
