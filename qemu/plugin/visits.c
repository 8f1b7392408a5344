/*
 * A visit is a block under one call stack. Each remembers the two that came after it last, so the
 * table is seldom asked, and they lie in memory in the order in which they first ran.
 */
#include "qemu/plugin/private.h"

#include <inttypes.h>

#define VISITS_IN_SHELF 4096

static struct shelf {
	struct visit visits[VISITS_IN_SHELF];
	size_t used;
	struct shelf *older;
} * newest;
static struct table by_node_and_block;
static struct visit nowhere = { .next = { &nowhere, &nowhere } };

struct visit *latest_visit = &nowhere;

static struct visit *look_up(const struct block *block, uint64_t node)
{
	uint64_t *row = table_at(&by_node_and_block, node, (uintptr_t)block);

	if (*row)
		return (struct visit *)*row; // NOLINT(performance-no-int-to-ptr)
	if (!newest || newest->used == VISITS_IN_SHELF) {
		struct shelf *shelf = allocate(1, sizeof(*shelf));

		shelf->older = newest;
		newest = shelf;
	}
	newest->visits[newest->used] = (struct visit){
		.block = block,
		.next = { &nowhere, &nowhere },
		.lines = caches_lines(block->address, block->bytes),
		.node = (uint32_t)node,
		.saves_registers = block->saves_registers,
	};
	*row = (uintptr_t)&newest->visits[newest->used];
	return &newest->visits[newest->used++];
}

struct visit *visit_guess(const struct block *block)
{
	/* An index, since the host would mispredict a branch as often as the guest's goes both
	 * ways. */
	struct visit *visit = latest_visit->next[latest_visit->second_block == block];

	return visit->block == block && visit->node == current_node ? visit : NULL;
}

struct visit *visit_find(const struct block *block)
{
	struct visit **next = latest_visit->next, *visit = visit_guess(block);

	if (visit)
		return visit;
	if (next[0]->block != block) {
		next[1] = next[0];
		latest_visit->second_block = next[0]->block;
	}
	return next[0] = look_up(block, current_node);
}

void visits_drain(FILE *out)
{
	for (struct shelf *shelf = newest; shelf; shelf = shelf->older) {
		for (struct visit *at = shelf->visits; at < shelf->visits + shelf->used; at++) {
			if (!at->runs)
				continue;
			if (out)
				fprintf(out, "block %x %" PRIx64 " %x %" PRIx64 "\n", at->node,
					at->block->address, at->block->bytes,
					at->runs * at->block->instructions);
			at->runs = 0;
		}
	}
}
