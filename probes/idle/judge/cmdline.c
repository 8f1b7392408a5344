/* cmdline-limit. What each parameter does is from intel_idle.c and processor_idle.c. */
#include "probes/idle/judge/judge.h"

#define MOST_STATES 9 /* besides POLL */
#define MOST_ACPI_STATES 3

static struct idle_finding *blame(struct idle_judge *judge, enum probe_severity severity,
				  enum idle_parameter parameter, const char *effect)
{
	const char *value = judge->setup->cmdline.values[parameter];
	struct idle_finding *finding =
		judge_find(judge, severity, "cmdline-limit", "%s%s%s %s", parameter_name(parameter),
			   value[0] ? "=" : "", value, effect);

	say_headline(finding, "%s%s%s restricts the idle states", parameter_name(parameter),
		     value[0] ? "=" : "", value);
	return finding;
}

static void advise(const struct idle_judge *judge, struct idle_finding *finding)
{
	const struct idle_state *deepest = setup_deepest(judge->setup);

	if (deepest)
		say(finding, "; the deepest enabled state is %s (MWAIT 0x%02x)", deepest->name,
		    (unsigned int)deepest->hint);
	say(finding, ". Take it off the kernel's command line.");
}

static void limit(struct idle_judge *judge, enum idle_parameter parameter, bool leaves_deep_state,
		  const char *effect)
{
	advise(judge, blame(judge, limit_severity(judge, leaves_deep_state), parameter, effect));
}

static void harmless(struct idle_judge *judge, enum idle_parameter parameter, const char *why)
{
	say(blame(judge, SEVERITY_NOTE, parameter, "has no effect here"), ": %s.", why);
}

/* A paste without states doesn't show that the deep ones are gone. */
static bool may_have_deep_state(const struct idle_setup *setup)
{
	return setup_may_sleep_deeply(setup) ||
	       (!setup->state_count && !streq(setup->driver, "none"));
}

static void displace_driver(struct idle_judge *judge, enum idle_parameter parameter,
			    bool leaves_deep_state, const char *effect)
{
	judge->driver_explained = true;
	limit(judge, parameter, leaves_deep_state, effect);
}

static void judge_switches(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	const struct idle_cmdline *cmdline = &setup->cmdline;
	bool deep = may_have_deep_state(setup), none = streq(setup->driver, "none");

	if (parameter_is(cmdline, PARAMETER_IDLE, "poll"))
		displace_driver(judge, PARAMETER_IDLE, false, "makes idle CPUs spin at full power");
	if (parameter_is(cmdline, PARAMETER_IDLE, "halt"))
		displace_driver(judge, PARAMETER_IDLE, false, "allows no state deeper than C1");
	if (parameter_is(cmdline, PARAMETER_IDLE, "nomwait"))
		displace_driver(judge, PARAMETER_IDLE, deep, "forbids MWAIT, and so intel_idle");
	if (parameter_number(cmdline, PARAMETER_CPUIDLE_OFF) > 0)
		displace_driver(judge, PARAMETER_CPUIDLE_OFF, false, "turns every idle driver off");
	if (none && parameter_is(cmdline, PARAMETER_ACPI, "off"))
		displace_driver(judge, PARAMETER_ACPI, false, "hides the firmware's idle states");
	if (parameter_on(cmdline, PARAMETER_NO_ACPI) && setup->intel && setup->driver[0] &&
	    !streq(setup->driver, "intel_idle"))
		displace_driver(
			judge, PARAMETER_NO_ACPI, deep,
			"leaves intel_idle without states on a CPU that it has no table for");
	if (parameter_on(cmdline, PARAMETER_NO_NATIVE) && setup->table == TABLE_ACPI)
		limit(judge, PARAMETER_NO_NATIVE, true, "makes intel_idle pass over its own table");
	if (cmdline->given[PARAMETER_TABLE] && streq(setup->driver, "intel_idle"))
		judge_find(judge, SEVERITY_NOTE, "cmdline-limit",
			   "intel_idle.table replaces the latencies and target residencies by "
			   "which the governor picks a state.");
	if (parameter_is(cmdline, PARAMETER_NOHZ, "off"))
		limit(judge, PARAMETER_NOHZ, true, "lets the timer tick wake every idle CPU");
}

/* Whether a limit of that many states can be why the table ends where it does. */
static bool cuts_table(const struct idle_setup *setup, long most)
{
	const struct idle_state *last =
		setup->state_count ? &setup->states[setup->state_count - 1] : NULL;
	int offered = setup_offered_depth(setup);

	if (most >= MOST_STATES)
		return false;
	if (!last || (size_t)most < last->index)
		return true;
	/* intel_idle counts the rows of its own tables that it skips, too. */
	if (setup->table != TABLE_NATIVE && (size_t)most > last->index)
		return false;
	return !offered || hint_depth(last->hint) < offered;
}

static void judge_intel_idle(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	long most = parameter_number(&setup->cmdline, PARAMETER_MAX_CSTATE);
	bool in_use = streq(setup->driver, "intel_idle") || !setup->driver[0];

	if (most < 0)
		return;
	if (most == 0 && !setup->foreign) {
		displace_driver(judge, PARAMETER_MAX_CSTATE, may_have_deep_state(setup),
				"turns intel_idle off");
	} else if (!in_use) {
		harmless(judge, PARAMETER_MAX_CSTATE, "intel_idle is not the driver");
	} else if (cuts_table(setup, most)) {
		judge->table_cut = true;
		limit(judge, PARAMETER_MAX_CSTATE, most > 1 && may_have_deep_state(setup),
		      "cuts intel_idle's table short");
	} else {
		harmless(judge, PARAMETER_MAX_CSTATE,
			 "the table has no further state for this CPU");
	}
}

static void judge_acpi_idle(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	long most = parameter_number(&setup->cmdline, PARAMETER_ACPI_MAX_CSTATE);
	bool in_use = streq(setup->driver, "acpi_idle") || !setup->driver[0];

	if (in_use && parameter_on(&setup->cmdline, PARAMETER_NO_CST))
		limit(judge, PARAMETER_NO_CST, may_have_deep_state(setup),
		      "makes acpi_idle pass over the firmware's list of states");
	if (most < 0)
		return;
	if (!in_use)
		harmless(judge, PARAMETER_ACPI_MAX_CSTATE, "acpi_idle is not the driver");
	else if (most <= 1 || (most < MOST_ACPI_STATES && !setup->state_count) ||
		 (size_t)most + 1 <= setup->state_count)
		limit(judge, PARAMETER_ACPI_MAX_CSTATE, most > 1 && may_have_deep_state(setup),
		      "allows acpi_idle no further states");
	else
		harmless(judge, PARAMETER_ACPI_MAX_CSTATE, "the firmware lists no further state");
}

static void judge_states_off(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	struct idle_finding *finding = NULL;

	for (size_t i = 0; i < setup->state_count; i++) {
		if (setup->states[i].disabled_by != DISABLED_BY_CMDLINE)
			continue;
		if (finding)
			say(finding, ",");
		else
			finding = blame(judge, limit_severity(judge, setup_may_sleep_deeply(setup)),
					PARAMETER_STATES_OFF, "disables");
		say(finding, " %s", setup->states[i].name);
	}
	if (finding) {
		judge->table_cut = true;
		advise(judge, finding);
	} else if (parameter_number(&setup->cmdline, PARAMETER_STATES_OFF) <= 0) {
		return;
	} else if (setup->state_count || setup->whole) {
		harmless(judge, PARAMETER_STATES_OFF, "no state that it names is disabled");
	} else {
		limit(judge, PARAMETER_STATES_OFF, true, "disables states of intel_idle");
	}
}

void judge_cmdline(struct idle_judge *judge)
{
	judge_switches(judge);
	judge_intel_idle(judge);
	judge_acpi_idle(judge);
	judge_states_off(judge);
}
