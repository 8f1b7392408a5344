/* One core's read bandwidth. */
#include "probes/loads/frame/private.h"

static uint64_t *words;

static int prepare(struct load_run *run)
{
	return pattern_memory(run, &words);
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++)
		if (!pattern_holds(words, run->part->bytes))
			return load_wrong(run, "the memory changed");
	return 0;
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 44, .bytes = 64 * MIB }),
	.prepare = prepare,
	.stays_outside = true,
	.work = work,
};
LOAD_REGISTER(load, .name = "memory-read", .summary = "add up 64 MiB of memory", .sets = "lmbench");
