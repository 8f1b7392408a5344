/* The IP stack, down and up again, twice. */
#include "probes/loads/frame/private.h"

static int prepare(struct load_run *run)
{
	return echo_start(run, channel_of_udp);
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 16500, .jobs = 2 }),
	.needs = "CONFIG_INET",
	.prepare = prepare,
	.work = echo_work,
};
LOAD_REGISTER(load, .name = "udp", .summary = "a byte's round trip over UDP", .sets = "lmbench");
