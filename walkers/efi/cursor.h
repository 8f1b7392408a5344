/*
 * What differs between the two walkers. installed.c, for walk.efi, keeps the cursor in a UEFI
 * variable, and home is the user's system. packed.c, for walk-packed.efi, keeps it on its own disk,
 * and home is power-off.
 */
#pragma once

#include "lib/schedule.h"
#include "walkers/efi/program.h"

bool cursor_read(const struct program *program, struct walk_cursor *cursor);
/* Saves the cursor, reads it back, and sees to it that the next boot starts this program again. */
bool cursor_move(const struct program *program, const struct walk_cursor *cursor);
/* Tells a serial log what the walker did with a slot: "try" or "pass". */
void cursor_note(const struct program *program, uint64_t sweep, uint32_t slot,
		 const uint16_t *type);
/* finished is false if slots are left. Returns only where the loader is to get control back. */
void cursor_go_home(const struct program *program, struct walk_cursor *cursor, bool finished);
