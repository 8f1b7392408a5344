/* Copying out of the page cache. */
#include "lib/io.h"
#include "probes/loads/frame/private.h"

#include <errno.h>

static int fd;

static int prepare(struct load_run *run)
{
	return pattern_file(run, "file", &fd);
}

static int work(struct load_run *run, uint64_t count)
{
	static uint64_t block[64 * KIB / sizeof(uint64_t)];

	for (uint64_t i = 0; i < count; i++)
		for (size_t at = 0; at < run->part->bytes; at += sizeof(block)) {
			errno = -pread_all(fd, block, sizeof(block), at);
			if (errno)
				return load_error(run, "read");
			if (block[ARRAY_SIZE(block) - 1] != (at + sizeof(block)) / sizeof(*block))
				return load_wrong(run, "the file changed");
		}
	return 0;
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 77, .bytes = 16 * MIB }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "file-reread", .summary = "read a cached 16 MiB file in 64 KiB blocks",
	      .sets = "lmbench");
