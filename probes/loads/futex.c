/* What a contended lock or a condition variable costs. */
#include "probes/loads/frame/private.h"

static _Atomic uint32_t question, answer;

__attribute__((noreturn)) static void *respond(void *unused)
{
	(void)unused;
	for (uint32_t last = 0;;) {
		last = futex_await_change(&question, last);
		futex_post(&answer, last);
	}
}

static int prepare(struct load_run *run)
{
	int err = threads_need_futex(run);
	pthread_t thread;

	return err ? err : thread_start(run, &thread, respond, NULL);
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++) {
		uint32_t last = question;

		futex_post(&question, last + 1);
		if (futex_await_change(&answer, last) != last + 1)
			return load_wrong(run, "the answer is not the one to the question");
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 55000, .jobs = 2 }),
	.needs = "CONFIG_FUTEX",
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "futex", .summary = "a round trip between two threads, through futexes",
	      .sets = "sched");
