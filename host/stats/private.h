/* What the files of this folder share, and keep from other folders. */
#pragma once

#include <stdint.h>

/*
 * range-integral.c
 *
 * The upper tail of the studentised range, from its definition.
 */

/* Good to seven digits while it is above 1e-10. */
double range_integral(double q, uint32_t means, double df);

/*
 * special.c
 *
 * The special functions behind the distributions, where the C library has none.
 */

/*
 * The regularised incomplete beta function, at x = 1 / (1 + odds). The odds give both x and 1 - x
 * without a subtraction, so the far tails keep their digits.
 */
double beta_below(double odds, double a, double b);
/* The logarithm of x^a (1 - x)^b / B(a, b), at the same x. */
double beta_log_factor(double odds, double a, double b);
/* The regularised upper incomplete gamma function. */
double gamma_above(double x, double a);
