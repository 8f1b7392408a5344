/* One more run of a load, which is sampled and not timed. */
#include "probes/loads/frame/private.h"
#include "probes/loads/loads.h"
#include "probes/profile/profile.h"

/* The rings are emptied after each. */
#define STRETCHES 8
#define SECONDS_A_STRETCH 0.05

static void watch(void *data, bool on)
{
	function_sampler_switch(data, on);
}

int sample_case(struct load_run *run)
{
	const struct load *load = run->context->probe->data;
	struct function_sampler *sampler = function_sampler_open(
		run->context, run->cpus, SECONDS_A_STRETCH * run->options->work);
	uint64_t stretches = STRETCHES, rounds = case_divide(run, &stretches);
	char name[CASE_NAME_BYTES];
	int err;

	if (!sampler)
		return 0;
	err = load->prepare ? load->prepare(run) : 0;
	if (!err)
		err = case_work(run, rounds, NULL, NULL);
	for (uint64_t i = 0; i < stretches && !err; i++)
		err = case_work(run, rounds, watch, sampler);
	case_name(run, run->part->name, name);
	function_sampler_close(sampler, err ? NULL : name, stretches * rounds * run->operations);
	return err;
}
