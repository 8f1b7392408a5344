/* 32 KiB of 64-byte lines, and 128 pages of 4 KiB. Both have 8 ways, and evict the least recent. */
#include "qemu/plugin/private.h"

#define WAYS 8
#define LINE_BITS 6
#define PAGE_BITS 12
#define CACHE_SETS 64
#define TLB_SETS 16

static bool misses_in(uint64_t set[WAYS], uint64_t tag)
{
	uint64_t moving = tag;

	for (size_t way = 0; way < WAYS; way++) {
		uint64_t found = set[way];

		set[way] = moving;
		if (found == tag)
			return false;
		moving = found;
	}
	return true;
}

void caches_fetch(uint64_t address, uint32_t bytes, struct misses *misses)
{
	static uint64_t cache[CACHE_SETS][WAYS], tlb[TLB_SETS][WAYS];
	static uint64_t latest;

	/* The line and the page of the latest fetch are first in their sets already. */
	for (uint64_t line = address >> LINE_BITS; line <= (address + bytes - 1) >> LINE_BITS;
	     line++) {
		const uint64_t page = line >> (PAGE_BITS - LINE_BITS);

		if (line == latest)
			continue;
		misses->cache += misses_in(cache[line % CACHE_SETS], line);
		if (page != latest >> (PAGE_BITS - LINE_BITS))
			misses->tlb += misses_in(tlb[page % TLB_SETS], page);
		latest = line;
	}
}
