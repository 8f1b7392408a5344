/* Looking up a name that the kernel has cached. */
#include "probes/loads/frame/private.h"

#include <sys/stat.h>

static int prepare(struct load_run *run)
{
	auto_close int fd = -1;

	if (mkdir("folder", 0700) < 0)
		return load_error(run, "mkdir");
	return pattern_file(run, "folder/file", &fd);
}

static int work(struct load_run *run, uint64_t count)
{
	for (uint64_t i = 0; i < count; i++) {
		struct stat status;

		if (stat("folder/file", &status) < 0)
			return load_error(run, "stat");
		if ((size_t)status.st_size != run->part->bytes)
			return load_wrong(run, "the file has another size");
	}
	return 0;
}

static const struct load load = {
	.unit = LOAD_NS,
	.cases = LOAD_CASES({ .rounds = 275000, .bytes = KIB }),
	.prepare = prepare,
	.work = work,
};
LOAD_REGISTER(load, .name = "stat", .summary = "stat of a file", .sets = "lmbench");
