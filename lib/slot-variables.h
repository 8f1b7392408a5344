/*
 * Slot numbers that the init leaves beside the skip table, where GRUB can read them too.
 * 0 stands for a variable that is not set.
 */
#pragma once

#include "lib/plan.h"
#include "lib/store.h"

#define STOP_VARIABLE "stop"	 /* the slot in which a person stopped the sweep */
#define RESUME_VARIABLE "resume" /* the slot after the last one that kexec has started */

uint32_t slot_variable_get(const struct store_block *table, const char *name);
uint32_t slot_variable_read(const struct store *store, const char *name);
int slot_variable_write(const struct store *store, const char *name, uint32_t slot);
/* Sets STOP_VARIABLE, and in the same write makes the skip table pass over every later slot. */
int stop_after_slot(const struct store *store, const struct plan *plan, uint32_t slot);
