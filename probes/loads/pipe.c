/* Two writes, two reads and two context switches. */
#include "probes/loads/frame/private.h"

static int prepare(struct load_run *run)
{
	return echo_start(run, channel_of_pipes);
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 33000, .jobs = 2 }),
	.prepare = prepare,
	.work = echo_work,
};
LOAD_REGISTER(load, .name = "pipe", .summary = "a byte's round trip through two pipes",
	      .sets = "quick lmbench unixbench sched");
