/* The gate of every slot: what the CPU is, and whether this kernel can be trusted on it. */
#include "probes/cpu/cpu.h"
#include "probes/cpu/private.h"

#include <sched.h>

static void note_what_is_off(struct probe_context *context, struct feature_set has,
			     struct feature_set offered)
{
	struct feature_set off = feature_set_minus(
		feature_set_and(has, feature_set_of_level(FEATURE_MAX_LEVEL)), offered);
	struct feature_text names;

	if (!feature_set_is_empty(off))
		probe_finding(
			context, SEVERITY_NOTE, "feature-off",
			"the CPU has %s, but this kernel doesn't offer that to programs; look "
			"for noxsave, clearcpuid= or gather_data_sampling=force",
			feature_set_format(off, &names));
}

/* Returns the features that faulted. */
static struct feature_set try_features(struct probe_context *context, struct feature_set offered)
{
	struct feature_set faulted = { 0 };
	struct feature_text names;

	for (EACH_FEATURE(feature, offered))
		if (exercise_exists(feature) && exercise_run(feature) > 0)
			feature_set_add(&faulted, feature);
	if (!feature_set_is_empty(faulted))
		probe_finding(
			context, SEVERITY_FAIL, "feature-faults",
			"the CPU and the kernel advertise %s, but a program that uses that "
			"faults; if it does under every kernel, suspect the hypervisor or the "
			"microcode",
			feature_set_format(faulted, &names));
	return faulted;
}

static void try_vectors(struct probe_context *context, struct feature_set usable)
{
	struct vector_damage damage;
	int err = vectors_check(usable, &damage);

	if (damage.register_name[0]) {
		vectors_report(context, &damage);
	} else if (err) {
		probe_finding(context, SEVERITY_NOTE, "vectors-untested",
			      "the vector registers could not be tested: %s", strerror(-err));
	}
}

static int run_cpu(struct probe_context *context)
{
	const struct machine *machine = machine_live();
	struct feature_set offered;
	struct processor processor;
	int err = cpu_probe_describe(context, machine, &processor), cpu = sched_getcpu();

	if (err)
		return err;
	offered = exercise_offered(machine, cpu < 0 ? 0 : (uint32_t)cpu, processor.has);
	note_what_is_off(context, processor.has, offered);
	try_vectors(context, feature_set_minus(offered, try_features(context, offered)));
	return 0;
}

static const struct probe cpu_probe = {
	.name = "cpu",
	.summary = "the CPU's model, features and mitigations, and whether the kernel suits it",
	.stage = PROBE_GATE,
	.run = run_cpu,
};
PROBE_REGISTER(cpu_probe);
