/* The codes are those of tools/perf/pmu-events/arch/x86 in Linux 6.12. */
#include "probes/profile/profile.h"

#define PMU_FOLDER "/sys/devices/%s"
/* Retired taken branches on AMD, the one event that BRS takes. On Intel, all retired branches. */
#define RETIRED_BRANCHES 0xc4
#define UMASK_SHIFT 8

/* Intel's masks that leave only the taken ones, by the names in arch/x86/events/intel/core.c. */
static const struct {
	const char *pmu, *names;
	uint64_t umask;
} taken_masks[] = {
	{ "cpu",
	  "sandybridge ivybridge haswell broadwell skylake icelake sapphire_rapids granite_rapids",
	  0x20 },
	{ "cpu", "silvermont goldmont goldmont_plus", 0x80 },
	{ "cpu", "gracemont", 0xc0 },
	{ "cpu_core", "alderlake_hybrid meteorlake_hybrid", 0x20 },
	{ "cpu_atom", "alderlake_hybrid", 0xc0 },
};

static uint64_t taken_mask(const struct machine *machine, const char *pmu)
{
	char name[64];

	machine_value(machine, name, sizeof(name), PMU_FOLDER "/caps/pmu_name", pmu);
	for (size_t i = 0; i < ARRAY_SIZE(taken_masks); i++) {
		auto_strlist struct strlist names = { 0 };

		strlist_split(&names, taken_masks[i].names, " ");
		if (streq(taken_masks[i].pmu, pmu) && strlist_has(&names, name))
			return taken_masks[i].umask;
	}
	return 0;
}

static bool describe(const struct machine *machine, const char *pmu, struct branch_source *source)
{
	auto_free char *cpus = NULL;
	uint64_t type = 0, depth = 0;

	if (machine_u64(machine, &type, PMU_FOLDER "/type", pmu) ||
	    machine_u64(machine, &depth, PMU_FOLDER "/caps/branches", pmu) || !depth)
		return false;
	*source = (struct branch_source){
		.attr = { .type = (uint32_t)type,
			  .config = RETIRED_BRANCHES | taken_mask(machine, pmu) << UMASK_SHIFT,
			  .sample_type = PERF_SAMPLE_BRANCH_STACK,
			  .branch_sample_type = PERF_SAMPLE_BRANCH_ANY | PERF_SAMPLE_BRANCH_KERNEL,
			  .exclude_user = 1,
			  .pinned = 1 },
	};
	return streq(pmu, "cpu") || (!machine_text(machine, &cpus, PMU_FOLDER "/cpus", pmu) &&
				     !cpu_list_parse(cpus, &source->cpus) && source->cpus.count);
}

size_t branch_sources(const struct machine *machine, struct branch_source sources[PMU_MAX])
{
	static const char *const pmus[] = { "cpu_core", "cpu_atom", "cpu_lowpower", "cpu" };
	size_t count = 0;

	for (size_t i = 0; i < ARRAY_SIZE(pmus) && count < PMU_MAX; i++)
		count += describe(machine, pmus[i], &sources[count]);
	return count;
}
