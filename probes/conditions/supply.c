/* The files are those of Documentation/ABI/testing/sysfs-class-power. */
#include "probes/conditions/conditions.h"

#define SUPPLIES "/sys/class/power_supply"

static bool has(const struct machine *machine, const char *supply, const char *file,
		const char *wanted)
{
	char value[32];

	return !machine_value(machine, value, sizeof(value), SUPPLIES "/%s/%s", supply, file) &&
	       streq(value, wanted);
}

const char *supply_name(const struct machine *machine)
{
	auto_strlist struct strlist supplies = { 0 };
	bool discharging = false, supplied = false;

	machine_list(machine, &supplies, SUPPLIES);
	for (size_t i = 0; i < supplies.count; i++) {
		const char *supply = supplies.items[i];

		/* A mouse has a battery too. */
		if (has(machine, supply, "scope", "Device"))
			continue;
		if (has(machine, supply, "type", "Battery"))
			discharging |= has(machine, supply, "status", "Discharging");
		else
			supplied |= has(machine, supply, "online", "1");
	}
	if (supplied)
		return "mains";
	return discharging ? "battery" : NULL;
}

bool runs_on_battery(const struct machine *machine)
{
	const char *supply = supply_name(machine);

	return supply && streq(supply, "battery");
}
