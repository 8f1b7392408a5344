/* An event loop with many quiet sources and one that is ready. */
#include "probes/loads/frame/private.h"

#include <errno.h>
#include <sys/epoll.h>

#define SOURCES 64

static int sources[SOURCES][2], answers[2], poller;

/* Answers with the number of the source that epoll named. */
static int serve(struct load_run *run, uint32_t index)
{
	int err = 0;

	(void)index;
	while (!err) {
		struct epoll_event event;
		uint8_t source;

		/* It fails with EINTR after the process was stopped and continued. */
		if (epoll_wait(poller, &event, 1, -1) < 1) {
			err = errno == EINTR ? 0 : load_error(run, "epoll_wait");
			continue;
		}
		err = load_receive(run, sources[event.data.u32][0], &source, 1);
		source = (uint8_t)event.data.u32;
		if (!err)
			err = load_send(run, answers[1], &source, 1);
	}
	return err;
}

static int prepare(struct load_run *run)
{
	poller = epoll_create1(0);
	if (poller < 0)
		return load_error(run, "epoll_create1");
	if (pipe(answers) < 0)
		return load_error(run, "pipe");
	for (uint32_t i = 0; i < SOURCES; i++) {
		struct epoll_event event = { .events = EPOLLIN, .data.u32 = i };

		if (pipe(sources[i]) < 0)
			return load_error(run, "pipe");
		if (epoll_ctl(poller, EPOLL_CTL_ADD, sources[i][0], &event) < 0)
			return load_error(run, "epoll_ctl");
	}
	return load_spawn(run, serve, 0);
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		uint8_t source = 0;

		err = load_send(run, sources[i % SOURCES][1], &source, 1);
		if (!err)
			err = load_receive(run, answers[0], &source, 1);
		if (!err && source != i % SOURCES)
			err = load_wrong(run, "epoll named another source");
	}
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 22000, .jobs = 2 }),
	.needs = "CONFIG_EPOLL",
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "epoll",
	      .summary = "a round trip to a process that watches 64 pipes with epoll",
	      .sets = "sched");
