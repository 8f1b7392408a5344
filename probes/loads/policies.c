/*
 * Processes of different scheduling policies that keep waking one another. Each job is a ring, in
 * which a process hands a token on, computes a little, and waits for the next one.
 */
#include "probes/loads/frame/private.h"

#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>

#define RING 5U
#define STEPS_OF_WORK 1000

static const int fair[RING] = { SCHED_OTHER, SCHED_BATCH, SCHED_OTHER, SCHED_IDLE, SCHED_BATCH };
static const int mixed[RING] = { SCHED_OTHER, SCHED_FIFO, SCHED_BATCH, SCHED_RR, SCHED_IDLE };
/* Of the ring that is being started. */
static int pipes[RING][2];

/* musl's sched_setscheduler() only returns ENOSYS. */
static bool take_policy(int policy)
{
	struct sched_param priority = { .sched_priority =
						policy == SCHED_FIFO || policy == SCHED_RR };

	return syscall(SYS_sched_setscheduler, 0, policy, &priority) == 0;
}

static int task(struct load_run *run, uint32_t index, uint64_t count)
{
	const int *policies = run->part->data;
	int err = take_policy(policies[index]) ? 0 : load_error(run, "sched_setscheduler");

	for (uint64_t i = 0; i < count && !err; i++) {
		uint8_t token = (uint8_t)i;

		err = load_send(run, pipes[(index + 1) % RING][1], &token, 1);
		load_spin(STEPS_OF_WORK);
		if (!err)
			err = load_receive(run, pipes[index][0], &token, 1);
		if (!err && token != (uint8_t)i)
			err = load_wrong(run, "a token came out of turn");
	}
	return err;
}

static int start_ring(struct load_run *run)
{
	int err;

	for (size_t i = 0; i < RING; i++)
		if (pipe(pipes[i]) < 0)
			return load_error(run, "pipe");
	err = team_add(run, task, RING);
	for (size_t i = 0; i < RING; i++) {
		close(pipes[i][0]);
		close(pipes[i][1]);
	}
	return err;
}

static int prepare(struct load_run *run)
{
	uint32_t rings = run->jobs;
	int err = 0;

	if (run->part->data == mixed && !take_policy(SCHED_FIFO) && errno == EPERM)
		return probe_skip(run->context, "real-time policies need root, or ulimit -r 1");
	if (!take_policy(SCHED_OTHER))
		return load_error(run, "sched_setscheduler");
	run->operations = run->jobs = rings * RING;
	for (uint32_t i = 0; i < rings && !err; i++)
		err = start_ring(run);
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ "fair", 8800, .data = fair }, { "realtime", 8800, .data = mixed }),
	.parallel = true,
	.prepare = prepare,
	.work = team_work,
};
LOAD_REGISTER(load, .name = "policies",
	      .summary = "rings of processes under a mix of scheduling policies", .sets = "sched");
