/* Making and dropping an open file. */
#include "probes/loads/frame/private.h"

#include <fcntl.h>

static int first_fd = -1;

static int prepare(struct load_run *run)
{
	int err = pattern_file(run, "file", &first_fd);

	close_fd(&first_fd);
	return err;
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++) {
		int fd = open("file", O_RDONLY);

		if (fd < 0 || close(fd) < 0)
			return load_error(run, "open");
		if (fd != first_fd)
			return load_wrong(run, "the descriptor is not the lowest free one");
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ .rounds = 154000, .bytes = KIB }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "open", .summary = "open and close of a file", .sets = "quick lmbench");
