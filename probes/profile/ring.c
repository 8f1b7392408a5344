#include "probes/profile/profile.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/syscall.h>

#define CONTROL_BYTES (4 * KIB)
/* What kernel.perf_event_mlock_kb allows for each CPU: some 650 stacks of 32 branches. */
#define DATA_BYTES (512 * KIB)

int ring_open(struct ring *ring, struct perf_event_attr attr, uint32_t cpu)
{
	int err;

	attr.size = sizeof(attr);
	attr.watermark = 1;
	attr.wakeup_watermark = DATA_BYTES / 4;
	ring->fd = (int)syscall(SYS_perf_event_open, &attr, -1, cpu, -1, PERF_FLAG_FD_CLOEXEC);
	if (ring->fd < 0)
		return -errno;
	ring->control = mmap(NULL, CONTROL_BYTES + DATA_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED,
			     ring->fd, 0);
	if (ring->control != MAP_FAILED)
		return 0;
	err = -errno;
	close(ring->fd);
	return err;
}

/* A record may run over the ring's end. */
static void copy_out(const struct ring *ring, uint64_t position, void *to, size_t size)
{
	const char *data = (const char *)ring->control + ring->control->data_offset;
	size_t start = position % ring->control->data_size;
	size_t first = MIN(size, ring->control->data_size - start);

	memcpy(to, data + start, first);
	memcpy((char *)to + first, data, size - first);
}

struct draining {
	const struct text_span *text;
	struct profile *profile;
};

static int take_stack(const union ring_record *record, void *data)
{
	const struct text_span *text = ((struct draining *)data)->text;
	struct profile *profile = ((struct draining *)data)->profile;

	if (record->header.type == PERF_RECORD_LOST)
		profile->lost += record->lost.count;
	if (record->header.type != PERF_RECORD_SAMPLE)
		return 0;
	profile->samples++;
	return edge_tally_add_stack(&profile->tally, text, record->sample.stack,
				    MIN(record->sample.depth, DEEPEST_STACK));
}

int ring_drain(const struct ring *ring, const struct text_span *text, struct profile *profile)
{
	return ring_read(ring, take_stack, &(struct draining){ text, profile });
}

int ring_read(const struct ring *ring, int (*take)(const union ring_record *record, void *data),
	      void *data)
{
	uint64_t head = __atomic_load_n(&ring->control->data_head, __ATOMIC_ACQUIRE);
	uint64_t tail = ring->control->data_tail;
	int err = 0;

	while (tail < head && !err) {
		union ring_record record = { .sample = { .depth = 0 } };

		copy_out(ring, tail, &record, sizeof(record.header));
		if (record.header.size < sizeof(record.header))
			break;
		copy_out(ring, tail, &record, MIN(record.header.size, sizeof(record)));
		tail += record.header.size;
		err = take(&record, data);
	}
	__atomic_store_n(&ring->control->data_tail, head, __ATOMIC_RELEASE);
	return err;
}

void ring_close(struct ring *ring)
{
	munmap(ring->control, CONTROL_BYTES + DATA_BYTES);
	close(ring->fd);
}
