/* The local socket that most services talk through. */
#include "probes/loads/frame/private.h"

static int prepare(struct load_run *run)
{
	return echo_start(run, channel_of_unix);
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 22000, .jobs = 2 }),
	.needs = "CONFIG_UNIX",
	.prepare = prepare,
	.work = echo_work,
};
LOAD_REGISTER(load, .name = "unix", .summary = "a byte's round trip through a Unix socket",
	      .sets = "lmbench", .modules = "unix");
