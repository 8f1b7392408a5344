/*
 * What differs between the two walkers. installed.c, for walk.efi, keeps the cursor in a UEFI
 * variable, and home is the user's system. packed.c, for walk-packed.efi, keeps it on its own disk,
 * and home is power-off.
 */
#pragma once

#include "lib/schedule.h"
#include "walkers/efi/program.h"

bool cursor_read(const struct program *program, struct walk_cursor *cursor);
/* Whether a slot would write to a disk that a hibernated system has in use. */
bool cursor_must_wait(const struct program *program);
/* Saves the cursor, reads it back, and sees to it that the next boot starts this program again. */
bool cursor_move(const struct program *program, const struct schedule *schedule,
		 const struct walk_cursor *cursor);
/* Tells a serial log what the walker did with a slot: "try" or "pass". */
void cursor_note(const struct program *program, uint64_t sweep, uint32_t slot,
		 const uint16_t *type);
/* Keeps, for the report, why the variant's kernel did not start. */
void cursor_refuse(const struct program *program, uint32_t variant, enum walk_refusal cause);
/*
 * schedule may be NULL, and finished is false if slots are left. Returns only where whatever
 * started the walker is to get control back, and gives the status for that.
 */
size_t cursor_go_home(const struct program *program, const struct schedule *schedule,
		      struct walk_cursor *cursor, bool finished);
