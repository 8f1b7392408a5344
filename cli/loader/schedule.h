/* The plan as the EFI walkers read it (initramfs/efi/schedule.h). */
#pragma once

#include "cli/loader/loader.h"
#include "lib/store.h"

/*
 * Puts the walker and its schedule into that folder. map is where the store lies on its disk, or
 * NULL for a packed disk, whose store is a partition.
 */
int schedule_stage(const struct loader_job *job, const char *folder, const struct store_map *map,
		   uint32_t menu_wait);
