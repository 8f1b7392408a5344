/* Starting a kernel by its EFI stub, which reads the archive that initrd= names by itself. */
#pragma once

#include "walkers/efi/program.h"

struct kernel_start {
	const uint16_t *path; /* on the program's own file system */
	uint16_t *cmdline;
	const char *arm, *disarm; /* the watchdog's recipes, or "" */
};

/* Returns only if the kernel did not start, and then with the watchdog disarmed. */
void kernel_start(const struct program *program, const struct kernel_start *start);
