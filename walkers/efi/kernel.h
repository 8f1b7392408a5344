/* Starting a kernel by its EFI stub. */
#pragma once

#include "lib/schedule.h"
#include "walkers/efi/program.h"

struct kernel_start {
	const struct schedule_file *kernel, *shared,
		*archive; /* on the program's own file system */
	uint16_t *cmdline;
	const char *arm, *disarm; /* the watchdog's recipes, or "" */
};

/* Both return only if the kernel did not start, and then with the watchdog disarmed. */

/* The firmware loads the kernel, and its stub reads the archives that initrd= names. */
enum walk_refusal kernel_start(const struct program *program, const struct kernel_start *start);
/* Starts only bytes whose digests it has checked. The kernel needs no signature of its own. */
enum walk_refusal kernel_start_sealed(const struct program *program,
				      const struct kernel_start *start);
