/* What a study lacks, and why. */
#include "probes/idle/idle.h"

#include <errno.h>
#include <math.h>

#define NOT_CAPTURED "not in the capture"

static bool is_refusal(int error)
{
	return error == -EACCES || error == -EPERM;
}

static const char *window_reason(const struct idle_study *study)
{
	if (study->window.kind == WINDOW_MEASURED)
		return NULL;
	return study->setup.live ? "no window was measured" : "needs a second, later capture";
}

static const char *msr_reason(const struct idle_setup *setup)
{
	if (setup->hypervisor)
		return "a virtual machine doesn't show the CPU's own registers";
	if (setup->msrs_faked)
		return "the registers are emulated: MSR 0xCE has no base ratio";
	if (setup->foreign)
		return "the registers are Intel's own";
	if (!setup->live)
		return NULL;
	if (is_refusal(setup->msr_error))
		return "needs root";
	return setup->msr_error ? "needs root and the msr driver (CONFIG_X86_MSR; modprobe msr)"
				: NULL;
}

static const char *counter_reason(const struct idle_study *study)
{
	const char *reason = msr_reason(&study->setup);

	if (!reason && !study->setup.live && study->setup.msr_error)
		return NOT_CAPTURED;
	if (!reason)
		reason = window_reason(study);
	if (reason)
		return reason;
	return study->setup.live ? "this CPU doesn't count it" : NOT_CAPTURED;
}

static const char *watts_reason(const struct idle_study *study)
{
	const struct idle_window *window = &study->window;

	if (window->has_meters && isnan(window->seconds))
		return "the captures lack /proc/uptime";
	if (window->has_meters)
		return "the counter stood still, or may have wrapped twice: use a shorter window";
	if (is_refusal(window->energy_error))
		return "needs root";
	if (study->setup.foreign && !study->setup.hypervisor && !window_reason(study))
		return study->setup.live ? "needs CONFIG_INTEL_RAPL" : NOT_CAPTURED;
	return counter_reason(study);
}

static const char *package_limit_reason(const struct idle_setup *setup)
{
	if (setup->packages[0].has_config)
		return "the codes of MSR 0xE2 are not known for this model, or this one is "
		       "reserved";
	if (msr_reason(setup))
		return msr_reason(setup);
	return setup->live ? "this CPU has no MSR 0xE2" : NOT_CAPTURED;
}

static const char *file_reason(const struct idle_setup *setup, int error, const char *otherwise)
{
	if (!setup->live)
		return NOT_CAPTURED;
	return is_refusal(error) ? "needs root" : otherwise;
}

static bool lacks_hints(const struct idle_setup *setup)
{
	for (size_t i = 0; i < setup->state_count; i++)
		if (depth_lacks_hint(&setup->states[i]))
			return true;
	return false;
}

size_t study_absences(const struct idle_study *study, struct idle_absence *absences)
{
	const struct idle_setup *setup = &study->setup;
	const struct idle_window *window = &study->window;
	const struct core_group *all = &window->groups[CORE_ANY];
	const char *no_window = window_reason(study);
	const char *no_sysfs = file_reason(setup, 0, "needs /sys (CONFIG_SYSFS)");
	const struct {
		bool absent;
		struct idle_absence absence;
	} rows[IDLE_MAX_ABSENCES] = {
		{ !setup->vendor[0], { "CPU model", NOT_CAPTURED } },
		{ !setup->driver[0], { "driver", no_sysfs } },
		{ !setup->state_count && !setup->whole, { "states", no_sysfs } },
		{ setup->state_count && setup->table == TABLE_NONE &&
			  streq(setup->driver, "intel_idle"),
		  { "table", "the states' names and descriptions don't show whose it is" } },
		{ setup->may_be_cut,
		  { "deeper states",
		    "the paste ends within its list of states, and may be cut short" } },
		{ lacks_hints(setup),
		  { "MWAIT hints",
		    "no description gives them, so depth is estimated from latency, or unknown" } },
		{ !setup->has_cpuid, { "CPUID leaf 5", NOT_CAPTURED } },
		{ setup->cmdline_error,
		  { "command line",
		    file_reason(setup, setup->cmdline_error, "needs CONFIG_PROC_FS") } },
		{ setup->latency_error,
		  { "latency limit",
		    file_reason(setup, setup->latency_error, "there is no " CPU_LATENCY_DEVICE) } },
		{ setup->packages[0].limit == LIMIT_UNKNOWN,
		  { "package limit", package_limit_reason(setup) } },
		{ isnan(all->deep), { "core residency", counter_reason(study) } },
		{ isnan(window->package_deep), { "package residency", counter_reason(study) } },
		{ isnan(window->smis), { "SMI count", counter_reason(study) } },
		{ isnan(window->watts[ENERGY_PACKAGE]), { "watts", watts_reason(study) } },
		{ !window->has_interrupts,
		  { "interrupts",
		    no_window ? no_window : file_reason(setup, 0, "needs CONFIG_PROC_FS") } },
	};
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		if (rows[i].absent)
			absences[count++] = rows[i].absence;
	return count;
}
