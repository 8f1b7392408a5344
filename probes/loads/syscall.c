/* The way into the kernel and out again, where most mitigations have their cost. */
#include "probes/loads/loads.h"

#include <sys/syscall.h>

static int work(struct load_run *run, uint64_t count)
{
	/* This is the first round, so that a count has no call that is not an operation. */
	long parent = getppid();

	for (uint64_t i = 1; i < count; i++)
		if (syscall(SYS_getppid) != parent)
			return load_wrong(run, "getppid() changed its answer");
	return 0;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ .rounds = 1100000 }),
	.work = work,
};
LOAD_REGISTER(load, .name = "syscall", .summary = "a system call that does nothing (getppid)",
	      .sets = "quick lmbench unixbench");
