/* Applies all of a variant's tunes, and only then reads each back: one may undo another. */
#include "probes/probe.h"
#include "probes/tunes/tunes.h"

#define POLICIES SYSFS_CPU "/cpufreq/policy*"

/* Each load pins itself, since every step is a process of its own. This shows that it can. */
static void verify_pin(const struct tune *tune, const char *key, const char *wanted,
		       struct tune_result *result)
{
	auto_cpu_list struct cpu_list cpus = { 0 };

	(void)tune;
	(void)key;
	result->took = pin_take(wanted, &cpus) == 0;
	if (result->took)
		cpu_list_format(&cpus, result->actual, sizeof(result->actual));
	snprintf(result->why, sizeof(result->why), "no such CPUs are online");
}

const struct tune_kind tune_of_pin = { NULL, verify_pin };

/* In the order of applying: SMT decides which CPUs there are, and a governor resets the EPP. */
static const struct tune tunes[] = {
	{ "tune.smt",
	  &tune_of_smt,
	  { { .pattern = SYSFS_CPU "/smt/control" } },
	  .needs = "CONFIG_SMP" },
	{ "tune.governor",
	  &tune_by_file,
	  { { .pattern = POLICIES "/scaling_governor" } },
	  .needs = "CONFIG_CPU_FREQ and a driver for this CPU" },
	{ "tune.epp",
	  &tune_by_file,
	  { { .pattern = POLICIES "/energy_performance_preference" } },
	  "CONFIG_X86_INTEL_PSTATE or CONFIG_X86_AMD_PSTATE, and a CPU with EPP",
	  .names_numbers = true },
	{ "tune.turbo",
	  &tune_by_file,
	  { { SYSFS_CPU "/intel_pstate/no_turbo", "0", "1" },
	    { SYSFS_CPU "/cpufreq/boost", "1", "0" },
	    { POLICIES "/boost", "1", "0" } },
	  .needs = "CONFIG_CPU_FREQ and a driver that controls turbo" },
	{ "tune.idle_governor",
	  &tune_by_file,
	  { { .pattern = SYSFS_CPU "/cpuidle/current_governor" } },
	  .needs = "CONFIG_CPU_IDLE" },
	/* A sysctl in older kernels, and in debugfs in newer ones. */
	{ "tune.itmt",
	  &tune_of_itmt,
	  { { "/proc/sys/kernel/sched_itmt_enabled", "1", "0" },
	    { "/sys/kernel/debug/x86/sched_itmt_enabled", "1", "0" } },
	  .needs = "CONFIG_SCHED_MC_PRIO and a CPU with favoured cores" },
	{ "tune.thp",
	  &tune_by_file,
	  { { .pattern = "/sys/kernel/mm/transparent_hugepage/enabled" } },
	  .needs = "CONFIG_TRANSPARENT_HUGEPAGE" },
	{ .key = "tune.sysctl.", .kind = &tune_by_sysctl },
	{ .key = "tune.sysfs.", .kind = &tune_by_sysfs },
	{ .key = "tune.scratch",
	  .kind = &tune_of_scratch,
	  .needs = "CONFIG_TMPFS, and options that this kernel's tmpfs takes" },
	{ .key = "tune.pin", .kind = &tune_of_pin },
};

const struct tune *tune_at(size_t index)
{
	return index < ARRAY_SIZE(tunes) ? &tunes[index] : NULL;
}

bool tune_has_key(const struct tune *tune, const char *key)
{
	bool family = tune->key[strlen(tune->key) - 1] == '.';

	return family ? starts_with(key, tune->key) : streq(key, tune->key);
}

/* Whether that setting is of this tune, and is the one in force for the running variant. */
static bool applies(const struct probe_context *context, const struct plan_setting *setting,
		    const struct tune *tune)
{
	return tune_has_key(tune, setting->key) &&
	       probe_setting(context, setting->key, NULL) == setting->value;
}

static void report(struct probe_context *context, const struct plan_setting *setting,
		   const struct tune_result *result)
{
	struct record record;

	record_start(&record, "tune");
	record_add(&record, "key", setting->key);
	record_add(&record, "wanted", setting->value);
	record_add(&record, "actual", result->actual[0] ? result->actual : NULL);
	record_add(&record, "took", result->took ? "1" : "0");
	record_add(&record, "already", result->already ? "1" : NULL);
	context->emit(context, &record);
	if (!result->took)
		probe_exclude(context, "%s = %s did not take effect: %s", setting->key,
			      setting->value, result->why);
}

/* An order, such as vm.drop_caches, shows no value and is never needless. */
static bool is_in_force(const struct tune *tune, const char *key, const char *wanted)
{
	struct tune_result before = { 0 };

	tune->kind->verify(tune, key, wanted, &before);
	return before.took && before.actual[0] &&
	       (!tune->names_numbers || streq(before.actual, wanted));
}

static void pass_over(struct probe_context *context, struct tune_result *results, bool verifying)
{
	for (const struct tune *tune = tunes; tune < tunes + ARRAY_SIZE(tunes); tune++)
		for (size_t i = 0; i < context->plan->setting_count; i++) {
			const struct plan_setting *setting = &context->plan->settings[i];
			const char *key;

			if (!applies(context, setting, tune))
				continue;
			key = setting->key + strlen(tune->key);
			if (verifying) {
				tune->kind->verify(tune, key, setting->value, &results[i]);
				report(context, setting, &results[i]);
			} else if (tune->kind->apply) {
				results[i].already = is_in_force(tune, key, setting->value);
				tune->kind->apply(tune, key, setting->value, &results[i]);
			}
		}
}

static int run(struct probe_context *context)
{
	auto_free struct tune_result *results = NULL;

	if (!context->plan)
		return probe_skip(context, "tunes are applied only inside a sweep");
	results = calloc(context->plan->setting_count + 1, sizeof(*results));
	if (!results) {
		probe_exclude(context, "no memory to apply the tunes");
		return probe_fail(context, "out of memory");
	}
	pass_over(context, results, false);
	pass_over(context, results, true);
	return 0;
}

static const struct probe probe = {
	.name = "tunes",
	.summary = "applies the variant's tune.* keys, and reads them back",
	.stage = PROBE_PREPARE,
	.modules = "acpi_cpufreq cpufreq_conservative cpufreq_ondemand cpufreq_performance "
		   "cpufreq_powersave cpufreq_userspace",
	.run = run,
};
PROBE_REGISTER(probe);
