/* What a load is, and the options that all loads share. */
#pragma once

#include "lib/machine.h"
#include "probes/probe.h"

#include <stddef.h>
#include <sys/types.h>

/*
 * frame/options.c
 *
 * What a sweep's keys, or the flags of "bootvet bench", say about every load.
 */

#define LOAD_MIN_WORK 0.0001
#define LOAD_MAX_WORK 1000
#define LOAD_MAX_JOBS 4096

struct load_options {
	double work;	     /* a factor on the number of operations */
	uint32_t jobs;	     /* for parallel loads; 0 leaves it to the CPU count */
	const char *pin;     /* as the key tune.pin takes it, or NULL */
	const char *scratch; /* the folder to make scratch folders in */
	const char *probes;  /* the path of this program */
	const char *busybox;
	bool counters;
};

struct load_options load_options_of_sweep(const struct probe_context *context);

/*
 * A job for each CPU, as far as there is room in RAM. With a machine, it counts the CPUs that are
 * present in place of the usable ones, so that turning some off doesn't change the work.
 */
uint32_t load_default_jobs(const struct machine *machine, size_t usable_cpus, uint64_t room);

/*
 * frame/load.c
 *
 * A built-in load says what one operation is; the frame pins it, warms it up, times it and emits
 * its metrics. A new load is one file in probes/loads/ that ends in LOAD_REGISTER().
 *
 * Each case of a load runs in a fresh process, in an empty scratch folder. When it ends, its
 * processes and files go. So a load keeps its state in static variables and frees nothing.
 */

#define PAGE_BYTES 4096UL
#define LOAD_MAX_FIGURES 4

enum load_unit {
	LOAD_NS, /* an operation takes */
	LOAD_US,
	LOAD_MB_PER_S, /* 10^6 bytes a second, an operation moving the case's bytes */
};

/* One size or kind of a load, with a metric of its own. */
struct load_case {
	const char *name; /* the metric is LOAD-NAME; with NULL it is named as the load */
	uint64_t rounds;  /* in a run at work = 1 */
	size_t bytes;
	uint32_t jobs; /* the processes or threads at work; 0 means one */
	const void *data;
	bool uncounted; /* has no counters, to keep the records of a load with many cases short */
};

struct load_run {
	struct probe_context *context;
	const struct load_options *options;
	const struct load_case *part;
	const struct cpu_list *cpus;

	/* prepare() may change these two. */
	uint32_t jobs;
	uint64_t operations; /* in a round, over all jobs; 1 at first */
};

struct load {
	enum load_unit unit;
	const struct load_case *cases; /* LOAD_CASES() */
	const char *needs;	       /* the CONFIG_ symbol that load_error() names in a skip */
	bool parallel;		       /* gets every CPU, and "jobs" jobs; else all share one CPU */
	bool control;		       /* never enters the kernel */
	bool stays_outside;	       /* of the kernel, so that there is nothing to count */
	bool forks;		       /* in each round */
	bool curve;		       /* a case is a point, left out where RAM is too small */
	uint32_t slices;	       /* where the usual number would make them too short */
	uint32_t counted_factor;       /* on its slices, where a rare refill would show */
	uint64_t most_rounds;	       /* in one call of work(), where each takes up memory */

	/*
	 * work() does that many rounds, and is the only one that is timed or required. before() and
	 * after() go round each call of it. They return 0, or what load_error(), load_wrong() or
	 * probe_skip() returned.
	 */
	int (*prepare)(struct load_run *run);
	int (*before)(struct load_run *run, uint64_t count);
	int (*work)(struct load_run *run, uint64_t count);
	int (*after)(struct load_run *run, uint64_t count);

	/* For a load that times itself: after a run, a value for each metric LOAD-FIGURE. */
	const char *figures[LOAD_MAX_FIGURES];
	void (*read_figures)(double values[LOAD_MAX_FIGURES]);
};

#define LOAD_CASES(...) ((const struct load_case[]){ __VA_ARGS__, { 0 } })

/* Takes the load, then fields of its struct probe: name, summary, sets, modules. */
#define LOAD_REGISTER(object, ...) \
	static const struct probe object##_probe = { \
		.stage = PROBE_LOAD, .run = load_step, .data = &(object), __VA_ARGS__ \
	}; \
	PROBE_REGISTER(object##_probe)

/* Runs the context's load, with the sweep's options or with these. */
int load_step(struct probe_context *context);
int load_measure(struct probe_context *context, const struct load_options *options);

/* A call failed and set errno: a skip if the kernel lacks the facility, else a failure. */
int load_error(struct load_run *run, const char *call);
/* The load's check of its own result failed. */
int load_wrong(struct load_run *run, const char *what);

/* Zeroed memory that starts on a huge page's boundary, or NULL with errno set. */
void *load_memory(size_t size);

/* Makes the compiler assume that all memory is read and written here. */
static inline void load_keep(const void *pointer)
{
	__asm__ volatile("" : : "r"(pointer) : "memory");
}

/* The next of a fixed sequence (Marsaglia's xorshift). The state must not be 0. */
static inline uint64_t load_random(uint64_t *state)
{
	*state ^= *state << 13;
	*state ^= *state >> 7;
	*state ^= *state << 17;
	return *state;
}

/* frame/counting.c */

bool count_is_wanted(const struct probe_context *context);
/* Closes the plugin's window, and emits the record that the host makes a metric of. */
void count_finish(struct probe_context *context, const char *name, uint64_t operations,
		  uint32_t jobs);

/* frame/median.c */

/* Sorts at least one value, and returns the median. */
double sort_to_median(double *values, size_t count);
