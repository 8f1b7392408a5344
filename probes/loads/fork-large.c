/* A large server's fork, where the cost is in copying and dropping page tables. */
#include "probes/loads/frame/private.h"

static uint64_t *words;

static int prepare(struct load_run *run)
{
	return pattern_memory(run, &words);
}

static int work(struct load_run *run, uint64_t count)
{
	size_t last = run->part->bytes / sizeof(*words) - 1;
	int err = 0;

	for (uint64_t i = 0; i < count && !err; i++) {
		pid_t child = fork();

		if (child == 0) {
			words[last] -= last + 1;
			load_keep(words);
			_exit(words[last] != 0);
		}
		err = load_reap(run, child, 0);
		if (!err && words[last] != last + 1)
			err = load_wrong(run, "the child's write reached its parent");
	}
	return err;
}

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 165, .bytes = 64 * MIB }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "fork-large", .summary = "fork with 64 MiB in use, exit and wait");
