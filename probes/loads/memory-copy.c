/* One core's copy bandwidth; each byte counts once. musl's memcpy() is rep movsq on every CPU. */
#include "probes/loads/frame/private.h"

static uint64_t *source, *copy;

static int prepare(struct load_run *run)
{
	int err = pattern_memory(run, &source);

	return err ? err : pattern_memory(run, &copy);
}

static int before(struct load_run *run, uint64_t count)
{
	(void)count;
	for (size_t at = 0; at < run->part->bytes; at += PAGE_BYTES)
		copy[at / sizeof(*copy)] = 0;
	return 0;
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++) {
		memcpy(copy, source, run->part->bytes);
		load_keep(copy);
	}
	return 0;
}

static int after(struct load_run *run, uint64_t count)
{
	(void)count;
	return pattern_holds(copy, run->part->bytes) ? 0 : load_wrong(run, "the copy differs");
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 44, .bytes = 32 * MIB }),
	.prepare = prepare,
	.before = before,
	.stays_outside = true,
	.work = work,
	.after = after,
};
LOAD_REGISTER(load, .name = "memory-copy", .summary = "copy 32 MiB of memory", .sets = "lmbench");
