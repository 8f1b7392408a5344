/* From a tool's figures to a study's window. What a lost column could change stays unknown. */
#include "host/target/idle/tools/readout.h"

#include <math.h>

/* Shares that add up to this leave too little for a lost column to change a verdict. */
#define NEARLY_ALL 0.9

/* These tools show no MWAIT hints. C3 is shallow in intel_idle's tables, and deep in ACPI's. */
static enum state_depth depth_by_name(const char *name)
{
	long level = name[0] == 'C' ? strtol(name + 1, NULL, 10) : 0;

	if (streq(name, "POLL") || level == 1)
		return DEPTH_SHALLOW;
	return level >= DEEP_LEVEL ? DEPTH_DEEP : DEPTH_UNKNOWN;
}

static double share_of_state(const struct readout *readout, const char *name)
{
	for (size_t s = 0; s < readout->state_count; s++)
		if (streq(readout->states[s].name, name))
			return mean_of(&readout->states[s].share);
	return NAN;
}

static void apply_states(const struct readout *readout, struct idle_setup *setup,
			 struct core_group *group)
{
	double idle = 0, deep = 0, open = 0;

	for (size_t s = 0; s < setup->state_count; s++) {
		struct idle_state *state = &setup->states[s];
		double share = share_of_state(readout, state->name);

		if (state->depth == DEPTH_UNKNOWN)
			state->depth = depth_by_name(state->name);
		group->idle_share[s] = share;
		for (size_t count = 0; count < STATE_COUNTS; count++)
			group->counts[s][count] = NAN;
		if (isnan(share))
			continue;
		idle += share;
		deep += state->depth == DEPTH_DEEP ? share : 0;
		open += state->depth == DEPTH_UNKNOWN ? share : 0;
	}
	if (idle + (isnan(group->busy) ? 0 : group->busy) < NEARLY_ALL)
		idle = NAN;
	for (size_t s = 0; s < setup->state_count; s++)
		group->idle_share[s] /= idle;
	group->asked_deep = open <= (1 - NEARLY_ALL) * idle ? deep / idle : NAN;
}

/* Fills in those residencies, and returns the deep ones' sum if it settles the question. */
static double apply_counters(const struct readout *readout, enum idle_counter first,
			     enum idle_counter last, bool whole, double enough, double *residency)
{
	double deep = NAN, all = 0;

	for (enum idle_counter counter = first; counter <= last; counter++) {
		residency[counter] = mean_of(&readout->residency[counter]);
		if (isnan(residency[counter]))
			continue;
		all += residency[counter];
		if (idle_counter_kinds[counter].level >= DEEP_LEVEL)
			deep = fmin(1, (isnan(deep) ? 0 : deep) + residency[counter]);
	}
	return whole || deep >= enough || all > NEARLY_ALL ? deep : NAN;
}

static void apply_measured(const struct readout *readout, struct idle_study *study)
{
	struct idle_window *window = &study->window;
	struct core_group *group = &window->groups[CORE_ANY];
	struct package_window *package = &window->packages[0];

	window->kind = WINDOW_MEASURED;
	/* The figures are means of all cores and packages. */
	study->setup.hybrid = false;
	study->setup.package_count = 1;
	group->busy = group->residency[COUNTER_MPERF] = mean_of(&readout->residency[COUNTER_MPERF]);
	group->busy_mhz = mean_of(&readout->busy_mhz);
	apply_states(readout, &study->setup, group);
	group->deep = apply_counters(readout, COUNTER_CC1, COUNTER_CC7, readout->cores_whole,
				     LEAST_CORE_DEEP, group->residency);
	window->package_deep = package->deep =
		apply_counters(readout, COUNTER_PC2, COUNTER_PC10, readout->package_whole,
			       LEAST_PACKAGE_DEEP, package->residency);
	for (enum energy_domain domain = 0; domain < ENERGY_DOMAINS; domain++)
		window->watts[domain] = package->watts[domain] = mean_of(&readout->watts[domain]);
}

/* Totals with no clock beside them show only how deep the package went. */
static int apply_totals(const struct readout *earlier, const struct readout *readout,
			struct idle_window *window)
{
	if (isnan(readout->package_us[COUNTER_PC10]))
		return 0;
	if (earlier && isnan(earlier->package_us[COUNTER_PC10]))
		earlier = NULL;
	window->has_package_reach = true;
	window->reach_since_boot = !earlier;
	for (enum idle_counter counter = COUNTER_PC2; counter < COUNTER_COUNT; counter++) {
		double time =
			readout->package_us[counter] - (earlier ? earlier->package_us[counter] : 0);

		if (time < 0)
			return -ERANGE;
		if (time > 0)
			window->package_reach = idle_counter_kinds[counter].level;
	}
	return 0;
}

int readout_apply(const struct readout *earlier, const struct readout *readout,
		  struct idle_study *study)
{
	study->window.by_tool = readout->measured;
	if (readout->measured)
		apply_measured(readout, study);
	return apply_totals(earlier, readout, &study->window);
}
