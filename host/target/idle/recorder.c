#include "host/base/base.h"
#include "host/target/idle/privacy.h"
#include "host/target/target.h"
#include "lib/feature.h"
#include "lib/machine/source.h"
#include "probes/idle/idle.h"

#include <inttypes.h>
#include <search.h>

#define LEAF_SERIAL_NUMBER 3
#define LEAF_FEATURES 7
#define LEAF_HYPERVISOR 0x40000000U
#define MOST_LEAVES 0x40
#define FEATURE_SUBLEAVES 4

struct recorder {
	struct machine machine;
	const struct machine *real;
	struct recording *recording;
};

static const struct recorder *recorder_of(const struct machine *machine)
{
	return (const struct recorder *)machine;
}

static int compare_paths(const void *a, const void *b)
{
	return strcmp(a, b);
}

/* A counter keeps its first value, which belongs with the others of its sample. */
static void keep(const struct machine *machine, const char *path, const char *text)
{
	struct recording *recording = recorder_of(machine)->recording;
	auto_free char *harmless = NULL;

	if (tfind(path, &recording->index, compare_paths))
		return;
	harmless = without_private(path, text);
	xadd(&recording->paths, path);
	xadd(&recording->texts, harmless);
	tsearch(recording->paths.items[recording->paths.count - 1], &recording->index,
		compare_paths);
}

static int record_text(const struct machine *machine, const char *path, char **text)
{
	int err = machine_text(recorder_of(machine)->real, text, "%s", path);

	if (!err)
		keep(machine, path, *text);
	return err;
}

static int record_list(const struct machine *machine, const char *path, struct strlist *names)
{
	return machine_list(recorder_of(machine)->real, names, "%s", path);
}

static int record_cpuid(const struct machine *machine, uint32_t cpu, uint32_t leaf,
			uint32_t subleaf, struct cpuid_leaf *result)
{
	int err = machine_cpuid(recorder_of(machine)->real, cpu, leaf, subleaf, result);

	if (!err && (!subleaf || result->eax || result->ebx || result->ecx || result->edx)) {
		auto_free char *path = xasprintf(CAPTURE_CPUID, cpu, leaf, subleaf);
		auto_free char *text = xasprintf("0x%08x 0x%08x 0x%08x 0x%08x", result->eax,
						 result->ebx, result->ecx, result->edx);

		keep(machine, path, text);
	}
	return err;
}

static void keep_register(const struct machine *machine, const char *path, uint64_t value)
{
	auto_free char *text = xasprintf("0x%" PRIx64, value);

	keep(machine, path, text);
}

static int record_xcr0(const struct machine *machine, uint32_t cpu, uint64_t *value)
{
	auto_free char *path = xasprintf(CAPTURE_XCR0, cpu);
	int err = machine_xcr0(recorder_of(machine)->real, cpu, value);

	if (!err)
		keep_register(machine, path, *value);
	return err;
}

static int record_msr(const struct machine *machine, uint32_t cpu, uint32_t address,
		      uint64_t *value)
{
	auto_free char *path = xasprintf(CAPTURE_MSR, cpu, address);
	int err = machine_msr(recorder_of(machine)->real, cpu, address, value);

	if (!err)
		keep_register(machine, path, *value);
	return err;
}

static void read_cpuid(const struct machine *machine, uint32_t cpu)
{
	static const uint32_t ranges[] = { 0, 0x80000000, 0xc0000000 };
	struct cpuid_leaf leaf;
	uint64_t xcr0 = 0;

	for (size_t i = 0; i < ARRAY_SIZE(ranges); i++)
		for (uint32_t number = ranges[i]; number < ranges[i] + MOST_LEAVES; number++)
			if (number != LEAF_SERIAL_NUMBER &&
			    machine_cpuid(machine, cpu, number, 0, &leaf))
				break;
	machine_cpuid(machine, cpu, LEAF_HYPERVISOR, 0, &leaf);
	for (uint32_t subleaf = 1; subleaf < FEATURE_SUBLEAVES; subleaf++)
		machine_cpuid(machine, cpu, LEAF_FEATURES, subleaf, &leaf);
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++) {
		const struct feature_info *info = feature_info(feature);

		if (info->subleaf && info->leaf != LEAF_FEATURES)
			machine_cpuid(machine, cpu, info->leaf, info->subleaf, &leaf);
	}
	machine_xcr0(machine, cpu, &xcr0);
}

static void read_one(const struct machine *machine, const char *path)
{
	auto_free char *text = NULL;

	machine_text(machine, &text, "%s", path);
}

static void read_folder(const struct machine *machine, const char *folder)
{
	auto_strlist struct strlist names = { 0 };

	machine_list(machine, &names, "%s", folder);
	for (size_t i = 0; i < names.count; i++) {
		auto_free char *path = xasprintf("%s/%s", folder, names.items[i]);

		read_one(machine, path);
	}
}

/* What the idle command doesn't read, but the cpu command or a person would. */
static void read_the_rest(const struct machine *machine, const struct idle_setup *setup)
{
	read_one(machine, "/proc/sys/kernel/osrelease");
	read_folder(machine, SYSFS_CPU "/cpuidle");
	read_folder(machine, "/sys/module/intel_idle/parameters");
	for (size_t i = 0; i < setup->cpu_count; i++) {
		for (size_t s = 0; s < setup->state_count; s++) {
			auto_free char *folder =
				xasprintf(SYSFS_STATE, setup->cpus[i].id, setup->states[s].index);

			read_folder(machine, folder);
		}
		read_cpuid(machine, setup->cpus[i].id);
	}
}

int record_machine(const struct machine *machine, struct recording *recording)
{
	const struct machine_source source = {
		.text = record_text,
		.list = record_list,
		.cpuid = record_cpuid,
		.xcr0 = record_xcr0,
		.msr = record_msr,
		.live = machine_is_live(machine),
	};
	const struct recorder recorder = { { &source }, machine, recording };
	CLEANUP(study_free) struct idle_study study = { 0 };
	int err = setup_read(machine, &study.setup);

	/* The sample comes first, so that setup_read() leaves no stale TSC in the recording. */
	if (!err)
		err = study_compare(&study, NULL, &recorder.machine);
	study_free(&study);
	if (!err)
		err = setup_read(&recorder.machine, &study.setup);
	if (!err)
		read_the_rest(&recorder.machine, &study.setup);
	recording->lacks_msrs =
		study.setup.intel && study.setup.msr_error && !study.setup.hypervisor;
	return err;
}

static void leave_alone(void *path)
{
	(void)path;
}

void recording_free(struct recording *recording)
{
	tdestroy(recording->index, leave_alone);
	strlist_free(&recording->paths);
	strlist_free(&recording->texts);
	recording->index = NULL;
}

void recording_print(FILE *out, const struct recording *recording)
{
	for (size_t i = 0; i < recording->paths.count; i++) {
		const char *line = recording->texts.items[i];

		do {
			size_t length = strcspn(line, "\n");

			fprintf(out, "%s:%.*s\n", recording->paths.items[i], (int)length, line);
			line += length + strspn(line + length, "\n");
		} while (*line);
	}
}
