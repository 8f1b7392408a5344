#include "host/report/report.h"
#include "host/sweep/sweep.h"

struct inquiry {
	const struct mix_fate *fates;
	size_t count;
	bool *open; /* it failed, and nothing explains that yet */
};

/* How many open failures have these factors; none if a mix with them has run. */
static size_t explained_by(const struct inquiry *inquiry, uint64_t factors)
{
	size_t failures = 0;

	for (size_t i = 0; i < inquiry->count; i++) {
		if ((inquiry->fates[i].mix & factors) != factors)
			continue;
		if (!inquiry->fates[i].failure)
			return 0;
		failures += inquiry->open[i];
	}
	return failures;
}

/* A pair explains no more than either of its factors does, if that explains anything. */
static uint64_t best_suspect(const struct inquiry *inquiry)
{
	uint64_t best = 0;
	size_t most = 0;

	for (uint32_t gap = 0; gap < MOST_FACTORS; gap++) {
		for (uint32_t first = 0; first + gap < MOST_FACTORS; first++) {
			uint64_t factors = FACTOR_BIT(first) | FACTOR_BIT(first + gap);
			size_t failures = explained_by(inquiry, factors);

			if (failures > most) {
				most = failures;
				best = factors;
			}
		}
	}
	return best;
}

static bool has_run(const struct inquiry *inquiry, uint64_t mix)
{
	for (size_t i = 0; i < inquiry->count; i++)
		if (inquiry->fates[i].mix == mix && !inquiry->fates[i].failure)
			return true;
	return false;
}

static void close_failures(const struct inquiry *inquiry, struct blame *blame)
{
	for (size_t i = 0; i < inquiry->count; i++) {
		uint64_t mix = inquiry->fates[i].mix;

		if (!inquiry->open[i] ||
		    (blame->traced ? mix & blame->factors : mix) != blame->factors)
			continue;
		inquiry->open[i] = false;
		if (!blame->failure)
			blame->failure = inquiry->fates[i].failure;
	}
}

size_t blame_factors(const struct mix_fate *fates, size_t count, struct blame **blames)
{
	auto_free bool *open = xcalloc(count + 1, sizeof(*open));
	const struct inquiry inquiry = { fates, count, open };
	size_t found = 0;

	*blames = NULL;
	/* Where the baseline fails too, no factor is to blame. */
	if (!has_run(&inquiry, 0))
		return 0;
	for (size_t i = 0; i < count; i++)
		open[i] = fates[i].failure && !has_run(&inquiry, fates[i].mix);
	for (size_t i = 0; i < count; i++) {
		while (open[i]) {
			uint64_t suspect = best_suspect(&inquiry);
			struct blame *blame = APPEND(*blames, found);

			*blame = (struct blame){ suspect ? suspect : fates[i].mix, suspect != 0,
						 NULL };
			close_failures(&inquiry, blame);
		}
	}
	return found;
}
