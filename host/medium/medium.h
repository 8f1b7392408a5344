/* The media: where a bundle is armed, and where its results come from. */
#pragma once

#include "host/bundle/bundle.h"
#include "host/results/results.h"

#include <netinet/in.h>

/*
 * medium.c
 *
 * A medium is where a bundle is armed: a disk image, a netboot folder, QEMU, this machine or a LAVA
 * lab. Each is a folder with a struct medium_kind, and a function here that makes one.
 */

enum progress_stage {
	PROGRESS_NONE,	     /* it holds no sweep */
	PROGRESS_INCOMPLETE, /* arming or disarming was cut short */
	PROGRESS_ARMED,	     /* and no boot has been tried */
	PROGRESS_STALLED,    /* the machine has rebooted, and its loader started no slot */
	PROGRESS_PAUSED,     /* some slots have had their turn */
	PROGRESS_STOPPED,    /* by a person */
	PROGRESS_FINISHED,
};

/* The texts are the medium's, and NULL where it does not tell. */
struct progress {
	enum progress_stage stage;
	uint64_t sweep;
	const char *name, *loader, *store;
	uint32_t slots;
	/* The next slot, or two past the last once the machine has gone home; 0 if not known. */
	uint32_t cursor;
	bool used;    /* it holds results, or may */
	bool goes_on; /* at the next boot, by itself */
};

/* The first member of each kind's own struct. */
struct medium {
	const struct medium_kind *kind;
	struct target target;
	/* After disarm(): the name of the sweep that it held and where the results are, or NULL. */
	const char *removed;
	char *saved;
};

/* Each function says its own errors. Those after "arm" are NULL where they make no sense. */
struct medium_kind {
	/* Checks that it can take a sweep, and describes the target. Changes nothing. */
	int (*open)(struct medium *medium, const struct sweep *sweep);
	/*
	 * Optional: decides where the bundle's files will go, and refuses one that does not fit.
	 * With -ERESTART it asks to be opened again, for another way that needs another bundle.
	 */
	int (*fit)(struct medium *medium, struct bundle *bundle);
	/* After this, the target's next boot starts the plan. */
	int (*arm)(struct medium *medium, struct bundle *bundle);
	/* Where the host itself must start each boot: does so until the plan is through. */
	int (*drive)(struct medium *medium, const struct bundle *bundle);
	int (*progress)(struct medium *medium, struct progress *progress);
	int (*collect)(struct medium *medium, struct results_list *results);
	/* Makes the next boot go on with a sweep that has come home before its end. */
	int (*resume)(struct medium *medium);
	/* Makes it start no further slot, and keeps the results. */
	int (*disarm)(struct medium *medium);
	/* Releases what the kind has added to the struct. */
	void (*close)(struct medium *medium);
};

/* Opens the medium, and makes the bundle for its target. Nothing is armed yet. */
int medium_prepare(struct medium *medium, const struct sweep *sweep, struct bundle *bundle);
/* The whole way, for a medium that the host drives: prepares, arms, drives and collects. */
int medium_run(struct medium *medium, const struct sweep *sweep, struct bundle *bundle,
	       struct results_list *results);
/* The stage that a cursor alone shows. */
enum progress_stage progress_stage_at(const struct progress *progress);
void medium_free(struct medium *const *medium);

#define auto_medium CLEANUP(medium_free)

/* For "bootvet pack". A text that is NULL has its default. */
struct pack_options {
	const char *path, *loader;
	const char *cpu;    /* of the machine that will boot it */
	const char *target; /* that machine's description, or "host" */
	bool force;	    /* to replace one that holds results */
};

/* A disk image or a netboot folder, as the loader needs. NULL if there is no such loader. */
struct medium *packed_medium(const struct pack_options *options);

/*
 * lava/lava.c
 *
 * A LAVA lab as a medium (docs/lab.md).
 */

#define TOKEN_VARIABLE "LAVA_TOKEN"
#define METHOD_NAMES "qemu, ipxe, grub or grub-efi"

/* Which devices the user means. */
struct device_choice {
	struct strlist devices;
	struct strlist types;  /* one device of each, which LAVA picks */
	struct strlist all_of; /* every working device of each of these types */
	struct strlist tags;   /* that a device of a type must have */
	const char *method;    /* or NULL */
};

struct job_settings {
	const struct bundle *bundle; /* staged */
	const char *url;	     /* where the lab's workers find the folder of files */
	const char *priority;	     /* or NULL */
	uint32_t queue_minutes;	     /* 0 for no limit */
	bool public;
	struct strlist context; /* KEY=VALUE */
};

struct farm_options {
	struct strlist operands;
	const char *output, *server, *identity, *cpu, *log;
	struct device_choice choice;
	struct job_settings settings; /* but for the bundle */
	uint32_t slots_a_job, retries;
	uint64_t poll; /* nanoseconds */
	bool dry_run, cancel, json;
};

/* The options must outlive it. */
struct medium *lava_medium(struct farm_options *options);
/* After arming, in place of driving: writes each machine's next job, and gives the files' paths. */
int lava_write_jobs(struct medium *medium, struct strlist *paths, char **files);
bool method_is_known(const char *name);

/*
 * machine/machine.c
 *
 * This machine as a medium: its own loader walks the plan, and home is its usual system.
 */

/* As they were typed; each may be NULL. */
struct machine_options {
	const char *loader, *grub_config, *boot_folder, *store;
	const char *key, *certificate; /* for Secure Boot */
	bool windows_is_off;	       /* the user's word, where it can't be seen */
};

/* The options are for arming it, and may otherwise be NULL. */
struct medium *machine_medium(const struct machine_options *options);

struct machine_survey {
	const char *loader;
	bool loader_arms;
	char *folder;  /* for the kernels, in new memory */
	uint64_t room; /* there, beyond that for a kernel update */
};

/* Makes install's checks of this machine, and writes nothing. Says what is in the way. */
int machine_survey(struct machine_survey *survey);

/* After medium_prepare(): what arming will write, and how long the sweep will take. */
void machine_print_summary(FILE *out, const struct medium *medium);
void machine_print_summary_json(const struct medium *medium, bool installed);

/* Adds the source for a report that names none: the installed sweep, or else the last saved one. */
int machine_find_source(struct strlist *sources);
/* Makes that file or folder the last saved source. */
int machine_set_last(const char *path);
/* As results_read(), but one of the sources may be the installed sweep. */
int machine_read_sources(const struct strlist *sources, struct results_list *results);

/*
 * netboot/receiver.c
 *
 * Takes datagrams, and keeps each sender's in a file of its own, so that machines never mix.
 */

/* Returns a bound socket, or says why there is none. Port 0 becomes the one that it got. */
int receiver_open(struct sockaddr_in *address);
/* Keeps the next datagram, if one comes within a second. A frame is answered once it is kept. */
int receiver_take(int fd, const char *folder);

/*
 * qemu/qemu.c
 *
 * QEMU as a medium: a disk image or a netboot folder, and a virtual machine that boots it.
 */

/* As the user gave them; NULL for the default. */
struct guest_options {
	const char *cpu, *cpus, *memory, *firmware, *disk, *accelerator;
};

struct qemu_options {
	const char *folder, *loader;
	const char *measure; /* "count" or "time" */
	struct guest_options guest;
	bool force; /* to discard the results in the folder */
};

/* NULL if there is no such loader. The options must outlive it. */
struct medium *qemu_medium(const struct qemu_options *options);
