/* Starting and watching QEMU. */
#pragma once

#include "lib/feature.h"
#include "lib/strlist.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

/*
 * trace.c
 *
 * QEMU's log of exceptions ("-d int"), which shows a fault even before there is a console.
 */

#define TRACE_MAX_TRAPS 64
#define INSTRUCTION_MAX_BYTES 15

/* One address at which the guest raised #UD, the invalid-opcode exception. */
struct trap {
	uint64_t address;
	uint64_t count;
	uint64_t interrupts; /* how many the guest had taken when it last raised this */
	bool user;
	uint8_t code[INSTRUCTION_MAX_BYTES];
	size_t code_size; /* 0 until somebody fetches the code, and where that fails */
};

/* All zero is a trace of nothing. */
struct trace {
	struct trap traps[TRACE_MAX_TRAPS]; /* in the order that they first came */
	size_t trap_count;
	uint64_t interrupts; /* from devices and timers */
	bool user_mode;	     /* some program has run */

	char line[160]; /* the start of the line that is being read */
	size_t line_length;
};

/* Takes more of the log, cut anywhere. */
void trace_feed(struct trace *trace, const char *text, size_t size);

/* Whether the code is one of the instructions that exist to trap, as in WARN() and BUG(). */
bool trap_is_deliberate(const struct trap *trap);
/* The first trap that is not deliberate and that the kernel didn't carry on from, or NULL. */
const struct trap *trace_fatal_trap(const struct trace *trace);

/*
 * vm.c
 *
 * One QEMU process, from its start to the first reset or power-off. It never outlives its parent.
 */

struct vm_options {
	const char *cpu; /* as QEMU's -cpu takes it */
	bool kvm;
	uint32_t memory_mib;
	uint32_t cpus;
	const struct strlist *arguments; /* what to boot: -kernel, -drive and so on */
};

enum vm_event {
	VM_OUTPUT,    /* "output" holds more of the serial console */
	VM_QUIET,     /* nothing happened until the deadline */
	VM_SIGNAL,    /* this process got a signal that it handles */
	VM_RESET,     /* the guest rebooted or triple-faulted; this and the rest are final */
	VM_POWER_OFF, /* the guest turned itself off */
	VM_KILLED,    /* QEMU was stopped from outside */
	VM_FAILED,    /* QEMU could not go on; "errors" says why */
};

struct vm {
	pid_t pid;
	int serial, monitor, stderr_fd;
	char *replies; /* what the monitor has sent and we have not read yet */
	size_t replies_size;
	enum vm_event end; /* VM_QUIET while the guest runs */

	char output[4096];
	size_t output_size;
	char errors[1024]; /* what QEMU printed, without its warnings */
	char error_line[1000];
	size_t error_length;
};

/* On failure "errors" says why, and there is nothing to stop. */
int vm_start(struct vm *vm, const struct vm_options *options);
/* Waits for the next event, at most until a time of now_ns(). All output comes before the end. */
enum vm_event vm_wait(struct vm *vm, uint64_t deadline);
/* Runs a command of QEMU's monitor, such as "info registers -a". The answer is new memory. */
char *vm_monitor(struct vm *vm, const char *command);
/* Whether every CPU is halted with interrupts off: only a reset would end that. */
bool vm_is_dead(struct vm *vm);
void vm_stop(struct vm *vm);

/* Whether this machine can run ordinary guests under KVM. */
bool kvm_usable(void);

/*
 * suspend.c
 *
 * Freezes every guest for as long as this process is suspended with Ctrl-Z.
 */

/* For vm.c, which names a guest by its monitor. The commands that this sends have an "id". */
void suspend_watch(int monitor, bool watch);
bool suspend_explains_stop(int monitor);
/* How long guests have been frozen in all. Deadlines must move by as much as this grows. */
uint64_t suspended_ns(void);

/*
 * boot.c
 *
 * One boot of a kernel under software emulation, watched until it gets somewhere or dies.
 */

struct boot_options {
	const char *cpu;
	const char *kernel, *initrd; /* paths */
	const char *cmdline;	     /* added to what the watching needs; may be NULL */
	const char *goal;	     /* the boot has succeeded once the console shows this */
	uint32_t memory_mib;
	uint32_t timeout; /* seconds */
};

enum boot_end {
	BOOT_RUNNING,
	BOOT_REACHED,
	BOOT_PANICKED, /* the console says so */
	BOOT_REFUSED,  /* the kernel's own check of the CPU stopped it */
	BOOT_RESET,
	BOOT_POWERED_OFF,
	BOOT_HALTED,  /* with interrupts off */
	BOOT_LOOPING, /* it raises the same trap again and again */
	BOOT_TIMED_OUT,
	BOOT_FAILED, /* QEMU did; vm.errors says why */
};

struct direct_boot {
	enum boot_end end;
	struct trace trace; /* with the code at each trap */
	char *console;	    /* without carriage returns; the end of it if it is long */
	double seconds;
	struct vm vm;

	const char *goal;
	int log;
	uint64_t log_offset, start, deadline, next_look; /* the deadline is less suspended_ns() */
	size_t console_size;
};

/* On failure "end" is BOOT_FAILED. */
void boot_start(struct direct_boot *boot, const struct boot_options *options);
/* Watches, at most until a time of now_ns(). Once "end" is set, QEMU is gone. */
void boot_watch(struct direct_boot *boot, uint64_t until);
/* Also stops a boot that is still running. All zero is a boot that never started. */
void boot_free(struct direct_boot *boot);

/* The last console line that holds the text, from there on, in new memory; or NULL. */
char *boot_console_line(const struct direct_boot *boot, const char *text);
/* The last line that is not empty, in new memory; or NULL. */
char *boot_last_line(const struct direct_boot *boot);

#define BOOT_PANIC_TEXT "Kernel panic - not syncing"
/* From arch/x86/boot/cpu.c and main.c. */
#define BOOT_REQUIRES_TEXT "This kernel requires"
#define BOOT_REFUSAL_TEXT "Unable to boot - please use a kernel appropriate"

/*
 * matrix.c
 *
 * A matrix: a list of QEMU CPU models, one a line. '#' starts a comment.
 */

/* The text of qemu/matrix.txt. */
extern const char matrix_default[];

/* Adds its models. -EINVAL for a line of more than one word, whose number is then in *line. */
int matrix_parse(const char *text, struct strlist *models, unsigned int *line);

/*
 * model.c
 *
 * What a QEMU CPU model has, as this machine's QEMU itself reports it.
 */

struct qemu_model {
	struct feature_set has;	    /* what the guest's CPUID shows */
	struct feature_set dropped; /* the model should have them, but QEMU can't provide them */
	char vendor[16];
	char cure[32]; /* added to its name, this avoids faults of the emulation; mostly empty */
	char errors[1024];
};

/* A format that takes the model's name and "errors". */
#define QEMU_MODEL_ERROR \
	"can't use the CPU model \"%s\": %s; \"qemu-system-x86_64 -cpu help\" lists the models"

/* Starts QEMU for a moment, to ask it. On failure "errors" says why. */
int qemu_model_read(const char *name, bool kvm, struct qemu_model *model);
