/* state-disabled and latency-limit: states that the driver has, and may not use. */
#include "probes/idle/judge/judge.h"

#include <inttypes.h>

static void say_cpus(struct idle_finding *finding, const struct idle_setup *setup,
		     const struct cpu_list *cpus)
{
	char text[48];

	if (cpus->count == setup->cpu_count && cpus->count > 1)
		say(finding, "all %zu CPUs", cpus->count);
	else
		say(finding, "CPU%s %s", cpus->count > 1 ? "s" : "",
		    cpu_list_format(cpus, text, sizeof(text)));
}

static bool has_deeper_enabled(const struct idle_setup *setup, const struct idle_state *state)
{
	for (const struct idle_state *next = state + 1; next < setup->states + setup->state_count;
	     next++)
		if (next->enabled && !next->disabled.count)
			return true;
	return false;
}

static void judge_by_user(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	struct idle_finding *finding = NULL;
	bool costs_depth = false, takes_deep = false;
	size_t example = 0;

	for (size_t i = 0; i < setup->state_count; i++) {
		const struct idle_state *state = &setup->states[i];

		if (state->disabled_by != DISABLED_BY_USER)
			continue;
		if (finding)
			say(finding, "; ");
		else
			finding = judge_find(
				judge, SEVERITY_NOTE, "state-disabled",
				"Disabled through sysfs, by a user or a tool such as tuned: ");
		say(finding, "%s on ", state->name);
		say_cpus(finding, setup, &state->disabled);
		costs_depth |= !has_deeper_enabled(setup, state);
		takes_deep |= state->depth == DEPTH_DEEP;
		example = state->index;
	}
	if (!finding)
		return;
	finding->severity = limit_severity(judge, !takes_deep || setup_may_sleep_deeply(setup));
	if (costs_depth)
		say_headline(finding, "the deepest idle state is disabled through sysfs");
	say(finding, ".%s To enable one, write 0 to " SYSFS_CPU "/cpu*/cpuidle/state%zu/disable.",
	    costs_depth ? "" : " A deeper state is still enabled.", example);
}

/* intel_idle disables on servers the states that the firmware's _CST leaves out. */
static void judge_by_driver(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;

	for (size_t i = 0; i < setup->state_count; i++) {
		const struct idle_state *state = &setup->states[i];

		if (state->disabled_by != DISABLED_BY_DRIVER || state->depth != DEPTH_DEEP ||
		    setup_may_sleep_deeply(setup))
			continue;
		judge->cores_held = true;
		judge_find(judge, SEVERITY_WARN, "state-disabled",
			   "The driver disables %s by default, since the firmware doesn't list it, "
			   "and no other deep state is enabled. Turn it on in the firmware's "
			   "setup, or boot with intel_idle.no_acpi=1.",
			   state->name)
			->of_machine = true;
		return;
	}
}

void judge_disabled_states(struct idle_judge *judge)
{
	judge_by_user(judge);
	judge_by_driver(judge);
}

/* A governor passes over each state whose exit latency is above the limit. */
static bool rules_out(const struct idle_state *state, int64_t limit)
{
	return state->enabled && state->latency > limit;
}

static bool rules_out_any(const struct idle_setup *setup, int64_t limit)
{
	for (size_t i = 0; i < setup->state_count; i++)
		if (rules_out(&setup->states[i], limit))
			return true;
	return false;
}

static bool spares_deep_state(const struct idle_setup *setup, int64_t limit)
{
	for (size_t i = 0; i < setup->state_count; i++)
		if (setup->states[i].enabled && setup->states[i].depth != DEPTH_SHALLOW &&
		    !rules_out(&setup->states[i], limit))
			return true;
	return false;
}

static void say_ruled_out(struct idle_finding *finding, const struct idle_setup *setup,
			  int64_t limit)
{
	const char *separator = ", which rules out";

	for (size_t i = 0; i < setup->state_count; i++) {
		if (rules_out(&setup->states[i], limit)) {
			say(finding, "%s %s (%" PRId64 " us)", separator, setup->states[i].name,
			    setup->states[i].latency);
			separator = ",";
		}
	}
}

static void judge_cpu_latencies(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	auto_cpu_list struct cpu_list cpus = { 0 };
	int64_t least = NO_LATENCY_LIMIT;
	struct idle_finding *finding;
	size_t held = 0;

	for (size_t i = 0; i < setup->cpu_count; i++) {
		int64_t limit = setup->cpus[i].latency_limit;

		if (!rules_out_any(setup, limit))
			continue;
		cpu_list_add(&cpus, setup->cpus[i].id);
		least = limit < least ? limit : least;
		held += !spares_deep_state(setup, limit);
	}
	if (!cpus.count)
		return;
	finding = judge_find(judge, limit_severity(judge, held < setup->cpu_count), "latency-limit",
			     "PM QoS limits the wake-up latency of ");
	say_cpus(finding, setup, &cpus);
	say(finding, " to as little as %" PRId64 " us", least);
	say_ruled_out(finding, setup, least);
	say_headline(finding, "a latency limit of %" PRId64 " us rules out idle states", least);
	say(finding, ". Write 0 to " SYSFS_CPU "/cpu*/power/pm_qos_resume_latency_us.");
}

void judge_latency(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	int64_t limit = setup->latency_limit;

	if (rules_out_any(setup, limit)) {
		struct idle_finding *finding = judge_find(
			judge, limit_severity(judge, spares_deep_state(setup, limit)),
			"latency-limit",
			"PM QoS limits the wake-up latency of all CPUs to %" PRId64 " us", limit);

		say_ruled_out(finding, setup, limit);
		say_headline(finding, "a latency limit of %" PRId64 " us rules out idle states",
			     limit);
		say(finding,
		    ". Stop the program that \"fuser -v " CPU_LATENCY_DEVICE "\" shows; if "
		    "there is none, a driver asks for it, often for sound or the network.");
	}
	judge_cpu_latencies(judge);
}
