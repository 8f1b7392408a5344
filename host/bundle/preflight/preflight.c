#include "host/base/base.h"
#include "host/bundle/preflight/private.h"
#include "host/kernel/kernel.h"
#include "probes/cpu/cpu.h"

static void inspect_config(struct inspection *inspection, const struct target *target)
{
	struct candidate *candidate = inspection->candidate;
	auto_free char *missing = NULL;

	if (!candidate->config) {
		xadd(&inspection->doubts,
		     "it has what the init needs (no .config is in or beside it)");
		return;
	}
	missing =
		init_needs_missing(candidate->config, target->loader.diskless ? INIT_WITHOUT_A_STORE
									      : INIT_FOR_A_SLOT);
	if (missing)
		xaddf(&inspection->problems, "the init needs %s; rebuild with that", missing);
	section_set(&candidate->settings, CPU_ACCOUNTING_KEY,
		    config_is_built_in(candidate->config, "CONFIG_VIRT_CPU_ACCOUNTING_GEN")
			    ? "virt"
			    : "tick");
}

/* Variants often share a kernel, which is then scanned once. */
static const struct scan_result *scan_once(const struct inspection *inspections, uint32_t index,
					   struct scan_result *result)
{
	const struct scan_request request = { .kernel = inspections[index].candidate->kernel };

	for (uint32_t i = 0; i < index; i++)
		if (inspections[i].candidate->kernel &&
		    streq(inspections[i].candidate->kernel, request.kernel))
			return inspections[i].scan;
	return scan_run(&request, result) ? NULL : result;
}

static void conclude(const struct inspection *inspection, bool only_warn)
{
	struct candidate *candidate = inspection->candidate;
	auto_free char *problems = xjoin(&inspection->problems, "; and ");
	auto_free char *doubts = xjoin(&inspection->doubts, ", or whether ");

	if (inspection->problems.count && !only_warn) {
		candidate->rejected = xstrdup(problems);
		warn("variant %s is left out (\"preflight = warn\" boots it anyway): %s",
		     candidate->variant->name, problems);
		return;
	}
	if (inspection->problems.count)
		warn("variant %s is expected to fail: %s", candidate->variant->name, problems);
	if (inspection->doubts.count)
		warn("variant %s will be booted, but nothing tells whether %s",
		     candidate->variant->name, doubts);
}

static void warn_of_twin(const struct inspection *inspections, uint32_t index)
{
	const struct inspection *later = &inspections[index];

	for (uint32_t i = 0; i < index && !later->candidate->rejected; i++) {
		if (inspections[i].candidate->rejected || !are_twins(&inspections[i], later))
			continue;
		warn("variants %s and %s have identical code and settings; comparing them measures "
		     "only noise",
		     inspections[i].candidate->variant->name, later->candidate->variant->name);
		return;
	}
}

void inspection_free(struct inspection *inspection)
{
	strlist_free(&inspection->loaded_modules);
	strlist_free(&inspection->problems);
	strlist_free(&inspection->doubts);
}

int preflight_run(const struct sweep *sweep, const struct target *target,
		  struct candidate *candidates)
{
	bool only_warn = streq(sweep->keys.preflight, "warn");
	auto_free struct inspection *inspections =
		xcalloc(sweep->variant_count, sizeof(*inspections));
	auto_free struct scan_result *scans = xcalloc(sweep->variant_count, sizeof(*scans));
	struct target_cpu cpu;
	int err = target_cpu_open(target, &cpu);

	if (err)
		return err;
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		struct inspection *inspection = &inspections[i];

		inspection->candidate = &candidates[i];
		if (!inspection->candidate->kernel)
			continue;
		inspection->scan = scan_once(inspections, i, &scans[i]);
		inspect_config(inspection, target);
		if (target->loader.needs_efi_stub && !candidates[i].efi_stub)
			xadd(&inspection->problems,
			     "the loader starts only kernels with CONFIG_EFI_STUB=y; "
			     "rebuild with that, or use --loader grub");
		inspect_store(inspection, target);
		inspect_instructions(inspection, &cpu);
		conclude(inspection, only_warn);
		warn_of_twin(inspections, i);
	}
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		inspection_free(&inspections[i]);
		scan_result_free(&scans[i]);
	}
	return 0;
}
