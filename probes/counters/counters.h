/* What is counted around each load. */
#pragma once

#include "lib/machine.h"
#include "probes/probe.h"

/* cooldown.c */

/*
 * Call this before a load. It waits as the keys cooldown.seconds and cooldown.celsius say, and
 * emits a finding if the CPU stays too warm. Without them, and outside a sweep, it does nothing.
 */
void cooldown_wait(struct probe_context *context);

/*
 * counters.c
 *
 * What the hardware and the kernel count while a load runs (docs/loads.md):
 *
 *	cooldown_wait(context);                      (probes/counters/counters.h)
 *	pin_take(probe_setting(context, "tune.pin", NULL), &cpus);   (probes/tunes/tunes.h)
 *	counters = counters_open(context, &cpus);
 *	for each run:
 *		counters_start(counters);
 *		fork, and wait, with a counters_poll() every few seconds
 *		throttled = counters_stop(counters);
 *	if (counters_have_events(counters))
 *		one more run, between two calls of counters_switch_events()
 *	counters_emit(counters, "build", runs, "run");
 *	counters_close(counters);
 *
 * Nothing here fails: what can't be counted is absent. Every function takes NULL for counters.
 */

struct counters;

/*
 * In a sweep this counts all that those CPUs do, which adds nothing to a fork or a context switch.
 * Outside one, the PMU follows this process and the children that it starts from now on.
 * With "counters = off" it only watches for throttling. cpus must outlive the result.
 */
struct counters *counters_open(struct probe_context *context, const struct cpu_list *cpus);
/* The same, with the choice of "counters" made by the caller. */
struct counters *counters_open_as(struct probe_context *context, const struct cpu_list *cpus,
				  bool wanted);
void counters_close(struct counters *counters);

/* The counts of every span from a start to a stop add up. */
void counters_start(struct counters *counters);
/* In a long span: catches the peak temperature, and the energy counter before it wraps twice. */
void counters_poll(struct counters *counters);
/* Returns whether a CPU was throttled in this span; add throttled=1 to that run's metrics. */
bool counters_stop(struct counters *counters);

/*
 * The PMU has fewer counters than events, and the kernel takes turns among them at each tick. That
 * costs more at a higher HZ, so the events are counted in one run that is not timed.
 */
bool counters_have_events(const struct counters *counters);
void counters_switch_events(struct counters *counters, bool on);

/*
 * Emits metrics NAME.COUNTER of role "counter", in under 3 KB, and a finding if a power limit held
 * the CPU back. Counts are for one "per", of which a run has that many.
 */
void counters_emit(struct counters *counters, const char *name, double in_a_run, const char *per);

/*
 * pmu.c
 *
 * Which events to ask each of the CPU's PMUs for, and what their counts come to.
 */

#define PMU_MAX 3 /* P-cores, E-cores and low-power E-cores */

enum pmu_count {
	/* The plain counts: each in user mode, then in the kernel. */
	PMU_INSTRUCTIONS = 0,
	PMU_CYCLES = 2,
	PMU_ICACHE_MISSES = 4,
	PMU_ITLB_MISSES = 6,
	PMU_BRANCH_MISSES = 8,
	PMU_PLAIN_COUNTS = 10,

	/* Issue slots, for TopDown, in both modes together. No CPU has all of these. */
	PMU_SLOTS = PMU_PLAIN_COUNTS,
	PMU_RETIRING,
	PMU_FRONTEND,
	PMU_BACKEND,
	PMU_BAD_SPECULATION,
	PMU_ISSUED,
	PMU_RECOVERY,
	PMU_COUNTS,
};

struct pmu_event {
	bool present;
	bool grouped;	 /* can only be read in a group that PMU_SLOTS leads */
	bool whole_core; /* counts for all threads of the core, and its scale expects each counted
			  */
	uint32_t type;
	uint64_t config;
	double scale;
};

/*
 * The factor for a whole_core event on that CPU: its core's threads over those that are counted.
 * counted is NULL where a process is followed, whose sibling thread is taken to be idle.
 */
double pmu_core_factor(const struct machine *machine, uint32_t cpu, const struct cpu_list *counted);

struct pmu {
	struct cpu_list cpus; /* empty where it serves all */
	struct pmu_event events[PMU_COUNTS];
};

/* Returns how many there are. On a hybrid CPU, the P-cores' is the first. Free each one's cpus. */
size_t pmu_describe(const struct machine *machine, struct pmu pmus[PMU_MAX]);

/* Here and below, NAN is what was not counted. */
struct pmu_counts {
	double of[PMU_COUNTS];
};

struct topdown {
	double retiring, bad, frontend, backend;
};

struct pmu_summary {
	double plain[PMU_PLAIN_COUNTS];
	struct topdown topdown; /* shares of all slots */
	double e_core_share;	/* of the cycles */
};

/* Adds up the PMUs that did any work. What one of those didn't count is NAN, not a part. */
void pmu_summarise(const struct pmu_counts *counts, size_t pmu_count, struct pmu_summary *summary);
