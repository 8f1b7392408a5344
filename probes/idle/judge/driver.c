/* no-driver, not-intel-idle and acpi-fallback. */
#include "probes/idle/judge/judge.h"

/* Intel's names for the depths of its recent CPUs' hints. */
static const char *depth_name(int depth)
{
	static const char *const names[] = { "C0", "C1", "C3", "C6", "C7", "C8", "C9", "C10" };

	return depth < (int)ARRAY_SIZE(names) ? names[depth] : "beyond C10";
}

static void say_no_table(struct idle_finding *finding, const struct idle_setup *setup)
{
	const char *nearest = setup->model ? model_nearest_table(setup->model) : NULL;

	say(finding, " No release is known to have a table for it (Linux %s has none)",
	    MODELS_CHECKED_AGAINST);
	if (model_with_same_cores(setup->family_number, setup->model_number))
		say(finding, ": try the newest, or add the model to intel_idle_ids[] in "
			     "drivers/idle/intel_idle.c, as the ready sweep idle-table.ini does.");
	else if (nearest)
		say(finding,
		    ", nor for a CPU with its cores. If the package sleeps deeply, leave it so. "
		    "To measure another CPU's table, write \"idle_table = host like %s\" in the "
		    "ready sweep idle-table.ini.",
		    nearest);
	else
		say(finding, ": try the newest release.");
}

static void say_table(struct idle_finding *finding, const struct idle_setup *setup)
{
	if (setup->model && setup->model->table_in)
		say(finding, " Linux %s has a table for it: use that release or a later one.",
		    setup->model->table_in);
	else if (setup->family_number)
		say_no_table(finding, setup);
	else
		say(finding,
		    " Add /proc/cpuinfo to the capture to learn which release has a table.");
}

static void say_why_not_intel_idle(struct idle_finding *finding, const struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;

	if (judge->driver_explained) {
		say(finding, " The command line is the cause: see cmdline-limit.");
	} else if (setup->lacks_mwait) {
		say(finding,
		    " The CPU doesn't offer MWAIT: turn MONITOR/MWAIT on in the firmware's "
		    "setup.");
	} else if (setup->lacks_intel_idle) {
		say(finding, " Build the kernel with CONFIG_CPU_IDLE=y and CONFIG_INTEL_IDLE=y.");
	} else if (setup->has_substates && !setup->substates) {
		say(finding,
		    " CPUID leaf 5 lists no state: turn C-states on in the firmware's setup.");
	} else {
		say(finding,
		    " intel_idle needs CONFIG_INTEL_IDLE=y, and either its own table or "
		    "MWAIT states from the firmware (CONFIG_ACPI_PROCESSOR, and C-states on in "
		    "the firmware's setup).");
		say_table(finding, setup);
	}
}

static void judge_no_driver(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	enum probe_severity severity = setup->intel ? SEVERITY_FAIL : SEVERITY_WARN;
	struct idle_finding *finding;

	judge->cores_held = true;
	if (setup->hypervisor) {
		judge_find(judge, SEVERITY_NOTE, "no-driver",
			   "There is no cpuidle driver, as is usual in a virtual machine, where "
			   "the host picks the idle states. Check idle on the real machine.");
		return;
	}
	finding = judge_find(judge, judge->driver_explained ? SEVERITY_WARN : severity, "no-driver",
			     "There is no cpuidle driver, so no state deeper than C1 is used on ");
	say_cpu(finding, setup);
	say(finding, ".");
	if (setup->foreign && !judge->driver_explained)
		say(finding,
		    " It needs CONFIG_ACPI_PROCESSOR, and C-states on in the firmware's setup.");
	else
		say_why_not_intel_idle(finding, judge);
}

static void judge_other_driver(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	bool expected = beyond_judging(setup) || !setup->intel;
	struct idle_finding *finding =
		judge_find(judge, expected ? SEVERITY_NOTE : SEVERITY_WARN, "not-intel-idle",
			   "The driver is %s, not intel_idle, on ", setup->driver);

	say_cpu(finding, setup);
	say(finding, ".");
	if (setup->hypervisor)
		say(finding,
		    " It is a virtual machine, where the host picks the idle states. Check "
		    "idle on the real machine.");
	else if (setup->foreign)
		say(finding,
		    " That is right for a CPU that is not Intel's. Its states are shown but "
		    "not judged.");
	else if (setup->intel)
		say_why_not_intel_idle(finding, judge);
	else
		say(finding, " Add /proc/cpuinfo to the capture to learn whether that is right.");
}

/* Returns whether it is shallower. A state that is only disabled counts: the table has it. */
static bool say_depth(struct idle_finding *finding, const struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	const struct idle_state *last = &setup->states[setup->state_count - 1];
	int offered = setup_offered_depth(setup);

	for (size_t i = 0; last->hint != NO_HINT && i < setup->state_count; i++)
		if (hint_depth(setup->states[i].hint) > hint_depth(last->hint))
			last = &setup->states[i];
	if (last->hint == NO_HINT) {
		say(finding, last->desc[0]
				     ? " The kernel doesn't show their MWAIT hints, so whether "
				       "they reach the CPU's deepest state can't be told."
				     : " The capture lacks the states' desc files, which tell how "
				       "deep they are.");
		return false;
	}
	say(finding, " The deepest of them, %s, is MWAIT 0x%02x (%s)", last->name,
	    (unsigned int)last->hint, depth_name(hint_depth(last->hint)));
	if (hint_depth(last->hint) >= (offered ? offered : hint_depth(0x60))) {
		say(finding,
		    ", the deepest that the CPU offers, so the fallback is not shallower. It "
		    "has fewer states and the firmware's latencies, which can still cost power.");
		return false;
	}
	if (setup->may_be_cut) {
		say(finding, "; the paste ends there, so a deeper one may have been cut off.");
		return false;
	}
	if (!offered || judge->table_cut) {
		say(finding, "; whether the firmware or the CPU has a deeper one can't be told %s.",
		    judge->table_cut ? "under the command line's limit" : "without CPUID leaf 5");
		return false;
	}
	say(finding, ", while %s %s, so the fallback is shallower.",
	    setup->has_substates ? "CPUID leaf 5 offers" : "this model has", depth_name(offered));
	return true;
}

static void judge_fallback(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;
	struct idle_finding *finding =
		judge_find(judge, setup->hypervisor ? SEVERITY_NOTE : SEVERITY_WARN,
			   "acpi-fallback", "intel_idle has no table in use for ");

	say_cpu(finding, setup);
	say(finding, ", and fell back to the firmware's ACPI states.");
	if (say_depth(finding, judge) && !setup->hypervisor) {
		/* No variant of a sweep is to blame for that. */
		finding->severity = judge->study->in_sweep ? SEVERITY_WARN : SEVERITY_FAIL;
		finding->of_machine = true;
		judge->cores_held |= !setup_may_sleep_deeply(setup);
		say(finding, " Turn the deeper C-states on in the firmware's setup.");
	}
	if (!parameter_on(&setup->cmdline, PARAMETER_NO_NATIVE))
		say_table(finding, setup);
}

void judge_driver(struct idle_judge *judge)
{
	const struct idle_setup *setup = judge->setup;

	if (streq(setup->driver, "none"))
		judge_no_driver(judge);
	else if (setup->table == TABLE_ACPI)
		judge_fallback(judge);
	else if (setup->driver[0] && !streq(setup->driver, "intel_idle"))
		judge_other_driver(judge);
}
