/* What this folder gives to the rest of host/medium. */
#pragma once

#include "host/bundle/bundle.h"
#include "lib/gpt.h"
#include "lib/schedule.h"
#include "lib/store.h"

/*
 * loader.c
 *
 * A loader starts the walker of a packed medium, or is the walker: it moves its cursor to the next
 * slot, and only then starts the kernel.
 */

/* The partitions of a packed disk, in this order. */
#define PARTITION_BIOS_BOOT 1
#define PARTITION_ESP 2
#define PARTITION_STORE 3

struct loader_job {
	const struct bundle *bundle;
	const char *esp;    /* the folder that the bundle is staged in */
	bool kexecs;	    /* a slot that ends well starts the next */
	const char *shared; /* an archive that goes before each variant's own, or NULL */
};

struct loader {
	struct loader_traits traits;
	bool kexecs;
	/* Puts the loader, the walker and the cursor into the staged folder. */
	int (*stage)(const struct loader_job *job);
	/* Writes what lies outside the files of the partitioned disk. NULL if it netboots. */
	int (*finish_disk)(const struct loader_job *job, int disk, const struct gpt *gpt);
};

/* Only "bootvet run" has this one, for counting. It stages nothing. */
extern const struct loader direct_loader;
extern const struct loader grub_loader, ipxe_loader, kexec_loader, systemd_boot_loader;

/* NULL is the default. Says what the choices are if there is no such loader. */
const struct loader *loader_find(const char *name);
/* A loader's record as a frame, without the first character: on the ESP it must not be one yet. */
char *loader_frame_tail(uint64_t sweep, uint32_t slot, const char *type);

/*
 * grub-script.c
 *
 * The script with which GRUB walks the plan (walkers/grub/walk.cfg).
 */

/* The script loads these for the watchdog itself, unless they are built in. */
#define WATCHDOG_GRUB_MODULES "setpci iorw memrw test"

struct grub_walk {
	const struct loader_job *job;
	const char *next; /* the cursor's variable */
	const char *root; /* goes before the paths of the kernels and archives */
	bool records;	  /* it prints one for each slot, for a serial log */
};

/* Disarms the watchdog, and defines the function bootvet_walk and all that it calls. */
void grub_put_walk(FILE *out, const struct grub_walk *walk);
/* The end of a load_env line that reads the skip table, and what follows from that. */
void grub_put_skip_variables(FILE *out, const struct loader_job *job);
/* The whole script of a packed disk, in new memory. */
char *grub_script(const struct loader_job *job);

/* Defines the two commands below, and disarms. Nothing if the loader has no watchdog to see to. */
void grub_put_watchdog(FILE *out, const struct chip *watchdog);
#define GRUB_ARM_WATCHDOG "bootvet_arm_watchdog"
#define GRUB_DISARM_WATCHDOG "bootvet_disarm_watchdog"

/*
 * ipxe.c
 *
 * What others need to know of the iPXE loader (docs/lab.md).
 */

/* How a folder's entry script starts, by which a later run knows the folder as bootvet's. */
#define IPXE_ENTRY_HEADING "#!ipxe\n# Written by bootvet."

/*
 * kexec-archive.c
 *
 * The init mounts nothing, so under kexec each slot carries every kernel and archive in memory, in
 * this further archive.
 */

#define KEXEC_ARCHIVE "/bootvet/kexec.img"

/* Writes it into the staged folder, from the files that are there. */
int kexec_archive_stage(const struct loader_job *job);

/*
 * schedule.c
 *
 * The plan as the EFI walkers read it (lib/schedule.h).
 */

struct installed_walk {
	const struct store_map *map;	  /* where the store lies on its disk */
	uint32_t own_option, home_option; /* as in struct schedule */
	bool sealed;			  /* the walker will start nothing but this plan's files */
};

/* Puts the walker and its schedule into the staged folder. installed is NULL for a packed disk. */
int schedule_stage(const struct loader_job *job, const struct installed_walk *installed);
/* The cursor of a packed disk, whose ESP starts at that offset. */
int schedule_move_cursor(int disk, uint64_t esp, const struct walk_cursor *cursor);
int schedule_start_cursor(const struct loader_job *job, int disk, const struct gpt *gpt);
