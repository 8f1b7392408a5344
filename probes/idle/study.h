/* All that was found out about how a machine idles: what was read, measured and judged. */
#pragma once

#include "probes/idle/timers.h"
#include "probes/idle/window.h"
#include "probes/probe.h"

#define IDLE_MAX_FINDINGS 32
#define IDLE_MAX_ABSENCES 14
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
	bool package_excused; /* it is shallow, and a device that the image can't drive may be why
			       */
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
/* What could not be read, and why. Returns how many. */
size_t study_absences(const struct idle_study *study, struct idle_absence *absences);

const char *idle_verdict_name(enum idle_verdict verdict);
const char *idle_severity_name(enum probe_severity severity);
/* A share from "90%" or "0.9". Returns NULL, or what is wrong. */
const char *idle_parse_share(const char *text, double *share);
