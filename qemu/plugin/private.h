/* What the plugin's files share. It serves one virtual CPU, so nothing needs a lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* table.c: a hash table from two numbers to one. All zero is the empty one. */

struct table {
	struct table_row {
		uint64_t first, second; /* second is never 0 in a row that is used */
		uint64_t value;
	} * rows;
	size_t size, used;
};

/* Adds the row, with the value 0, if it is not there. The pointer holds until the next call. */
uint64_t *table_at(struct table *table, uint64_t first, uint64_t second);
void table_clear(struct table *table);
/* Ends QEMU where there is no memory, since a count with holes would be wrong. */
void *allocate(size_t count, size_t size);

/* stacks.c: the kernel's call stack, as a node in a tree of call sites. */

extern uint64_t current_node;

/* It remembers where its latest call led, since the next one mostly has the same caller. */
struct call_site {
	uint64_t address, caller, callee;
};

/* slot is where the return address lies on the guest's stack. */
void stack_call(struct call_site *site, uint64_t slot);
/* The latest call will return through a slot that lies so many bytes lower. */
void stack_move_return(uint64_t bytes);
void stack_return(uint64_t slot);
/* A line "node ID PARENT SITE" for each one that is new since the last call, in their order. */
void stack_print_nodes(FILE *out);

/* caches.c: a model of a CPU's instruction cache and instruction TLB. */

struct misses {
	uint64_t cache, tlb;
};

void caches_fetch(uint64_t address, uint32_t bytes, struct misses *misses);

/* branches.c: what a profile-guided build needs. */

/* A block of the kernel runs. last is the address of its last instruction. */
void branches_enter(uint64_t address, uint64_t last, uint32_t bytes);
/* The next block does not follow from the latest. */
void branches_break(void);
/* The lines "range FIRST LAST COUNT" and "branch FROM TO COUNT". */
void branches_print(FILE *out);
void branches_clear(void);
