/* The idle probe: what it reads, what it measures and how it judges. */
#pragma once

#include "lib/machine.h"
#include "lib/strlist.h"
#include "probes/probe.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * model.c
 *
 * What differs between Intel's CPU models: their counters, units, limits and idle states.
 */

#define MSR_PLATFORM_INFO 0xce
#define MSR_PKG_CST_CONFIG_CONTROL 0xe2

enum idle_counter {
	/* Of a CPU */
	COUNTER_TSC,
	COUNTER_APERF,
	COUNTER_MPERF,
	COUNTER_SMI,
	/* Of a core */
	COUNTER_CC1,
	COUNTER_CC3,
	COUNTER_CC6,
	COUNTER_CC7,
	/* Of a package */
	COUNTER_PC2,
	COUNTER_PC3,
	COUNTER_PC6,
	COUNTER_PC7,
	COUNTER_PC8,
	COUNTER_PC9,
	COUNTER_PC10,
	COUNTER_COUNT,
};

#define COUNTER_BIT(counter) (1U << (counter))

struct idle_counter_kind {
	const char *name;
	const char *pmu, *event;
	uint32_t msr; /* on most models: see family_counter_msr() */
	int level;    /* 6 for C6 and PC6 */
};

extern const struct idle_counter_kind idle_counter_kinds[COUNTER_COUNT];

/* From C6 and PC6 on, the power to the core or to most of the package is cut. */
#define DEEP_LEVEL 6

enum family_trait {
	RAPL_PACKAGE = 1 << 0,
	RAPL_CORES = 1 << 1,
	RAPL_GRAPHICS = 1 << 2,
	RAPL_DRAM = 1 << 3,
	RAPL_FIXED_DRAM_UNIT = 1 << 4, /* 2^-16 J, whatever the unit register says */
	RAPL_MICROJOULES = 1 << 5,     /* the unit is 2^N microjoules, not 2^-N joules */
	PC6_AT_PC7 = 1 << 6,
	CC6_OF_XEON_PHI = 1 << 7,
	ODD_BUS_CLOCK = 1 << 8, /* it is not 100 MHz */
};

struct idle_family {
	uint32_t counters; /* the residency counters, as COUNTER_BIT()s */
	uint32_t traits;
	int deepest_hint;      /* that the family's parts offer; NO_HINT if not known */
	const uint8_t *limits; /* for family_package_limit() */
};

struct idle_model {
	uint32_t number; /* in family 6; see IN_FAMILY() for the others */
	const char *name;
	const struct idle_family *family;
	const char *table_in; /* a Linux release whose intel_idle has a table for it, or NULL */
};

/* The Linux release against which a table_in of NULL was checked. */
#define MODELS_CHECKED_AGAINST "7.2"

#define NO_HINT (-1)
#define LIMIT_UNKNOWN (-1)
#define LIMIT_NONE 127

/* NULL if it is not known. */
const struct idle_model *model_find(uint32_t family, uint32_t number);
/* The model of family 6 with the same cores, whose table in intel_idle suits it; or 0. */
uint32_t model_with_same_cores(uint32_t family, uint32_t number);
/* Linux's name for a model of its generation that has a table, to try in its place; or NULL. */
const char *model_nearest_table(const struct idle_model *model);
/* The registers that Intel's recent models share, to try on a newer one. */
extern const struct idle_family family_unknown;

/* 0 if the family lacks the counter. */
uint32_t family_counter_msr(const struct idle_family *family, enum idle_counter counter);
/* The level of its deepest package state; 0 if it counts none. */
int family_deepest_package(const struct idle_family *family);
/* The deepest package level that MSR 0xE2 allows, LIMIT_NONE or LIMIT_UNKNOWN. */
int family_package_limit(const struct idle_family *family, uint64_t config);

/* The C-state of an MWAIT hint as CPUID leaf 5 counts them: 1 for 0x00 and 0x01, 7 for 0x60. */
static inline int hint_depth(int hint)
{
	return hint == NO_HINT ? 0 : (((hint >> 4) & 0xf) + 1) & 0xf;
}

/*
 * parameters.c
 *
 * What the kernel's command line says about idle.
 */

enum idle_parameter {
	PARAMETER_IDLE,
	PARAMETER_CPUIDLE_OFF,
	PARAMETER_MAX_CSTATE,
	PARAMETER_STATES_OFF,
	PARAMETER_NO_ACPI,
	PARAMETER_NO_NATIVE,
	PARAMETER_TABLE,
	PARAMETER_ACPI_MAX_CSTATE,
	PARAMETER_NO_CST,
	PARAMETER_ACPI,
	PARAMETER_NOHZ,
	PARAMETER_COUNT,
};

struct idle_cmdline {
	bool given[PARAMETER_COUNT];
	char values[PARAMETER_COUNT][24];
};

/* The words that are the kernel's own, with '_' for '-' in their names. */
int parameters_split(const char *text, struct strlist *words);
/* Returns -ENOENT if the command line itself is absent; sysfs may have shown some of it even so. */
int parameters_read(const struct machine *machine, struct idle_cmdline *cmdline);

const char *parameter_name(enum idle_parameter parameter);
bool parameter_is(const struct idle_cmdline *cmdline, enum idle_parameter parameter,
		  const char *value);
/* Given as a switch that is on. */
bool parameter_on(const struct idle_cmdline *cmdline, enum idle_parameter parameter);
/* -1 if it is not given, or is no number. */
long parameter_number(const struct idle_cmdline *cmdline, enum idle_parameter parameter);

/*
 * setup.c
 *
 * How a machine is set up to idle: everything that is read once and is no counter.
 */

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

enum blocker_kind {
	BLOCKER_HELD,
	BLOCKER_ACTIVE,
	BLOCKER_ASPM,
	BLOCKER_APST,
	BLOCKER_SATA,
	BLOCKER_LTR,
	BLOCKER_S0IX,
	/* These take a window on the live machine. */
	BLOCKER_WAKEUP,
	BLOCKER_PROCESS,
	BLOCKER_KINDS,
};

struct idle_setup {
	bool live;
	bool whole;	 /* what it doesn't show, the machine doesn't have */
	bool may_be_cut; /* a paste ends within its list of states, and deeper ones may follow */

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
	struct strlist blockers[BLOCKER_KINDS]; /* what else could */
};

int setup_read(const struct machine *machine, struct idle_setup *setup);
void setup_free(struct idle_setup *setup);

/*
 * The enabled state with the deepest MWAIT hint. NULL if a later one without a hint may be deeper.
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
/* Where a line that starts with the key, such as "DRIVER=", goes on; or NULL. */
const char *uevent_value(const char *uevent, const char *key);

/*
 * blockers.c and activity.c
 *
 * What may keep a package awake.
 */

/* Reads anew those that need no window. */
void blockers_read(const struct machine *machine, struct idle_setup *setup);
void blocker_add(struct idle_setup *setup, enum blocker_kind kind, const char *format, ...)
	PRINTF(3, 4);
/* Adds the conditions of the shallowest S0ix state that pmc_core last saw unmet. */
void blockers_of_s0ix(const struct machine *machine, struct strlist *names);

struct activity_count {
	enum blocker_kind kind;
	char id[24], name[48];
	uint64_t count; /* of events, or of hundredths of a second on a CPU */
};

struct activity {
	struct activity_count *counts;
	size_t count;
};

void activity_read(const struct machine *machine, struct activity *activity);
/* Adds the busy ones to the setup's blockers, the busiest first. It uses after up. */
void activity_blame(const struct activity *before, struct activity *after, double seconds,
		    struct idle_setup *setup);
void activity_free(struct activity *activity);

/*
 * energy.c
 *
 * RAPL's energy counters, through the powercap driver or else from their registers.
 */

enum energy_domain {
	ENERGY_PACKAGE,
	ENERGY_CORES,
	ENERGY_GRAPHICS,
	ENERGY_DRAM,
	ENERGY_PLATFORM,
	ENERGY_DOMAINS,
};

struct energy_meter {
	char id[32]; /* the same in each reading */
	uint32_t package;
	enum energy_domain domain;
	double joules;
	double range; /* at which it wraps around; 0 if not known */
};

struct energy_reading {
	struct energy_meter *meters;
	size_t count;
	int error; /* why powercap gave nothing */
};

#define ALL_PACKAGES UINT32_MAX

int energy_read(const struct machine *machine, const struct idle_setup *setup,
		struct energy_reading *reading);
void energy_free(struct energy_reading *reading);

/* NAN if a counter is absent, is dead, or may have wrapped around more than once. */
double energy_watts(const struct energy_reading *before, const struct energy_reading *after,
		    double seconds, uint32_t package, enum energy_domain domain);
/* "package", "cores", "graphics", "dram" or "platform". */
const char *energy_domain_name(enum energy_domain domain);

/*
 * interrupts.c
 *
 * The interrupts that came most often between two readings of /proc/interrupts.
 */

#define TOP_INTERRUPTS 5

struct interrupt {
	char id[8]; /* a number, or such as LOC */
	char name[64];
	double count; /* on all CPUs */
};

/* Fills in at most TOP_INTERRUPTS, the most frequent first, and returns how many. */
size_t interrupts_top(const char *before, const char *after, struct interrupt *top);

/*
 * quiet.c
 *
 * Lets devices and the display sleep, as a full system would, and puts them back. Sweeps only.
 */

struct quiet {
	struct strlist undo; /* a path, then the value to put back */
	size_t devices, displays;
};

/* sysfs is where that is mounted. What can't be changed is left as it is. */
void quiet_begin(const char *sysfs, struct quiet *quiet);
/* Waits for the PCI devices whose drivers suspend them after a delay, for at most that long. */
void quiet_wait(const char *sysfs, double seconds);
void quiet_end(struct quiet *quiet);

/*
 * timers.c
 *
 * The timer sweep: sleeps of many lengths, which states they enter, and how late they end.
 */

#define TIMER_MAX_STEPS (9 + IDLE_MAX_STATES)
/* The step that stands for all: long enough for any state, short enough for many sleeps. */
#define TIMER_TYPICAL_US 10000
/* More than a sweep takes for one kind of core. */
#define TIMER_SWEEP_SECONDS 3

struct timer_step {
	uint32_t sleep_us;
	uint32_t sleeps;
	double median_us, worst_us; /* from the timer's due time until the sleeper runs */
	uint64_t entries[IDLE_MAX_STATES];
};

struct timer_sweep {
	uint32_t cpu;
	enum core_kind kind;
	struct timer_step steps[TIMER_MAX_STEPS];
	size_t step_count;
};

struct idle_timers {
	struct timer_sweep sweeps[CORE_KINDS];
	size_t count;
};

/* The lengths in microseconds, rising: fixed ones, and one that suits each enabled state. */
size_t timers_plan(const struct idle_setup *setup, uint32_t *lengths);
/* On the live machine, on one CPU of each kind. */
void timers_run(const struct idle_setup *setup, struct idle_timers *timers);

uint64_t timers_entries(const struct idle_timers *timers, size_t state);
/* The state that a step entered most, or NULL. */
const struct idle_state *timer_step_state(const struct idle_setup *setup,
					  const struct timer_step *step);

/*
 * silicon.c
 *
 * The CPU's own counters, through the msr driver or else through the kernel's PMUs.
 */

struct silicon_counts {
	uint32_t known; /* COUNTER_BIT()s */
	uint64_t values[COUNTER_COUNT];
};

/* With no events open, it reads MSRs. */
struct silicon_source {
	int (*events)[COUNTER_COUNT]; /* a row for each of the setup's CPUs; below 0 if not open */
	size_t rows;
};

/* Turns to the PMUs where MSRs can't be read, or where the kernel knows the model and we don't. */
void silicon_open(const struct machine *machine, const struct idle_setup *setup,
		  struct silicon_source *source);
void silicon_close(struct silicon_source *source);

/* Reads the TSC, and the counters of the setup's CPU of that index: its own and its core's. */
void silicon_read_cpu(const struct machine *machine, const struct idle_setup *setup,
		      const struct silicon_source *source, size_t index,
		      struct silicon_counts *values);
void silicon_read_package(const struct machine *machine, const struct idle_setup *setup,
			  const struct silicon_source *source, uint32_t package,
			  struct silicon_counts *values);

/* How far a counter went, across a wrap-around. NAN if it is absent or went backwards. */
double silicon_advance(const struct silicon_counts *before, const struct silicon_counts *after,
		       enum idle_counter counter);
/* The same as a share of the TSC's advance. */
double silicon_share(const struct silicon_counts *before, const struct silicon_counts *after,
		     enum idle_counter counter);

/*
 * sample.c
 *
 * Every counter of a machine at one moment.
 */

enum state_count {
	STATE_TIME, /* in microseconds */
	STATE_USAGE,
	STATE_ABOVE, /* entries for which it was too deep */
	STATE_BELOW, /* entries for which a deeper one would have been better */
	STATE_COUNTS,
};

struct cpu_sample {
	double states[IDLE_MAX_STATES][STATE_COUNTS]; /* NAN where absent */
	struct silicon_counts counters;
};

struct idle_sample {
	/* Seconds on a clock of the machine, at the CPUs' turn and at the energy's; may be NAN. */
	double cpus_at, energy_at;
	struct cpu_sample *cpus; /* in the order of the setup's */
	struct silicon_counts *packages;
	struct energy_reading energy;
	char *interrupts; /* may be NULL */
};

/* Reading wakes every CPU, so what that would disturb most is read nearest to the window. */
enum sample_side {
	SAMPLE_BEFORE,
	SAMPLE_AFTER,
};

int sample_take(const struct machine *machine, const struct idle_setup *setup,
		const struct silicon_source *source, enum sample_side side,
		struct idle_sample *sample);
void sample_free(struct idle_sample *sample);

/*
 * window.c
 *
 * What happened between two samples. A number that is not known is NAN. Shares are 0 to 1.
 */

/* All cores, or those of one kind. */
struct core_group {
	size_t cpu_count;

	/* What the kernel asked for */
	double counts[IDLE_MAX_STATES][STATE_COUNTS];
	double idle_share[IDLE_MAX_STATES]; /* of the idle time */
	double asked_deep;		    /* of the idle time */
	double wakeups;			    /* a second, on all its CPUs */

	/* What the silicon did, as shares of all the time */
	double residency[COUNTER_COUNT]; /* from COUNTER_CC1 to COUNTER_CC7 */
	double deep;
	double busy; /* by MPERF, or else by the kernel's idle time */
	double busy_mhz;
};

struct package_window {
	double residency[COUNTER_COUNT]; /* from COUNTER_PC2 on */
	double deep;
	double watts[ENERGY_DOMAINS];
};

enum window_kind {
	WINDOW_NONE,
	WINDOW_SINCE_BOOT, /* one sample, so only the kernel's counts */
	WINDOW_MEASURED,
};

struct idle_window {
	enum window_kind kind;
	double seconds;
	struct core_group groups[CORE_KINDS];
	struct package_window *packages; /* in the order of the setup's */
	double package_deep;		 /* the least of them */
	double watts[ENERGY_DOMAINS];
	double smis;
	struct interrupt interrupts[TOP_INTERRUPTS];
	size_t interrupt_count;
	bool has_interrupts, has_meters;
	int energy_error;

	bool by_tool; /* another tool measured it, and there are no samples */
	/* From pmc_core: the deepest level that the package was in at all, 0 if it was in none. */
	bool has_package_reach, reach_since_boot;
	int package_reach;
};

/* A quiet machine that is well is far above these: its cores are deep for over 90% of the time. */
#define LEAST_CORE_DEEP 0.5
#define LEAST_PACKAGE_DEEP 0.1
/* Between the two it sleeps, and badly. */
#define GOOD_PACKAGE_DEEP 0.5

/*
 * Both samples must have been taken with this setup. Without before, the window starts at boot;
 * without either, nothing is known. Returns -ERANGE if after is not later than before in one boot.
 */
int window_between(const struct idle_setup *setup, const struct idle_sample *before,
		   const struct idle_sample *after, struct idle_window *window);
void window_free(struct idle_window *window);

/* The share of all the time that the cores slept deeply: by the silicon, or else by the kernel. */
double window_core_deep(const struct idle_window *window);

/*
 * study.c
 *
 * All that was found out about how a machine idles: what was read, measured and judged.
 */

#define IDLE_MAX_FINDINGS 40
#define IDLE_MAX_ABSENCES 15
/* USB devices suspend after 2 s, and many graphics and sound drivers wait as long or longer. */
#define IDLE_DEFAULT_SETTLE 5
#define IDLE_DEFAULT_WINDOW 10
#define IDLE_MAX_SECONDS 600
/* What can be demanded. */
#define IDLE_DRIVERS "intel_idle acpi_idle haltpoll none"
#define IDLE_TABLES "native acpi"

/* From best to worst. */
enum idle_verdict {
	IDLE_PASS,
	IDLE_UNKNOWN,
	IDLE_WARN,
	IDLE_FAIL,
};

struct idle_finding {
	const char *id;
	enum probe_severity severity;
	bool of_machine;   /* the firmware is the cause, so it holds under every kernel */
	char headline[88]; /* empty where the name of the driver says it all */
	char message[768];
};

struct idle_absence {
	const char *what, *reason;
};

/* What the user insists on. NULL and NAN demand nothing. */
struct idle_demands {
	const char *driver, *table;
	double core_deep, package_deep; /* least shares */
	double watts;			/* most, for all packages together */
};

struct idle_study {
	struct idle_setup setup;
	struct idle_window window;
	struct idle_timers timers;
	bool in_sweep; /* nothing else runs, and the devices were told to sleep */

	struct idle_finding findings[IDLE_MAX_FINDINGS];
	size_t finding_count;
	enum idle_verdict verdict, core_verdict, package_verdict;
};

/* False where a window would show nothing but interrupts, as in most virtual machines. */
bool study_can_measure(const struct idle_study *study);
/* These fill in the window of a study that has its setup. This one sleeps, on the live machine. */
int study_measure(struct idle_study *study, double settle, double seconds);
/* earlier may be NULL. Returns -ERANGE if the order is wrong. */
int study_compare(struct idle_study *study, const struct machine *earlier,
		  const struct machine *later);
void study_free(struct idle_study *study);

/* Fills in the findings and verdicts. It reads nothing more from the machine. */
void study_judge(struct idle_study *study, const struct idle_demands *demands);
/* The worst finding that has a headline, unless one without is worse; or NULL. */
const struct idle_finding *study_headline(const struct idle_study *study);
/* What could not be read, and why. Returns how many. */
size_t study_absences(const struct idle_study *study, struct idle_absence *absences);

const char *idle_verdict_name(enum idle_verdict verdict);
const char *idle_severity_name(enum probe_severity severity);
/* A share from "90%" or "0.9". Returns NULL, or what is wrong. */
const char *idle_parse_share(const char *text, double *share);

/*
 * records.c
 *
 * A study as the records of a slot. docs/idle.md lists them.
 */

/* Their number doesn't grow with the CPUs, packages or devices. */
void study_emit(struct probe_context *context, const struct idle_study *study,
		const struct quiet *quiet);
