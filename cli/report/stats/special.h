/* The special functions behind the distributions, where the C library has none. */
#pragma once

/*
 * The regularised incomplete beta function, at x = 1 / (1 + odds). The odds give both x and 1 - x
 * without a subtraction, so the far tails keep their digits.
 */
double beta_below(double odds, double a, double b);
/* The logarithm of x^a (1 - x)^b / B(a, b), at the same x. */
double beta_log_factor(double odds, double a, double b);
/* The regularised upper incomplete gamma function. */
double gamma_above(double x, double a);
