/* The parts of study_judge(), in its order. Each adds findings. */
#pragma once

#include "probes/idle/idle.h"

/* What the parts tell each other. */
struct idle_judge {
	struct idle_study *study;
	const struct idle_setup *setup;
	bool driver_explained; /* the command line is why intel_idle is not the driver */
	bool table_cut;	       /* the command line has taken states away */
	bool limited;	       /* somebody has set a limit that has an effect */
	bool demand_missed, demand_unknown;
	bool cores_held; /* a finding says why the cores can't sleep deeply */
};

void judge_cmdline(struct idle_judge *judge);
void judge_driver(struct idle_judge *judge);
void judge_disabled_states(struct idle_judge *judge);
void judge_latency(struct idle_judge *judge);
void judge_cores(struct idle_judge *judge);
void judge_packages(struct idle_judge *judge);
void judge_demands(struct idle_judge *judge, const struct idle_demands *demands);
void judge_awake(struct idle_judge *judge);

/* Starts a finding, whose message say() goes on with. */
struct idle_finding *judge_find(struct idle_judge *judge, enum probe_severity severity,
				const char *id, const char *format, ...) PRINTF(4, 5);
void say(struct idle_finding *finding, const char *format, ...) PRINTF(2, 3);
void say_headline(struct idle_finding *finding, const char *format, ...) PRINTF(2, 3);
/* Says 'NAME (CODE NAME, family F model M)', as far as it is known. */
void say_cpu(struct idle_finding *finding, const struct idle_setup *setup);

/*
 * For a limit that somebody set. It is a failure if it leaves no deep state, except in a sweep,
 * where to compare such settings may be the point.
 */
enum probe_severity limit_severity(struct idle_judge *judge, bool leaves_deep_state);
/* The machine's states are neither Intel's nor known to be real. */
bool beyond_judging(const struct idle_setup *setup);
enum idle_verdict verdict_of_findings(const struct idle_study *study, size_t first);
