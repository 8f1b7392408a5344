/* Small reads and writes of the page cache, where the calls cost more than the bytes. */
#include "lib/io.h"
#include "probes/loads/frame/private.h"

#include <errno.h>

static int source, copy;

static int prepare(struct load_run *run)
{
	int err = pattern_file(run, "source", &source);

	return err ? err : pattern_file(run, "copy", &copy);
}

/* Spoils the copy, so that the check can fail. */
static int before(struct load_run *run, uint64_t count)
{
	static const uint64_t zero;

	(void)count;
	errno = -pwrite_all(copy, &zero, sizeof(zero), run->part->bytes - sizeof(zero));
	return errno ? load_error(run, "write") : 0;
}

static int work(struct load_run *run, uint64_t count)
{
	static char block[PAGE_BYTES];

	for (uint64_t i = 0; i < count; i++)
		for (size_t at = 0; at < run->part->bytes; at += sizeof(block)) {
			errno = -pread_all(source, block, sizeof(block), at);
			if (!errno)
				errno = -pwrite_all(copy, block, sizeof(block), at);
			if (errno)
				return load_error(run, "copying");
		}
	return 0;
}

static int after(struct load_run *run, uint64_t count)
{
	auto_free uint64_t *words = malloc(run->part->bytes);

	(void)count;
	errno = words ? -pread_all(copy, words, run->part->bytes, 0) : ENOMEM;
	if (!words || errno)
		return load_error(run, "read");
	return pattern_holds(words, run->part->bytes) ? 0 : load_wrong(run, "the copy differs");
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 110, .bytes = 4 * MIB }),
	.prepare = prepare,
	.before = before,
	.work = work,
	.after = after,
};
LOAD_REGISTER(load, .name = "file-copy", .summary = "copy a cached 4 MiB file in 4 KiB blocks",
	      .sets = "unixbench");
