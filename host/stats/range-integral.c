/*
 * Both integrands are smooth and die away at both ends. For such functions the error of a plain sum
 * over equal steps falls exponentially with the number of steps.
 */
#include "host/stats/private.h"

#include <math.h>
#include <stddef.h>

#define NEGLIGIBLE 1e-18
#define LEAST_LARGEST (-5.0)
#define MOST_LARGEST 10.0
#define MOST_NODES 160

/* Where the largest of some standard normal values may lie. */
struct largest {
	double others;
	size_t count;
	struct node {
		double z, below, chance;
	} nodes[MOST_NODES];
};

static double normal_below(double z)
{
	return erfc(-z / M_SQRT2) / 2;
}

static void find_largest(struct largest *largest, uint32_t means)
{
	double step = fmax(0.4 / sqrt(2 * log(means)), (MOST_LARGEST - LEAST_LARGEST) / MOST_NODES);

	largest->others = means - 1;
	largest->count = 0;
	for (int i = 0; i < MOST_NODES && LEAST_LARGEST + i * step < MOST_LARGEST; i++) {
		double z = LEAST_LARGEST + i * step, below = normal_below(z);
		double chance = step * means * exp(-z * z / 2) / sqrt(2 * M_PI) *
				pow(below, largest->others);

		if (chance > (z < 0 ? 1e-12 : NEGLIGIBLE))
			largest->nodes[largest->count++] = (struct node){ z, below, chance };
	}
}

/* The chance that another of the values lies further than this below the largest. */
static double range_above(const struct largest *largest, double width)
{
	double sum = 0;

	for (size_t i = 0; i < largest->count; i++) {
		const struct node *node = &largest->nodes[i];
		double outside = fmin(1, normal_below(node->z - width) / node->below);

		sum -= node->chance * expm1(largest->others * log1p(-outside));
	}
	return sum;
}

/* The sum runs over the logarithm of the estimated deviation, outwards from its mode at 0. */
double range_integral(double q, uint32_t means, double df)
{
	double step = 0.6 / hypot(sqrt(2 * df + 8), 2.5 * log(means));
	double sum = 0, weights = 0;
	struct largest largest;

	find_largest(&largest, means);
	if (isinf(df))
		return range_above(&largest, q);
	for (int way = -1; way <= 1; way += 2) {
		for (int i = way > 0;; i++) {
			double u = way * i * step, weight = exp(df * (u - expm1(2 * u) / 2));

			if (!(weight > NEGLIGIBLE + 1e-10 * sum))
				break;
			sum += weight * range_above(&largest, q * exp(u));
			weights += weight;
		}
	}
	return sum / weights;
}
