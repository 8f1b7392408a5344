/* Which CPUs there are, of which kind, and in which cores and packages. */
#include "lib/number.h"
#include "probes/idle/idle.h"

#include <errno.h>

#define TOPOLOGY SYSFS_CPU "/cpu%u/topology/"
#define CPUID_CORE_TYPE 0x1a
#define CORE_TYPE_ATOM 0x20
#define CORE_TYPE_CORE 0x40

static struct idle_cpu *find_cpu(const struct idle_setup *setup, uint32_t id)
{
	for (size_t i = 0; i < setup->cpu_count; i++)
		if (setup->cpus[i].id == id)
			return &setup->cpus[i];
	return NULL;
}

/* For a capture that lacks the topology folders. */
static void place_by_cpuinfo(const struct machine *machine, const struct idle_setup *setup)
{
	auto_free char *text = NULL;
	struct idle_cpu *cpu = NULL;

	machine_text(machine, &text, "/proc/cpuinfo");
	for (char *rest = text; rest;) {
		const char *line = strsep(&rest, "\n"), *colon = strchr(line, ':');
		uint32_t number = 0;

		if (!colon || parse_u32(colon + 1 + strspn(colon + 1, " \t"), &number))
			continue;
		if (starts_with(line, "processor"))
			cpu = find_cpu(setup, number);
		else if (cpu && starts_with(line, "physical id"))
			cpu->package = number;
		else if (cpu && starts_with(line, "core id"))
			cpu->core = number;
	}
}

static bool place_by_sysfs(const struct machine *machine, struct idle_cpu *cpu)
{
	uint64_t package = 0, die = 0, core = 0;

	if (!machine_u64(machine, &core, TOPOLOGY "core_id", cpu->id)) {
		machine_u64(machine, &die, TOPOLOGY "die_id", cpu->id);
		cpu->core = die << 32 | core;
	}
	if (machine_u64(machine, &package, TOPOLOGY "physical_package_id", cpu->id))
		return false;
	cpu->package = (uint32_t)package;
	return true;
}

static void mark_kind(const struct machine *machine, const struct idle_setup *setup,
		      const char *pmu, enum core_kind kind)
{
	auto_cpu_list struct cpu_list cpus = { 0 };
	auto_free char *text = NULL;

	if (machine_text(machine, &text, "/sys/devices/%s/cpus", pmu) ||
	    cpu_list_parse(text, &cpus))
		return;
	for (size_t i = 0; i < setup->cpu_count; i++)
		if (cpu_list_has(&cpus, setup->cpus[i].id))
			setup->cpus[i].kind = kind;
}

static void read_kinds(const struct machine *machine, struct idle_setup *setup)
{
	bool seen[CORE_KINDS] = { false };

	mark_kind(machine, setup, "cpu_core", CORE_PERFORMANCE);
	mark_kind(machine, setup, "cpu_atom", CORE_EFFICIENT);
	mark_kind(machine, setup, "cpu_lowpower", CORE_EFFICIENT);
	for (size_t i = 0; i < setup->cpu_count; i++) {
		struct idle_cpu *cpu = &setup->cpus[i];
		struct cpuid_leaf leaf = { 0 };

		if (cpu->kind == CORE_ANY)
			machine_cpuid(machine, cpu->id, CPUID_CORE_TYPE, 0, &leaf);
		if (leaf.eax >> 24 == CORE_TYPE_ATOM)
			cpu->kind = CORE_EFFICIENT;
		else if (leaf.eax >> 24 == CORE_TYPE_CORE)
			cpu->kind = CORE_PERFORMANCE;
		seen[cpu->kind] = true;
	}
	setup->hybrid = seen[CORE_PERFORMANCE] && seen[CORE_EFFICIENT];
}

static void list_packages(struct idle_setup *setup)
{
	for (size_t i = 0; i < setup->cpu_count; i++) {
		size_t known = 0;

		while (known < setup->package_count &&
		       setup->packages[known].id != setup->cpus[i].package)
			known++;
		if (known == setup->package_count)
			setup->packages[setup->package_count++].id = setup->cpus[i].package;
	}
}

int topology_read(const struct machine *machine, struct idle_setup *setup)
{
	auto_cpu_list struct cpu_list online = { 0 };
	int err = machine_cpus(machine, &online);
	bool placed = false;

	/* A paste that mentions no CPU still comes from a machine that has one. */
	if (err == -ENOENT)
		err = cpu_list_add(&online, 0);
	if (err)
		return err;
	setup->cpus = calloc(online.count, sizeof(*setup->cpus));
	setup->packages = calloc(online.count, sizeof(*setup->packages));
	if (!setup->cpus || !setup->packages)
		return -ENOMEM;
	setup->cpu_count = online.count;
	for (size_t i = 0; i < online.count; i++) {
		setup->cpus[i].id = online.ids[i];
		setup->cpus[i].core = UINT64_MAX - online.ids[i];
		placed |= place_by_sysfs(machine, &setup->cpus[i]);
	}
	if (!placed)
		place_by_cpuinfo(machine, setup);
	read_kinds(machine, setup);
	list_packages(setup);
	return 0;
}
