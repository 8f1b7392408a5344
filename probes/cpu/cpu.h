/* The cpu probe, and what it reads of a processor. */
#pragma once

#include "lib/feature.h"
#include "lib/machine.h"
#include "probes/probe.h"

/*
 * processor.c
 *
 * What a machine's CPU is, and what all of its cores can run.
 */

/* All zero is a processor of which no core has been read. */
struct processor {
	char vendor[16]; /* "GenuineIntel"; these three are empty where they are not known */
	char model[64];
	char hypervisor[16];
	uint32_t family, model_id, stepping; /* family is 0 where they are not known */
	uint32_t package_threads;	     /* what CPUID counts, whatever the kernel brought up */

	uint32_t cores; /* how many logical CPUs were read */
	bool hybrid;
	struct feature_set has;	    /* on every core */
	struct feature_set unknown; /* the source doesn't tell, and no core is known to lack them */
	struct feature_set on_some; /* on at least one core */
	uint32_t core_type;	    /* the first core's, from CPUID leaf 0x1a */
};

/* What it means when the machine has no value for a subleaf above 0. */
enum absent_subleaf {
	ABSENT_SUBLEAF_IS_ZERO,	   /* a capture leaves those out */
	ABSENT_SUBLEAF_IS_UNKNOWN, /* some dump formats never hold them */
};

/* Reads one logical CPU's CPUID. -ENODATA if leaf 0 or 1 is missing. */
int processor_read_core(const struct machine *machine, uint32_t cpu, enum absent_subleaf absent,
			struct processor *core);
/* Reads every online CPU that this process may run on. -ENODATA if none has its CPUID there. */
int processor_read(const struct machine *machine, enum absent_subleaf absent,
		   struct processor *processor);
/* Narrows a processor to what one more core has too. The first core gives the identity. */
void processor_add_core(struct processor *processor, const struct processor *core);

/* Of the features, those that some core is known to lack. */
struct feature_set processor_lacks(const struct processor *processor, struct feature_set features);

/*
 * probe.c
 *
 * The cpu probe, and what the pre-flight tells it through a variant's settings in the plan.
 */

/* The features that the kernel uses without a guard, with spaces between. */
#define CPU_NEEDS_KEY "cpu.needs"
/* How the kernel accounts CPU time: "tick" or "virt". */
#define CPU_ACCOUNTING_KEY "cpu.accounting"

/*
 * Emits the "cpu" and "mitigation" records of a machine, and compares each of its cores with the
 * variant's needs. Returns what the probe is to return; *processor is set if that is 0.
 */
int cpu_probe_describe(struct probe_context *context, const struct machine *machine,
		       struct processor *processor);

/*
 * guard.c
 *
 * The vector registers around the later steps. Damage becomes a finding.
 */

/* Repeats the cpu probe's test. To linger takes 25 ms, and tests interrupts too. */
void vectors_recheck(struct probe_context *context, bool linger);
/* Marks the upper half of each ymm register. That slows some code, so never do it while timing. */
void vectors_mark(const struct probe_context *context);
void vectors_check_mark(struct probe_context *context);
