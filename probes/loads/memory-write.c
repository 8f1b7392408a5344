/* One core's write bandwidth. musl's memset() is rep stosq on every CPU. */
#include "probes/loads/frame/private.h"

static uint64_t *words;
static uint8_t last;

static int prepare(struct load_run *run)
{
	return pattern_memory(run, &words);
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++) {
		memset(words, ++last, run->part->bytes);
		load_keep(words);
	}
	return 0;
}

static int after(struct load_run *run, uint64_t count)
{
	(void)count;
	for (size_t at = PAGE_BYTES - 1; at < run->part->bytes; at += PAGE_BYTES)
		if (((const uint8_t *)words)[at] != last)
			return load_wrong(run, "a page was not written");
	return 0;
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 44, .bytes = 64 * MIB }),
	.prepare = prepare,
	.stays_outside = true,
	.work = work,
	.after = after,
};
LOAD_REGISTER(load, .name = "memory-write", .summary = "fill 64 MiB of memory", .sets = "lmbench");
