/* The reverse of file-create. Creating the files again checks that they were gone. */
#include "probes/loads/frame/private.h"

static const struct load load = {
	.unit = LOAD_US,
	.cases = LOAD_CASES({ .rounds = 44000, .bytes = KIB }),
	.most_rounds = 4000,
	.before = files_create,
	.work = files_delete,
};
LOAD_REGISTER(load, .name = "file-delete", .summary = "delete a 1 KiB file", .sets = "lmbench");
