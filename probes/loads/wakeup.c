/*
 * How long a thread waits between being woken and running, which is what schbench asks. In each
 * round one thread wakes all workers, which note the delay, compute a little and sleep again.
 */
#include "lib/clock.h"
#include "probes/loads/frame/private.h"

#define STEPS_OF_WORK 20000

/* A cache line each, so that the workers don't slow one another. */
struct worker {
	_Alignas(64) _Atomic uint32_t round;
	uint64_t woken, running;
};

static struct worker workers[LOAD_MAX_JOBS];
static _Atomic uint32_t busy, finished;
static struct histogram delays;

__attribute__((noreturn)) static void *serve(void *argument)
{
	struct worker *self = argument;

	for (uint32_t round = 0;;) {
		round = futex_await_change(&self->round, round);
		self->running = now_ns();
		load_spin(STEPS_OF_WORK);
		if (--busy == 0)
			futex_post(&finished, round);
	}
}

static int prepare(struct load_run *run)
{
	int err = threads_need_futex(run);
	pthread_t thread;

	run->operations = run->jobs;
	for (uint32_t i = 0; i < run->jobs && !err; i++)
		err = thread_start(run, &thread, serve, &workers[i]);
	return err;
}

static int wake_all(struct load_run *run)
{
	uint32_t last = finished;

	busy = run->jobs;
	for (uint32_t i = 0; i < run->jobs; i++) {
		workers[i].woken = now_ns();
		futex_post(&workers[i].round, last + 1);
	}
	futex_await_change(&finished, last);
	for (uint32_t i = 0; i < run->jobs; i++) {
		if (workers[i].running < workers[i].woken)
			return load_wrong(run, "a worker ran before it was woken");
		histogram_add(&delays, workers[i].running - workers[i].woken);
	}
	return 0;
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	memset(&delays, 0, sizeof(delays));
	for (uint64_t i = 0; i < count && !err; i++)
		err = wake_all(run);
	return err;
}

static void read_figures(double values[LOAD_MAX_FIGURES])
{
	static const double shares[LOAD_MAX_FIGURES] = { 0.5, 0.9, 0.99, 0.999 };

	for (size_t i = 0; i < LOAD_MAX_FIGURES; i++)
		values[i] = histogram_quantile(&delays, shares[i]) / 1e3;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 5000 }),
	.needs = "CONFIG_FUTEX",
	.parallel = true,
	.slices = 1,
	.prepare = prepare,
	.work = work,
	.figures = { "p50", "p90", "p99", "p999" },
	.read_figures = read_figures,
};
LOAD_REGISTER(load, .name = "wakeup", .summary = "percentiles of wake-up latency, as in schbench",
	      .sets = "sched");
