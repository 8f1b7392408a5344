/* Shared memory as compositors and browsers make it. */
#include "lib/io.h"
#include "probes/loads/loads.h"

#include <errno.h>
#include <sys/mman.h>

static int use_once(struct load_run *run, uint8_t mark)
{
	auto_close int fd = memfd_create("bootvet", 0);
	size_t size = run->part->bytes;
	uint8_t *memory, seen = 0;

	if (fd < 0)
		return load_error(run, "memfd_create");
	if (ftruncate(fd, (off_t)size) < 0)
		return load_error(run, "ftruncate");
	memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (memory == MAP_FAILED)
		return load_error(run, "mmap");
	for (size_t at = 0; at < size; at += PAGE_BYTES)
		memory[at] = mark;
	munmap(memory, size);
	errno = -pread_all(fd, &seen, 1, size - PAGE_BYTES);
	if (errno)
		return load_error(run, "read");
	return seen == mark ? 0 : load_wrong(run, "the file lacks what was written to its mapping");
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++)
		err = use_once(run, (uint8_t)(i | 1));
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 1320, .bytes = 256 * KIB }),
	.needs = "CONFIG_MEMFD_CREATE",
	.work = work,
};
LOAD_REGISTER(load, .name = "memfd",
	      .summary = "create a 256 KiB memfd, map it, fill it and close it");
