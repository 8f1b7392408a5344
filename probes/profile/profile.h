/* Sampling a kernel's branches and functions while the loads run. */
#pragma once

#include "probes/counters/counters.h"
#include "probes/probe.h"

#include <linux/perf_event.h>
#include <stddef.h>
#include <stdint.h>

/*
 * tally.c
 *
 * How often the kernel took each branch, and ran each straight stretch of code between two.
 */

enum edge_kind {
	EDGE_RANGE,  /* from its first instruction to its last, which is a taken branch */
	EDGE_BRANCH, /* from the branch to its target */
	EDGE_KINDS,
};

/* Addresses count from _stext, so they are the same wherever KASLR has put the kernel. */
struct edge {
	uint32_t from, to;
	uint64_t count; /* 0 marks a free place in a tally */
	enum edge_kind kind;
};

/* All zero is the empty tally. */
struct edge_tally {
	struct edge *places;
	size_t capacity, count;
};

/* The kernel's own code, without its modules, where it is running. */
struct text_span {
	uint64_t start, end;
};

/* As perf_event_open() gives it. */
struct taken_branch {
	uint64_t from, to, flags;
};

/* These return 0 or -ENOMEM. */
int edge_tally_add(struct edge_tally *tally, struct edge edge);
/* Adds a sample: consecutive taken branches, the latest first. Passes over what leaves the text. */
int edge_tally_add_stack(struct edge_tally *tally, const struct text_span *text,
			 const struct taken_branch *stack, size_t depth);

/* Its tally->count edges in new memory, by kind and then by address. NULL without memory. */
struct edge *edge_tally_edges(const struct edge_tally *tally);
void edges_sort(struct edge *edges, size_t count);
void edge_tally_free(struct edge_tally *tally);

/*
 * records.c
 *
 * A load's branch profile as records (docs/store.md): writing them, and reading them back.
 */

/* What one load's edges may take. The init keeps 256 KiB of a step's records. */
#define PROFILE_MOST_BYTES (192 * KIB)
/* In hexadecimal, with its NUL. The kernel's is a SHA-1. */
#define BUILD_ID_BYTES 65

struct profile {
	char build_id[BUILD_ID_BYTES];
	uint64_t period;	/* taken branches from one sample to the next */
	uint64_t samples, lost; /* lost: those that the ring had no room for */
	struct edge_tally tally;
};

/* Emits a record "profile", and the most frequent edges that fit. Returns 0 or -ENOMEM. */
int profile_emit(struct probe_context *context, const struct profile *profile);
/* Adds the edges of a record "edges". Returns how many, -EINVAL or -ENOMEM. */
int profile_read_edges(const char *record, struct edge_tally *tally);

/*
 * identity.c
 *
 * Which kernel is running, and where: what ties a profile to one vmlinux.
 */

/* From the lines of /proc/kallsyms. -ENOENT if they lack _stext or _etext, or hide addresses. */
int identity_read_text(FILE *symbols, struct text_span *text);
/* From ELF notes, as /sys/kernel/notes and a vmlinux's .notes hold them. -ENOENT if none has it. */
int identity_read_build_id(const void *notes, size_t size, char id[BUILD_ID_BYTES]);

/*
 * profile.c
 *
 * Recording which branches the kernel takes while the loads run (docs/build.md).
 */

#define PROFILE_KEY "profile"

bool profile_is_wanted(const struct plan *plan, uint32_t variant);
/* Runs the context's probe. If that is a load of a variant with that key, samples it too. */
int profile_run_step(struct probe_context *context);
/* The room that the samples of all slots may take in the store. */
uint64_t profile_store_blocks(const struct plan *plan, size_t loads);

/* What the kernel's build adds to the prefix of a Propeller profile. */
#define PROPELLER_FOR_COMPILER "_cc_profile.txt"
#define PROPELLER_FOR_LINKER "_ld_profile.txt"

/*
 * ring.c
 *
 * The ring through which the kernel hands over the samples of one perf event.
 */

/* Twice what any CPU keeps. */
#define DEEPEST_STACK 64

union ring_record {
	struct perf_event_header header;
	struct {
		struct perf_event_header header;
		uint64_t depth;
		struct taken_branch stack[DEEPEST_STACK];
	} sample;
	struct {
		struct perf_event_header header;
		uint64_t address;
	} place;
	struct {
		struct perf_event_header header;
		uint64_t id, count;
	} lost;
};

struct ring {
	int fd;
	struct perf_event_mmap_page *control;
};

/* Samples every process on that CPU. poll() on fd wakes at a quarter full. Returns 0 or -errno. */
int ring_open(struct ring *ring, struct perf_event_attr attr, uint32_t cpu);
/* Calls take for each record that waits there, until it gives an error, which is returned. */
int ring_read(const struct ring *ring, int (*take)(const union ring_record *record, void *data),
	      void *data);
/* Adds the samples that wait there, each a branch stack and no more. Returns 0 or -ENOMEM. */
int ring_drain(const struct ring *ring, const struct text_span *text, struct profile *profile);
void ring_close(struct ring *ring);

/*
 * sampler.c
 *
 * Sampling a set of CPUs while a load is being timed. A process has at most one sampler.
 */

/* Adds a CPU, switched off. Returns 0 or -errno. */
int sampler_add(const struct perf_event_attr *attr, uint32_t cpu);
/* Called round each run, also from the processes of the load. Does nothing without a CPU. */
void sampler_switch(bool on);
/*
 * Calls body in a child, and gathers samples until that has ended. Gives its status as waitpid()
 * does. Returns 0 or -errno; after an error *status is -1 if body was never called.
 */
int sampler_follow(int (*body)(struct probe_context *context), struct probe_context *context,
		   const struct text_span *text, struct profile *profile, int *status);
void sampler_close(void);

/*
 * source.c
 *
 * Which of a machine's PMUs can sample branches, and with which event.
 */

/* The CPUs that can, as messages name them. */
#define BRANCH_SAMPLING_CPUS "Intel with LBR, Zen 3 with BRS, or Zen 4 and later with LbrExtV2"

struct branch_source {
	struct cpu_list cpus; /* empty where it serves all */
	struct perf_event_attr attr;
};

/* Returns how many there are. Free each one's cpus. The period is left to the caller. */
size_t branch_sources(const struct machine *machine, struct branch_source sources[PMU_MAX]);

/*
 * functions.c and kallsyms.c
 *
 * In which of the kernel's functions a load spends its time, for "bootvet explain".
 */

#define SAMPLES_KEY "samples"

struct function_sampler;

/*
 * Switched off. seconds is the longest that it will be on at a stretch. NULL if the sweep wants no
 * samples, or the kernel gives none.
 */
struct function_sampler *function_sampler_open(struct probe_context *context,
					       const struct cpu_list *cpus, double seconds);
void function_sampler_switch(struct function_sampler *sampler, bool on);
/* Emits the record "samples", unless metric is NULL, and frees the sampler. */
void function_sampler_close(struct function_sampler *sampler, const char *metric,
			    uint64_t operations);

struct function_samples {
	char name[96]; /* as the source has it, and then its module in brackets */
	uint64_t address, count;
};

/*
 * Names sorted addresses from the lines of /proc/kallsyms, and adds up those of one name. Returns
 * how many functions are left, with the most frequent first.
 */
size_t kallsyms_sum(FILE *symbols, struct function_samples *samples, size_t count);
