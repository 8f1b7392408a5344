/* A new name, a new inode and a page of data. Opening with O_EXCL checks that each file is new. */
#include "probes/loads/frame/private.h"

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 33000, .bytes = KIB }),
	.most_rounds = 4000,
	.work = files_create,
	.after = files_delete,
};
LOAD_REGISTER(load, .name = "file-create", .summary = "create a 1 KiB file", .sets = "lmbench");
