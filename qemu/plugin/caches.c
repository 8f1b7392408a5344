/* 32 KiB of 64-byte lines, and 128 pages of 4 KiB. Both have 8 ways, and evict the least recent. */
#include "lib/count.h"
#include "qemu/plugin/private.h"

#define WAYS 8
#define CACHE_SETS 64
#define TLB_SETS 16
/* Only the used part of an array takes memory. */
#define LINES (1 << (COUNT_CODE_BITS - COUNT_LINE_BITS))
#define LINES_IN_PAGE (1 << (COUNT_PAGE_BITS - COUNT_LINE_BITS))
#define NEVER_FETCHED LINES

/* When each line and page was last fetched, or 0 if it is not in the cache. A hit is one store. */
static uint64_t line_times[LINES + 1], page_times[LINES / LINES_IN_PAGE + 1];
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
	for (uint64_t at = address >> COUNT_LINE_BITS;
	     at <= (address + bytes - 1) >> COUNT_LINE_BITS; at++) {
		const uint64_t line = at % LINES, page = line / LINES_IN_PAGE;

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

struct cache_lines caches_lines(uint64_t address, uint32_t bytes)
{
	const uint32_t first = (uint32_t)((address >> COUNT_LINE_BITS) % LINES);
	const uint32_t last = (uint32_t)(((address + bytes - 1) >> COUNT_LINE_BITS) % LINES);

	if (last - first > 1 || first / LINES_IN_PAGE != last / LINES_IN_PAGE)
		return (struct cache_lines){ NEVER_FETCHED, NEVER_FETCHED };
	return (struct cache_lines){ first, last };
}

bool caches_hit(struct cache_lines lines)
{
	uint64_t *page = &page_times[lines.first / LINES_IN_PAGE];

	if (!line_times[lines.first] || !line_times[lines.last] || !*page)
		return false;
	/* Two lines in a row are in different sets, so they can share a time. */
	line_times[lines.first] = line_times[lines.last] = *page = ++now;
	return true;
}
