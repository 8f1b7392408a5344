#include "probes/counters/private.h"

#include <errno.h>
#include <math.h>

#define MSR_TSC 0x10
#define MSR_MPERF 0xE7
#define MSR_APERF 0xE8
#define MSR_PKG_PERF_STATUS 0x613
#define RAPL "/sys/class/powercap/intel-rapl:%zu"
#define THROTTLE SYSFS_CPU "/cpu%u/thermal_throttle/%s_throttle_count"
/* /proc/stat counts hundredths of a second. A share of fewer would be mostly rounding. */
#define FEWEST_TICKS 10

/* The columns of a CPU's line in /proc/stat. */
enum {
	USER,
	NICE,
	SYSTEM,
	IDLE,
	IOWAIT,
	IRQ,
	SOFTIRQ,
	COLUMNS
};

int sensors_init(struct sensors *sensors, const struct cpu_list *cpus, bool throttles_only)
{
	*sensors =
		(struct sensors){ .cpus = cpus, .throttles_only = throttles_only, .celsius = NAN };
	sensors->of_cpu = calloc(cpus->count + 1, sizeof(*sensors->of_cpu));
	return sensors->of_cpu ? 0 : -ENOMEM;
}

void sensors_free(struct sensors *sensors)
{
	free(sensors->of_cpu);
	sensors->of_cpu = NULL;
}

static void add_cpu_line(const char *line, const struct cpu_list *cpus, double *counts)
{
	double ticks[COLUMNS];
	char *rest;

	if (line[0] < '0' || line[0] > '9' ||
	    !cpu_list_has(cpus, (uint32_t)strtoul(line, &rest, 10)))
		return;
	for (size_t i = 0; i < COLUMNS; i++)
		ticks[i] = strtod(rest, &rest);
	counts[SENSOR_USER_TICKS] += ticks[USER] + ticks[NICE];
	counts[SENSOR_SYSTEM_TICKS] += ticks[SYSTEM] + ticks[IRQ] + ticks[SOFTIRQ];
}

static void read_counts(const struct machine *machine, const struct cpu_list *cpus,
			uint64_t time_ns, double counts[SENSOR_COUNTS])
{
	auto_free char *text = NULL;

	counts[SENSOR_USER_TICKS] = counts[SENSOR_SYSTEM_TICKS] = 0;
	counts[SENSOR_SWITCHES] = NAN;
	counts[SENSOR_NS] = (double)time_ns;
	if (machine_text(machine, &text, "/proc/stat"))
		return;
	for (char *rest = text; rest;) {
		const char *line = strsep(&rest, "\n");

		if (starts_with(line, "cpu"))
			add_cpu_line(line + strlen("cpu"), cpus, counts);
		else if (starts_with(line, "ctxt "))
			counts[SENSOR_SWITCHES] = strtod(line + strlen("ctxt "), NULL);
	}
}

static struct sensor_cpu read_cpu(const struct sensors *sensors, const struct machine *machine,
				  uint32_t cpu)
{
	struct sensor_cpu now = { .throttles = NAN };
	uint64_t core = 0, package = 0;

	now.clocks_read = !sensors->throttles_only &&
			  !machine_msr(machine, cpu, MSR_APERF, &now.aperf) &&
			  !machine_msr(machine, cpu, MSR_MPERF, &now.mperf) &&
			  !machine_msr(machine, cpu, MSR_TSC, &now.tsc);
	if (!machine_u64(machine, &core, THROTTLE, cpu, "core")) {
		machine_u64(machine, &package, THROTTLE, cpu, "package");
		now.throttles = (double)(core + package);
		/* Linux counts throttling by a power limit only under int_pln_enable. */
		machine_msr(machine, cpu, MSR_PKG_PERF_STATUS, &now.limited_time);
	}
	return now;
}

/* Returns what the packages have used since the last call. */
static double read_energy(struct sensors *sensors, const struct machine *machine)
{
	double used = 0;
	bool found = false;
	char name[32];

	for (size_t i = 0; i < SENSORS_MAX_PACKAGES &&
			   !machine_value(machine, name, sizeof(name), RAPL "/name", i);
	     i++) {
		uint64_t now = 0, range = 0;

		/* The zone "psys" holds the packages' energy over again. */
		if (!starts_with(name, "package"))
			continue;
		if (machine_u64(machine, &now, RAPL "/energy_uj", i) ||
		    machine_u64(machine, &range, RAPL "/max_energy_range_uj", i))
			return NAN;
		used += (double)(now - sensors->energy[i] + (now < sensors->energy[i] ? range : 0));
		sensors->energy[i] = now;
		found = true;
	}
	return found ? used : NAN;
}

void sensors_start(struct sensors *sensors, const struct machine *machine, uint64_t time_ns)
{
	for (size_t i = 0; i < sensors->cpus->count; i++)
		sensors->of_cpu[i] = read_cpu(sensors, machine, sensors->cpus->ids[i]);
	if (sensors->throttles_only)
		return;
	read_counts(machine, sensors->cpus, time_ns, sensors->counts);
	read_energy(sensors, machine);
}

void sensors_poll(struct sensors *sensors, const struct machine *machine)
{
	if (sensors->throttles_only)
		return;
	sensors->microjoules += read_energy(sensors, machine);
	sensors->celsius = fmax(sensors->celsius, cpu_temperature(machine));
}

/* Returns the most throttle events that any CPU has had in the span. */
static double add_cpus(struct sensors *sensors, const struct machine *machine, bool *limited)
{
	double throttles = NAN;

	for (size_t i = 0; i < sensors->cpus->count; i++) {
		struct sensor_cpu now = read_cpu(sensors, machine, sensors->cpus->ids[i]);
		const struct sensor_cpu *before = &sensors->of_cpu[i];

		throttles = fmax(throttles, now.throttles - before->throttles);
		*limited |= now.limited_time != before->limited_time;
		if (!now.clocks_read || !before->clocks_read)
			sensors->aperf = NAN;
		sensors->aperf += (double)(now.aperf - before->aperf);
		sensors->mperf += (double)(now.mperf - before->mperf);
		sensors->tsc += (double)(now.tsc - before->tsc) / (double)sensors->cpus->count;
	}
	return throttles;
}

bool sensors_stop(struct sensors *sensors, const struct machine *machine, uint64_t time_ns)
{
	bool limited = false;
	double throttles = add_cpus(sensors, machine, &limited), counts[SENSOR_COUNTS];

	sensors->limited |= limited;
	sensors->throttles += throttles;
	if (!sensors->throttles_only) {
		read_counts(machine, sensors->cpus, time_ns, counts);
		for (size_t i = 0; i < SENSOR_COUNTS; i++)
			sensors->totals[i] += counts[i] - sensors->counts[i];
	}
	sensors_poll(sensors, machine);
	return throttles > 0 || limited;
}

void sensors_summarise(const struct sensors *sensors, struct sensor_summary *summary)
{
	const double *totals = sensors->totals;
	double busy = totals[SENSOR_USER_TICKS] + totals[SENSOR_SYSTEM_TICKS];

	*summary = (struct sensor_summary){
		.system_share = busy >= FEWEST_TICKS ? totals[SENSOR_SYSTEM_TICKS] / busy : NAN,
		.switches = totals[SENSOR_SWITCHES],
		.mhz = NAN,
		.microjoules = sensors->microjoules,
		.celsius = sensors->celsius,
		.throttles = sensors->throttles,
	};
	/* MPERF ticks at the TSC's rate and APERF at the core's, both only while it is not idle. */
	if (sensors->aperf > 0 && sensors->mperf > 0 && totals[SENSOR_NS] > 0)
		summary->mhz =
			sensors->aperf / sensors->mperf * sensors->tsc / totals[SENSOR_NS] * 1e3;
}
