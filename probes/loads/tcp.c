/* An open connection, with Nagle's algorithm off. */
#include "probes/loads/frame/private.h"

static int prepare(struct load_run *run)
{
	return echo_start(run, channel_of_tcp);
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 13200, .jobs = 2 }),
	.needs = "CONFIG_INET",
	.prepare = prepare,
	.work = echo_work,
};
LOAD_REGISTER(load, .name = "tcp", .summary = "a byte's round trip over TCP", .sets = "lmbench");
