/* What this folder gives to the rest of host/report. */
#pragma once

#include "host/report/report.h"

#include <math.h>

/*
 * ablation.c
 *
 * Variants that are chained by "from": what each step gains, and whether the gains add up.
 */

struct ablation_step {
	struct pair own;   /* against the variant that it comes from */
	struct pair total; /* against the root of its chain */
};

/* False if the variant comes from none, or one of the three has no samples. */
bool ablation_step(const struct analysis *analysis, uint32_t variant, struct ablation_step *step);

/* A variant whose changes from its root are exactly those of several other variants together. */
struct combination {
	uint32_t variant, root;
	uint32_t *parts;
	size_t part_count;
};

enum addition {
	ADDITION_INCONCLUSIVE,
	ADDITION_ADDS_UP,
	ADDITION_BETTER, /* together than the separate changes predict */
	ADDITION_WORSE,
};

/* In percent. */
struct sum_of_parts {
	double separate, combined;  /* changes from the root */
	struct estimate difference; /* the combined variant against the prediction */
	enum addition verdict;
};

void find_combinations(struct comparison *comparison);
/* False if one of the variants has no mean above 0. */
bool add_up(const struct analysis *analysis, const struct combination *combination,
	    struct sum_of_parts *sum);
const char *addition_name(enum addition addition);

/*
 * The stages of comparison_make(), in their order, and the arithmetic that they share.
 */

#define NO_ESTIMATE ((struct estimate){ NAN, NAN, NAN })

/* Marks the runs whose job count, work or accounting is not the baseline's. */
void leave_out_incomparable(struct study *study, struct metric *metric);
void take_samples(struct analysis *analysis);
void choose_scale(struct analysis *analysis);
void make_overall(struct comparison *comparison);
void analyse_variance(struct analysis *analysis, struct range_cache *ranges, double alpha);
void measure_drift(struct analysis *analysis);
void find_doubts(struct analysis *analysis);
/* Gives each sample its steady value, and each cell its centres. */
void steady_samples(struct analysis *analysis);
/* From one sweep's steady values. Returns the degrees of freedom that this costs each variant. */
double remove_machine_level(const struct analysis *analysis, size_t sweep);
/* Fills in the group's versus. */
void compare_with_baseline(struct analysis *analysis, uint32_t variant);

struct estimate anchored_change(const struct analysis *analysis, uint32_t variant);
/*
 * The same as a mean of logarithms, which noise does not bias. Not finite unless all are above 0.
 */
double anchored_log_ratio(const struct analysis *analysis, uint32_t variant);
bool separate_builds(const struct study *study, uint32_t a, uint32_t b);
void robust_compare(const struct analysis *analysis, uint32_t variant, struct versus *versus);

static inline uint32_t slot_of(const struct analysis *analysis, const struct sample *sample)
{
	return analysis->study->boots[sample->boot].slot;
}

void sort_values(double *values, size_t count);
/* The samples' values in rising order, in new memory. */
double *sorted_values(const struct sample *samples, size_t count);
/* The value that sorting would put at that place. Reorders the values. */
double select_value(double *values, size_t count, size_t rank);
struct trimmed trim_mean(const double *sorted, uint32_t count);
/* Interpolates, as R and NumPy do by default. */
double quantile(const double *sorted, size_t count, double share);

/* A variant's mean times a factor, as a part of a sum. */
struct term {
	uint32_t variant;
	double factor;
};

/* The variance of a sum of different variants' means, where a sample's variance is 1. */
double sum_variance(const struct analysis *analysis, const struct term *terms, size_t count);

/* A difference from a base, both of them uncertain. */
struct difference {
	double value, base;
	double variance, base_variance, covariance;
};

/* The difference in percent of the base, give or take t standard errors. */
struct estimate percent_change(const struct difference *difference, double t);

/*
 * contrast.c
 *
 * Differences between variants, on the scale of the steady values.
 */

#define ALL_SWEEPS SIZE_MAX

struct contrast {
	enum method method;
	double value, variance, df;
};

/* The resolution on that scale, near a value. */
double tick_at(const struct analysis *analysis, double value);
/* By any method but rounds and counts. The factors must add up to 0. */
struct contrast contrast_of(const struct analysis *analysis, enum method method,
			    const struct term *terms, size_t count, size_t only_sweep);
struct contrast contrast_in_rounds(const struct analysis *analysis, uint32_t a, uint32_t b);

/*
 * layouts.c
 *
 * Where a variant was linked in several orders, the luck of each is part of the noise.
 */

/* How many of its layouts have samples. */
uint32_t count_layouts(const struct analysis *analysis, uint32_t variant);
/* One of the two must have several layouts, and both two boots. */
struct contrast contrast_of_layouts(const struct analysis *analysis, uint32_t a, uint32_t b);
/* Whether more boots of the same layouts would narrow that contrast much. */
bool boots_help_layouts(const struct analysis *analysis, uint32_t a, uint32_t b);

/*
 * decide.c
 *
 * The test that decides, on the same scale.
 */

struct bounds {
	double low, high;
};

struct decision {
	struct contrast contrast;
	double share;	      /* of the metric's level */
	double level, reach;  /* for the verdict */
	struct bounds sure;   /* at that level */
	struct bounds likely; /* the interval that is printed */
	bool sweeps_differ;
};

/* Both variants need two boots. */
struct decision decide(const struct analysis *analysis, uint32_t a, uint32_t b);
