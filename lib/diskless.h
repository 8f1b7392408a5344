/* What the packer, the init and a scheduler agree on for slots with no store (docs/lab.md). */
#pragma once

#include "lib/frame.h"

/* Words of the kernel's command line. */
#define STORE_WORD "bootvet.store"
#define NO_STORE "none"
#define MACHINE_WORD "bootvet.machine"
#define POWER_OFF_WORD "bootvet.power_off"

/* A setting that bootvet adds to the plan, with the value NO_STORE. */
#define STORE_KEY "store"

/* In a staged folder: the whole plan as frames, for "bootvet report" to read beside the logs. */
#define DISKLESS_PLAN_LOG "plan.log"

#define MACHINE_NAME_MAX 64
#define MACHINE_NAME_RULE \
	"up to 64 letters, digits, '.', '_', ':' and '-', with a letter or a digit first"

/* Such a name is safe on a command line, in a URL, in an iPXE script and as a file's name. */
bool machine_name_is_valid(const char *name);
/* Whether it is a UUID that names one machine, and not what a board maker left in all of them. */
bool machine_uuid_is_real(const char *uuid);

/* Writes a loader's record of that type as a line. machine may be NULL. */
void diskless_loader_frame(uint64_t sweep, uint32_t slot, const char *type, const char *machine,
			   char line[FRAME_MAX]);
