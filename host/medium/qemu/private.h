/* What this folder gives to the rest of host/medium. */
#pragma once

#include "host/medium/medium.h"
#include "lib/plan.h"
#include "lib/record.h"
#include "lib/store.h"
#include "qemu/qemu.h"

/*
 * guest.c
 *
 * The virtual machine that a sweep runs on.
 */

#define GUEST_MAC "52:54:00:12:34:56"
/* The name that a netboot folder's entry script makes of it. */
#define GUEST_MACHINE "52-54-00-12-34-56"

struct guest {
	struct vm_options vm;
	const char *firmware; /* "bios" or "uefi" */
	const char *disk;     /* NULL for a machine that netboots */
	struct strlist arguments;
	char *model;  /* that vm.cpu points to */
	char *plugin; /* where it counts */
};

/* Checks the options, fills in the defaults, and makes sure that QEMU takes them. */
bool guest_gets_kvm(const struct guest_options *options);
int guest_configure(struct guest *guest, const struct guest_options *options,
		    const struct loader_traits *loader);
void guest_attach_disk(struct guest *guest, const char *image);
/* Serves the netboot folder to it, under the name GUEST_MACHINE. */
int guest_attach_network(struct guest *guest, const char *path);
/* Makes the clock count instructions, and checks that this QEMU takes the plugin. */
int guest_prepare_counting(struct guest *guest);
/* For one boot: the plugin writes to that file. */
void guest_attach_plugin(struct guest *guest, const char *counts, bool branches);
/* One line that names every choice, in new memory. */
char *guest_describe(const struct guest *guest);
void guest_free(struct guest *guest);

/*
 * progress-line.c
 *
 * Progress on stderr: a line for each slot, and on a terminal a live one below them.
 */

struct progress_line {
	const struct plan *plan;
	uint64_t slot_start;
	uint64_t drawn;
	bool live; /* a line stands unfinished on the terminal */
	double seconds[PLAN_MAX_VARIANTS];
	uint32_t boots[PLAN_MAX_VARIANTS];
};

void progress_line_start_boot(struct progress_line *progress_line);
/* step may be NULL. */
void progress_line_update(struct progress_line *progress_line, uint32_t slot, const char *step);
void progress_line_end_slot(struct progress_line *progress_line, uint32_t slot, const char *result);
/* Takes the live line away. */
void progress_line_clear(struct progress_line *progress_line);

/*
 * session.c
 *
 * Booting a packed sweep again and again until it is home, with a record of what each boot did.
 */

/* The first line of every console log, by which a later run knows it as bootvet's. */
#define CONSOLE_LOG_HEADING "# The serial console of a bootvet sweep\n"

struct session {
	const struct bundle *bundle;
	struct guest *guest;
	struct medium *medium;
	struct medium *image; /* what the guest boots from, if that is a disk */
	const char *folder;
	struct store *store; /* NULL where the console log has the results */
	int log;
};

/* Starts at the cursor. Returns -EINTR if it was stopped from outside. */
int session_run(const struct session *session);

/*
 * retry.c
 *
 * Booting an interrupted slot again.
 */

/* If so, gives the record that sets the earlier try aside. The store is NULL without a disk. */
bool retry_is_due(const struct store *store, const struct results *results, uint32_t number,
		  struct record *record);
int retry_rewind(const struct store *store, uint32_t number);

/*
 * watch.c
 *
 * One boot of the virtual machine, from power-on to whatever ends it.
 */

enum guest_end {
	GUEST_RESET,
	GUEST_POWER_OFF,
	GUEST_HALTED,  /* it lay dead, and was reset from outside */
	GUEST_HUNG,    /* it ran out of time, and was reset from outside */
	GUEST_STOPPED, /* by the user, or by a signal to QEMU */
	GUEST_FAILED,  /* QEMU's own failure, which has been said */
};

/* What the console showed of a boot. */
struct boot_events {
	enum guest_end end;
	uint32_t slot; /* 0 if no record named one */
	bool began;    /* the init ran */
	bool home;
	bool stuck;
	char death[512];	     /* or empty, as the next two */
	char end_record[RECORD_MAX]; /* the init's */
	char unstored[512];
};

struct watch {
	const struct guest *guest;
	uint64_t sweep;
	uint32_t timeout; /* seconds a boot */
	int log;	  /* gets the console's output */
	/* Called when a slot or one of its steps starts, and once a second. step may be NULL. */
	void (*on_progress)(void *data, uint32_t slot, const char *step);
	/* Called when a slot that has ended starts the next one by kexec. */
	void (*on_handover)(void *data, const struct boot_events *ended);
	void *data;
};

void watch_boot(const struct watch *watch, struct boot_events *seen);

/* session.c, for the two ways to go through the plan. */

struct runner {
	const struct session *session;
	const struct plan *plan;
	uint64_t sweep;
	struct progress_line progress_line;
	uint32_t cursor;
};

/* Keeps the outcome of a boot, and shows it. */
int session_end_slot(struct runner *runner, uint32_t slot, const struct boot_events *seen);

/* counted.c, counted-slot.c and counted-log.c */

/* In the bundle's scratch folder: where its kernels and archives are staged. */
#define COUNTED_FILES "counted"
/* Of one slot. */
#define LARGEST_LOG (256 * MIB)

int counted_run(struct runner *runner);
/* In a process of its own. Leaves the slot's "log", and for a variant's first its costs, "json". */
int counted_slot_run(const struct session *session, uint32_t slot, struct boot_events *seen);
/* Puts the plugin's counts into the slot's log. */
int counted_log_join(const struct session *session, uint32_t slot);
/* The path of a slot's file with that ending, in new memory. */
char *counted_file(const struct session *session, uint32_t slot, const char *ending);
