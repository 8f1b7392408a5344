/*
 * A sweep whose slots have no store (docs/netboot.md). Something else keeps the cursor and hands
 * out the slots, and the records leave by the console.
 *
 *	static const struct loader lab = { .name = "lab" };
 *
 *	diskless_read(&packing, "march.ini", &lab);
 *	packing_plan(&packing, (struct preflight_target){ 0 });
 *	diskless_stage(&packing, folder);
 *	diskless_slot(&packing, &(struct diskless_boot){ .slot = 1, .machine = "m1" }, &slot);
 */
#pragma once

#include "cli/pack/packing.h"
#include "lib/diskless.h"

struct diskless_boot {
	uint32_t slot;	     /* from 1 */
	const char *machine; /* passes machine_name_is_valid(); or NULL */
	bool power_off;	     /* end by power-off, not by reboot */
};

struct diskless_slot {
	const char *kernel, *archive; /* below the staged folder: "bootvet/k0.efi" */
	char *cmdline;		      /* whole */
};

/*
 * In place of packing_read(). The loader gives the plan its name and limits, and need not be
 * registered or have any function.
 */
int diskless_read(struct packing *packing, const char *sweep, const struct loader *loader);
/* The same in two steps: this one follows packing_read(). */
int diskless_adopt(struct packing *packing);
bool is_diskless(const struct sweep *sweep);

/* After packing_plan(): puts the kernels, the archives and DISKLESS_PLAN_LOG into the folder. */
int diskless_stage(struct packing *packing, const char *folder);

/* After diskless_stage(). The paths live as long as the packing. */
void diskless_slot(const struct packing *packing, const struct diskless_boot *boot,
		   struct diskless_slot *slot);
void diskless_slot_free(struct diskless_slot *slot);

/*
 * The line, in new memory, to log when a slot is handed out (type "try") or passed over ("pass"),
 * or with slot 0 when the machine is through ("home"). machine may be NULL.
 */
char *diskless_loader_line(uint64_t sweep, uint32_t slot, const char *type, const char *machine);

#define auto_diskless_slot CLEANUP(diskless_slot_free)
