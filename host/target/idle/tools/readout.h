/* What other tools print about idle states, and the readers of each. */
#pragma once

#include "host/target/target.h"

/* A reader empties the lines that it takes. */
struct lines {
	char **items;
	size_t count;
	bool ends_open; /* the last has no line end, so it may be cut short */
};

/* Of the figures for several CPUs, packages or intervals. */
struct mean {
	double sum;
	size_t count;
};

void mean_add(struct mean *mean, double value);
/* NAN if nothing was added. */
double mean_of(const struct mean *mean);

struct readout {
	size_t tool_count; /* that had a part in the paste */

	/* Settings and the kernel's totals, as lines of a capture. */
	FILE *out;
	char *text;
	size_t size;
	bool states_whole; /* the tool said how many states there are, and all are there */

	/* What a tool measured, as shares of all the time. COUNTER_MPERF is the busy time. */
	bool measured;
	struct mean residency[COUNTER_COUNT], busy_mhz, watts[ENERGY_DOMAINS];
	/* The tool would have shown any deeper counter. */
	bool cores_whole, package_whole;
	struct {
		char name[24];
		struct mean share;
	} states[IDLE_MAX_STATES];
	size_t state_count;

	/* The package's microseconds in each state since boot; NAN where they are not known. */
	double package_us[COUNTER_COUNT];
};

void readout_init(struct readout *readout);
void readout_free(struct readout *readout);
/* All that has been written to out. */
const char *readout_capture(struct readout *readout);

/* These take a percentage as it is printed, and pass over what is none. */
void readout_add_state(struct readout *readout, const char *name, const char *percent);
void readout_add_counter(struct readout *readout, enum idle_counter counter, const char *percent);
/* The counter of a core's or a package's state, by a number such as "6"; else COUNTER_COUNT. */
enum idle_counter counter_of_level(bool package, const char *number);
/* A figure with a decimal point or comma, and perhaps a '%'; else NAN. */
double figure_of(const char *text);

/* Puts the figures into a study's window. earlier may be NULL; -ERANGE if it is not earlier. */
int readout_apply(const struct readout *earlier, const struct readout *readout,
		  struct idle_study *study);

#define LAST_LINE_OPEN \
	"%s:%zu: passing over the last line, which has no line end and may be cut short"

/* Says that the paste holds two readings. The line may be 0. */
int refuse_second_reading(const char *name, size_t line, const char *what);

/* Each gives -ENOMSG, silently, if none of the lines is its tool's. */
int read_turbostat(const char *name, struct lines *lines, struct readout *readout);
int read_idle_info(const char *name, struct lines *lines, struct readout *readout);
int read_monitor(const char *name, struct lines *lines, struct readout *readout);
int read_powertop(const char *name, struct lines *lines, struct readout *readout);
int read_pmc_core(const char *name, struct lines *lines, struct readout *readout);
