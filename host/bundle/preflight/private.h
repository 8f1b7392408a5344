/* What this folder gives to the rest of host/bundle. */
#pragma once

#include "host/build/build.h"
#include "host/kernel/kernel.h"
#include "host/target/target.h"

/*
 * preflight.c
 *
 * The pre-flight: what can be known before the first boot (docs/check.md).
 */

/*
 * Sets "rejected" in each candidate that the evidence says can't run there, or only warns if the
 * sweep has "preflight = warn". Adds what each kernel needs from the CPU to its settings.
 */
int preflight_run(const struct sweep *sweep, const struct target *target,
		  struct candidate *candidates);

/*
 * What the pre-flight's checks share: one candidate, and what has been found out about it.
 */

struct inspection {
	struct candidate *candidate;
	const struct scan_result *scan; /* of its kernel; NULL if that failed */
	struct strlist loaded_modules;	/* the files of those that a slot is sure to load */

	struct strlist problems; /* evidence that it will fail */
	struct strlist doubts;	 /* what could not be told */
};

/* The machine's CPU, where the target names one. */
struct target_cpu {
	bool known;
	struct cpu cpu;
	struct feature_set not_emulated; /* a QEMU model should have them, and doesn't */
};

void inspection_free(struct inspection *inspection);

void inspect_store(struct inspection *inspection, const struct target *target);

int target_cpu_open(const struct target *target, struct target_cpu *cpu);
/* Also puts the needs in the candidate's settings. Comes after inspect_store(). */
void inspect_instructions(struct inspection *inspection, const struct target_cpu *cpu);

/* Whether two variants have identical code and settings. */
bool are_twins(const struct inspection *a, const struct inspection *b);
