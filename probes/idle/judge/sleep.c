/* shallow-core, package-limit and shallow-package: how deeply the machine did sleep. */
#include "probes/idle/judge/judge.h"

#include <inttypes.h>
#include <math.h>

#define MOST_BUSY 0.1
#define STUCK_BELOW 0.001
#define NAMED_DEVICES 4

/* A failure only where the kernel is to blame: not other programs, nor a limit that was set. */
static enum probe_severity measured_severity(const struct idle_judge *judge)
{
	return judge->study->in_sweep && !judge->limited ? SEVERITY_FAIL : SEVERITY_WARN;
}

static void say_wakeups(struct idle_finding *finding, const struct idle_window *window)
{
	const struct interrupt *top = &window->interrupts[0];

	if (!isnan(window->groups[CORE_ANY].wakeups))
		say(finding, " There were %.0f wake-ups a second.",
		    window->groups[CORE_ANY].wakeups);
	if (window->interrupt_count && window->seconds > 0)
		say(finding, " The most frequent interrupt was %s (%s), at %.0f a second.", top->id,
		    top->name, top->count / window->seconds);
}

static void judge_hidden_states(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	int usual = hint_depth(setup->family->deepest_hint);

	if (usual && setup_deepest(setup) && hint_depth(setup_deepest(setup)->hint) >= usual)
		return;
	/* Without CPUID, a paste that was cut short looks the same. */
	judge->study->core_verdict = IDLE_UNKNOWN;
	if (setup->table != TABLE_NATIVE || !setup->has_substates ||
	    setup_offered_depth(setup) >= usual)
		return;
	judge->cores_held = true;
	judge_find(judge, SEVERITY_WARN, "shallow-core",
		   "The driver has no deep state, since CPUID leaf 5 (EDX 0x%08x) offers none, "
		   "though this model has them. Turn C-states on in the firmware's setup.",
		   setup->substates)
		->of_machine = true;
}

/* The one state that the cores spend nearly all their idle time in, if a deep one is on offer. */
static void say_only_state(struct idle_finding *finding, const struct idle_setup *setup,
			   const struct core_group *group)
{
	const struct idle_state *only = NULL, *deep = NULL;

	for (size_t s = 0; s < setup->state_count; s++) {
		if (group->idle_share[s] > 0.99)
			only = &setup->states[s];
		if (setup->states[s].enabled && setup->states[s].depth == DEPTH_DEEP)
			deep = &setup->states[s];
	}
	if (only && deep && only->depth == DEPTH_SHALLOW)
		say(finding, " They idle in %s only, though %s is offered.", only->name,
		    deep->name);
}

static void judge_group(struct idle_judge *judge, enum core_kind kind)
{
	static const char *const names[CORE_KINDS] = { "cores", "P-cores", "E-cores" };
	struct idle_study *study = judge->study;
	const struct core_group *group = &study->window.groups[kind];
	bool asked = !(group->asked_deep < LEAST_CORE_DEEP), did = !(group->deep < LEAST_CORE_DEEP);
	bool busy = group->busy > MOST_BUSY;
	struct idle_finding *finding;

	if (asked && did && !(group->busy > 1 - LEAST_CORE_DEEP))
		return;
	finding = judge_find(judge, measured_severity(judge), "shallow-core", "On the %s",
			     names[kind]);
	say_headline(finding, "the %s seldom sleep deeply", names[kind]);
	if (!isnan(group->asked_deep))
		say(finding, " the kernel asked for a deep state in %.1f%% of the idle time%s%s",
		    100 * group->asked_deep,
		    study->window.kind == WINDOW_SINCE_BOOT ? " since boot" : "",
		    isnan(group->deep) ? "" : ", and");
	if (!isnan(group->deep))
		say(finding, " the silicon was in C6 or deeper for %.1f%% of the time",
		    100 * group->deep);
	if (isnan(group->asked_deep) && isnan(group->deep))
		say(finding, " there was next to no idle time");
	say(finding, ".");
	say_only_state(finding, judge->setup, group);
	say_wakeups(finding, &study->window);
	if (judge->setup->may_be_cut && did) {
		finding->severity = SEVERITY_NOTE;
		study->core_verdict = IDLE_UNKNOWN;
		say(finding, " But deeper states may have been cut off the paste.");
	} else if (busy && !study->in_sweep) {
		finding->severity = SEVERITY_NOTE;
		study->core_verdict = IDLE_UNKNOWN;
		say(finding,
		    " They were busy for %.0f%% of the time: measure again when the machine is "
		    "quiet.",
		    100 * group->busy);
	} else if (busy) {
		say(finding,
		    " They were busy for %.0f%% of the time with no program running: look for "
		    "a kernel thread or an interrupt storm.",
		    100 * group->busy);
	} else if (isnan(group->asked_deep)) {
		say(finding, " Which depth the kernel asked for is not known. Find what wakes "
			     "them, and check the C-state limit in the firmware's setup.");
	} else if (asked) {
		say(finding,
		    " The CPU demotes the requests: check the C-state limit and auto-demotion "
		    "in the firmware's setup, and that all threads of each core are online.");
	} else {
		say(finding, " Find what wakes them, and check that the kernel stops its tick "
			     "(CONFIG_NO_HZ_IDLE).");
	}
}

void judge_cores(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;

	if (judge->cores_held)
		return;
	if (judge->study->window.by_tool) {
		/* Where the silicon was measured, the table needn't be known. */
		if (judge->study->window.groups[CORE_ANY].deep >= LEAST_CORE_DEEP)
			judge->study->core_verdict = IDLE_PASS;
		if (!setup->state_count || setup_may_sleep_deeply(setup))
			judge_group(judge, CORE_ANY);
	} else if (!setup_may_sleep_deeply(setup)) {
		judge_hidden_states(judge);
	} else if (setup->hybrid) {
		judge_group(judge, CORE_PERFORMANCE);
		judge_group(judge, CORE_EFFICIENT);
	} else {
		judge_group(judge, CORE_ANY);
	}
}

/*
 * One finding, for the strictest: the firmware sets all packages alike. Returns if it is shallow.
 */
static bool judge_package_limit(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	const struct idle_package *least = NULL;
	struct idle_finding *finding;

	for (size_t i = 0; i < setup->package_count; i++) {
		int limit = setup->packages[i].limit;

		if (limit != LIMIT_UNKNOWN && limit < (least ? least->limit : LIMIT_NONE))
			least = &setup->packages[i];
	}
	if (!least)
		return false;
	finding = judge_find(
		judge, least->limit < DEEP_LEVEL ? SEVERITY_WARN : SEVERITY_NOTE, "package-limit",
		"MSR 0xE2 is 0x%" PRIx64 ", which allows package %u no state deeper than PC%d, "
		"where this model has PC%d.",
		least->config, least->id, least->limit, family_deepest_package(setup->family));
	finding->of_machine = least->limit < DEEP_LEVEL;
	say_headline(finding, "the firmware allows the package no state deeper than PC%d",
		     least->limit);
	say(finding, " %s Raise the package C-state limit in the firmware's setup.",
	    least->config & PACKAGE_CONFIG_LOCKED
		    ? "The register is locked, so no kernel can change it."
		    : "The register is not locked.");
	return least->limit < DEEP_LEVEL;
}

/* Whether a package that may go below PC7, and is seen to count that, does not. */
static bool stops_short(const struct idle_study *study)
{
	for (size_t i = 0; i < study->setup.package_count; i++) {
		int limit = study->setup.packages[i].limit;
		const double *residency = study->window.packages[i].residency;

		if ((limit == LIMIT_UNKNOWN || limit >= idle_counter_kinds[COUNTER_PC8].level) &&
		    fmax(residency[COUNTER_PC8],
			 fmax(residency[COUNTER_PC9], residency[COUNTER_PC10])) < STUCK_BELOW)
			return true;
	}
	return false;
}

static void say_residency(struct idle_finding *finding, const struct idle_study *study)
{
	const struct package_window *package = study->window.packages;
	enum idle_counter most = COUNTER_PC2;
	const char *stuck = NULL;
	size_t index = 0;

	while (package[index].deep != study->window.package_deep)
		index++;
	package += index;
	for (enum idle_counter counter = COUNTER_PC2; counter < COUNTER_COUNT; counter++)
		if (isnan(package->residency[most]) ||
		    package->residency[counter] > package->residency[most])
			most = counter;
	say(finding, "Package %u was in PC6 or deeper for %.1f%% of the time",
	    study->setup.packages[index].id, 100 * package->deep);
	if (idle_counter_kinds[most].level < DEEP_LEVEL && package->residency[most] > 0)
		say(finding, " (in %s for %.1f%%)", idle_counter_kinds[most].name,
		    100 * package->residency[most]);
	if (!isnan(window_core_deep(&study->window)))
		say(finding, ", while the cores slept deeply for %.1f%%",
		    100 * window_core_deep(&study->window));
	say(finding, ".");
	if (package->deep < STUCK_BELOW && package->residency[COUNTER_PC3] >= STUCK_BELOW)
		stuck = "PC3";
	else if (package->deep < STUCK_BELOW && package->residency[COUNTER_PC2] >= STUCK_BELOW)
		stuck = "PC2";
	if (stuck) {
		say(finding, " It is stuck in %s.", stuck);
		say_headline(finding, "the package is stuck in %s", stuck);
	} else {
		say_headline(finding, "the package sleeps deeply for %.0f%% of the time",
			     100 * package->deep);
	}
	if (!stuck && package->deep >= STUCK_BELOW && stops_short(study)) {
		say(finding, " It never reached PC8 or deeper, which this model has.");
		say_headline(finding, ", and never reaches PC8");
	}
	if (!isnan(study->window.watts[ENERGY_PACKAGE]))
		say_headline(finding, ", at %.1f W", study->window.watts[ENERGY_PACKAGE]);
}

static void say_suspects(struct idle_finding *finding, const struct idle_study *study)
{
	const struct strlist *devices = &study->setup.driverless;

	for (size_t i = 0; i < devices->count && i < NAMED_DEVICES; i++)
		say(finding, "%s %s",
		    i ? "," : " Devices without a driver may keep it awake:", devices->items[i]);
	if (devices->count > NAMED_DEVICES)
		say(finding, " and %zu more", devices->count - NAMED_DEVICES);
	if (devices->count)
		say(finding, study->in_sweep ? ". Give the variant their drivers."
					     : ". Load their drivers.");
	if (study->setup.usb_disks.count)
		say(finding, " The USB disk at %s may keep it awake: %s.",
		    study->setup.usb_disks.items[0],
		    study->in_sweep ? "put the store on an internal disk" : "unplug it");
	if (study->in_sweep && (devices->count || study->setup.usb_disks.count))
		say(finding, " Until then, compare watts only between variants.");
	else if (study->in_sweep)
		say(finding,
		    " Every device has a driver: check CONFIG_PM, CONFIG_PCIEASPM, and ASPM in "
		    "the firmware's setup.");
	else
		say(finding,
		    " Turn the display off, and turn on ASPM and the devices' run-time power "
		    "management.");
}

static void judge_reach(struct idle_judge *judge)
{
	struct idle_study *study = judge->study;
	const struct idle_window *window = &study->window;
	const char *when = window->reach_since_boot ? "since boot" : "between the two readings";
	struct idle_finding *finding;

	if (window->package_reach >= DEEP_LEVEL) {
		judge_find(
			judge, SEVERITY_NOTE, "package-reach",
			"The package has reached PC%d %s. For what share of the time is not known.",
			window->package_reach, when);
		return;
	}
	study->package_verdict = IDLE_WARN;
	finding = judge_find(judge, SEVERITY_WARN, "shallow-package",
			     "The package has never been below PC%d %s.", window->package_reach,
			     when);
	say_headline(finding, "the package has never been below PC%d", window->package_reach);
	if (isnan(window_core_deep(window)))
		say(finding, " Nothing is known of the cores, which must sleep first.");
	say_suspects(finding, study);
}

void judge_packages(struct idle_judge *judge)
{
	struct idle_study *study = judge->study;
	const struct idle_setup *setup = judge->setup;
	struct idle_finding *finding;
	size_t first = study->finding_count;

	if (judge_package_limit(judge)) {
		study->package_verdict = IDLE_WARN;
	} else if (study->window.package_deep >= GOOD_PACKAGE_DEEP && !stops_short(study)) {
		study->package_verdict = IDLE_PASS;
	} else if (isnan(study->window.package_deep)) {
		if (study->window.has_package_reach)
			judge_reach(judge);
	} else if (judge->cores_held || window_core_deep(&study->window) < LEAST_CORE_DEEP ||
		   (isnan(window_core_deep(&study->window)) && !study->window.by_tool)) {
		/* A package sleeps only when all its cores do, and they have their finding. */
		study->package_verdict =
			study->core_verdict == IDLE_PASS ? IDLE_UNKNOWN : study->core_verdict;
	} else {
		/* The kernel is not surely to blame where a device has no driver, or holds the
		 * store. */
		bool mild = study->window.package_deep >= LEAST_PACKAGE_DEEP ||
			    setup->driverless.count || setup->usb_disks.count;

		finding = judge_find(judge, mild ? SEVERITY_WARN : measured_severity(judge),
				     "shallow-package", "%s", "");
		say_residency(finding, study);
		say_suspects(finding, study);
		study->package_verdict = verdict_of_findings(study, first);
	}
}
