#include "host/report/analysis/private.h"
#include "host/sweep/sweep.h"

/* The boots of one variant, by layout. */
struct layouts {
	struct spread {
		double count, mean, squares;
	} each[MOST_LAYOUTS], of_means;
};

static void spread_add(struct spread *spread, double value)
{
	double step = value - spread->mean;

	spread->mean += step / ++spread->count;
	spread->squares += step * (value - spread->mean);
}

static double variance_of_mean(const struct spread *spread)
{
	return spread->squares / (spread->count - 1) / spread->count;
}

static struct layouts layouts_of(const struct analysis *analysis, uint32_t variant)
{
	const struct group *group = &analysis->groups[variant];
	struct layouts layouts = { 0 };

	for (uint32_t i = 0; i < group->count; i++)
		spread_add(&layouts.each[analysis->study->boots[group->samples[i].boot].layout],
			   group->samples[i].steady);
	for (size_t i = 0; i < MOST_LAYOUTS; i++)
		if (layouts.each[i].count > 0)
			spread_add(&layouts.of_means, layouts.each[i].mean);
	return layouts;
}

uint32_t count_layouts(const struct analysis *analysis, uint32_t variant)
{
	return (uint32_t)layouts_of(analysis, variant).of_means.count;
}

/* The samples of a variant that has one layout are its boots. */
static const struct spread *samples_in(const struct layouts *layouts)
{
	const struct spread *only = layouts->each;

	if (layouts->of_means.count > 1)
		return &layouts->of_means;
	while (only->count < 1)
		only++;
	return only;
}

/* Two variants that boot the same kernels have the same luck, so they are compared in pairs. */
static struct spread pair_up(const struct layouts *a, const struct layouts *b)
{
	struct spread differences = { 0, 0, 0 };

	for (size_t i = 0; i < MOST_LAYOUTS; i++)
		if (a->each[i].count > 0 && b->each[i].count > 0)
			spread_add(&differences, b->each[i].mean - a->each[i].mean);
	return differences;
}

static bool are_paired(const struct study *study, uint32_t a, uint32_t b)
{
	return study->variants[a].kernel_id && study->variants[b].kernel_id &&
	       !separate_builds(study, a, b);
}

struct contrast contrast_of_layouts(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	const struct layouts of_a = layouts_of(analysis, a), of_b = layouts_of(analysis, b);
	const struct spread *first = samples_in(&of_a), *second = samples_in(&of_b);
	const struct spread pairs = pair_up(&of_a, &of_b);
	const double tick = tick_at(analysis, analysis->groups[a].mean);
	const double least = isfinite(tick) ? fmax(tick * tick / 12, 1e-24) : 1e-24;
	const double x = fmax(variance_of_mean(first), least / first->count);
	const double y = fmax(variance_of_mean(second), least / second->count);

	if (are_paired(analysis->study, a, b) && pairs.count > 1)
		return (struct contrast){ METHOD_LAYOUTS, pairs.mean,
					  fmax(variance_of_mean(&pairs), 2 * least / pairs.count),
					  pairs.count - 1 };
	/* Welch's */
	return (struct contrast){ METHOD_LAYOUTS, second->mean - first->mean, x + y,
				  pow(x + y, 2) / (x * x / (first->count - 1) +
						   y * y / (second->count - 1)) };
}

/* What the noise between boots of one layout adds to the variance of the variant's mean. */
static double boot_variance(const struct analysis *analysis, uint32_t variant)
{
	const struct layouts layouts = layouts_of(analysis, variant);
	const double boots = analysis->groups[variant].count;
	double squares = 0;

	for (size_t i = 0; i < MOST_LAYOUTS; i++)
		squares += layouts.each[i].squares;
	return boots > layouts.of_means.count ? squares / (boots - layouts.of_means.count) / boots
					      : INFINITY;
}

bool boots_help_layouts(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	return 3 * (boot_variance(analysis, a) + boot_variance(analysis, b)) >
	       contrast_of_layouts(analysis, a, b).variance;
}
