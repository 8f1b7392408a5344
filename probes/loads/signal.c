/* Saving the registers, running a handler and coming back. */
#include "probes/loads/loads.h"

#include <signal.h>

static volatile sig_atomic_t caught;

static void on_signal(int number)
{
	caught = number;
}

static int prepare(struct load_run *run)
{
	struct sigaction action = { .sa_handler = on_signal };

	return sigaction(SIGUSR1, &action, NULL) < 0 ? load_error(run, "sigaction") : 0;
}

static int work(struct load_run *run, uint64_t count)
{
	pid_t self = getpid();

	for (uint64_t i = 0; i < count; i++) {
		caught = 0;
		if (kill(self, SIGUSR1) < 0)
			return load_error(run, "kill");
		if (caught != SIGUSR1)
			return load_wrong(run, "the handler did not run");
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ .rounds = 110000 }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "signal", .summary = "send a signal to oneself, and handle it",
	      .sets = "lmbench");
