/* What system() costs: a shell starts, and starts a program. */
#include "probes/loads/frame/private.h"

static int work(struct load_run *run, uint64_t count)
{
	const char *const argv[] = { "sh",	   "-c", "\"$0\" \"$1\"", run->options->probes,
				     LEAVE_HELPER, NULL };
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++)
		err = load_execute(run, run->options->busybox, argv, LEAVE_STATUS);
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 385 }),
	.forks = true,
	.work = work,
};
LOAD_REGISTER(load, .name = "shell", .summary = "fork, and run a program through sh -c",
	      .sets = "lmbench");
