#include "probes/loads/frame/private.h"

#include <fcntl.h>

typedef uint64_t word_pair __attribute__((vector_size(16), may_alias));

void pattern_fill(uint64_t *words, size_t size)
{
	for (size_t i = 0; i < size / sizeof(*words); i++)
		words[i] = i + 1;
}

bool pattern_holds(const uint64_t *words, size_t size)
{
	const word_pair *pairs = (const word_pair *)words;
	word_pair sum = { 0 }, other = { 0 };
	uint64_t count = size / sizeof(*words);

	load_keep(words);
	for (size_t i = 0; i < size / sizeof(*pairs); i += 4) {
		sum += pairs[i] + pairs[i + 1];
		other += pairs[i + 2] + pairs[i + 3];
	}
	sum += other;
	return sum[0] + sum[1] == count * (count + 1) / 2;
}

int pattern_memory(struct load_run *run, uint64_t **words)
{
	*words = load_memory(run->part->bytes);
	if (!*words)
		return load_error(run, "mmap");
	pattern_fill(*words, run->part->bytes);
	return 0;
}

int pattern_file(struct load_run *run, const char *name, int *fd)
{
	uint64_t page[PAGE_BYTES / sizeof(uint64_t)], next = 1;
	int err = 0;

	*fd = open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
	if (*fd < 0)
		return load_error(run, "open");
	/* A page at a time: after larger writes, some file systems would cache it in huge pages. */
	for (size_t left = run->part->bytes, size; left && !err; left -= size) {
		size = left < sizeof(page) ? left : sizeof(page);
		for (size_t i = 0; i < ARRAY_SIZE(page); i++)
			page[i] = next++;
		err = load_send(run, *fd, page, size);
	}
	/* On a disk, the write-back must not fall into the measurement. */
	return !err && fdatasync(*fd) < 0 ? load_error(run, "fdatasync") : err;
}

void load_spin(uint32_t steps)
{
	uint64_t state = 1;

	for (uint32_t i = 0; i < steps; i++) {
		load_random(&state);
		__asm__ volatile("" : "+r"(state));
	}
}
