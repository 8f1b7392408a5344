#include "host/base/base.h"
#include "host/stats/private.h"
#include "host/stats/stats.h"

#include <math.h>

/* The normal quantile of a power of 80%. */
#define POWER_QUANTILE 0.8416212335729143
/* With more degrees of freedom, Student's t is the normal distribution to rounding. */
#define NORMAL_DF 1e10
#define MOST_NEWTON_STEPS 100

/* The table holds log p at the Chebyshev points of each unit of Q. */
#define PIECES 16
#define POINTS 9
/* No decision rests on a smaller p, so there a bound stands in for the integral. */
#define SMALLEST_INTEGRAL 1e-8

struct range {
	uint32_t means;
	double df;
	double log_p[PIECES][POINTS];
	bool filled[PIECES];
	struct critical {
		double alpha, q;
	} * criticals;
	size_t critical_count;
};

double t_two_sided(double t, double df)
{
	return df > NORMAL_DF ? erfc(fabs(t) / M_SQRT2) : beta_below(t * t / df, df / 2, 0.5);
}

/* How fast t_two_sided() falls with log t. */
static double t_slope(double t, double df)
{
	if (df > NORMAL_DF)
		return t * exp(-t * t / 2) * M_2_SQRTPI / M_SQRT2;
	return 2 * exp(beta_log_factor(t * t / df, df / 2, 0.5));
}

/* log p is concave in log t, so Newton's method never overshoots when it starts from above. */
double t_critical(double alpha, double df)
{
	double square = -2 * log(alpha), t;

	if (!(df > 0))
		return NAN;
	t = sqrt(df > NORMAL_DF ? square : df * expm1(square / df));
	for (int i = 0; i < MOST_NEWTON_STEPS && t > 0; i++) {
		double p = t_two_sided(t, df), step = log(p / alpha) * p / t_slope(t, df);

		if (!isfinite(step))
			break;
		t *= exp(step);
		if (fabs(step) < 1e-7)
			break;
	}
	return t;
}

double f_upper(double f, double df1, double df2)
{
	return beta_below(f * df1 / df2, df2 / 2, df1 / 2);
}

double chi_square_upper(double x, double df)
{
	return gamma_above(x / 2, df / 2);
}

/* The normal approximation to the non-central t (Abramowitz and Stegun, 26.7.10), inverted. */
double detectable_errors(double critical, double df)
{
	return critical * (1 - 1 / (4 * df)) +
	       POWER_QUANTILE * sqrt(1 + critical * critical / (2 * df));
}

struct range *range_for(struct range_cache *cache, uint32_t means, double df)
{
	struct range *range;

	for (size_t i = 0; i < cache->count; i++)
		if (cache->ranges[i]->means == means && cache->ranges[i]->df == df)
			return cache->ranges[i];
	range = xcalloc(1, sizeof(*range));
	range->means = means;
	range->df = df;
	cache->ranges = array_grow(cache->ranges, cache->count, sizeof(struct range *));
	cache->ranges[cache->count++] = range;
	return range;
}

void range_cache_free(struct range_cache *cache)
{
	for (size_t i = 0; i < cache->count; i++) {
		free(cache->ranges[i]->criticals);
		free(cache->ranges[i]);
	}
	free(cache->ranges);
	*cache = (struct range_cache){ 0 };
}

static double pair_count(const struct range *range)
{
	return range->means * (range->means - 1.0) / 2;
}

/* Bonferroni's bound: exact for two means, and never below the truth. */
static double upper_bound(const struct range *range, double q)
{
	return fmin(1, pair_count(range) * t_two_sided(q / M_SQRT2, range->df));
}

double range_p_direct(const struct range *range, double q)
{
	double bound = upper_bound(range, q);

	if (range->means == 2 || bound < SMALLEST_INTEGRAL)
		return bound;
	return fmax(bound / pair_count(range),
		    fmin(bound, range_integral(q, range->means, range->df)));
}

static double chebyshev_point(int index)
{
	static double points[POINTS];

	if (index && points[index] == 0)
		points[index] = (1 - cos(M_PI * index / (POINTS - 1))) / 2;
	return points[index];
}

/* The barycentric formula for Chebyshev points of the second kind. */
static double interpolate(const double *values, double x)
{
	double sum = 0, weights = 0;

	for (int i = 0; i < POINTS; i++) {
		double distance = x - chebyshev_point(i), weight = i % 2 ? -1 : 1;

		if (distance == 0)
			return values[i];
		if (i == 0 || i == POINTS - 1)
			weight /= 2;
		sum += weight / distance * values[i];
		weights += weight / distance;
	}
	return sum / weights;
}

double range_p(struct range *range, double q)
{
	int piece;

	if (range->means == 2 || !(q < PIECES))
		return range_p_direct(range, q);
	piece = (int)q;
	for (int i = 0; i < POINTS && !range->filled[piece]; i++)
		range->log_p[piece][i] = log(range_p_direct(range, piece + chebyshev_point(i)));
	range->filled[piece] = true;
	/* Where the integral gives way to the bound, the curve has a step. */
	if (range->log_p[piece][POINTS - 1] < log(SMALLEST_INTEGRAL)) {
		double bound = upper_bound(range, q);

		if (bound < SMALLEST_INTEGRAL)
			return bound;
	}
	return fmin(1, exp(interpolate(range->log_p[piece], q - piece)));
}

/* Bisects between the Q of one pair and Bonferroni's. */
static double solve(struct range *range, double alpha)
{
	double low = M_SQRT2 * t_critical(alpha, range->df);
	double high = M_SQRT2 * t_critical(alpha / pair_count(range), range->df);

	while (high - low > 1e-8 * high) {
		double middle = (low + high) / 2;

		if (range_p(range, middle) > alpha)
			low = middle;
		else
			high = middle;
	}
	return high;
}

double range_critical(struct range *range, double alpha)
{
	double q;

	for (size_t i = 0; i < range->critical_count; i++)
		if (range->criticals[i].alpha == alpha)
			return range->criticals[i].q;
	q = solve(range, alpha);
	*APPEND(range->criticals, range->critical_count) = (struct critical){ alpha, q };
	return q;
}
