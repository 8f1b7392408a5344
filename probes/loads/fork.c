/* A process's whole life, with a small address space to copy. */
#include "probes/loads/frame/private.h"

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		int status = (int)(i % 100);
		pid_t child = fork();

		if (child == 0)
			_exit(status);
		err = load_reap(run, child, status);
	}
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 2200 }),
	.counted_factor = 2,
	.forks = true,
	.work = work,
};
LOAD_REGISTER(load, .name = "fork", .summary = "fork, exit and wait",
	      .sets = "quick lmbench unixbench");
