#include "probes/profile/profile.h"

#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/wait.h>

/* How soon the load's end is noticed. A pidfd would ask more of the kernel. */
#define PATIENCE_MS 100

static struct ring *rings;
static size_t ring_count;

int sampler_add(const struct perf_event_attr *attr, uint32_t cpu)
{
	struct ring *more = realloc(rings, (ring_count + 1) * sizeof(*rings));
	struct perf_event_attr off = *attr;
	int err;

	if (!more)
		return -ENOMEM;
	rings = more;
	off.disabled = 1;
	err = ring_open(&rings[ring_count], off, cpu);
	ring_count += !err;
	return err;
}

void sampler_switch(bool on)
{
	for (size_t i = 0; i < ring_count; i++)
		ioctl(rings[i].fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

int sampler_follow(int (*body)(struct probe_context *context), struct probe_context *context,
		   const struct text_span *text, struct profile *profile, int *status)
{
	auto_free struct pollfd *waits = calloc(ring_count + 1, sizeof(*waits));
	pid_t child = waits ? fork() : -1, ended;
	int err = 0;

	*status = -1;
	if (child < 0)
		return -errno;
	if (child == 0)
		_exit(-body(context));
	for (size_t i = 0; i < ring_count; i++)
		waits[i] = (struct pollfd){ .fd = rings[i].fd, .events = POLLIN };
	do {
		poll(waits, ring_count, PATIENCE_MS);
		ended = waitpid(child, status, err ? 0 : WNOHANG);
		for (size_t i = 0; i < ring_count && !err; i++)
			err = ring_drain(&rings[i], text, profile);
	} while (!ended);
	return err;
}

void sampler_close(void)
{
	while (ring_count)
		ring_close(&rings[--ring_count]);
	free(rings);
	rings = NULL;
}
