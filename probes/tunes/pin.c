#include "probes/tunes/tunes.h"

#include <errno.h>
#include <sched.h>

/* Intel's manual, volume 2, CPUID: leaf 7 says that the CPU is hybrid, leaf 0x1A a core's type. */
#define HYBRID_EDX (1U << 15)
#define LEAF_CORE_TYPE 0x1A

struct core_kind {
	const char *name;
	uint32_t type;
	const char *pmu;
};

static const struct core_kind kinds[] = {
	{ "p-cores", 0x40, "cpu_core" },
	{ "e-cores", 0x20, "cpu_atom" },
};

static const struct core_kind *find_kind(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++)
		if (strcasecmp(name, kinds[i].name) == 0)
			return &kinds[i];
	return NULL;
}

const char *pin_check(const char *wanted)
{
	auto_cpu_list struct cpu_list listed = { 0 };

	if (strcasecmp(wanted, "all") == 0 || find_kind(wanted) ||
	    (!cpu_list_parse(wanted, &listed) && listed.count))
		return NULL;
	return "write p-cores, e-cores, all, or CPU numbers such as 2-5,8";
}

static int read_cpus(const struct machine *machine, const char *path, struct cpu_list *cpus)
{
	auto_free char *text = NULL;
	int err = machine_text(machine, &text, "%s", path);

	return err ? err : cpu_list_parse(text, cpus);
}

/* CPUID comes first, because a kernel lists the two PMUs only for the models that it knows. */
static int cores_of_kind(const struct machine *machine, const struct core_kind *kind,
			 const struct cpu_list *among, struct cpu_list *found)
{
	struct cpuid_leaf leaf = { 0 };
	char path[64];
	int err = 0;

	if (machine_cpuid(machine, among->ids[0], 7, 0, &leaf) || !(leaf.edx & HYBRID_EDX)) {
		snprintf(path, sizeof(path), "/sys/devices/%s/cpus", kind->pmu);
		return read_cpus(machine, path, found) ? -ENODEV : 0;
	}
	for (size_t i = 0; i < among->count && !err; i++)
		if (!machine_cpuid(machine, among->ids[i], LEAF_CORE_TYPE, 0, &leaf) &&
		    leaf.eax >> 24 == kind->type)
			err = cpu_list_add(found, among->ids[i]);
	return err;
}

/* Leaves cpus alone on failure. */
static int intersect(struct cpu_list *cpus, const struct cpu_list *other)
{
	size_t kept = 0;

	for (size_t i = 0; i < cpus->count; i++)
		if (cpu_list_has(other, cpus->ids[i]))
			cpus->ids[kept++] = cpus->ids[i];
	if (!kept)
		return -ENODEV;
	cpus->count = kept;
	return 0;
}

int pin_narrow(const struct machine *machine, const char *wanted, struct cpu_list *cpus)
{
	auto_cpu_list struct cpu_list chosen = { 0 };
	const struct core_kind *kind;
	int err;

	if (!cpus->count)
		return -ENODEV;
	if (!wanted || strcasecmp(wanted, "all") == 0)
		return 0;
	kind = find_kind(wanted);
	err = kind ? cores_of_kind(machine, kind, cpus, &chosen) : cpu_list_parse(wanted, &chosen);
	for (size_t i = 0; !kind && !err && i < chosen.count; i++)
		if (!cpu_list_has(cpus, chosen.ids[i]))
			err = -ENODEV;
	return err ? err : intersect(cpus, &chosen);
}

/*
 * The first P-core but CPU 0's, which takes most of the housekeeping. A low number also stays
 * online under nosmt, maxcpus= and a small NR_CPUS.
 */
int pin_narrow_to_one(const struct machine *machine, struct cpu_list *cpus)
{
	auto_cpu_list struct cpu_list first_core = { 0 };

	if (!cpus->count)
		return -ENODEV;
	pin_narrow(machine, kinds[0].name, cpus);
	read_cpus(machine, SYSFS_CPU "/cpu0/topology/thread_siblings_list", &first_core);
	for (size_t i = 0; i < cpus->count; i++)
		if (cpus->ids[i] && !cpu_list_has(&first_core, cpus->ids[i])) {
			cpus->ids[0] = cpus->ids[i];
			break;
		}
	cpus->count = 1;
	return 0;
}

int pin_current(struct cpu_list *cpus)
{
	cpu_set_t mask[MACHINE_MAX_CPUS / CPU_SETSIZE] = { 0 };
	int err = sched_getaffinity(0, sizeof(mask), mask) < 0 ? -errno : 0;

	for (uint32_t cpu = 0; cpu < MACHINE_MAX_CPUS && !err; cpu++)
		if (CPU_ISSET_S(cpu, sizeof(mask), mask))
			err = cpu_list_add(cpus, cpu);
	return err;
}

int pin_apply(const struct cpu_list *cpus)
{
	cpu_set_t mask[MACHINE_MAX_CPUS / CPU_SETSIZE] = { 0 };

	for (size_t i = 0; i < cpus->count; i++)
		CPU_SET_S(cpus->ids[i], sizeof(mask), mask);
	return sched_setaffinity(0, sizeof(mask), mask) < 0 ? -errno : 0;
}

int pin_take(const char *wanted, struct cpu_list *cpus)
{
	bool listed = wanted && wanted[0] >= '0' && wanted[0] <= '9';
	auto_cpu_list struct cpu_list granted = { 0 };
	/* A list may name isolated CPUs, which no process is on by default. */
	int err = listed ? machine_cpus(machine_live(), cpus) : pin_current(cpus);

	if (!err)
		err = pin_narrow(machine_live(), wanted, cpus);
	if (!err)
		err = pin_apply(cpus);
	if (!err)
		err = pin_current(&granted);
	return err == -EINVAL || (!err && granted.count != cpus->count) ? -ENODEV : err;
}
