/* A thread's whole life, with the mapping of its stack. */
#include "probes/loads/frame/private.h"

#include <errno.h>

static void *count_one(void *counter)
{
	++*(uint64_t *)counter;
	return NULL;
}

static int work(struct load_run *run, uint64_t count)
{
	uint64_t ran = 0;

	for (uint64_t i = 0; i < count; i++) {
		pthread_t thread;
		int err = thread_start(run, &thread, count_one, &ran);

		if (err)
			return err;
		errno = pthread_join(thread, NULL);
		if (errno)
			return load_error(run, "pthread_join");
	}
	return ran == count ? 0 : load_wrong(run, "a thread did not run");
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 6600 }),
	.needs = "CONFIG_FUTEX",
	.prepare = threads_need_futex,
	.work = work,
};
LOAD_REGISTER(load, .name = "thread", .summary = "create a thread and join it");
