#include "probes/idle/idle.h"

#include <errno.h>
#include <math.h>

#define POWERCAP "/sys/class/powercap"
#define MSR_RAPL_POWER_UNIT 0x606
#define COUNTER_BITS 32

static const struct {
	const char *name;
	const char *zone; /* how powercap's name for it starts */
	uint32_t msr, trait;
	double most_watts; /* more than it draws on a machine that anybody would call idle */
} domains[ENERGY_DOMAINS] = {
	[ENERGY_PACKAGE] = { "package", "package-", 0x611, RAPL_PACKAGE, 400 },
	[ENERGY_CORES] = { "cores", "core", 0x639, RAPL_CORES, 400 },
	[ENERGY_GRAPHICS] = { "graphics", "uncore", 0x641, RAPL_GRAPHICS, 100 },
	[ENERGY_DRAM] = { "dram", "dram", 0x619, RAPL_DRAM, 100 },
	[ENERGY_PLATFORM] = { "platform", "psys", 0, 0, 400 },
};

static int add_meter(struct energy_reading *reading, const struct energy_meter *meter)
{
	struct energy_meter *meters =
		reallocarray(reading->meters, reading->count + 1, sizeof(*meters));

	if (!meters)
		return -ENOMEM;
	meters[reading->count++] = *meter;
	reading->meters = meters;
	return 0;
}

/* A zone's subzones follow it, and belong to the package that it names. */
static int read_zone(const struct machine *machine, const char *zone, uint32_t *package,
		     struct energy_reading *reading)
{
	struct energy_meter meter = { 0 };
	uint64_t energy = 0, range = 0;
	char name[32];
	int err;

	machine_value(machine, name, sizeof(name), POWERCAP "/%s/name", zone);
	while (meter.domain < ENERGY_DOMAINS && !starts_with(name, domains[meter.domain].zone))
		meter.domain++;
	if (meter.domain == ENERGY_DOMAINS)
		return 0;
	if (meter.domain == ENERGY_PACKAGE)
		*package = (uint32_t)strtoul(name + strlen(domains[ENERGY_PACKAGE].zone), NULL, 10);
	err = machine_u64(machine, &energy, POWERCAP "/%s/energy_uj", zone);
	if (err) {
		reading->error = err;
		return 0;
	}
	machine_u64(machine, &range, POWERCAP "/%s/max_energy_range_uj", zone);
	snprintf(meter.id, sizeof(meter.id), "%s", zone);
	meter.package = *package;
	meter.joules = (double)energy / 1e6;
	meter.range = (double)range / 1e6;
	return add_meter(reading, &meter);
}

static int read_powercap(const struct machine *machine, struct energy_reading *reading)
{
	auto_strlist struct strlist zones = { 0 };
	uint32_t package = 0;
	int err = 0;

	reading->error = -ENOENT;
	machine_list(machine, &zones, POWERCAP);
	/* Not intel-rapl-mmio, which counts the package again. */
	for (size_t i = 0; !err && i < zones.count; i++)
		if (starts_with(zones.items[i], "intel-rapl:"))
			err = read_zone(machine, zones.items[i], &package, reading);
	return err;
}

static double joules_a_count(uint32_t traits, uint64_t units, enum energy_domain domain)
{
	int exponent = (int)(units >> 8 & 0x1f);

	if (domain == ENERGY_DRAM && traits & RAPL_FIXED_DRAM_UNIT)
		return ldexp(1, -16);
	return traits & RAPL_MICROJOULES ? ldexp(1e-6, exponent) : ldexp(1, -exponent);
}

static int read_registers(const struct machine *machine, uint32_t traits,
			  const struct idle_cpu *cpu, struct energy_reading *reading)
{
	uint64_t units = 0;
	int err = 0;

	if (machine_msr(machine, cpu->id, MSR_RAPL_POWER_UNIT, &units) || !units)
		return 0;
	for (enum energy_domain domain = 0; !err && domain < ENERGY_DOMAINS; domain++) {
		struct energy_meter meter = { .package = cpu->package, .domain = domain };
		double unit = joules_a_count(traits, units, domain);
		uint64_t count = 0;

		if (!(traits & domains[domain].trait) ||
		    machine_msr(machine, cpu->id, domains[domain].msr, &count))
			continue;
		snprintf(meter.id, sizeof(meter.id), "%u %s", cpu->package, domains[domain].name);
		meter.joules = (uint32_t)count * unit;
		meter.range = ldexp(unit, COUNTER_BITS);
		err = add_meter(reading, &meter);
	}
	return err;
}

int energy_read(const struct machine *machine, const struct idle_setup *setup,
		struct energy_reading *reading)
{
	int err;

	*reading = (struct energy_reading){ 0 };
	err = read_powercap(machine, reading);
	if (reading->count || !setup->intel || setup->msrs_faked)
		return err;
	for (size_t p = 0; p < setup->package_count; p++) {
		size_t count = reading->count;

		for (size_t i = 0; !err && i < setup->cpu_count && reading->count == count; i++)
			if (setup->cpus[i].package == setup->packages[p].id)
				err = read_registers(machine, setup->family->traits,
						     &setup->cpus[i], reading);
	}
	return err;
}

void energy_free(struct energy_reading *reading)
{
	free(reading->meters);
	*reading = (struct energy_reading){ 0 };
}

static double joules_since(const struct energy_reading *before, const struct energy_meter *meter,
			   double seconds)
{
	if (meter->range > 0 && seconds * domains[meter->domain].most_watts > meter->range)
		return NAN;
	for (size_t i = 0; i < before->count; i++) {
		double joules = meter->joules - before->meters[i].joules;

		if (!streq(before->meters[i].id, meter->id))
			continue;
		if (joules < 0)
			joules += meter->range;
		/* A domain that the part doesn't wire up reads 0 for ever. */
		return joules > 0 || (joules == 0 && meter->joules > 0) ? joules : NAN;
	}
	return NAN;
}

double energy_watts(const struct energy_reading *before, const struct energy_reading *after,
		    double seconds, uint32_t package, enum energy_domain domain)
{
	double joules = 0;
	bool found = false;

	for (size_t i = 0; i < after->count; i++) {
		const struct energy_meter *meter = &after->meters[i];

		if (meter->domain == domain &&
		    (package == ALL_PACKAGES || package == meter->package)) {
			joules += joules_since(before, meter, seconds);
			found = true;
		}
	}
	/* Cores and graphics can be off for a whole window, but a package never is. */
	if (!found || !(seconds > 0) || (domain == ENERGY_PACKAGE && joules == 0))
		return NAN;
	return joules / seconds;
}

const char *energy_domain_name(enum energy_domain domain)
{
	return domains[domain].name;
}
