/*
 * A chain of loads that each depend on the last, through every cache line of the working set in a
 * random order that no prefetcher follows. The steps of the curve are the caches.
 */
#include "probes/loads/loads.h"

struct line {
	struct line *next;
	uint64_t place; /* in the chain */
	char rest[48];
};

static struct line *lines, *at;
static uint64_t line_count, steps;

static int prepare(struct load_run *run)
{
	auto_free uint32_t *order = NULL;
	uint64_t state = 1;

	line_count = run->part->bytes / sizeof(*lines);
	lines = load_memory(run->part->bytes);
	order = calloc(line_count, sizeof(*order));
	if (!lines || !order)
		return load_error(run, "mmap");
	/* The inside-out form of Fisher and Yates's shuffle. */
	for (uint32_t i = 0; i < line_count; i++) {
		uint64_t other = load_random(&state) % (i + 1ULL);

		order[i] = order[other];
		order[other] = i;
	}
	for (uint64_t i = 0; i < line_count; i++) {
		lines[order[i]].next = &lines[order[i + 1 < line_count ? i + 1 : 0]];
		lines[order[i]].place = i;
	}
	at = &lines[order[0]];
	return 0;
}

static int work(struct load_run *run, uint64_t count)
{
	struct line *line = at;

	for (uint64_t i = 0; i < count; i++)
		line = line->next;
	at = line;
	steps += count;
	return line->place == steps % line_count ? 0 : load_wrong(run, "the chain is broken");
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ "4k", 88000000, 4 * KIB, .uncounted = true },
			    { "16k", 88000000, 16 * KIB, .uncounted = true },
			    { "32k", 88000000, 32 * KIB, .uncounted = true },
			    { "64k", 44000000, 64 * KIB, .uncounted = true },
			    { "128k", 33000000, 128 * KIB, .uncounted = true },
			    { "256k", 33000000, 256 * KIB, .uncounted = true },
			    { "512k", 22000000, 512 * KIB, .uncounted = true },
			    { "1m", 11000000, 1 * MIB, .uncounted = true },
			    { "2m", 8800000, 2 * MIB, .uncounted = true },
			    { "4m", 8800000, 4 * MIB, .uncounted = true },
			    { "8m", 6600000, 8 * MIB, .uncounted = true },
			    { "16m", 3300000, 16 * MIB, .uncounted = true },
			    { "32m", 1650000, 32 * MIB, .uncounted = true },
			    { "64m", 1100000, 64 * MIB, .uncounted = false },
			    { "128m", 1100000, 128 * MIB, .uncounted = true },
			    { "512m", 1100000, 512 * MIB, .uncounted = true }),
	.curve = true,
	.prepare = prepare,
	.stays_outside = true,
	.work = work,
};
LOAD_REGISTER(load, .name = "memory-latency",
	      .summary = "a dependent load, in working sets from 4 KiB to 512 MiB",
	      .sets = "lmbench");
