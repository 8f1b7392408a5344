#include "lib/number.h"
#include "probes/counters/counters.h"

#include <errno.h>
#include <linux/perf_event.h>

/* The same folders as in /sys/bus/event_source/devices. */
#define PMU_FOLDER "/sys/devices/%s"
/* PERF_PMU_TYPE_SHIFT, which headers before Linux 5.13 lack. */
#define TYPE_SHIFT 32
/* With SMT on, the kernel halves the scale of such events, even if a sibling is offline. */
#define THREADS_A_CORE 2
#define READ_MISSES(cache) \
	((cache) | PERF_COUNT_HW_CACHE_OP_READ << 8 | PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

static const struct {
	enum pmu_count count;
	uint32_t type;
	uint64_t config;
} plain_events[] = {
	{ PMU_INSTRUCTIONS, PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS },
	{ PMU_CYCLES, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES },
	{ PMU_ICACHE_MISSES, PERF_TYPE_HW_CACHE, READ_MISSES(PERF_COUNT_HW_CACHE_L1I) },
	{ PMU_ITLB_MISSES, PERF_TYPE_HW_CACHE, READ_MISSES(PERF_COUNT_HW_CACHE_ITLB) },
	{ PMU_BRANCH_MISSES, PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_MISSES },
};

struct named_event {
	enum pmu_count count;
	const char *text;
};

/*
 * What arch/x86/events/intel/core.c lists in sysfs: first since Ice Lake and Tremont, then before.
 */
static const struct named_event intel_events[] = {
	{ PMU_SLOTS, "slots" },
	{ PMU_RETIRING, "topdown-retiring" },
	{ PMU_FRONTEND, "topdown-fe-bound" },
	{ PMU_BACKEND, "topdown-be-bound" },
	{ PMU_BAD_SPECULATION, "topdown-bad-spec" },
	{ PMU_SLOTS, "topdown-total-slots" },
	{ PMU_RETIRING, "topdown-slots-retired" },
	{ PMU_FRONTEND, "topdown-fetch-bubbles" },
	{ PMU_ISSUED, "topdown-slots-issued" },
	{ PMU_RECOVERY, "topdown-recovery-bubbles" },
};

/* sysfs lists none for AMD. The codes are in tools/perf/pmu-events/arch/x86/amdzen4 and amdzen5. */
static const struct named_event zen_events[] = {
	{ PMU_SLOTS, "event=0x76" },
	{ PMU_RETIRING, "event=0xc1" },
	{ PMU_FRONTEND, "event=0x1a0,umask=0x01" },
	{ PMU_BACKEND, "event=0x1a0,umask=0x1e" },
	{ PMU_ISSUED, "event=0xaa,umask=0x07" },
};

/* Spreads a value over the bits that the PMU's format names, such as "config:0-7,32-35". */
static int place_term(const struct machine *machine, const char *pmu, const char *term,
		      uint64_t value, uint64_t *config)
{
	auto_cpu_list struct cpu_list bits = { 0 };
	char format[64];

	if (machine_value(machine, format, sizeof(format), PMU_FOLDER "/format/%s", pmu, term) ||
	    !starts_with(format, "config:") || cpu_list_parse(format + strlen("config:"), &bits))
		return -EINVAL;
	for (size_t i = 0; i < bits.count && bits.ids[i] < 64; i++, value >>= 1)
		*config |= (value & 1) << bits.ids[i];
	return value ? -ERANGE : 0;
}

/* From terms such as "event=0xd,umask=0x3,any". */
static struct pmu_event encode(const struct machine *machine, const char *pmu, uint32_t type,
			       const char *terms)
{
	struct pmu_event event = { .type = type, .scale = 1 };
	auto_strlist struct strlist list = { 0 };
	int err = strlist_split(&list, terms, ",");

	for (size_t i = 0; i < list.count && !err; i++) {
		char *number = list.items[i];
		const char *term = strsep(&number, "=");
		uint64_t value = 1;

		if (number)
			err = parse_u64(number, &value);
		if (!err)
			err = place_term(machine, pmu, term, value, &event.config);
	}
	event.present = !err && list.count;
	return event;
}

static void add_intel_topdown(const struct machine *machine, const char *name, uint32_t type,
			      struct pmu *pmu)
{
	bool grouped = false;

	for (size_t i = 0; i < ARRAY_SIZE(intel_events); i++) {
		const struct named_event *known = &intel_events[i];
		struct pmu_event *event = &pmu->events[known->count];
		char text[128];

		if (event->present || machine_value(machine, text, sizeof(text),
						    PMU_FOLDER "/events/%s", name, known->text))
			continue;
		*event = encode(machine, name, type, text);
		event->grouped = grouped;
		event->whole_core = strstr(text, ",any");
		grouped |= streq(known->text, "slots");
		if (!machine_value(machine, text, sizeof(text), PMU_FOLDER "/events/%s.scale", name,
				   known->text))
			parse_double(text, &event->scale);
	}
}

double pmu_core_factor(const struct machine *machine, uint32_t cpu, const struct cpu_list *counted)
{
	auto_cpu_list struct cpu_list threads = { 0 };
	size_t among = !counted;
	char text[64];

	if (machine_value(machine, text, sizeof(text),
			  SYSFS_CPU "/cpu%u/topology/thread_siblings_list", cpu) ||
	    cpu_list_parse(text, &threads))
		return THREADS_A_CORE;
	for (size_t i = 0; counted && i < threads.count; i++)
		among += cpu_list_has(counted, threads.ids[i]);
	return THREADS_A_CORE / (double)(among ? among : 1);
}

static uint32_t cpuinfo_number(const struct machine *machine, const char *key)
{
	uint32_t number = 0;
	char text[32];

	if (!machine_cpuinfo(machine, key, text, sizeof(text)))
		parse_u32(text, &number);
	return number;
}

/* Slots a cycle on Zen 4 and Zen 5, else 0. The models are those of arch/x86/kernel/cpu/amd.c. */
static uint32_t zen_width(const struct machine *machine)
{
	uint32_t family, row;
	char vendor[32];

	if (machine_cpuinfo(machine, "vendor_id", vendor, sizeof(vendor)) ||
	    !streq(vendor, "AuthenticAMD"))
		return 0;
	family = cpuinfo_number(machine, "cpu family");
	row = cpuinfo_number(machine, "model") >> 4;
	if (family == 0x19 && (row == 1 || (row >= 6 && row <= 0xa)))
		return 6;
	if (family == 0x1a && (row <= 2 || row == 4 || row == 6 || row == 7 || row == 0xd))
		return 8;
	return 0;
}

static void add_zen_topdown(const struct machine *machine, const char *name, uint32_t type,
			    struct pmu *pmu)
{
	uint32_t width = zen_width(machine);

	if (!width)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(zen_events); i++)
		pmu->events[zen_events[i].count] = encode(machine, name, type, zen_events[i].text);
	pmu->events[PMU_SLOTS].scale = width;
}

static bool describe(const struct machine *machine, const char *name, struct pmu *pmu)
{
	auto_free char *cpus = NULL;
	bool hybrid = !streq(name, "cpu");
	uint64_t type = 0;

	*pmu = (struct pmu){ 0 };
	if (machine_u64(machine, &type, PMU_FOLDER "/type", name))
		return false;
	if (hybrid && (machine_text(machine, &cpus, PMU_FOLDER "/cpus", name) ||
		       cpu_list_parse(cpus, &pmu->cpus) || !pmu->cpus.count))
		return false;
	for (size_t i = 0; i < ARRAY_SIZE(plain_events); i++) {
		struct pmu_event *events = &pmu->events[plain_events[i].count];

		events[0] = events[1] = (struct pmu_event){
			.present = true,
			.type = plain_events[i].type,
			.config = plain_events[i].config | (hybrid ? type << TYPE_SHIFT : 0),
			.scale = 1,
		};
	}
	add_intel_topdown(machine, name, (uint32_t)type, pmu);
	add_zen_topdown(machine, name, (uint32_t)type, pmu);
	return true;
}

size_t pmu_describe(const struct machine *machine, struct pmu pmus[PMU_MAX])
{
	static const char *const hybrid[PMU_MAX] = { "cpu_core", "cpu_atom", "cpu_lowpower" };
	size_t count = 0;

	for (size_t i = 0; i < PMU_MAX; i++)
		count += describe(machine, hybrid[i], &pmus[count]);
	return count ? count : describe(machine, "cpu", pmus);
}
