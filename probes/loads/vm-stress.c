/* Every CPU takes pages from the allocator and gives them back, at the same time. */
#include "probes/loads/frame/private.h"

#include <sys/mman.h>

static int cycle(struct load_run *run)
{
	size_t size = run->part->bytes;
	uint64_t *words =
		mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	if (words == MAP_FAILED)
		return load_error(run, "mmap");
	pattern_fill(words, size);
	if (mprotect(words, size, PROT_READ) < 0)
		return load_error(run, "mprotect");
	words = mremap(words, size, 2 * size, MREMAP_MAYMOVE);
	if (words == MAP_FAILED)
		return load_error(run, "mremap");
	if (!pattern_holds(words, size))
		return load_wrong(run, "the memory changed");
	return munmap(words, 2 * size) < 0 ? load_error(run, "munmap") : 0;
}

static int task(struct load_run *run, uint32_t index, uint64_t count)
{
	int err = 0;

	(void)index;
	for (uint64_t i = 0; i < count && !err; i++)
		err = cycle(run);
	return err;
}

static int prepare(struct load_run *run)
{
	run->operations = run->jobs;
	return team_add(run, task, run->jobs);
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 110, .bytes = 4 * MIB }),
	.parallel = true,
	.prepare = prepare,
	.work = team_work,
};
LOAD_REGISTER(load, .name = "vm-stress",
	      .summary = "each job maps, fills, protects, moves, checks and unmaps 4 MiB");
