/* Two copies of every byte, and TCP's flow control. */
#include "probes/loads/frame/private.h"

static int prepare(struct load_run *run)
{
	return stream_start(run, channel_of_tcp);
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 8800, .bytes = 64 * KIB, .jobs = 2 }),
	.needs = "CONFIG_INET",
	.prepare = prepare,
	.work = stream_work,
};
LOAD_REGISTER(load, .name = "tcp-bandwidth", .summary = "64 KiB blocks over TCP",
	      .sets = "lmbench");
