/*
 * The ways to measure a difference between variants, each with its standard error. None of them
 * makes a noisy variant look quieter because others are quiet.
 */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

/* Values that differ by less than this share of their size are equal but for rounding. */
#define ROUNDING 1e-12
/* However well the others' noise is known, it is not this variant's. */
#define MOST_BORROWED_DF 5

double tick_at(const struct analysis *analysis, double value)
{
	return analysis->logarithms ? analysis->resolution / value : analysis->resolution;
}

/* The last decimal place that any run uses. */
static double find_resolution(const struct metric *metric)
{
	double step = 1;

	for (size_t i = 0; i < metric->run_count; i++) {
		double value = fabs(metric->runs[i].value);

		while (!metric->runs[i].left_out && step > 1e-9 * value &&
		       fabs(value - step * round(value / step)) > ROUNDING * value)
			step /= 10;
	}
	return step;
}

void choose_scale(struct analysis *analysis)
{
	analysis->logarithms = analysis->never_negative = true;
	for (size_t i = 0; i < analysis->sample_count; i++) {
		analysis->logarithms &= analysis->samples[i].value > 0;
		analysis->never_negative &= analysis->samples[i].value >= 0;
	}
	analysis->resolution = find_resolution(analysis->metric);
}

static struct centre plain_centre(const double *values, uint32_t count)
{
	struct centre centre = { .count = count, .df = count - 1.0 };

	for (uint32_t i = 0; i < count; i++) {
		double step = values[i] - centre.value;

		centre.value += step / (i + 1);
		centre.squares += step * (values[i] - centre.value);
	}
	return centre;
}

static void find_centres(struct cell *cell, double lost_df)
{
	auto_free double *values = xcalloc(cell->count, sizeof(*values));
	struct trimmed trimmed;

	for (uint32_t i = 0; i < cell->count; i++)
		values[i] = cell->samples[i].steady;
	sort_values(values, cell->count);
	cell->centres[METHOD_MEANS] = cell->centres[METHOD_TRIMMED] =
		plain_centre(values, cell->count);
	if (cell->count < 3)
		return;
	trimmed = trim_mean(values, cell->count);
	cell->centres[METHOD_TRIMMED] =
		(struct centre){ .value = trimmed.mean,
				 .squares = trimmed.variance * trimmed.df * (trimmed.df + 1),
				 .count = trimmed.df + 1,
				 .df = trimmed.df };
	for (enum method method = METHOD_MEANS; method <= METHOD_TRIMMED; method++)
		cell->centres[method].df = fmax(1, cell->centres[method].df - lost_df);
}

void steady_samples(struct analysis *analysis)
{
	const struct study *study = analysis->study;

	for (size_t i = 0; i < analysis->sample_count; i++) {
		struct sample *sample = &analysis->samples[i];

		sample->steady = analysis->logarithms ? log(sample->value) : sample->value;
	}
	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++) {
		double lost_df = study->in_order && !analysis->metric->counted
					 ? remove_machine_level(analysis, sweep)
					 : 0;

		for (uint32_t variant = 0; variant < study->variant_count; variant++) {
			struct cell *cell = cell_at(analysis, variant, sweep);

			if (!cell->count)
				continue;
			find_centres(cell, lost_df);
			analysis->pooled.squares += cell->centres[METHOD_MEANS].squares;
			analysis->pooled.df += cell->centres[METHOD_MEANS].df;
		}
	}
}

/*
 * The variance of a mean of so many samples. Where all of them read the same, the truth may lie
 * half a tick away, however many there are.
 */
static double variance_of_mean(const struct centre *noise, double share, double tick)
{
	double variance = noise->squares / noise->df;

	return variance <= 1e-6 * tick * tick ? tick * tick / 4 : variance * share;
}

/* Satterthwaite's degrees of freedom of a sum of variances, in the making. */
struct blend {
	double sum, spread;
};

static void blend_add(struct blend *blend, double variance, double df)
{
	blend->sum += variance;
	blend->spread += variance * variance / df;
}

static double blend_df(const struct blend *blend)
{
	return blend->sum * blend->sum / blend->spread;
}

struct partial_sum {
	double value;
	struct blend seen, alike; /* with the variances as they were seen, and if they were equal */
};

static void add_variant(const struct analysis *analysis, enum method method, uint32_t variant,
			const double *factors, struct partial_sum *sum)
{
	struct centre noise = { 0 };
	double share = 0, variance;

	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++) {
		const struct centre *centre =
			&cell_at(analysis, variant, sweep)
				 ->centres[method == METHOD_POOLED ? METHOD_MEANS : method];

		noise.squares += centre->squares;
		noise.df += centre->df;
		if (centre->count == 0)
			continue;
		sum->value += factors[sweep] * centre->value;
		share += factors[sweep] * factors[sweep] / centre->count;
	}
	if (share < ROUNDING)
		return;
	if (method == METHOD_POOLED)
		noise.squares = fmax(noise.squares,
				     analysis->pooled.squares / analysis->pooled.df * noise.df);
	variance =
		variance_of_mean(&noise, share, tick_at(analysis, analysis->groups[variant].mean));
	blend_add(&sum->seen, variance, noise.df);
	blend_add(&sum->alike, share, noise.df);
}

/* Each variant meets the baseline within its sweeps, so the baseline's part is what is left. */
struct contrast contrast_of(const struct analysis *analysis, enum method method,
			    const struct term *terms, size_t count, size_t only_sweep)
{
	const size_t sweeps = analysis->study->sweeps.count;
	auto_free double *factors = xcalloc(2 * sweeps, sizeof(*factors));
	double *on_anchors = factors + sweeps;
	struct partial_sum sum = { 0 };

	for (size_t i = 0; i < count; i++) {
		if (terms[i].variant == analysis->study->baseline)
			continue;
		for (size_t sweep = 0; sweep < sweeps; sweep++) {
			double weight = only_sweep == ALL_SWEEPS
						? cell_at(analysis, terms[i].variant, sweep)->weight
						: sweep == only_sweep;

			factors[sweep] = terms[i].factor * weight;
			on_anchors[sweep] -= factors[sweep];
		}
		add_variant(analysis, method, terms[i].variant, factors, &sum);
	}
	add_variant(analysis, method, analysis->study->baseline, on_anchors, &sum);
	if (method == METHOD_POOLED)
		return (struct contrast){ method, sum.value, sum.seen.sum,
					  fmin(analysis->pooled.df, MOST_BORROWED_DF) };
	/*
	 * Welch's test alone errs too often where a few boots meet many: if the few agree by luck,
	 * it credits them with the degrees of freedom of the many.
	 */
	return (struct contrast){ method, sum.value, sum.seen.sum,
				  fmin(blend_df(&sum.seen), blend_df(&sum.alike)) };
}

/* Pairs each boot of b with the boot of a just before it, or else just after it. */
static uint32_t pair_up(const struct analysis *analysis, const struct cell *a, const struct cell *b,
			double *differences)
{
	uint32_t count = 0, unused = 0, next = 0;

	for (uint32_t i = 0; i < b->count; i++) {
		uint32_t slot = slot_of(analysis, &b->samples[i]);
		uint32_t later = i + 1 < b->count ? slot_of(analysis, &b->samples[i + 1]) : NOWHERE;

		while (next < a->count && slot_of(analysis, &a->samples[next]) < slot)
			next++;
		if (next > unused)
			unused = next;
		else if (next < a->count && slot_of(analysis, &a->samples[next]) < later)
			unused = ++next;
		else
			continue;
		differences[count++] = b->samples[i].steady - a->samples[unused - 1].steady;
	}
	return count;
}

struct contrast contrast_in_rounds(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	auto_free double *differences = xcalloc(analysis->groups[b].count, sizeof(*differences));
	double tick = M_SQRT2 * tick_at(analysis, analysis->groups[a].mean);
	struct centre centre;
	uint32_t count = 0;

	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++)
		count += pair_up(analysis, cell_at(analysis, a, sweep), cell_at(analysis, b, sweep),
				 differences + count);
	centre = plain_centre(differences, count);
	return (struct contrast){ .method = METHOD_ROUNDS,
				  .value = centre.value,
				  .variance = variance_of_mean(&centre, 1.0 / count, tick),
				  .df = centre.df };
}
