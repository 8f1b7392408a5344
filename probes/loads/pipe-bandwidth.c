/* Two copies of every byte, and the pipe's pages. */
#include "probes/loads/frame/private.h"

static int prepare(struct load_run *run)
{
	return stream_start(run, channel_of_pipes);
}

static const struct load load = {
	.unit = LOAD_MB_PER_S,
	.cases = LOAD_CASES({ .rounds = 11000, .bytes = 64 * KIB, .jobs = 2 }),
	.prepare = prepare,
	.work = stream_work,
};
LOAD_REGISTER(load, .name = "pipe-bandwidth", .summary = "64 KiB blocks through a pipe",
	      .sets = "lmbench unixbench");
