#include "host/bundle/private.h"

#include <math.h>

/* A guess, for one run of a load. */
#define RUN_SECONDS 2

static size_t anchors_in_round(size_t others)
{
	return others ? (others + ANCHOR_SPACING - 1) / ANCHOR_SPACING : 1;
}

size_t order_length(size_t others, uint32_t boots)
{
	return boots * (others + anchors_in_round(others)) + (others > 0);
}

/*
 * A Williams design, whose rows are 0, 1, n-1, 2, n-2, ... plus the row's number: over all of them
 * each variant follows each other one equally often. Every second round is the one before it
 * backwards, so that a steady drift costs all variants the same.
 */
static size_t variant_at(size_t count, uint32_t round, size_t place)
{
	size_t column = round % 2 ? count - 1 - place : place;
	size_t first_row = column % 2 ? (column + 1) / 2 : count - column / 2;

	return (first_row + round / 2) % count;
}

void order_fill(uint32_t baseline, const uint32_t *others, size_t count, uint32_t boots,
		uint32_t *order)
{
	size_t anchors = anchors_in_round(count);

	for (uint32_t round = 0; round < boots; round++) {
		size_t place = 0;

		for (size_t group = 1; group <= anchors; group++) {
			/* Uneven groups are mirrored along with their round. */
			size_t end = round % 2 ? count - (anchors - group) * count / anchors
					       : group * count / anchors;

			*order++ = baseline;
			for (; place < end; place++)
				*order++ = others[variant_at(count, round, place)];
		}
	}
	if (count)
		*order = baseline;
}

double slot_likely_seconds(const struct sweep *sweep, const struct variant *variant)
{
	double loads =
		(double)sweep->loads.count * sweep->keys.runs * RUN_SECONDS * sweep->keys.work;
	double idle = variant->keys.idle_window;

	if (idle > 0)
		idle += variant->keys.idle_settle;
	return REBOOT_SECONDS + sweep->keys.menu_wait +
	       fmin(idle + loads + sweep->keys.suspend, sweep->keys.timeout);
}
