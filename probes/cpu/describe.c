/* The part of the cpu probe that only reads, and so works on a capture too. */
#include "lib/crc32.h"
#include "probes/cpu/cpu.h"

#include <errno.h>

#define VULNERABILITIES SYSFS_CPU "/vulnerabilities"

/* Only what no kernel or command line changes goes in: not the features, nor the CPUs online. */
static uint32_t machine_hash(const struct processor *processor)
{
	char text[160];

	snprintf(text, sizeof(text), "%s/%s/%s/%u/%u/%u/%u", processor->vendor, processor->model,
		 processor->hypervisor, processor->family, processor->model_id, processor->stepping,
		 processor->package_threads);
	return crc32_of(text, strlen(text));
}

static void add_text(struct record *record, const char *key, const char *text)
{
	record_add(record, key, text[0] ? text : NULL);
}

static void add_microcode(struct record *record, const struct machine *machine)
{
	char version[32];

	if (machine_cpuinfo(machine, "microcode", version, sizeof(version)))
		machine_value(machine, version, sizeof(version),
			      SYSFS_CPU "/cpu0/microcode/version");
	add_text(record, "microcode", version);
}

static void add_memory(struct record *record, const struct machine *machine)
{
	static const char key[] = "MemTotal:";
	char line[64];

	if (!machine_value(machine, line, sizeof(line), "/proc/meminfo") && starts_with(line, key))
		record_add_u64(record, "memory_kib", strtoull(line + strlen(key), NULL, 10));
}

static const char *accounting(const struct probe_context *context, const struct machine *machine)
{
	char cpus[8];
	/* The file comes with NO_HZ_FULL, which selects VIRT_CPU_ACCOUNTING_GEN. */
	bool full_dynticks = !machine_value(machine, cpus, sizeof(cpus), SYSFS_CPU "/nohz_full");

	return probe_setting(context, CPU_ACCOUNTING_KEY, full_dynticks ? "virt" : NULL);
}

static void emit_cpu(struct probe_context *context, const struct machine *machine,
		     const struct processor *processor)
{
	struct feature_text features;
	struct record record;

	record_start(&record, "cpu");
	add_text(&record, "model", processor->model);
	add_text(&record, "vendor", processor->vendor);
	record_add_u64(&record, "family", processor->family);
	record_add_u64(&record, "model_id", processor->model_id);
	record_add_u64(&record, "stepping", processor->stepping);
	add_microcode(&record, machine);
	record_add_u64(&record, "cpus", processor->cores);
	record_add_u64(&record, "level", feature_set_level_met(processor->has));
	record_add(&record, "features", feature_set_format(processor->has, &features));
	record_add_u64(&record, "hybrid", processor->hybrid);
	add_text(&record, "hypervisor", processor->hypervisor);
	add_memory(&record, machine);
	record_add(&record, "accounting", accounting(context, machine));
	record_addf(&record, "machine", "%08x", machine_hash(processor));
	context->emit(context, &record);
}

static void emit_mitigations(struct probe_context *context, const struct machine *machine)
{
	auto_strlist struct strlist names = { 0 };

	machine_list(machine, &names, VULNERABILITIES);
	for (size_t i = 0; i < names.count; i++) {
		struct record record;
		char state[256];

		if (machine_value(machine, state, sizeof(state), VULNERABILITIES "/%s",
				  names.items[i]))
			continue;
		record_start(&record, "mitigation");
		record_add(&record, "name", names.items[i]);
		record_add(&record, "state", state);
		context->emit(context, &record);
	}
}

static void find_cpus_without(const struct machine *machine, struct feature_set features,
			      struct cpu_list *lacking)
{
	auto_cpu_list struct cpu_list cpus = { 0 };
	struct processor core;

	machine_cpus(machine, &cpus);
	for (size_t i = 0; i < cpus.count; i++)
		if (!processor_read_core(machine, cpus.ids[i], ABSENT_SUBLEAF_IS_ZERO, &core) &&
		    !feature_set_covers(core.has, features))
			cpu_list_add(lacking, cpus.ids[i]);
}

static int check_needs(struct probe_context *context, const struct machine *machine,
		       const struct processor *processor)
{
	auto_cpu_list struct cpu_list lacking = { 0 };
	struct feature_set needs = { 0 }, missing;
	struct feature_text names;
	char which[80];

	feature_set_parse(&needs, probe_setting(context, CPU_NEEDS_KEY, ""));
	missing = processor_lacks(processor, needs);
	if (feature_set_is_empty(missing))
		return 0;
	feature_set_format(missing, &names);
	find_cpus_without(machine, missing, &lacking);
	if (lacking.count == processor->cores)
		return probe_incompatible(
			context,
			"the kernel needs %s, which this CPU lacks; rebuild it "
			"with -march=x86-64, or with -march=native on this machine",
			names.text);
	return probe_incompatible(context,
				  "the kernel needs %s, which is missing on CPU %s; rebuild it for "
				  "what every core has",
				  names.text, cpu_list_format(&lacking, which, sizeof(which)));
}

int cpu_probe_describe(struct probe_context *context, const struct machine *machine,
		       struct processor *processor)
{
	if (processor_read(machine, ABSENT_SUBLEAF_IS_ZERO, processor))
		return probe_skip(context,
				  "no CPU's CPUID can be read; the list of CPUs comes from "
				  "/sys (CONFIG_SYSFS)");
	emit_cpu(context, machine, processor);
	emit_mitigations(context, machine);
	return check_needs(context, machine, processor);
}
