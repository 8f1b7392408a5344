/* The firmware's own list of what to boot: UEFI specification 2.10, section 3.1. */
#pragma once

#include "lib/schedule.h"
#include "walkers/efi/program.h"

/* The walker's entry: the one that started it, or else the given one. NO_OPTION if neither is. */
uint32_t option_find_own(const struct program *program, uint32_t given);
/* Sets BootNext, and reads it back. */
bool option_boot_next(const struct program *program, uint32_t number);
/* Clears BootNext if it names that entry. */
void option_cancel(const struct program *program, uint32_t number);
/* True only if the entry is gone afterwards. */
bool option_remove(const struct program *program, uint32_t number);
