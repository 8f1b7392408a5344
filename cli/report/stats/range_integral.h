/* The upper tail of the studentised range, from its definition. */
#pragma once

#include <stdint.h>

/* Good to seven digits while it is above 1e-10. */
double range_integral(double q, uint32_t means, double df);
