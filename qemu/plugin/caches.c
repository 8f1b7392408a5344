/* 32 KiB of 64-byte lines, and 128 pages of 4 KiB. Both have 8 ways, and evict the least recent. */
#include "qemu/plugin/private.h"

#define WAYS 8
#define LINE_BITS 6
#define PAGE_BITS 12
#define CACHE_SETS 64
#define TLB_SETS 16
/* The kernel and its modules lie in the top 2 GiB. Only the used part of an array takes memory. */
#define CODE_BITS 31

/* When each line and page was last fetched, or 0 if it is not in the cache. A hit is one store. */
static uint64_t line_times[1 << (CODE_BITS - LINE_BITS)], page_times[1 << (CODE_BITS - PAGE_BITS)];
static uint64_t *cache[CACHE_SETS][WAYS], *tlb[TLB_SETS][WAYS];
static uint64_t now;

static void replace_oldest(uint64_t *set[WAYS], uint64_t *time)
{
	uint64_t least = UINT64_MAX;

	/* With the way in the low bits, the search needs no branch that depends on the times. */
	for (size_t way = 0; way < WAYS; way++) {
		const uint64_t key = (set[way] ? *set[way] : 0) * WAYS + way;

		least = key < least ? key : least;
	}
	if (set[least % WAYS])
		*set[least % WAYS] = 0;
	set[least % WAYS] = time;
}

void caches_fetch(uint64_t address, uint32_t bytes, struct misses *misses)
{
	for (uint64_t at = address >> LINE_BITS; at <= (address + bytes - 1) >> LINE_BITS; at++) {
		const uint64_t line = at % (1 << (CODE_BITS - LINE_BITS));
		const uint64_t page = line >> (PAGE_BITS - LINE_BITS);

		if (!line_times[line]) {
			replace_oldest(cache[line % CACHE_SETS], &line_times[line]);
			misses->cache++;
		}
		if (!page_times[page]) {
			replace_oldest(tlb[page % TLB_SETS], &page_times[page]);
			misses->tlb++;
		}
		line_times[line] = page_times[page] = ++now;
	}
}
