/* How a machine is set up to idle: everything that is read once and is no counter. */
#pragma once

#include "probes/idle/model.h"
#include "probes/idle/parameters.h"

/* CPUIDLE_STATE_MAX is 10. */
#define IDLE_MAX_STATES 16
#define SYSFS_STATE SYSFS_CPU "/cpu%u/cpuidle/state%zu"
#define NO_LATENCY_LIMIT INT64_MAX

enum idle_table {
	TABLE_NONE, /* not intel_idle, or not known */
	TABLE_NATIVE,
	TABLE_ACPI,
};

enum idle_disabler {
	DISABLED_BY_NOBODY,
	DISABLED_BY_DRIVER,
	DISABLED_BY_CMDLINE,
	DISABLED_BY_USER,
};

enum core_kind {
	CORE_ANY,
	CORE_PERFORMANCE,
	CORE_EFFICIENT,
	CORE_KINDS,
};

enum state_depth {
	DEPTH_UNKNOWN,
	DEPTH_SHALLOW,
	DEPTH_DEEP,
};

/* On x86 all CPUs share one table of states. */
struct idle_state {
	size_t index; /* in sysfs */
	char name[24], desc[48];
	int hint;
	int64_t latency, residency; /* in microseconds; -1 if not known */
	struct cpu_list disabled;
	enum idle_disabler disabled_by;
	bool enabled; /* on any CPU */
	enum state_depth depth;
};

struct idle_cpu {
	uint32_t id, package;
	uint64_t core; /* the same for the threads of one core */
	enum core_kind kind;
	int64_t latency_limit; /* its own, in microseconds */
};

struct idle_package {
	uint32_t id;
	bool has_config;
	uint64_t config; /* MSR 0xE2 */
	int limit;	 /* see family_package_limit() */
};

#define PACKAGE_CONFIG_LOCKED (UINT64_C(1) << 15)

struct idle_setup {
	bool live;
	bool whole; /* what it doesn't show, the machine doesn't have */

	char vendor[16], brand[64]; /* empty if not known, as are the texts below */
	uint32_t family_number, model_number;
	const struct idle_model *model;	  /* may be NULL */
	const struct idle_family *family; /* never NULL */
	bool intel, foreign;		  /* both are false if the vendor is not known */
	bool hypervisor, lacks_mwait, hybrid;
	bool has_cpuid, has_substates;
	uint32_t substates; /* EDX of CPUID leaf 5 */

	char driver[24]; /* "none" if the kernel has none */
	char governor[24];
	bool lacks_intel_idle; /* the kernel was built without it */
	enum idle_table table;
	struct idle_state states[IDLE_MAX_STATES];
	size_t state_count;

	struct idle_cpu *cpus;
	size_t cpu_count;
	struct idle_package *packages;
	size_t package_count;

	struct idle_cmdline cmdline;
	int cmdline_error;
	int64_t latency_limit; /* of all CPUs */
	int latency_error;

	int msr_error;	 /* why none can be read, or 0 */
	bool msrs_faked; /* an emulator or a hypervisor answers in place of the CPU */
	double tsc_hz;	 /* nominal; 0 if not known */

	struct strlist driverless; /* PCI devices that could keep the package awake */
	struct strlist usb_disks;
};

int setup_read(const struct machine *machine, struct idle_setup *setup);
void setup_free(struct idle_setup *setup);

/* The enabled state with the deepest MWAIT hint. NULL if a later one without a hint may be deeper.
 */
const struct idle_state *setup_deepest(const struct idle_setup *setup);
/* Whether an enabled state is deep, or of unknown depth. */
bool setup_may_sleep_deeply(const struct idle_setup *setup);
/* The hint_depth() that the CPU offers, by CPUID leaf 5 and its family; 0 if not known. */
int setup_offered_depth(const struct idle_setup *setup);
/* Whether the state may be deep, and its description doesn't say how it is entered. */
bool depth_lacks_hint(const struct idle_state *state);
/* By name or description: one that intel_idle took from _CST or _LPI, or from its own table. */
bool state_is_intel_idles_acpi(const struct idle_state *state);
bool state_is_native(const struct idle_state *state);
/* "native", "acpi" or NULL. */
const char *table_name(enum idle_table table);
/* "driver", "cmdline", "user" or NULL. */
const char *disabler_name(enum idle_disabler disabler);
/* "all", "performance" or "efficient". */
const char *core_kind_name(enum core_kind kind);

/* The parts of setup_read(), in its order. */
int topology_read(const struct machine *machine, struct idle_setup *setup);
int states_read(const struct machine *machine, struct idle_setup *setup);
void identity_read(const struct machine *machine, struct idle_setup *setup);
void depths_find(struct idle_setup *setup);
void table_find(const struct machine *machine, struct idle_setup *setup);
int devices_read(const struct machine *machine, struct idle_setup *setup);
