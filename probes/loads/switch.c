/*
 * A token goes round a ring of processes, and each reads its working set before passing it on.
 * The time of a hop includes the pipe and the reading, so nothing is estimated and subtracted.
 */
#include "probes/loads/frame/private.h"

#define MOST_PROCESSES 8

static int pipes[MOST_PROCESSES][2];
static uint64_t *working_set;

static int take_token(struct load_run *run, uint32_t index, uint8_t *token)
{
	int err = load_receive(run, pipes[index][0], token, 1);

	if (!err && !pattern_holds(working_set, run->part->bytes))
		err = load_wrong(run, "a working set changed");
	++*token;
	return err;
}

static int pass_tokens(struct load_run *run, uint32_t index)
{
	int err = pattern_memory(run, &working_set);

	while (!err) {
		uint8_t token = 0;

		err = take_token(run, index, &token);
		if (!err)
			err = load_send(run, pipes[(index + 1) % run->jobs][1], &token, 1);
	}
	return err;
}

static int prepare(struct load_run *run)
{
	int err = 0;

	run->operations = run->jobs;
	for (uint32_t i = 0; i < run->jobs; i++)
		if (pipe(pipes[i]) < 0)
			return load_error(run, "pipe");
	for (uint32_t i = 1; i < run->jobs && !err; i++)
		err = load_spawn(run, pass_tokens, i);
	return err ? err : pattern_memory(run, &working_set);
}

static int work(struct load_run *run, uint64_t count)
{
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		uint8_t token = 0;

		err = load_send(run, pipes[1][1], &token, 1);
		if (!err)
			err = take_token(run, 0, &token);
		if (!err && token != run->jobs)
			err = load_wrong(run, "the token missed a process");
	}
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ "2p-0k", 27500, 0, 2, .uncounted = true },
			    { "2p-16k", 27500, 16 * KIB, 2, .uncounted = true },
			    { "2p-64k", 22000, 64 * KIB, 2, .uncounted = true },
			    { "8p-0k", 6600, 0, 8, .uncounted = true },
			    { "8p-16k", 6600, 16 * KIB, 8, .uncounted = true },
			    { "8p-64k", 4400, 64 * KIB, 8, .uncounted = false }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "switch",
	      .summary = "a context switch, among 2 and 8 processes of 0 to 64 KiB",
	      .sets = "lmbench unixbench sched");
