/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "lib/feature.h"
#include "lib/machine.h"
#include "probes/probe.h"

/*
 * child.c
 *
 * Trying something that may fault, in a process of its own.
 */

/* What run_in_child() adds to the number of the signal that ended the child. */
#define CHILD_SIGNALLED 128

/* Returns the function's result (0 to 127), CHILD_SIGNALLED plus a signal, or a negative errno. */
int run_in_child(int (*function)(const void *data), const void *data);

/*
 * exercise.c
 *
 * Running one instruction of a feature, to see that what is advertised works.
 */

/* Whether a program can try the feature. Most that it can't are for the kernel alone. */
bool exercise_exists(enum feature feature);

/* Runs it in a child. Returns 0, the signal that ended the child, or a negative errno. */
int exercise_run(enum feature feature);

/* Of what a CPU has, what the running kernel has turned on and offers to programs. */
struct feature_set exercise_offered(const struct machine *machine, uint32_t cpu,
				    struct feature_set has);

/*
 * vectors.c
 *
 * Whether a program's vector registers survive the kernel. They don't if kernel code uses them
 * outside kernel_fpu_begin(), or if a context switch saves too little.
 */

struct vector_damage {
	char register_name[8]; /* "ymm3"; empty if every register survived */
	char event[40];	       /* what it didn't survive: "a context switch" */
};

/*
 * Fills the widest registers that the features allow, and compares them after each of some system
 * calls, page faults and context switches. Returns 0 if it could try, or a negative errno.
 */
int vectors_check(struct feature_set offered, struct vector_damage *damage);
/* Holds the registers for some ticks of the slowest timer, so that interrupts get their turn. */
void vectors_linger(struct feature_set offered, struct vector_damage *damage);
/* Fails the slot, and takes it out of the comparison. */
void vectors_report(struct probe_context *context, const struct vector_damage *damage);
