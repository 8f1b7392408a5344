/*
 * A visit is a block under one call stack. Each remembers the two that came after it last, so its
 * node is seldom searched, and they lie in memory in the order in which they first ran.
 */
#include "lib/count.h"
#include "qemu/plugin/private.h"

#include <inttypes.h>
#include <stdlib.h>

#define VISITS_AT_ONCE 4096

struct node {
	struct visit *visits;
	uint64_t site;
	uint32_t parent;
};

static struct node *nodes;
static uint32_t node_count, node_room, nodes_printed = COUNT_NODE_OTHER + 1;
static struct visit nowhere = { .next = { &nowhere, &nowhere } };

struct visit *latest_visit = &nowhere;

static uint32_t add_node(uint32_t parent, uint64_t site)
{
	if (node_count == node_room)
		nodes = allocated(
			reallocarray(nodes, node_room = 2 * node_room + 1, sizeof(*nodes)));
	nodes[node_count] = (struct node){ .site = site, .parent = parent };
	return node_count++;
}

__attribute__((constructor)) static void add_roots(void)
{
	while (node_count <= COUNT_NODE_OTHER)
		add_node(0, 0);
}

static struct visit *new_visit(const struct block *block, uint64_t node)
{
	static struct visit *newest;
	static size_t made;

	if (made++ % VISITS_AT_ONCE)
		newest++;
	else
		newest =
			allocated(aligned_alloc(sizeof(*newest), VISITS_AT_ONCE * sizeof(*newest)));
	*newest = (struct visit){
		.block = block,
		.next = { &nowhere, &nowhere },
		.lines = caches_lines(block->address, block->bytes),
		.node = (uint32_t)node,
	};
	return newest;
}

/* The visit goes to the front of its node's list, so that a large function stays quick. */
static struct visit *look_up(const struct block *block, uint64_t node)
{
	struct visit **link = &nodes[node].visits, *visit;

	while (*link && (*link)->block != block)
		link = &(*link)->sibling;
	visit = *link ? *link : new_visit(block, node);
	*link = visit->sibling;
	visit->sibling = nodes[node].visits;
	return nodes[node].visits = visit;
}

struct visit *visit_guess(const struct block *block)
{
	/* The host predicts these branches from the guest's own. */
	for (size_t i = 0; i < 2; i++) {
		struct visit *visit = latest_visit->next[i];

		if (visit->block == block)
			return visit->node == current_node ? visit : NULL;
	}
	return NULL;
}

struct visit *visit_find(const struct block *block)
{
	struct visit **next = latest_visit->next, *visit = look_up(block, current_node);

	if (block->saves_registers)
		return visit;
	if (next[0]->block != block)
		next[1] = next[0];
	return next[0] = visit;
}

uint32_t visit_callee(struct visit *visit)
{
	if (visit->callee)
		return visit->callee;
	/* Several blocks may end with the same call. */
	for (const struct visit *at = nodes[visit->node].visits; at; at = at->sibling)
		if (at->callee && at->block->last == visit->block->last)
			return visit->callee = at->callee;
	return visit->callee = add_node(visit->node, visit->block->last);
}

void visits_print_nodes(FILE *out)
{
	for (; nodes_printed < node_count; nodes_printed++)
		fprintf(out, "node %x %x %" PRIx64 "\n", nodes_printed, nodes[nodes_printed].parent,
			nodes[nodes_printed].site);
}

void visits_drain(FILE *out)
{
	for (const struct node *node = nodes; node < nodes + node_count; node++) {
		for (struct visit *at = node->visits; at; at = at->sibling) {
			if (out && at->runs)
				fprintf(out, "block %x %" PRIx64 " %x %" PRIx64 "\n", at->node,
					at->block->address, at->block->bytes,
					at->runs * at->block->instructions);
			at->runs = 0;
		}
	}
}
