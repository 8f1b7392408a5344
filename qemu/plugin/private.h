/* What the plugin's files share. It serves one virtual CPU, so nothing needs a lock. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* table.c: a hash table from two numbers to one. All zero is the empty one. */

struct hash_table {
	struct table_row {
		uint64_t first, second; /* second is never 0 in a row that is used */
		uint64_t value;
	} * rows;
	size_t size, used;
};

/* Adds the row, with the value 0, if it is not there. The pointer holds until the next call. */
uint64_t *table_at(struct hash_table *table, uint64_t first, uint64_t second);
void table_clear(struct hash_table *table);
/* Ends QEMU where there is no memory, since a count with holes would be wrong. */
void *allocated(void *memory);

/* stacks.c: the kernel's call stack, as a node in the tree of call sites. */

extern uint64_t current_node;

/* slot is where the return address lies on the guest's stack. */
void stack_call(uint32_t callee, uint64_t slot);
/* The latest call will return through a slot that lies so many bytes lower. */
void stack_move_return(uint64_t bytes);
void stack_return(uint64_t slot);

/* caches.c: a model of a CPU's instruction cache and instruction TLB. */

struct misses {
	uint64_t cache, tlb;
};

/* The cache lines of a block, in a form that caches_hit() needs no loop for. */
struct cache_lines {
	uint32_t first, last;
};

void caches_fetch(uint64_t address, uint32_t bytes, struct misses *misses);
struct cache_lines caches_lines(uint64_t address, uint32_t bytes);
/*
 * A short cut to caches_fetch(), for most blocks that miss nothing. If false, it has done nothing.
 */
bool caches_hit(struct cache_lines lines);

/* visits.c: the tree of call sites, and how often each block has run in each of its nodes. */

struct block {
	uint64_t address;
	uint64_t last; /* the address of its last instruction */
	uint64_t boot_runs;
	uint32_t instructions;
	uint16_t bytes;
	bool saves_registers;
	struct block *older;
};

/* It fills one of the host's cache lines, and repeats there what each run needs of its block. */
struct visit {
	_Alignas(64) const struct block *block;
	struct visit *next[2];
	struct visit *sibling; /* in the same node */
	uint64_t runs;
	struct cache_lines lines;
	uint32_t node;
	uint32_t callee; /* if the block ends with a call, and has made it */
};

extern struct visit *latest_visit;

/*
 * Both give the block's visit in the current node. The first is quicker, and may give NULL. It
 * always does so for a block that saves registers.
 */
struct visit *visit_guess(const struct block *block);
struct visit *visit_find(const struct block *block);
/* The node that the call at the end of the visit's block leads to. It is never 0. */
uint32_t visit_callee(struct visit *visit);
/* A line "node ID PARENT SITE" for each one that is new since the last call, in their order. */
void visits_print_nodes(FILE *out);
/*
 * Sets all runs to 0. Prints the lines "block NODE ADDRESS BYTES INSTRUCTIONS", unless out is NULL.
 */
void visits_drain(FILE *out);

/* branches.c: what a profile-guided build needs. */

/* A block of the kernel runs. last is the address of its last instruction. */
void branches_enter(uint64_t address, uint64_t last, uint32_t bytes);
/* The next block does not follow from the latest. */
void branches_break(void);
/* The lines "range FIRST LAST COUNT" and "branch FROM TO COUNT". */
void branches_print(FILE *out);
void branches_clear(void);
