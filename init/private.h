/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "lib/frame.h"
#include "lib/netconsole.h"
#include "lib/plan.h"
#include "lib/record.h"
#include "lib/store.h"

#include <poll.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <time.h>

/*
 * boot.c
 *
 * What this boot is for: the kernel's command line, and the plan in the archive.
 */

struct boot {
	uint64_t started;  /* the clock when the init began */
	uint64_t deadline; /* the clock by which the slot must end */
	time_t clock;	   /* the date when the init began, by the machine's own clock */
	char *cmdline;
	char **arguments; /* the init's own, after its name */
	bool armed;	  /* the loader has started the watchdog, and will stop it */
	bool kexec;	  /* the slot before started this kernel */
	bool shell;	  /* bootvet.shell */
	bool smoke;	  /* bootvet.smoke: say that the init runs, and power off */
	bool diskless;	  /* bootvet.store=none */
	bool power_off;	  /* bootvet.power_off: in place of each reboot */
	bool monitor;	  /* bootvet.monitor */
	char *machine;	  /* bootvet.machine, or NULL */

	uint64_t sweep;
	uint32_t slot;
	uint32_t variant;
	struct strlist records; /* the plan's */
	struct plan plan;
};

/* Returns NULL, or why no slot can run. */
const char *boot_read(struct boot *boot);
const char *boot_setting(const struct boot *boot, const char *key, const char *fallback);

/*
 * child.c
 *
 * Children under a deadline. It needs no signalfd, pidfd or timer, which a kernel may lack.
 */

enum child_event {
	CHILD_ENDED,
	CHILD_OUTPUT,	  /* fd can be read */
	CHILD_LATE,	  /* the deadline has come */
	CHILD_STOP_ASKED, /* SIGINT or SIGTERM came, or the key that stops the sweep */
};

/* Once, in PID 1: takes the signals, and a priority that no load can starve. */
void child_setup(void);
/* A fork that keeps all that. */
pid_t child_fork(void);
/* In a child, before it executes another program: undoes all that. */
void child_reset(void);

/*
 * Sleeps until one of those events, reaping every child that ends and feeding the watchdog.
 * fd may be -1, status NULL.
 */
enum child_event child_wait(pid_t child, int fd, uint64_t deadline, int *status);

/*
 * console.c
 *
 * The console. A port that takes no output delays a write for seconds, not for ever.
 */

void console_open(void);
/* Whether there is a screen that is not the console. */
bool console_has_own_screen(void);
/* A line for a person, which also goes to the screen when the console is a serial port. */
void console_say(const char *format, ...) PRINTF(1, 2);
void console_frame(const struct frame *frame);
/* Waits until all that was written has left the port. */
void console_drain(void);
/* Keeps the kernel's messages off the console, except for its death. */
void console_silence_kernel(void);

/*
 * disks.c
 *
 * Finding the one store that carries this sweep's id. Other disks are only ever read.
 */

struct disks {
	uint64_t sweep;
	struct strlist examined;
	unsigned int stores; /* how many carry the id; only if it is 1 may "store" be written */
	struct store store;
	char name[64];	  /* of the disk that holds it */
	char problem[96]; /* why a store was found and can't be used */
};

/* Looks at the disks that have appeared since the last call. */
void disks_scan(struct disks *disks);
/* Loads drivers and scans until a store shows up and no device is new, or until the deadline. */
void disks_wait_for_store(struct disks *disks, uint64_t deadline);
/* Returns NULL if the store may be written, or says why not. */
const char *disks_refusal(const struct disks *disks, char *text, size_t size);

/*
 * identity.c
 *
 * Which machine this is, so that the logs of many can be told apart.
 */

/* Adds "machine" from the command line, or else "machine_id" if the hardware offers one. */
void identity_add(const struct boot *boot, struct record *record);

/*
 * record-queue.c
 *
 * A slot's records: kept in memory, and written out between measurements.
 */

struct record_queue {
	const struct boot *boot;
	struct disks *disks; /* NULL until the store may be written, and after it has failed */
	struct strlist records;
	size_t printed, stored; /* how many of them */
	char unstored[256];	/* why records don't reach the store */
};

void record_queue_add(struct record_queue *queue, const char *record);
/* Adds a "note" record. */
void record_queue_note(struct record_queue *queue, const char *format, ...) PRINTF(2, 3);
/* Writes what is new to the store and the console, and waits until both have it. */
void record_queue_flush(struct record_queue *queue);

/*
 * kexec.c
 *
 * Starting the next slot without the firmware, from the kernels that this one carries in memory.
 */

/*
 * Loads the kernel of the next slot that the skip table allows. Returns that slot, or 0 if the
 * firmware's loader is to go on; where that is for a failure, a note says so.
 */
uint32_t kexec_load_next(struct record_queue *queue);
/* Marks that slot as tried, as a loader would. Only if this works may its kernel start. */
bool kexec_commit(const struct record_queue *queue, uint32_t slot);

/*
 * keyboard.c
 *
 * The key that stops the sweep, on the machine's own keyboard or on the serial console.
 */

/* No output holds it, so a serial line that echoes can't type it. */
#define STOP_KEY 0x03
#define STOP_KEY_NAME "Ctrl-C"
#define KEYBOARDS 2

void keyboard_load_drivers(void);
void keyboard_open(void);
/* Sets what to wait for. Until keyboard_open(), that is nothing. */
void keyboard_watch(struct pollfd watched[KEYBOARDS]);
/* Reads what was typed. Has the key been pressed, now or earlier? */
bool keyboard_stopped(void);

/*
 * klog.c
 *
 * What the kernel has to say of its own health.
 */

/* Adds the warnings and worse that the kernel has logged since the last call. */
void klog_collect(struct record_queue *queue);
/* The same for the last time, and the kernel's taint. */
void klog_finish(struct record_queue *queue);

/*
 * modules.c
 *
 * Loading the archive's modules, with libkmod. A kernel that has none is fine.
 */

/* Loads a module by name or alias, with what it depends on. -ENOENT if the archive has none. */
int modules_load(const char *name);
int modules_load_with(const char *name, const char *options);
/* Loads the drivers of devices that have appeared since the last call. Were there any such? */
bool modules_load_for_devices(void);
/* The first module that the kernel refused, and why; or NULL. */
const char *modules_first_failure(void);

/* The whole of /sbin/modprobe, as the kernel calls it. */
int modules_answer_kernel(int argc, char **argv);

/*
 * monitor.c
 *
 * With bootvet.monitor: results as lines that LAVA turns into test cases (lib/monitor.h).
 */

/* Prints the test case of a record, if it makes one. */
void monitor_record(const struct boot *boot, const char *record);
/* Says that the slot is over. Unless it is to power off, it then waits for the lab's reset. */
void monitor_leave(const struct boot *boot);

/*
 * mounts.c
 *
 * The kernel's own file systems. The init mounts no other.
 */

/* Returns NULL, or what is missing that no slot can do without. */
const char *mount_all(void);
/* Makes a device node, unless devtmpfs has. */
void ensure_node(const char *path, mode_t type, unsigned int major, unsigned int minor);

/*
 * netconsole.c
 *
 * A copy of the console that leaves by the network, where the command line asks for one.
 */

/* In PID 1, so that its last word takes the way that the slot has opened. */
void netconsole_prepare(const struct boot *boot);
/* Opens the way and sends the lines so far, or notes why it can't. */
void netconsole_start(struct record_queue *queue);
/* One whole line. It has left, and been answered if it can be, when this returns. */
void netconsole_send(const char *line, size_t size);

/*
 * network.c
 *
 * A way through the network to the netconsole's receiver, and to nothing else.
 */

/* A UDP socket on the source port, or -1. It needs no interface yet. */
int network_socket(const struct netconsole *netconsole);
/*
 * Loads the drivers, brings the interface up, and connects the socket once the next hop has
 * answered. Fills in the device's name, its address and the next hop. Returns NULL, or what failed.
 */
const char *network_connect(int fd, struct netconsole *netconsole, uint64_t deadline);

/*
 * progress.c
 *
 * How far the sweep has come, for a person at the screen.
 */

/* The first slot that reached the store. */
struct origin {
	uint32_t slot;	/* 0 if none has */
	uint64_t clock; /* the machine's own, in seconds, when that slot began */
};

/* After store_last_slot(), and before this slot writes. */
struct origin progress_origin(const struct store *store);
void progress_show(const struct boot *boot, struct origin origin);

/*
 * pstore.c
 *
 * What earlier slots left in pstore as they died.
 */

/*
 * Stores the telling lines of each dump that may be this sweep's, as "pstore" records. A dump that
 * certainly is this sweep's is then removed, since the firmware has little room for them.
 * Loading the driver also lets this slot leave a dump of its own.
 */
void pstore_collect(struct record_queue *queue, struct origin origin);

/*
 * rescue.c
 *
 * The rescue shell, on the console and on the screen. It returns when either has ended.
 */

#define FIRST_TERMINAL "/dev/tty1"

void rescue_shell(void);

/*
 * slot.c
 *
 * The work of one boot: find the store, run the steps, say how it ended.
 */

enum slot_exit {
	LEAVE_REBOOT = 0,
	LEAVE_POWER_OFF = 10,
	LEAVE_KEXEC = 11,
};

enum slot_exit slot_run(const struct boot *boot);
/* For PID 1, when slot_run() could not end the slot. It goes to the console only. */
void slot_last_word(const struct boot *boot, const char *status, const char *reason);

/*
 * step.c
 *
 * One step of a slot: a probe in a process of its own, under a deadline.
 */

enum step_result {
	STEP_OK,
	STEP_SKIP,
	STEP_FAIL,
	STEP_TIMEOUT,
	STEP_KILLED,
	STEP_STOPPED, /* from outside */
};

/*
 * Flushes the record queue before the probe starts. What the probe emits is left in it, unflushed.
 */
enum step_result step_run(struct record_queue *queue, const struct plan_step *step);
/* Loads the modules that a text names, with spaces between. Notes those that the kernel refuses. */
void step_load_modules(struct record_queue *queue, const char *names);

/*
 * watchdog.c
 *
 * The watchdog. The process that runs the slot feeds it, so it also ends a hang of that process
 * in a driver. In a process that has not started it, none of this does anything.
 */

/* Loads the drivers and starts the first hardware watchdog that works, or else softdog. */
void watchdog_start(const struct boot *boot);
/* Sees whether it counts, turns the lockup detectors off if so, and puts both on record. */
void watchdog_prove(struct record_queue *queue);
/* After this, nothing needs to wake for half of its timeout. */
void watchdog_feed(void);
/* Feeds it if that is due. Returns the earlier of the deadline and the next feeding. */
uint64_t watchdog_tend(uint64_t deadline);
/* How long the rehearsal may take; 0 unless the sweep asks for one and this is its last slot. */
uint64_t watchdog_rehearsal_time(const struct boot *boot);
/* Stops feeding the hardware's. Returns if no reset comes. */
void watchdog_rehearse(struct record_queue *queue);
/* Stops the one that no loader will. */
void watchdog_stop_spare(void);
void watchdog_stop(void);

/*
 * words.c
 *
 * The variant's words on the kernel's command line.
 */

/* Adds a finding for each that the kernel does not know. */
void words_check(struct record_queue *queue);
