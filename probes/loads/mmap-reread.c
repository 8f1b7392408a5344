/* Reading the page cache in place, with the faults that map it. */
#include "probes/loads/frame/private.h"

#include <sys/mman.h>

static int fd;

static int prepare(struct load_run *run)
{
	return pattern_file(run, "file", &fd);
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++) {
		uint64_t *words = mmap(NULL, run->part->bytes, PROT_READ, MAP_SHARED, fd, 0);

		if (words == MAP_FAILED)
			return load_error(run, "mmap");
		if (!pattern_holds(words, run->part->bytes))
			return load_wrong(run, "the file changed");
		munmap(words, run->part->bytes);
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 66, .bytes = 16 * MIB }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "mmap-reread",
	      .summary = "map a cached 16 MiB file, read it, and unmap it", .sets = "lmbench");
