/* Starting a program. It is static, so this times the kernel and no dynamic linker. */
#include "probes/loads/frame/private.h"

static int work(struct load_run *run, uint64_t count)
{
	const char *const argv[] = { "probes", LEAVE_HELPER, NULL };
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++)
		err = load_execute(run, run->options->probes, argv, LEAVE_STATUS);
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 770 }),
	.counted_factor = 3,
	.forks = true,
	.work = work,
};
LOAD_REGISTER(load, .name = "exec", .summary = "fork, execute a static program, and wait",
	      .sets = "quick lmbench unixbench");
