/* Which CPU it is, by CPUID or else by what the kernel says. */
#include "lib/number.h"
#include "probes/idle/idle.h"

#define CPUID_MWAIT 5
#define ECX_MONITOR (1U << 3)
#define ECX_HYPERVISOR (1U << 31)

static void read_cpuinfo(const struct machine *machine, struct idle_setup *setup)
{
	auto_strlist struct strlist flags = { 0 };
	char text[4096];

	machine_cpuinfo(machine, "vendor_id", setup->vendor, sizeof(setup->vendor));
	machine_cpuinfo(machine, "model name", setup->brand, sizeof(setup->brand));
	machine_cpuinfo(machine, "cpu family", text, sizeof(text));
	parse_u32(text, &setup->family_number);
	machine_cpuinfo(machine, "model", text, sizeof(text));
	parse_u32(text, &setup->model_number);
	if (!machine_cpuinfo(machine, "flags", text, sizeof(text)) &&
	    !strlist_split(&flags, text, " ")) {
		setup->hypervisor = strlist_has(&flags, "hypervisor");
		setup->lacks_mwait = !strlist_has(&flags, "monitor");
	}
}

/*
 * The one file in the CPUs' folder that tells: "cpu:type:x86,ven0000fam0006mod00BA:feature:,...".
 */
static void read_modalias(const struct machine *machine, struct idle_setup *setup)
{
	char text[4096];
	const char *vendor, *family, *model, *features;

	machine_value(machine, text, sizeof(text), SYSFS_CPU "/modalias");
	vendor = strstr(text, ",ven");
	family = strstr(text, "fam");
	model = strstr(text, "mod");
	features = strstr(text, ":feature:");
	if (!vendor || !family || !model || !features)
		return;
	/* The numbers are those of asm/processor.h and asm/cpufeatures.h. */
	snprintf(setup->vendor, sizeof(setup->vendor), "%s",
		 starts_with(vendor, ",ven0000")   ? "GenuineIntel"
		 : starts_with(vendor, ",ven0002") ? "AuthenticAMD"
						   : "other");
	setup->family_number = (uint32_t)strtoul(family + strlen("fam"), NULL, 16);
	setup->model_number = (uint32_t)strtoul(model + strlen("mod"), NULL, 16);
	setup->hypervisor = strstr(features, ",009F");
	setup->lacks_mwait = !strstr(features, ",0083");
}

static bool read_cpuid(const struct machine *machine, uint32_t cpu, struct idle_setup *setup)
{
	struct cpuid_leaf leaf;
	uint32_t family;

	if (!machine_cpuid(machine, cpu, CPUID_MWAIT, 0, &leaf)) {
		setup->has_substates = leaf.ecx & 1;
		setup->substates = leaf.edx;
	}
	if (machine_cpuid(machine, cpu, 0, 0, &leaf))
		return false;
	memcpy(setup->vendor, (uint32_t[4]){ leaf.ebx, leaf.edx, leaf.ecx, 0 }, 16);
	if (machine_cpuid(machine, cpu, 1, 0, &leaf))
		return false;
	family = leaf.eax >> 8 & 0xf;
	setup->family_number = family + (family == 0xf ? leaf.eax >> 20 & 0xff : 0);
	setup->model_number = (leaf.eax >> 4 & 0xf) | (family >= 6 ? leaf.eax >> 12 & 0xf0 : 0);
	setup->hypervisor |= (leaf.ecx & ECX_HYPERVISOR) != 0;
	setup->lacks_mwait |= !(leaf.ecx & ECX_MONITOR);
	return true;
}

void identity_read(const struct machine *machine, struct idle_setup *setup)
{
	auto_strlist struct strlist parameters = { 0 };
	char online[8];

	read_cpuinfo(machine, setup);
	if (!setup->vendor[0] && !setup->live)
		read_modalias(machine, setup);
	for (size_t i = 0; !setup->has_cpuid && i < setup->cpu_count; i++)
		setup->has_cpuid = read_cpuid(machine, setup->cpus[i].id, setup);
	/* Only "bootvet capture" writes CPUID, and it leaves nothing out. */
	setup->whole = setup->has_cpuid &&
		       !machine_value(machine, online, sizeof(online), SYSFS_CPU "/online");

	setup->intel = setup->vendor[0] ? streq(setup->vendor, "GenuineIntel")
					: streq(setup->driver, "intel_idle");
	setup->foreign = setup->vendor[0] && !setup->intel;
	setup->model = setup->intel ? model_find(setup->family_number, setup->model_number) : NULL;
	setup->family = setup->model ? setup->model->family : &family_unknown;

	if (setup->whole && !setup->driver[0])
		snprintf(setup->driver, sizeof(setup->driver), "none");
	setup->lacks_intel_idle = setup->whole && machine_list(machine, &parameters,
							       "/sys/module/intel_idle/parameters");
}
