/* What a slot will be able to measure here, and how well. */
#include "host/doctor/doctor.h"
#include "host/target/target.h"
#include "probes/counters/counters.h"

#define MSR_TIME_STAMP_COUNTER 0x10
#define CPUID_HYPERVISOR (1U << 31)

static void check_counters(struct doctor *doctor, const struct machine *machine)
{
	struct pmu pmus[PMU_MAX];
	size_t count = pmu_describe(machine, pmus);

	if (count)
		doctor_add(doctor, "counters", DOCTOR_PASS, "the kernel offers the CPU's counters",
			   NULL);
	else
		doctor_add(doctor, "counters", DOCTOR_WARN,
			   "the kernel offers none of the CPU's counters, so the report will lack "
			   "cycles and cache misses",
			   "in a virtual machine, pass the PMU through; on a very new CPU, use a "
			   "newer kernel");
	while (count)
		cpu_list_free(&pmus[--count].cpus);
}

static void check_rapl(struct doctor *doctor, const struct machine *machine)
{
	char value[32];

	if (!machine_value(machine, value, sizeof(value),
			   "/sys/class/powercap/intel-rapl:0/name") ||
	    !machine_value(machine, value, sizeof(value), "/sys/devices/power/events/energy-pkg"))
		doctor_add(doctor, "rapl", DOCTOR_PASS, "the package's energy can be read", NULL);
	else
		doctor_add(doctor, "rapl", DOCTOR_WARN,
			   "no energy counter shows, so the report may lack watts",
			   "run \"modprobe intel_rapl_msr\" and ask again; virtual machines have "
			   "none");
}

static void check_msrs(struct doctor *doctor, const struct machine *machine, uint32_t cpu)
{
	uint64_t value;
	int err = machine_msr(machine, cpu, MSR_TIME_STAMP_COUNTER, &value);

	if (!err)
		doctor_add(doctor, "msrs", DOCTOR_PASS, "the CPU's registers can be read", NULL);
	else if (err == -EACCES || err == -EPERM)
		doctor_add(doctor, "msrs", DOCTOR_UNKNOWN, "only root may read the CPU's registers",
			   "run \"sudo bootvet doctor\"");
	else
		doctor_add(
			doctor, "msrs", DOCTOR_WARN,
			"this system does not show the CPU's registers. A slot loads their driver "
			"itself, and needs it for the residency of idle states",
			"build each kernel with CONFIG_X86_MSR; to check here, run \"modprobe "
			"msr\"");
}

static void check_mains(struct doctor *doctor, const struct machine *machine)
{
	if (runs_on_battery(machine))
		doctor_add(doctor, "mains", DOCTOR_WARN,
			   "the machine runs on its battery, which lowers its power limits and may "
			   "not last the sweep",
			   "plug it in");
	else
		doctor_add(doctor, "mains", DOCTOR_PASS, "no battery is being drained", NULL);
}

/* The programs that run here don't matter, since a slot has none of them. */
static void check_noise(struct doctor *doctor, const struct machine *machine, uint32_t cpu)
{
	struct cpuid_leaf leaf = { 0 };
	uint64_t throttles = 0;

	machine_cpuid(machine, cpu, 1, 0, &leaf);
	machine_u64(machine, &throttles, SYSFS_CPU "/cpu%u/thermal_throttle/package_throttle_count",
		    cpu);
	if (leaf.ecx & CPUID_HYPERVISOR)
		doctor_add(doctor, "noise", DOCTOR_WARN,
			   "this is a virtual machine, so its timings depend on what else its host "
			   "does",
			   "use \"bootvet run --measure count\", or a real machine");
	else if (throttles)
		doctor_add(
			doctor, "noise", DOCTOR_WARN,
			"the CPU has been throttled by heat since this boot, so a load's speed may "
			"depend on the load before it",
			"set \"tune.turbo = off\", or \"cooldown.celsius\"");
	else
		doctor_add(doctor, "noise", DOCTOR_PASS,
			   "no hypervisor shows, and no throttling by heat was counted since this "
			   "boot",
			   NULL);
}

void doctor_check_measuring(struct doctor *doctor, const struct machine *machine)
{
	auto_cpu_list struct cpu_list cpus = { 0 };
	const uint32_t cpu = machine_cpus(machine, &cpus) ? 0 : cpus.ids[0];

	check_counters(doctor, machine);
	check_rapl(doctor, machine);
	check_msrs(doctor, machine, cpu);
	check_mains(doctor, machine);
	check_noise(doctor, machine, cpu);
}
