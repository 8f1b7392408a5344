#include "lib/image.h"
#include "probes/loads/loads.h"
#include "probes/tunes/tunes.h"

struct load_options load_options_of_sweep(const struct probe_context *context)
{
	return (struct load_options){
		.work = probe_setting_number(context, "work", 1),
		.jobs = (uint32_t)probe_setting_number(context, "jobs", 0),
		.pin = probe_setting(context, "tune.pin", NULL),
		.scratch = SCRATCH_ROOT,
		.probes = IMAGE_PROBES,
		.busybox = IMAGE_BUSYBOX,
		.counters = streq(probe_setting(context, "counters", "on"), "on"),
	};
}

uint32_t load_default_jobs(const struct machine *machine, size_t usable_cpus, uint64_t room)
{
	auto_cpu_list struct cpu_list present = { 0 };
	auto_free char *text = NULL;
	size_t cpus = usable_cpus;
	uint32_t most = 1;

	if (machine && !machine_text(machine, &text, SYSFS_CPU "/present") &&
	    !cpu_list_parse(text, &present) && present.count)
		cpus = present.count;
	/* A power of two, because each kernel leaves a slightly different amount of RAM. */
	while (most < room && most < LOAD_MAX_JOBS)
		most *= 2;
	return cpus < most ? (uint32_t)cpus : most;
}
