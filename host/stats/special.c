/* Formula numbers are those of Abramowitz and Stegun's handbook. */
#include "host/stats/private.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

#define MOST_TERMS 100000
#define TOLERANCE (4 * DBL_EPSILON)
/* From here on, the second term of Stirling's series is below 1e-11. */
#define STIRLING_FROM 1000

/* b0 + a1 / (b1 + a2 / (b2 + ...)), from the front, by Lentz's method. */
struct fraction {
	double value, numerators, denominators;
};

static double not_zero(double value)
{
	return value == 0 ? 1e-300 : value;
}

/* Returns whether the term still changed the value. */
static bool fraction_extend(struct fraction *fraction, double a, double b)
{
	double change;

	fraction->numerators = not_zero(b + a / fraction->numerators);
	fraction->denominators = 1 / not_zero(b + a * fraction->denominators);
	change = fraction->numerators * fraction->denominators;
	fraction->value *= change;
	return fabs(change - 1) > TOLERANCE;
}

static double log_beta(double a, double b)
{
	double small = fmin(a, b), large = fmax(a, b), sum = a + b;

	if (large < STIRLING_FROM)
		return lgamma(a) + lgamma(b) - lgamma(sum);
	/* 6.1.41, since two large values of lgamma() would cancel. */
	return lgamma(small) + small * (1 - log(sum)) - (large - 0.5) * log1p(small / large) +
	       small / (12 * large * sum);
}

double beta_log_factor(double odds, double a, double b)
{
	return -a * log1p(odds) - b * log1p(1 / odds) - log_beta(a, b);
}

/* 26.5.8, which converges quickly below the mean. */
static double beta_fraction(double x, double a, double b)
{
	struct fraction fraction = { 1, 1, 0 };

	for (int m = 0; m < MOST_TERMS; m++) {
		double middle = a + 2 * m + 1;
		double odd = -(a + m) * (a + b + m) * x / ((middle - 1) * middle);
		double even = (m + 1) * (b - m - 1) * x / (middle * (middle + 1));
		bool moved = fraction_extend(&fraction, odd, 1);

		if (!fraction_extend(&fraction, even, 1) && !moved)
			break;
	}
	return a * fraction.value;
}

double beta_below(double odds, double a, double b)
{
	double x = 1 / (1 + odds), factor;

	if (isnan(odds) || !(a > 0 && b > 0))
		return NAN;
	if (odds <= 0)
		return 1;
	factor = exp(beta_log_factor(odds, a, b));
	if (x < (a + 1) / (a + b + 2))
		return factor / beta_fraction(x, a, b);
	return 1 - factor / beta_fraction(odds * x, b, a);
}

double gamma_above(double x, double a)
{
	struct fraction fraction = { x + 1 - a, x + 1 - a, 0 };
	double factor, term = 1 / a, sum = term;

	if (isnan(x) || !(a > 0))
		return NAN;
	if (x <= 0 || isinf(x))
		return x <= 0;
	factor = exp(a * log(x) - x - lgamma(a));
	if (x < a + 1) {
		/* 6.5.29 */
		for (int n = 1; term > TOLERANCE * sum; n++) {
			term *= x / (a + n);
			sum += term;
		}
		return 1 - factor * sum;
	}
	/* The even part of 6.5.31 */
	for (int n = 1; n < MOST_TERMS; n++)
		if (!fraction_extend(&fraction, n * (a - n), x + 2 * n + 1 - a))
			break;
	return factor / fraction.value;
}
