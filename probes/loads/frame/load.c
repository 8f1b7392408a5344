/* A load as a whole: where it runs, with how many jobs, and which of its cases. */
#include "probes/counters/counters.h"
#include "probes/loads/frame/private.h"
#include "probes/loads/loads.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>

#define HUGE_PAGE_BYTES (2 * MIB)
/* The most that one job of any load needs, with room to spare. */
#define BYTES_PER_JOB (16 * MIB)

int load_error(struct load_run *run, const char *call)
{
	const struct load *load = run->context->probe->data;
	bool absent = errno == ENOSYS || errno == EAFNOSUPPORT || errno == EPROTONOSUPPORT;

	if (absent && load->needs && run->part->name)
		return probe_skip(run->context, "the kernel lacks %s, for %s-%s", load->needs,
				  run->context->probe->name, run->part->name);
	if (absent && load->needs)
		return probe_skip(run->context, "the kernel lacks %s", load->needs);
	return probe_fail(run->context, "%s: %s", call, strerror(errno));
}

int load_wrong(struct load_run *run, const char *what)
{
	return probe_fail(run->context, "wrong result: %s", what);
}

void *load_memory(size_t size)
{
	char *start = mmap(NULL, size + HUGE_PAGE_BYTES, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return start == MAP_FAILED ? NULL : start + (-(uintptr_t)start & (HUGE_PAGE_BYTES - 1));
}

static uint64_t ram_bytes(void)
{
	struct sysinfo info = { 0 };

	sysinfo(&info);
	return (uint64_t)info.totalram * info.mem_unit;
}

static uint32_t count_jobs(const struct probe_context *context, const struct load_options *options,
			   const struct cpu_list *cpus)
{
	if (options->jobs)
		return options->jobs;
	return load_default_jobs(context->plan ? machine_live() : NULL, cpus->count,
				 ram_bytes() / BYTES_PER_JOB);
}

static int take_cpus(struct probe_context *context, const struct load_options *options,
		     struct cpu_list *cpus)
{
	const struct load *load = context->probe->data;
	int err = pin_take(options->pin, cpus);

	if (!err && !load->parallel)
		err = pin_narrow_to_one(machine_live(), cpus);
	if (!err)
		err = pin_apply(cpus);
	if (err == -ENODEV && options->pin)
		return probe_skip(context, "no CPUs to pin to for \"%s\"", options->pin);
	return err ? probe_fail(context, "can't choose its CPUs: %s", strerror(-err)) : 0;
}

int load_measure(struct probe_context *context, const struct load_options *options)
{
	const struct load *load = context->probe->data;
	auto_cpu_list struct cpu_list cpus = { 0 };
	int result = -EOPNOTSUPP, err = take_cpus(context, options, &cpus);

	if (err)
		return err;
	for (const struct load_case *part = load->cases; part->rounds; part++) {
		struct load_run run = { context, options, part, &cpus, part->jobs, 1 };

		if (load->curve && part->bytes > ram_bytes() / 3)
			continue;
		if (!run.jobs)
			run.jobs = load->parallel ? count_jobs(context, options, &cpus) : 1;
		err = worker_run(&run, count_is_wanted(context) ? count_case : time_case);
		if (!err && context->plan && !load->control && !load->stays_outside)
			err = worker_run(&run, sample_case);
		if (!err)
			result = 0;
		else if (err != -EOPNOTSUPP)
			return err;
	}
	return result;
}

int load_step(struct probe_context *context)
{
	const struct load *load = context->probe->data;
	struct load_options options = load_options_of_sweep(context);

	if (count_is_wanted(context) && (load->control || load->stays_outside))
		return 0;
	cooldown_wait(context);
	return load_measure(context, &options);
}
