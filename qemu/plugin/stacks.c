/*
 * A call notes the current node under the address of its return slot, and a return takes it from
 * there. That needs no registers, and it follows context switches, interrupts and retpolines.
 */
#include "lib/count.h"
#include "qemu/plugin/private.h"

#include <inttypes.h>
#include <stdlib.h>

uint64_t current_node;

static struct table children, callers;
static uint64_t latest_slot;
static uint64_t last_node = COUNT_NODE_OTHER, last_printed = COUNT_NODE_OTHER;

void stack_call(uint64_t site, uint64_t slot)
{
	uint64_t *child = table_at(&children, current_node, site);

	if (!*child)
		*child = ++last_node;
	*table_at(&callers, 0, slot) = current_node + 1;
	current_node = *child;
	latest_slot = slot;
}

void stack_move_return(uint64_t bytes)
{
	uint64_t *from, caller;

	if (!latest_slot)
		return;
	from = table_at(&callers, 0, latest_slot);
	caller = *from;
	*from = 0;
	*table_at(&callers, 0, latest_slot - bytes) = caller;
}

void stack_return(uint64_t slot)
{
	uint64_t *caller = table_at(&callers, 0, slot);

	/* A new task, or one that slept since the boot, returns through a slot that we never saw.
	 */
	current_node = *caller ? *caller - 1 : COUNT_NODE_OTHER;
	*caller = 0;
}

void stack_print_nodes(FILE *out)
{
	const size_t count = last_node - last_printed;
	struct table_row *rows = allocate(count + 1, sizeof(*rows));

	for (size_t i = 0; i < children.size; i++)
		if (children.rows[i].value > last_printed)
			rows[children.rows[i].value - last_printed - 1] = children.rows[i];
	for (const struct table_row *row = rows; row < rows + count; row++)
		fprintf(out, "node %" PRIx64 " %" PRIx64 " %" PRIx64 "\n", row->value, row->first,
			row->second);
	free(rows);
	last_printed = last_node;
}
