#include "lib/macro.h"
#include "probes/loads/frame/private.h"

#include <math.h>

#define STEPS (1U << HISTOGRAM_BITS)

void histogram_add(struct histogram *histogram, uint64_t value)
{
	size_t shift = 0;

	while (value >> shift >= 2ULL * STEPS)
		shift++;
	histogram->buckets[shift * STEPS + (value >> shift)]++;
}

double histogram_quantile(const struct histogram *histogram, double share)
{
	double rank = 0;

	for (size_t i = 0; i < ARRAY_SIZE(histogram->buckets); i++)
		rank += (double)histogram->buckets[i];
	rank *= share;
	for (size_t i = 0; i < ARRAY_SIZE(histogram->buckets); i++) {
		double count = (double)histogram->buckets[i];
		size_t shift = i < STEPS ? 0 : i / STEPS - 1;

		/* Takes a bucket's values as evenly spread, or many boots would tie exactly. */
		if (count > 0 && rank <= count)
			return ldexp((double)(i - shift * STEPS) + rank / count, (int)shift);
		rank -= count;
	}
	return NAN;
}
