/* What an allocator does for a large block: the cost is in the mapping and its page tables. */
#include "probes/loads/loads.h"

#include <sys/mman.h>

static int work(struct load_run *run, uint64_t count)
{
	size_t size = run->part->bytes;

	for (uint64_t i = 0; i < count; i++) {
		char *block = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
				   -1, 0);

		if (block == MAP_FAILED)
			return load_error(run, "mmap");
		block[0] = block[size - 1] = 1;
		load_keep(block);
		if (block[1] || block[size - 2])
			return load_wrong(run, "a new page is not zero");
		block[1] = block[size - 2] = 1;
		if (munmap(block, size) < 0)
			return load_error(run, "munmap");
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 33000, .bytes = 256 * KIB }),
	.work = work,
};
LOAD_REGISTER(load, .name = "mmap", .summary = "map 256 KiB, touch both ends, and unmap",
	      .sets = "quick lmbench");
