/* The baseline's boots as anchors: how they moved, and a variant against those next to it. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

#define LEAST_ROUNDS_TO_DROP 3

/* Both span 1 over a sweep that runs from 0 to 1, so a fit's slope is the size of the drift. */
static double line(double time)
{
	return time;
}

static double bow(double time)
{
	return 4 * time * (1 - time);
}

struct shape {
	double (*at)(double time);
	double first, length; /* of the sweep, in slots */
};

/* Sums of squares and products about a cell's means. */
struct fit {
	double xx, xy;
};

static struct fit fit_cell(const struct analysis *analysis, const struct cell *cell,
			   const struct shape *shape)
{
	struct fit fit = { 0 };
	double mean = 0;

	for (uint32_t i = 0; i < cell->count; i++) {
		const struct sample *sample = &cell->samples[i];
		double x = shape->at((slot_of(analysis, sample) - shape->first) / shape->length);
		double step = x - mean;

		mean += step / (i + 1);
		fit.xx += step * (x - mean);
		fit.xy += x * (sample->value - cell->mean);
	}
	return fit;
}

static struct shape span_of(const struct analysis *analysis, size_t sweep)
{
	double first = INFINITY, last = 0;

	for (uint32_t variant = 0; variant < analysis->study->variant_count; variant++) {
		const struct cell *cell = cell_at(analysis, variant, sweep);

		if (!cell->count)
			continue;
		first = fmin(first, slot_of(analysis, &cell->samples[0]));
		last = fmax(last, slot_of(analysis, &cell->samples[cell->count - 1]));
	}
	return (struct shape){ .first = first, .length = last - first };
}

/* What is left in a sweep when every cell has lost its mean and one common slope. */
struct residue {
	double squares, df;
};

/*
 * The size comes from the anchors alone. They are few, so the noise that it is held against comes
 * from all variants.
 */
static struct residue fit_sweep(struct analysis *analysis, size_t sweep, const struct shape *shape,
				struct estimate *largest)
{
	const struct cell *anchors = cell_at(analysis, analysis->study->baseline, sweep);
	struct fit own = fit_cell(analysis, anchors, shape), all = { 0 };
	struct residue residue = { .df = -1 };
	double size, error, reach;

	if (own.xx < 1e-9 || anchors->mean == 0)
		return (struct residue){ 0 };
	for (uint32_t variant = 0; variant < analysis->study->variant_count; variant++) {
		const struct cell *cell = cell_at(analysis, variant, sweep);
		struct fit fit = fit_cell(analysis, cell, shape);

		all.xx += fit.xx;
		all.xy += fit.xy;
		residue.squares += cell->squares;
		residue.df += cell->count ? cell->count - 1 : 0;
	}
	residue.squares = fmax(0, residue.squares - all.xy * all.xy / all.xx);
	size = 100 * own.xy / own.xx / fabs(anchors->mean);
	error = 100 * sqrt(residue.squares / residue.df / own.xx) / fabs(anchors->mean);
	reach = residue.df > 0 ? error * t_critical(ALPHA, residue.df) : NAN;
	if (!(fabs(size) <= fabs(largest->change)))
		*largest = (struct estimate){ size, size - reach, size + reach };
	if (residue.df > 0 && fabs(size) > analysis->study->drift_limit &&
	    t_two_sided(size / error, residue.df) < CHECK_ALPHA) {
		double rise = shape->at == bow ? 2 * fabs(size) : fabs(size);

		analysis->drift.past_limit = true;
		analysis->drift.per_round =
			fmax(analysis->drift.per_round, rise / (anchors->count - 1));
	}
	return residue;
}

void measure_drift(struct analysis *analysis)
{
	struct drift *drift = &analysis->drift;
	double squares = 0;

	*drift = (struct drift){ .trend = NO_ESTIMATE, .bow = NO_ESTIMATE, .variance = NAN };
	if (!analysis->study->in_order || analysis->metric->counted)
		return;
	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++) {
		uint32_t anchors = cell_at(analysis, analysis->study->baseline, sweep)->count;
		struct shape shape = span_of(analysis, sweep);
		struct residue residue;

		if (anchors < 2)
			continue;
		shape.at = line;
		residue = fit_sweep(analysis, sweep, &shape, &drift->trend);
		squares += residue.squares;
		drift->df += residue.df;
		shape.at = bow;
		if (anchors > 2)
			fit_sweep(analysis, sweep, &shape, &drift->bow);
	}
	if (drift->df > 0)
		drift->variance = squares / drift->df;
}

/* Spreads a cell's weight over the anchors, each sample's between the two on its either side. */
static void weigh_anchors(const struct analysis *analysis, const struct cell *cell,
			  const struct cell *anchors, double *weights)
{
	double share = cell->weight / cell->count;
	uint32_t next = 0;

	for (uint32_t i = 0; i < cell->count; i++) {
		double slot = slot_of(analysis, &cell->samples[i]), before, late;

		while (next < anchors->count && slot_of(analysis, &anchors->samples[next]) < slot)
			next++;
		if (next == 0 || next == anchors->count) {
			weights[next ? next - 1 : 0] += share;
			continue;
		}
		before = slot_of(analysis, &anchors->samples[next - 1]);
		late = (slot - before) / (slot_of(analysis, &anchors->samples[next]) - before);
		weights[next - 1] += share * (1 - late);
		weights[next] += share * late;
	}
}

struct estimate anchored_change(const struct analysis *analysis, uint32_t variant)
{
	const struct study *study = analysis->study;
	const struct drift *drift = &analysis->drift;
	double base = 0, own = 0, shared = 0, t = NAN;

	if (!study->in_order)
		return NO_ESTIMATE;
	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++) {
		const struct cell *anchors = cell_at(analysis, study->baseline, sweep);
		const struct cell *cell = cell_at(analysis, variant, sweep);
		auto_free double *weights = NULL;

		if (!cell->count)
			continue;
		weights = xcalloc(anchors->count, sizeof(*weights));
		weigh_anchors(analysis, cell, anchors, weights);
		own += cell->weight * cell->weight / cell->count;
		for (uint32_t i = 0; i < anchors->count; i++) {
			base += weights[i] * anchors->samples[i].value;
			shared += weights[i] * weights[i];
		}
	}
	/* At the level that Tukey's intervals have for one pair. */
	if (analysis->range && drift->df > 0)
		t = t_critical(t_two_sided(analysis->interval_t, analysis->df), drift->df);
	return percent_change(&(struct difference){ .value = analysis->groups[variant].mean - base,
						    .base = base,
						    .variance = drift->variance * (own + shared),
						    .base_variance = drift->variance * shared,
						    .covariance = -drift->variance * shared },
			      t);
}

/* Every machine starts its sweep from rest, so what that does to the first round would add up. */
static void drop_first_round(const struct analysis *analysis, struct cell *cell,
			     struct cell *anchors)
{
	uint32_t early = 0;

	if (anchors->count <= LEAST_ROUNDS_TO_DROP)
		return;
	while (early < cell->count &&
	       slot_of(analysis, &cell->samples[early]) < slot_of(analysis, &anchors->samples[1]))
		early++;
	if (early == cell->count)
		return;
	cell->samples += early;
	cell->count -= early;
	anchors->samples++;
	anchors->count--;
}

/*
 * Lagrange's curve through the two anchors on either side of a slot. A straight line would miss a
 * warm-up by the same amount on every machine, and enough machines would take that for a change.
 */
static void weigh_on_curve(const struct analysis *analysis, const struct cell *anchors,
			   uint32_t next, double slot, double share, double *weights)
{
	uint32_t first = next > 2 ? next - 2 : 0;
	uint32_t end = next + 2 < anchors->count ? next + 2 : anchors->count;

	if (next == 0 || next == anchors->count) {
		weights[next ? next - 1 : 0] += share;
		return;
	}
	for (uint32_t i = first; i < end; i++) {
		double own = slot_of(analysis, &anchors->samples[i]), weight = share;

		for (uint32_t j = first; j < end; j++) {
			double other = slot_of(analysis, &anchors->samples[j]);

			weight *= i == j ? 1 : (slot - other) / (own - other);
		}
		weights[i] += weight;
	}
}

double anchored_log_ratio(const struct analysis *analysis, uint32_t variant)
{
	const struct study *study = analysis->study;
	double ratio = 0;

	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++) {
		struct cell anchors = *cell_at(analysis, study->baseline, sweep);
		struct cell cell = *cell_at(analysis, variant, sweep);
		auto_free double *weights = NULL;

		if (!cell.count)
			continue;
		drop_first_round(analysis, &cell, &anchors);
		weights = xcalloc(anchors.count, sizeof(*weights));
		for (uint32_t i = 0, next = 0; i < cell.count; i++) {
			uint32_t slot = slot_of(analysis, &cell.samples[i]);

			while (next < anchors.count &&
			       slot_of(analysis, &anchors.samples[next]) < slot)
				next++;
			weigh_on_curve(analysis, &anchors, next, slot, cell.weight / cell.count,
				       weights);
		}
		for (uint32_t i = 0; i < cell.count; i++)
			ratio += cell.weight / cell.count * log(cell.samples[i].value);
		for (uint32_t i = 0; i < anchors.count; i++)
			ratio -= weights[i] * log(anchors.samples[i].value);
	}
	return ratio;
}
