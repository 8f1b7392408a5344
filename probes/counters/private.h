/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "lib/machine.h"
#include "probes/counters/counters.h"

/*
 * perf.c
 *
 * One PMU's events, counted through perf_event_open(). Every function takes NULL for perf.
 */

struct perf;

/*
 * Counts on those of the CPUs that the PMU serves or, with NULL, in this process and its future
 * children. Starts switched off. NULL if nothing can be counted. pmu must outlive the result.
 */
struct perf *perf_open(const struct pmu *pmu, const struct cpu_list *cpus);
void perf_switch(struct perf *perf, bool on);
void perf_read(const struct perf *perf, struct pmu_counts *counts);
void perf_close(struct perf *perf);

/* As the kernel hands it out. */
struct perf_reading {
	uint64_t value, enabled_ns, running_ns;
};

/*
 * Makes up for the time in which other events had the counter; NAN if they always had. The time to
 * cover is that of an event that is never displaced. The event's own enabled_ns won't do: on a
 * hybrid CPU it runs on while the task is on the other kind of core.
 */
double perf_scale(const struct perf_reading *reading, uint64_t whole_ns);

/*
 * sensors.c
 *
 * What needs no PMU: CPU time, context switches, frequency, energy, temperature and throttling.
 */

#define SENSORS_MAX_PACKAGES 64

/* Counts that only rise. Here and below, NAN is what can't be read. */
enum sensor_count {
	SENSOR_USER_TICKS,
	SENSOR_SYSTEM_TICKS,
	SENSOR_SWITCHES,
	SENSOR_NS,
	SENSOR_COUNTS,
};

struct sensor_cpu {
	bool clocks_read;
	uint64_t aperf, mperf, tsc;
	double throttles;
	uint64_t limited_time; /* for which a power limit has held its package back */
};

struct sensors {
	const struct cpu_list *cpus;
	bool throttles_only;

	/* As they stood when the span started, or at the last poll. */
	double counts[SENSOR_COUNTS];
	struct sensor_cpu *of_cpu;
	uint64_t energy[SENSORS_MAX_PACKAGES];

	/* Over all spans. */
	double totals[SENSOR_COUNTS];
	double aperf, mperf, tsc, microjoules, throttles, celsius;
	bool limited; /* by a power limit */
};

struct sensor_summary {
	double system_share; /* of those CPUs' busy time */
	double switches;     /* of the whole machine */
	double mhz;	     /* while not idle */
	double microjoules;  /* of all packages */
	double celsius;	     /* the highest seen */
	double throttles;    /* on the CPU that had the most */
};

/* Returns 0 or -ENOMEM. */
int sensors_init(struct sensors *sensors, const struct cpu_list *cpus, bool throttles_only);
void sensors_free(struct sensors *sensors);
void sensors_start(struct sensors *sensors, const struct machine *machine, uint64_t time_ns);
void sensors_poll(struct sensors *sensors, const struct machine *machine);
/* Returns whether a CPU was throttled since the start, by heat or by a power limit. */
bool sensors_stop(struct sensors *sensors, const struct machine *machine, uint64_t time_ns);
void sensors_summarise(const struct sensors *sensors, struct sensor_summary *summary);

/* temperature.c */

/* The hottest of the CPU's own sensors, in degrees Celsius; NAN where there is none. */
double cpu_temperature(const struct machine *machine);
