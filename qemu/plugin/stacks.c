/*
 * A call notes the current node under the address of its return slot, and a return takes it from
 * there. That needs no registers, and it follows context switches, interrupts and retpolines.
 */
#include "lib/count.h"
#include "qemu/plugin/private.h"

#include <stdlib.h>

#define PAGE_BYTES 4096

uint64_t current_node;

static struct hash_table stack_pages;
static uint64_t latest_slot;

/* Kernel stacks are few and dense, so one lookup finds a whole page of slots. */
static uint64_t *caller_at(uint64_t slot)
{
	static uint64_t page = UINT64_MAX, *callers;

	if (slot / PAGE_BYTES != page) {
		uint64_t *row = table_at(&stack_pages, 0, (page = slot / PAGE_BYTES) + 1);

		if (!*row)
			*row = (uintptr_t)allocated(
				calloc(PAGE_BYTES / sizeof(slot), sizeof(*callers)));
		callers = (uint64_t *)*row; // NOLINT(performance-no-int-to-ptr)
	}
	return &callers[slot % PAGE_BYTES / sizeof(slot)];
}

void stack_call(uint32_t callee, uint64_t slot)
{
	*caller_at(slot) = current_node + 1;
	current_node = callee;
	latest_slot = slot;
}

void stack_move_return(uint64_t bytes)
{
	uint64_t *from, caller;

	if (!latest_slot)
		return;
	from = caller_at(latest_slot);
	caller = *from;
	*from = 0;
	*caller_at(latest_slot - bytes) = caller;
}

void stack_return(uint64_t slot)
{
	uint64_t *caller = caller_at(slot);

	/*
	 * A new task, or one that slept since the boot, returns through a slot that we never saw.
	 */
	current_node = *caller ? *caller - 1 : COUNT_NODE_OTHER;
	*caller = 0;
}
