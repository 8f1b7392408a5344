/* The distributions that the report needs. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The chance that Student's t is further from 0 than this, and the inverse. */
double t_two_sided(double t, double df);
double t_critical(double alpha, double df);
double f_upper(double f, double df1, double df2);
double chi_square_upper(double x, double df);
/* How many standard errors an effect must be to pass a critical t in 80% of tries. */
double detectable_errors(double critical, double df);

/*
 * The studentised range of some means. Each value is a double integral that takes about a
 * millisecond, and 100 variants make 4,950 pairs a metric, so it is read from a
 * table that fills as it is used.
 */
struct range;

struct range_cache {
	struct range **ranges;
	size_t count;
};

struct range *range_for(struct range_cache *cache, uint32_t means, double df);
void range_cache_free(struct range_cache *cache);

/* Tukey's p for a Q. */
double range_p(struct range *range, double q);
/* The same, never from the table. */
double range_p_direct(const struct range *range, double q);
/* The Q whose p is alpha. */
double range_critical(struct range *range, double alpha);
