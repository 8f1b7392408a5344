#include "probes/probe.h"
#include "probes/conditions/conditions.h"

#define POLICY SYSFS_CPU "/cpufreq/policy0/"
#define POWERCAP "/sys/class/powercap/"

static void add_file(struct record *record, const char *key, const struct machine *machine,
		     const char *path)
{
	char value[64];

	if (!machine_value(machine, value, sizeof(value), "%s", path))
		record_add(record, key, value);
}

static void add_turbo(struct record *record, const struct machine *machine)
{
	uint64_t value = 0;

	if (!machine_u64(machine, &value, SYSFS_CPU "/intel_pstate/no_turbo"))
		record_add(record, "turbo", value ? "off" : "on");
	else if (!machine_u64(machine, &value, SYSFS_CPU "/cpufreq/boost"))
		record_add(record, "turbo", value ? "on" : "off");
}

/* A laptop's firmware sets a second limit through MMIO, and the CPU obeys the lower one. */
static void add_limit(struct record *record, const char *key, const struct machine *machine,
		      unsigned int constraint)
{
	static const char *const zones[] = { "intel-rapl:0", "intel-rapl-mmio:0" };
	uint64_t least = UINT64_MAX;

	for (size_t i = 0; i < ARRAY_SIZE(zones); i++) {
		uint64_t limit = 0;

		machine_u64(machine, &limit, POWERCAP "%s/constraint_%u_power_limit_uw", zones[i],
			    constraint);
		if (limit && limit < least)
			least = limit;
	}
	if (least != UINT64_MAX)
		record_addf(record, key, "%.4g", (double)least / 1e6);
}

void conditions_read(const struct machine *machine, struct record *record)
{
	char driver[64];

	record_start(record, "conditions");
	machine_value(machine, driver, sizeof(driver), POLICY "scaling_driver");
	record_add(record, "cpufreq", *driver ? driver : "none");
	add_file(record, "governor", machine, POLICY "scaling_governor");
	add_file(record, "epp", machine, POLICY "energy_performance_preference");
	add_turbo(record, machine);
	add_limit(record, "pl1_watts", machine, 0);
	add_limit(record, "pl2_watts", machine, 1);
	record_add(record, "supply", supply_name(machine));
	add_file(record, "clocksource", machine,
		 "/sys/devices/system/clocksource/clocksource0/current_clocksource");
}

static int run(struct probe_context *context)
{
	struct record record;

	conditions_read(machine_live(), &record);
	context->emit(context, &record);
	return 0;
}

static const struct probe conditions = {
	.name = "conditions",
	.summary = "the clock's settings, the power limits and the supply, once the tunes are set",
	.stage = PROBE_OBSERVE,
	/* Where ACPI drives the fan, it stays as the firmware left it until these are loaded. */
	.modules = "ac battery fan thermal",
	.run = run,
};
PROBE_REGISTER(conditions);
