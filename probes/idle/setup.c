#include "lib/number.h"
#include "probes/idle/idle.h"

#include <errno.h>

/* PM_QOS_CPU_LATENCY_DEFAULT_VALUE */
#define LATENCY_UNCONSTRAINED 2000000000
#define BUS_HZ 100e6

/* In sysfs "n/a" is a limit of 0, and 0 is no limit (drivers/base/power/sysfs.c). */
static int64_t own_latency_limit(const struct machine *machine, uint32_t cpu)
{
	uint32_t limit = 0;
	char text[24];

	machine_value(machine, text, sizeof(text),
		      SYSFS_CPU "/cpu%u/power/pm_qos_resume_latency_us", cpu);
	if (streq(text, "n/a"))
		return 0;
	parse_u32(text, &limit);
	return limit ? limit : NO_LATENCY_LIMIT;
}

static void read_latency_limits(const struct machine *machine, struct idle_setup *setup)
{
	uint64_t limit = LATENCY_UNCONSTRAINED;

	setup->latency_error = machine_u64(machine, &limit, CPU_LATENCY_DEVICE);
	setup->latency_limit = limit < LATENCY_UNCONSTRAINED ? (int64_t)limit : NO_LATENCY_LIMIT;
	for (size_t i = 0; i < setup->cpu_count; i++)
		setup->cpus[i].latency_limit = own_latency_limit(machine, setup->cpus[i].id);
}

/* An emulator answers 0 for a register that it lacks. No real CPU has a base ratio of 0. */
static void try_msrs(const struct machine *machine, struct idle_setup *setup)
{
	uint32_t cpu = setup->cpus[0].id;
	uint64_t value = 0;

	setup->msr_error = machine_msr(machine, cpu, idle_counter_kinds[COUNTER_TSC].msr, &value);
	setup->msrs_faked = setup->hypervisor;
	if (!setup->intel || machine_msr(machine, cpu, MSR_PLATFORM_INFO, &value))
		return;
	value = value >> 8 & 0xff;
	setup->msrs_faked |= !value;
	if (!(setup->family->traits & ODD_BUS_CLOCK))
		setup->tsc_hz = (double)value * BUS_HZ;
}

/* Each core has its own copy of the register, and the package obeys the strictest. */
static void read_package_limit(const struct machine *machine, const struct idle_setup *setup,
			       struct idle_package *package)
{
	package->limit = LIMIT_UNKNOWN;
	for (size_t i = 0; setup->intel && !setup->msrs_faked && i < setup->cpu_count; i++) {
		uint64_t config = 0;
		int limit;

		if (setup->cpus[i].package != package->id ||
		    machine_msr(machine, setup->cpus[i].id, MSR_PKG_CST_CONFIG_CONTROL, &config))
			continue;
		limit = family_package_limit(setup->family, config);
		if (package->limit == LIMIT_UNKNOWN ||
		    (limit != LIMIT_UNKNOWN && limit < package->limit))
			*package = (struct idle_package){ package->id, true, config, limit };
	}
}

int setup_read(const struct machine *machine, struct idle_setup *setup)
{
	int err;

	*setup = (struct idle_setup){ .live = machine_is_live(machine) };
	setup->cmdline_error = parameters_read(machine, &setup->cmdline);
	err = topology_read(machine, setup);
	if (!err)
		err = states_read(machine, setup);
	if (err)
		return err;
	identity_read(machine, setup);
	depths_find(setup);
	table_find(machine, setup);
	read_latency_limits(machine, setup);
	try_msrs(machine, setup);
	for (size_t i = 0; i < setup->package_count; i++)
		read_package_limit(machine, setup, &setup->packages[i]);
	blockers_read(machine, setup);
	return devices_read(machine, setup);
}

void setup_free(struct idle_setup *setup)
{
	for (size_t i = 0; i < setup->state_count; i++)
		cpu_list_free(&setup->states[i].disabled);
	free(setup->cpus);
	free(setup->packages);
	strlist_free(&setup->driverless);
	strlist_free(&setup->usb_disks);
	for (enum blocker_kind kind = 0; kind < BLOCKER_KINDS; kind++)
		strlist_free(&setup->blockers[kind]);
	*setup = (struct idle_setup){ 0 };
}

const struct idle_state *setup_deepest(const struct idle_setup *setup)
{
	const struct idle_state *deepest = NULL;

	/* Sub-states have no order of their own, so among them the driver's order decides. */
	for (size_t i = 0; i < setup->state_count; i++) {
		const struct idle_state *state = &setup->states[i];

		if (state->enabled && state->hint != NO_HINT &&
		    (!deepest || hint_depth(state->hint) >= hint_depth(deepest->hint)))
			deepest = state;
		else if (state->enabled && depth_lacks_hint(state))
			deepest = NULL;
	}
	return deepest;
}

bool setup_may_sleep_deeply(const struct idle_setup *setup)
{
	for (size_t i = 0; i < setup->state_count; i++)
		if (setup->states[i].enabled && setup->states[i].depth != DEPTH_SHALLOW)
			return true;
	return false;
}

int setup_offered_depth(const struct idle_setup *setup)
{
	int depth = hint_depth(setup->family->deepest_hint);

	if (!setup->has_substates)
		return depth;
	/* Four bits for each of C0 to C7 count its sub-states. */
	for (depth = depth ? depth : 7; depth && !(setup->substates >> 4 * depth & 0xf); depth--)
		;
	return depth;
}

const char *table_name(enum idle_table table)
{
	static const char *const names[] = { NULL, "native", "acpi" };

	return names[table];
}

const char *disabler_name(enum idle_disabler disabler)
{
	static const char *const names[] = { NULL, "driver", "cmdline", "user" };

	return names[disabler];
}

const char *core_kind_name(enum core_kind kind)
{
	static const char *const names[CORE_KINDS] = { "all", "performance", "efficient" };

	return names[kind];
}
