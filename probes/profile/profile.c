#include "probes/profile/profile.h"
#include "lib/io.h"
#include "probes/loads/loads.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

/* A prime, so that it keeps step with no loop. A busy CPU gives a few thousand samples a second. */
#define DEFAULT_PERIOD 100003

bool profile_is_wanted(const struct plan *plan, uint32_t variant)
{
	const char *format = plan_setting(plan, variant, PROFILE_KEY);

	return format && !streq(format, "none");
}

uint64_t profile_store_blocks(const struct plan *plan, size_t loads)
{
	/* A record takes at most a block, and each kind of edge ends with one that is not full. */
	uint64_t blocks_a_load = PROFILE_MOST_BYTES / (RECORD_MAX - 128) + EDGE_KINDS + 1,
		 blocks = 0;

	for (uint32_t i = 0; i < plan->slot_count; i++)
		blocks += profile_is_wanted(plan, plan->order[i]) * loads * blocks_a_load;
	return blocks;
}

/* Returns NULL, or what is lacking. */
static const char *identify_kernel(struct text_span *text, struct profile *profile)
{
	auto_fclose FILE *symbols = fopen("/proc/kallsyms", "re");
	auto_free char *notes = NULL;
	size_t size = 0;

	if (!symbols || identity_read_text(symbols, text))
		return "/proc/kallsyms doesn't say where the kernel's code is; build it with "
		       "CONFIG_KALLSYMS, and keep kernel.kptr_restrict below 2";
	if (read_file("/sys/kernel/notes", MIB, &notes, &size) ||
	    identity_read_build_id(notes, size, profile->build_id))
		return "/sys/kernel/notes holds no build ID; build the kernel with CONFIG_SYSFS";
	return NULL;
}

/* Returns 0 if any CPU is sampled, and -ENODEV if none offers it. */
static int add_cpus(uint64_t period)
{
	auto_cpu_list struct cpu_list online = { 0 };
	struct branch_source sources[PMU_MAX];
	size_t count = branch_sources(machine_live(), sources);
	int result = -ENODEV;

	machine_cpus(machine_live(), &online);
	for (struct branch_source *source = sources; source < sources + count; source++) {
		const struct cpu_list *cpus = source->cpus.count ? &source->cpus : &online;

		source->attr.sample_period = period;
		for (size_t i = 0; i < cpus->count; i++) {
			int err = sampler_add(&source->attr, cpus->ids[i]);

			result = result ? err : 0;
		}
		cpu_list_free(&source->cpus);
	}
	return result;
}

static bool prepare(struct probe_context *context, struct text_span *text, struct profile *profile)
{
	const char *lack = identify_kernel(text, profile);
	int err = lack || count_is_wanted(context) ? 0 : add_cpus(profile->period);

	if (err == -ENODEV)
		lack = "the kernel offers no branch sampling on this machine. It "
		       "takes " BRANCH_SAMPLING_CPUS ", and most virtual machines hide it. "
		       "\"bootvet run --measure count\" needs no such CPU";
	if (lack)
		probe_finding(context, SEVERITY_FAIL, "no-profile", "No profile: %s.", lack);
	else if (err)
		probe_finding(context, SEVERITY_FAIL, "no-profile",
			      "No profile: the kernel refuses to sample branches: %s.",
			      strerror(-err));
	return !lack && !err;
}

static void report(struct probe_context *context, const struct profile *profile, int err)
{
	if (!err)
		err = profile_emit(context, profile);
	if (err)
		probe_finding(context, SEVERITY_FAIL, "no-profile", "No profile of %s: %s.",
			      context->step, strerror(-err));
	else
		probe_finding(context, SEVERITY_NOTE, "profiled",
			      "Branches were sampled, which slows the loads. \"bootvet profile\" "
			      "makes a profile of them.");
}

/* QEMU's plugin has the branches. The host puts them in this record's place. */
static int run_counted(struct probe_context *context, const struct text_span *text,
		       const struct profile *profile)
{
	int err = context->probe->run(context);
	struct record record;

	record_start(&record, "branches");
	record_add(&record, "step", context->step);
	record_add(&record, "build_id", profile->build_id);
	record_add_u64(&record, "start", text->start);
	record_add_u64(&record, "end", text->end);
	context->emit(context, &record);
	return err;
}

int profile_run_step(struct probe_context *context)
{
	struct profile profile = {
		.period = (uint64_t)probe_setting_number(context, "profile.period", DEFAULT_PERIOD),
	};
	struct text_span text;
	int status, err;

	if (context->probe->stage != PROBE_LOAD ||
	    !profile_is_wanted(context->plan, context->variant) ||
	    !prepare(context, &text, &profile))
		return context->probe->run(context);
	if (count_is_wanted(context))
		return run_counted(context, &text, &profile);

	err = sampler_follow(context->probe->run, context, &text, &profile, &status);
	sampler_close();
	if (status == -1)
		return probe_fail(context, "fork: %s", strerror(-err));
	/* The init is to see what it would have seen without the sampler. */
	if (WIFSIGNALED(status))
		raise(WTERMSIG(status));
	if (!status)
		report(context, &profile, err);
	edge_tally_free(&profile.tally);
	return -WEXITSTATUS(status);
}
