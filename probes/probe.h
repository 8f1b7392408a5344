/*
 * A probe runs on the candidate kernel, in a process of its own, and emits records. A load is a
 * probe that measures speed. A new one is a file that holds a descriptor and PROBE_REGISTER().
 */
#pragma once

#include "lib/plan.h"
#include "lib/record.h"

/* The order within a slot. Loads run when the sweep names them. */
enum probe_stage {
	PROBE_GATE,    /* before the store is opened: may this kernel be trusted to write? */
	PROBE_PREPARE, /* changes the machine for what follows */
	PROBE_OBSERVE, /* wants a machine that no load has warmed */
	PROBE_LOAD,
	PROBE_LAST, /* may leave the machine unfit for measuring */
};

enum probe_better {
	BETTER_LOWER,
	BETTER_HIGHER,
};

enum probe_severity {
	SEVERITY_NOTE,
	SEVERITY_WARN,
	SEVERITY_FAIL, /* makes the report exit 1 */
};

struct probe_context {
	const struct probe *probe;
	const char *step;	 /* the step's name in the plan */
	const struct plan *plan; /* NULL outside a sweep, where nothing may be changed */
	uint32_t variant;
	uint32_t runs; /* how often a load measures */
	/* In a sweep this wakes the init, so don't call it while measuring. */
	void (*emit)(struct probe_context *context, const struct record *record);
	void *data; /* for emit */
};

struct probe {
	const char *name;
	const char *summary;
	enum probe_stage stage;
	const char *key;     /* if set, it runs only in a sweep that sets this key, and not to 0 */
	const char *modules; /* to pack and load where the kernel has them, with spaces between */
	const char *sets;    /* a load's named sets besides "all", with spaces between */
	/* Returns 0, or what probe_skip() or probe_fail() returned. */
	int (*run)(struct probe_context *context);
	const void *data; /* for run */
};

REGISTRY_DECLARE(bootvet_probes, struct probe);
#define PROBE_REGISTER(object) REGISTRY_ADD(bootvet_probes, struct probe, object)

size_t probe_count(void);
const struct probe *probe_at(size_t index);
const struct probe *probe_find(const char *name);
bool probe_in_set(const struct probe *probe, const char *set);

/*
 * The running variant's value for a key of the sweep file (host/sweep/keys.def), or the fallback.
 */
const char *probe_setting(const struct probe_context *context, const char *key,
			  const char *fallback);
double probe_setting_number(const struct probe_context *context, const char *key, double fallback);

/* Starts a "metric" record, to which the caller may add fields before emitting it. */
void probe_metric_start(struct record *record, const char *name, const char *unit,
			enum probe_better better, double value);
/* Something that the report tells the user. The message gives the evidence and the fix. */
void probe_finding(struct probe_context *context, enum probe_severity severity, const char *id,
		   const char *format, ...) PRINTF(4, 5);
/* The kernel lacks a facility; name its CONFIG_ symbol. Returns -EOPNOTSUPP. */
int probe_skip(struct probe_context *context, const char *format, ...) PRINTF(2, 3);
/* The probe went wrong. Returns -EIO. */
int probe_fail(struct probe_context *context, const char *format, ...) PRINTF(2, 3);
/* For a gate: the slot ends as "incompatible", with nothing measured or stored. Returns -EIO. */
int probe_incompatible(struct probe_context *context, const char *format, ...) PRINTF(2, 3);
/* The slot is not what the sweep asked for, so the report keeps its numbers out of comparisons. */
void probe_exclude(struct probe_context *context, const char *format, ...) PRINTF(2, 3);
