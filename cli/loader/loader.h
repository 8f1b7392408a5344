/*
 * A loader walks the plan: it moves its cursor to the next slot, and only then starts the kernel.
 * Adding one is a file with a descriptor and LOADER_REGISTER().
 */
#pragma once

#include "lib/gpt.h"
#include "lib/plan.h"

/* The partitions of a packed disk, in this order. */
#define PARTITION_BIOS_BOOT 1
#define PARTITION_ESP 2
#define PARTITION_STORE 3

/* What a loader may add to a slot's command line: its own words, and the slot's number. */
#define LOADER_CMDLINE_RESERVE 80

/* How to boot one variant. */
struct loader_entry {
	char *kernel, *archive; /* from the root of the ESP: "/bootvet/k0.efi" */
	char *cmdline;		/* the kernel's part, without the slot */
	char *init_arguments;	/* " -- ...", or "" */
};

struct loader_job {
	uint64_t sweep;
	const struct plan *plan;
	const struct loader_entry *entries; /* by variant */
	const char *console;		    /* as the kernel's console= takes it */
	const char *esp;		    /* a folder that becomes the ESP */
	const char *scratch;
};

struct loader {
	const char *name;
	bool needs_efi_stub;
	bool netboots; /* from a folder on a web server, on BIOS or UEFI; its slots are diskless */
	/* Characters of a command line that it can't pass on unchanged, or NULL. */
	const char *alters;

	/* Puts the loader, its entries and its cursor into the ESP's folder. May be NULL. */
	int (*stage)(const struct loader_job *job);
	/* Writes what lies outside the files of the partitioned disk. NULL if it netboots. */
	int (*finish_disk)(const struct loader_job *job, int disk, const struct gpt *gpt);
	/*
	 * Reads the cursor from the ESP at that offset of a disk: the next slot, or two past
	 * the last once the machine has gone home. Fails quietly if that ESP is not this sweep's.
	 * NULL for a loader that netboots.
	 */
	int (*read_cursor)(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor);
};

REGISTRY_DECLARE(bootvet_loaders, struct loader);
#define LOADER_REGISTER(object) REGISTRY_ADD(bootvet_loaders, struct loader, object)

/* Says what the choices are if there is no such loader. */
const struct loader *loader_find(const char *name);
bool loader_boots_on_bios(const struct loader *loader);
/* Asks each loader for its cursor on the ESP at that offset of a disk. */
int loader_find_cursor(int disk, uint64_t offset, uint64_t sweep, uint32_t *cursor);

/* For the loaders. */

/* The name under which mtools opens the file system at that offset. */
char *fat_image_name(int disk, uint64_t offset);
/* A loader's record as a frame, without the first character: on the ESP it must not be one yet. */
char *loader_frame_tail(uint64_t sweep, uint32_t slot, const char *type);
