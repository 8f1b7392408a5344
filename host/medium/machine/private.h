/* What this folder gives to the rest of host/medium. */
#pragma once

#include "host/bundle/bundle.h"
#include "host/medium/loaders/private.h"
#include "host/medium/medium.h"
#include "host/target/target.h"
#include "lib/place.h"

/*
 * checks.c
 *
 * What must hold of the machine and the kernels before a sweep is armed. Each says what doesn't.
 */

int install_check_hibernation(void);
int install_check_boot_order(void);

#define SECURE_BOOT_CAUTION \
	"If you turn Secure Boot off, BitLocker and disks that the TPM unlocks will ask for " \
	"their " \
	"recovery keys, so have those at hand"

/* These need the kernels opened. */

/* Under Secure Boot. */
int install_check_signatures(const struct bundle *bundle);
/* For the drivers on the way to that disk which the pre-flight doesn't know of. */
int install_check_drivers(const struct bundle *bundle, const char *disk);

/* Whether a PE file has a certificate table. It doesn't tell whose. */
bool pe_is_signed(const char *path);

/*
 * ledger.c
 *
 * The ledger names all that install is about to write, and is written before any of it. So
 * uninstall can clean up wherever install was killed.
 */

#define LEDGER_FOLDER "/var/lib/bootvet"
#define LEDGER_PATH LEDGER_FOLDER "/installed"
/* What the store's partition held before. */
#define LEDGER_BACKUP LEDGER_FOLDER "/partition"
#define LEDGER_RESULTS LEDGER_FOLDER "/results"
/* A link to the results that were saved last. */
#define LEDGER_LAST LEDGER_RESULTS "/last"

struct ledger {
	uint64_t sweep;
	char *name;
	char *loader;
	uint32_t slots;
	char *boot_id; /* of the boot in which install ran */

	char *folder, *folder_uuid; /* ours, with the kernels; and its file system's */
	char *hook;		    /* the file by which the loader comes to it */
	bool made_hook;		    /* GRUB: custom.cfg is new. systemd-boot: its folder is. */

	char *store, *store_uuid; /* a file and its file system's; or a partition and NULL */
	struct place place;	  /* with no extent until it is known */
};

/* Checks for root rights, and keeps other installs and uninstalls out until this one ends. */
int ledger_lock(const char *command);
/* Returns -ENOENT quietly if no sweep is installed. */
int ledger_read(struct ledger *ledger);
int ledger_write(const struct ledger *ledger);
/* Removes what is left of an install that was killed while it wrote its first ledger. */
int ledger_tidy(void);
void ledger_free(struct ledger *ledger);
/* Of the running system, in new memory. */
char *ledger_boot_id(void);

#define auto_ledger CLEANUP(ledger_free)

/*
 * setup.c
 *
 * A sweep on its way onto this machine. Until setup_write(), only a scratch folder is written.
 */

struct setup {
	struct medium medium;
	struct machine_options options;
	const struct hook *hook;
	struct bundle *bundle;
	char *staged; /* in the scratch folder: what becomes our folder */

	struct strlist boot_folders; /* where the loader could read it, best first */
	struct volume boot;	     /* the one that was chosen */
	struct volume store_volume;  /* all zero for a store in a partition */
	struct partition store_partition;
	uint64_t file_bytes, store_bytes;
	bool skips; /* the store is on the disk that the loader reads, so it obeys the skip table */

	struct ledger ledger;
};

/* Finds the loader, checks the machine, and describes it as the target. */
int setup_survey(struct setup *setup);
/* Stages the bundle, and chooses where everything goes. */
int setup_place(struct setup *setup, struct bundle *bundle);
/* The partition that the sweep file names for that use, if it will be written; else NULL. */
const char *setup_payload_partition(const struct setup *setup, enum payload_use use);
void setup_release(struct setup *setup);

/*
 * hook.c
 *
 * A hook makes the machine's own loader walk the plan, and changes none of its settings. Whenever
 * it has no slot to start, or can't move the cursor, the loader does what it would have done.
 */

struct hook_state {
	bool present;	 /* install got as far as arming it, and uninstall has not begun */
	bool armed;	 /* the next boot will come to it */
	bool stopped;	 /* by a person, at the loader */
	uint32_t cursor; /* the next slot; 0 if it can't be read */
};

struct hook {
	const struct loader *loader;

	/* Checks that the loader can be armed. Sets boot_folders, loader_arms and the ledger's
	 * hook. */
	int (*survey)(struct setup *setup);
	/* What arm() will do, for a person; in new memory. */
	char *(*describe)(const struct ledger *ledger);
	/* Adds its files to the staged folder, once the store's place is known. */
	int (*stage)(const struct setup *setup);
	/* Its last step is one that happens whole or not at all. */
	int (*arm)(const struct setup *setup);

	void (*read_state)(const struct ledger *ledger, struct hook_state *state);
	/* Undoes arm(), however far that came, but leaves the cursor. */
	int (*disarm)(const struct ledger *ledger);
	/* Optional: removes a cursor that is not in our folder. */
	int (*remove_cursor)(void);
};

extern const struct hook grub_hook, kexec_hook, systemd_boot_hook;

/* Says what the choices are if there is no such loader. */
const struct hook *hook_find(const char *name);
/* The loader that started the running system. Says so if it can't tell. */
const struct hook *hook_detect(const struct machine_options *options);

/*
 * grub-text.c
 *
 * What an installed GRUB reads: a marked block in custom.cfg, and the script that it sources.
 */

/* In our folder. */
#define GRUB_HOOK_SCRIPT "sweep.cfg"
#define GRUB_HOOK_CURSOR "cursor.env"
/* The cursor's variables. */
#define GRUB_HOOK_NEXT "bootvet_next"
#define GRUB_HOOK_STOPPED "bootvet_stopped"

/* These are in new memory. The block can be added to the end of any text. */
char *grub_hook_block(const struct volume *boot);
char *grub_hook_script(const struct setup *setup, const struct loader_job *job);

/* Finds the block in a file's bytes. Cutting it out leaves what was there before it was added. */
bool grub_hook_find_block(const char *text, size_t size, size_t *start, size_t *length);

/*
 * removal.c
 *
 * Undoing an install, however far it came. It may be killed and run again at any point.
 */

/* Disarms the loader first, and saves the results. *saved is their path in new memory, or NULL. */
int removal_run(const struct ledger *ledger, char **saved);

/*
 * snapshot.c
 *
 * A snapshot is the installed sweep's results as one file: its store, with nothing in it but its
 * own blocks, and then a block with the cursor and with what home has noticed.
 */

struct snapshot {
	int fd; /* a file in memory; -1 if there is no store */
	struct hook_state hook;
	struct progress progress;
};

int snapshot_take(const struct ledger *ledger, struct snapshot *snapshot);
void snapshot_close(struct snapshot *snapshot);
/* Of the installed sweep, for the reader of sources. Says so if there is none. */
int snapshot_open_installed(void);

#define auto_snapshot CLEANUP(snapshot_close)

/*
 * spare-partition.c
 *
 * A partition that the user lends as the store. What it held is kept, and put back afterwards.
 */

/* Refuses one that is in use, or shows any sign of holding something. */
int spare_partition_check(const char *path, dev_t device, struct partition *partition);
/* Keeps the first bytes of the opened partition. */
int spare_partition_back_up(int fd, uint64_t size);
/* Opens its whole disk for O_DIRECT, under whatever name that has now. Says so if it can't. */
int spare_partition_open(const struct ledger *ledger, int flags);
/* Puts back each block that is still the store's, and removes the copy. */
int spare_partition_return(const struct ledger *ledger);

/*
 * store.c
 *
 * The store of an installed sweep: a file whose sectors are on record, or a spare partition.
 */

/* Checks what --store names, and sets store_partition. With no --store, there is nothing to do. */
int own_store_open_named(struct setup *setup);
/* Once the boot folder and the store's size are known: checks the room, and fills in the ledger. */
int own_store_settle(struct setup *setup);
/* Writes the store in full, and then reads it back from the sectors that the init will write. */
int own_store_create(struct setup *setup);

/* Opens it for reading. -ENOENT, quietly, if it was never made or is gone. */
int own_store_open(const struct ledger *ledger, struct store *store);
/* Removes the file, or gives the partition its bytes back. */
int own_store_remove(const struct ledger *ledger);

/*
 * writing.c
 *
 * The one step of install that changes the machine.
 */

/* Writes the ledger, the store and the files, and arms the loader last of all. */
int setup_write(struct setup *setup);
