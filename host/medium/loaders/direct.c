/*
 * No loader: QEMU starts each kernel itself, and the host is the walker. Its disk only keeps the
 * store, and the cursor in the EFI walker's place.
 */
#include "host/medium/loaders/private.h"

const struct loader direct_loader = {
	.traits = { "direct", .diskless = true },
	.finish_disk = schedule_start_cursor,
};
