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

/* Refuses a machine that is set to boot another entry once. */
int install_check_boot_next(void);
/* For a hook that needs the firmware to start this system's loader by itself. */
int install_check_boot_order(void);
/* The description, in new memory, of another system that the firmware boots first; or NULL. */
char *install_rival(void);

/* These need the kernels opened. */

/* Under Secure Boot, for GRUB. */
int install_check_signatures(const struct bundle *bundle);
/* That a sealed plan runs nothing which its digests do not cover. */
int install_check_sealable(const struct bundle *bundle);
/* For the drivers on the way to that disk which the pre-flight doesn't know of. */
int install_check_drivers(const struct bundle *bundle, const char *disk);

/* Whether a PE file has a certificate table. It doesn't tell whose. */
bool pe_is_signed(const char *path);

/*
 * booted.c
 *
 * What the firmware started for this boot. Both are in new memory, and NULL if it can't be told.
 */

/* The mount point of its ESP. */
char *booted_esp(void);
char *booted_program(void);
/* Whether a program of at most a few MiB holds that text. */
bool program_holds(const char *path, const char *text);
bool program_is_shim(const char *path);

/*
 * hibernation.c
 *
 * A hibernated system remembers its file systems as they were, so nothing is written under one.
 */

struct ledger;

/* Refuses a machine with a hibernated Linux. */
int hibernation_check(void);
/* NULL, or why Windows forbids writing to the volume; in new memory. */
char *hibernation_objection(const struct volume *volume, bool windows_is_off);
/* For a later change to an installed file. Only a system that is seen to sleep is in the way. */
int hibernation_check_file(const char *path);
/* The file by which systemd is told not to hibernate; NULL where systemd does not run. */
const char *hibernation_ban_path(bool lasting);
int hibernation_ban(const struct ledger *ledger);
int hibernation_allow(const struct ledger *ledger);

/*
 * signing.c
 *
 * The user's own key for Secure Boot.
 */

#define SECURE_BOOT_CHOICES \
	"choose one of these:\n" \
	"  - Name a key that is enrolled already, with --key and --certificate. Nothing else " \
	"changes.\n" \
	"  - Where shim starts this system, make a key and enrol it with \"mokutil --import\". " \
	"Windows\n" \
	"    and BitLocker notice nothing. A Linux disk that the TPM unlocks asks for its " \
	"passphrase if\n" \
	"    it is bound to PCR 14.\n" \
	"  - Enrol keys of your own with sbctl, or turn Secure Boot off. Either changes PCR 7, " \
	"so\n" \
	"    BitLocker and disks that the TPM unlocks will ask for their recovery keys.\n" \
	"bootvet-secure-boot(7) has the steps."

struct signer {
	char *key, *certificate; /* NULL if nothing is signed */
	char *shim;		 /* that trusts the key; NULL if the firmware itself does */
};

/* The named key, or else one in a usual place. Gives NULL, or why there is none; in new memory. */
char *signer_find(const struct machine_options *options, struct signer *signer);
/* In place. */
int signer_sign(const struct signer *signer, const char *program, const char *scratch);
void signer_free(struct signer *signer);

/*
 * sharing.c
 *
 * Moves what all the staged archives have in common into one, which the loader puts before each.
 */

#define SHARED_ARCHIVE "/bootvet/shared.img"

/* *shared tells whether there is such an archive now. */
int archives_share(const struct bundle *bundle, const char *esp, bool *shared);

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
/* A link to the results that were saved last. */
#define LEDGER_LAST SAVED_RESULTS "/last"

struct ledger {
	uint64_t sweep;
	char *name;
	char *loader;
	uint32_t slots;
	char *boot_id; /* of the boot in which install ran */

	char *folder, *folder_uuid; /* ours, with the kernels; and its file system's */
	char *hook;		    /* the file by which the loader comes to it */
	bool made_hook;		    /* GRUB: custom.cfg is new. systemd-boot: its folder is. */
	bool armed;		    /* install has come to its end */
	char *ban;		    /* the file that forbids hibernation, or NULL */
	bool made_ban_folder;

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
/* Where uninstall saves the sweep's results, in new memory. */
char *ledger_saved_path(const struct ledger *ledger);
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
	const struct hook *fallback; /* if the first was not named and turns out not to do */
	struct signer signer;
	char *rival; /* see install_rival() */
	struct bundle *bundle;
	char *esp, *staged; /* in the scratch folder; the second becomes our folder */
	bool shares;	    /* there is a SHARED_ARCHIVE */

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
/* The hook won't do. Turns to the fallback and gives -ERESTART, or else says why as an error. */
int setup_give_up(struct setup *setup, const char *why);
/* What must stay free there, for the updates of kernels, loaders and firmware. */
uint64_t setup_room_to_keep(const struct volume *volume);
struct loader_job setup_job(const struct setup *setup);
/* Stages the bundle, and chooses where everything goes. */
int setup_place(struct setup *setup, struct bundle *bundle);
/* The partition that the sweep file names for that use, if it will be written; else NULL. */
const char *setup_payload_partition(const struct setup *setup, enum payload_use use);
void setup_release(struct setup *setup);

/*
 * hook.c
 *
 * A hook makes the firmware or the machine's own loader walk the plan, and changes none of their
 * settings. Whenever there is no slot to start, or the cursor can't move, the machine boots as it
 * would have.
 */

struct hook_state {
	bool present; /* install got as far as arming it, and uninstall has not begun */
	bool armed;   /* the next boot will come to it */
	enum walk_stop stopped;
	uint32_t cursor; /* the next slot; 0 if it can't be read */
	struct walk_refusals refusals;
};

struct hook {
	const struct loader *loader;
	bool stays_armed;  /* also after the machine has come home early */
	const char *stall; /* what it may mean that the machine has rebooted and started no slot */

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
	/* NULL if it stays armed. */
	int (*resume)(const struct ledger *ledger);
	/* Optional: keeps a later install from a way that has stalled. */
	void (*remember_stall)(void);
	/* Undoes arm(), however far that came, but leaves the cursor. */
	int (*disarm)(const struct ledger *ledger);
	/* Optional: removes a cursor that is not in our folder. */
	int (*remove_cursor)(void);
};

extern const struct hook boot_next_hook, grub_hook, kexec_hook, systemd_boot_hook;

/* Says what the choices are if there is no such loader. */
const struct hook *hook_find(const char *name);
/* Sets the hook and its fallback. Says so if there is none. */
int hook_choose(struct setup *setup);

/*
 * walker.c
 *
 * What the hooks that start walk.efi have in common. Its cursor is a UEFI variable.
 */

/* Checks the variables, and finds the key if Secure Boot is on. May give up the hook. */
int walker_survey(struct setup *setup);
/* The options are as in struct schedule. */
int walker_stage(const struct setup *setup, uint32_t own_option, uint32_t home_option);
/* Says what went wrong with a variable. */
int walker_variable_error(int err);
int walker_start_cursor(uint64_t sweep, uint32_t next);
/* Fills in all but present and armed. True if the walker has run. */
bool walker_read_state(const struct ledger *ledger, struct hook_state *state);
int walker_resume_cursor(const struct ledger *ledger);
int walker_remove_variable(const char *name);
int walker_remove_cursor(void);

/*
 * grub-checks.c
 *
 * Whether the GRUB that the firmware starts can walk a plan from that folder. Each says why not.
 */

/* Refuses only on evidence that it reads another grub.cfg. */
int grub_check_in_use(const char *folder);
int grub_check_commands(const char *folder);
/* Whether it can load that module from the folder. */
bool grub_can_load(const char *folder, const char *module);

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
	int fd; /* a file in memory, or the saved one; -1 if nothing is left of the store */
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
