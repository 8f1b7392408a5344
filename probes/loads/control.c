/* Work that no kernel can change. Where its time moves between boots, the machine has drifted. */
#include "probes/loads/loads.h"

#define ENTRIES 2048U

static uint32_t table[ENTRIES];

static int prepare(struct load_run *run)
{
	(void)run;
	for (uint32_t i = 0; i < ENTRIES; i++)
		table[i] = 3 * i;
	return 0;
}

/* The last entry that is not above the key. */
static uint32_t search(uint32_t key)
{
	uint32_t low = 0;

	for (uint32_t step = ENTRIES / 2; step; step /= 2)
		if (table[low + step] <= key)
			low += step;
	return low;
}

static int work(struct load_run *run, uint64_t count)
{
	uint64_t state = 1;

	load_keep(table);
	for (uint64_t i = 0; i < count; i++) {
		uint32_t key = (uint32_t)load_random(&state) % (3 * ENTRIES);

		if (search(key) != key / 3)
			return load_wrong(run, "the search found another entry");
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ .rounds = 11000000 }),
	.control = true,
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "control", .summary = "a binary search that never enters the kernel",
	      .sets = "quick lmbench unixbench sched");
