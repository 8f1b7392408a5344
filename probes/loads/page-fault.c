/*
 * The first write to each page of a new mapping: of anonymous memory, where transparent huge
 * pages count, and of a cached file. The time is for 4 KiB, and includes unmapping.
 */
#include "probes/loads/frame/private.h"

#include <sys/mman.h>

#define WORDS_IN_PAGE (PAGE_BYTES / sizeof(uint64_t))

static const bool from_file = true;
static int fd = -1;

static int prepare(struct load_run *run)
{
	run->operations = run->part->bytes / PAGE_BYTES;
	return run->part->data == &from_file ? pattern_file(run, "file", &fd) : 0;
}

static int fault_in(struct load_run *run)
{
	uint64_t *words = mmap(NULL, run->part->bytes, PROT_READ | PROT_WRITE,
			       fd < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED, fd, 0);

	if (words == MAP_FAILED)
		return load_error(run, "mmap");
	for (size_t at = 0; at < run->part->bytes / sizeof(*words); at += WORDS_IN_PAGE) {
		words[at] = at + 1;
		load_keep(words);
		if (words[at + 1] != (fd < 0 ? 0 : at + 2))
			return load_wrong(run, "a page came with the wrong contents");
	}
	return munmap(words, run->part->bytes) < 0 ? load_error(run, "munmap") : 0;
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++)
		err = fault_in(run);
	return err;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ "anon", 55, .bytes = 8 * MIB },
			    { "file", 55, 8 * MIB, .data = &from_file }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "page-fault",
	      .summary = "a page fault, on anonymous memory and on a file",
	      .sets = "quick lmbench");
