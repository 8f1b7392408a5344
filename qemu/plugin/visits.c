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

__attribute__((noinline)) static struct visit *visit_find(const struct block *block, uint64_t node)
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
		.address = block->address,
		.node = (uint32_t)node,
		.bytes = block->bytes,
		.saves_registers = block->saves_registers,
	};
	*row = (uintptr_t)&newest->visits[newest->used];
	return &newest->visits[newest->used++];
}

struct visit *visit_next(const struct block *block)
{
	struct visit **next = latest_visit->next, *visit = next[0];

	if (visit->block != block || visit->node != current_node) {
		visit = next[1];
		if (visit->block != block || visit->node != current_node)
			visit = visit_find(block, current_node);
		next[1] = next[0];
		next[0] = visit;
	}
	return latest_visit = visit;
}

void visits_drain(FILE *out)
{
	for (struct shelf *shelf = newest; shelf; shelf = shelf->older) {
		for (struct visit *at = shelf->visits; at < shelf->visits + shelf->used; at++) {
			if (!at->runs)
				continue;
			if (out)
				fprintf(out, "block %x %" PRIx64 " %x %" PRIx64 "\n", at->node,
					at->address, at->bytes, at->runs * at->block->instructions);
			at->runs = 0;
		}
	}
}
