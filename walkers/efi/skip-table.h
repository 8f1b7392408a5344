/* Reading the skip table (lib/skip.h) from the store's sectors. */
#pragma once

#include "lib/schedule.h"
#include "walkers/efi/program.h"

/* From the first disk that has it. NULL if none has. */
const char *skip_table_read(const struct program *program, const struct schedule *schedule);
/* The last slot of that variant that is to be tried. The table may be NULL. */
uint32_t skip_table_last(const char *table, uint32_t variant);
