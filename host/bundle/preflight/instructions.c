/* Can the target's CPU run the variant's kernel, and the modules that a slot will load? */
#include "host/base/base.h"
#include "host/bundle/preflight/private.h"
#include "host/kernel/kernel.h"
#include "probes/cpu/cpu.h"
#include "qemu/qemu.h"

static int open_qemu_model(const struct target *target, struct target_cpu *cpu)
{
	struct processor *processor = &cpu->cpu.processor;
	struct qemu_model model;

	if (qemu_model_read(target->cpu, target->kvm, &model))
		return fail(QEMU_MODEL_ERROR, target->cpu, model.errors);
	cpu->cpu.source = "qemu";
	cpu->not_emulated = model.dropped;
	processor->has = model.has;
	snprintf(processor->model, sizeof(processor->model), "QEMU's %s", target->cpu);
	return 0;
}

int target_cpu_open(const struct target *target, struct target_cpu *cpu)
{
	*cpu = (struct target_cpu){ .known = target->cpu };
	if (target->place == TARGET_QEMU)
		return open_qemu_model(target, cpu);
	if (target->cpu)
		return cpu_open(target->cpu, &cpu->cpu);
	/* With every feature granted, what is left is what fails on any CPU. */
	cpu->cpu.source = "qemu";
	for (enum feature feature = 0; feature < FEATURE_COUNT; feature++)
		feature_set_add(&cpu->cpu.processor.has, feature);
	return 0;
}

static void add_problem(struct inspection *inspection, const char *what,
			const struct check_result *judgement, const struct target_cpu *cpu)
{
	auto_free char *title = cpu->known ? cpu_title(&cpu->cpu) : xstrdup("any CPU");
	auto_free char *text =
		xasprintf("%s will %s on %s: %s", what,
			  judgement->verdict == CHECK_FAULTS ? "not run" : "misbehave", title,
			  judgement->reason);

	if (judgement->evidence)
		xappend(&text, " (%s)", judgement->evidence);
	if (!feature_set_is_empty(judgement->missing) &&
	    feature_set_covers(cpu->not_emulated, judgement->missing))
		xappend(&text, "; the kernel is not at fault: that model should have it, but this "
			       "QEMU can't provide it, so sweep on a real CPU");
	else
		xappend(&text, "; %s", judgement->fix);
	xadd(&inspection->problems, text);
}

static void weigh(struct inspection *inspection, const char *what, const struct scan_result *scan,
		  const struct target_cpu *cpu)
{
	auto_check_result struct check_result judgement = { 0 };

	judge(scan, &cpu->cpu, &judgement);
	if (judgement.verdict == CHECK_UNKNOWN)
		xaddf(&inspection->doubts, "%s suits the CPU (%s)", what, judgement.reason);
	else if (judgement.verdict != CHECK_RUNS)
		add_problem(inspection, what, &judgement, cpu);
}

/* Returns what the module needs beyond the kernel. Packing reports a module that is damaged. */
static struct feature_set inspect_module(struct inspection *inspection, const char *path,
					 const struct target_cpu *cpu)
{
	auto_scan_result struct scan_result scan = { 0 };
	auto_free char *what = xasprintf("its module %s", path);
	const struct scan_request request = { .kernel = path };

	if (scan_run(&request, &scan) || scan.unknown) {
		xaddf(&inspection->doubts, "%s suits the CPU (it can't be read)", what);
		return (struct feature_set){ 0 };
	}
	scan.needs = feature_set_minus(scan.needs, inspection->scan->needs);
	if (!feature_set_is_empty(feature_set_or(scan.needs, scan.unproven)) ||
	    scan_is_broken(&scan))
		weigh(inspection, what, &scan, cpu);
	return scan.needs;
}

void inspect_instructions(struct inspection *inspection, const struct target_cpu *cpu)
{
	struct candidate *candidate = inspection->candidate;
	const struct strlist *added = &candidate->variant->keys.add_modules;
	struct feature_set needs;
	struct feature_text names;

	if (!inspection->scan) {
		xadd(&inspection->doubts, "its kernel suits the CPU (the scan failed)");
		return;
	}
	weigh(inspection, "its kernel", inspection->scan, cpu);
	needs = inspection->scan->needs;

	for (size_t i = 0; i < added->count; i++) {
		const char *file = candidate_module_file(candidate, added->items[i]);

		if (file && !strlist_has(&inspection->loaded_modules, file))
			xadd(&inspection->loaded_modules, file);
	}
	for (size_t i = 0; i < inspection->loaded_modules.count; i++)
		needs = feature_set_or(
			needs,
			inspect_module(inspection, inspection->loaded_modules.items[i], cpu));

	needs = needs_without_hints(needs);
	if (!feature_set_is_empty(needs))
		section_set(&candidate->settings, CPU_NEEDS_KEY, feature_set_format(needs, &names));
}
