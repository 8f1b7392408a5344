/* What configure scripts and makefiles do: many short programs, joined by pipes and files. */
#include "probes/loads/frame/private.h"

/* Of the numbers from 1 to 500, 180 have a 7 or an 8. */
static const char script[] = "set -e\n"
			     "seq 1 500 | sort -r >$$.sorted\n"
			     "od $$.sorted | sort >$$.dump\n"
			     "found=$(tr 8 7 <$$.sorted | grep 7 | tee $$.found | wc -l)\n"
			     "test -s $$.dump\n"
			     "rm $$.sorted $$.dump $$.found\n"
			     "test $found = 180\n";

static int task(struct load_run *run, uint32_t index, uint64_t count)
{
	const char *const argv[] = { "sh", "-c", script, NULL };
	int err = 0;

	(void)index;
	for (uint64_t i = 0; i < count && !err; i++)
		err = load_execute(run, run->options->busybox, argv, 0);
	return err;
}

static int prepare(struct load_run *run)
{
	run->jobs *= 2;
	run->operations = run->jobs;
	return team_add(run, task, run->jobs);
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 33 }),
	.parallel = true,
	.prepare = prepare,
	.work = team_work,
};
LOAD_REGISTER(load, .name = "scripts", .summary = "two shell scripts for each job, all at once",
	      .sets = "unixbench");
