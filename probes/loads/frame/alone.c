/*
 * One load outside a sweep, for "bootvet bench":
 *
 *	probes load NAME "options runs=5 work=1 scratch=/tmp ..."
 *
 * Its records go to stdout.
 */
#include "probes/helper.h"
#include "probes/loads/loads.h"

#include <errno.h>

static void print_record(struct probe_context *context, const struct record *record)
{
	(void)context;
	dprintf(STDOUT_FILENO, "%s\n", record->text);
}

static int measure(struct probe_context *context, const char *text)
{
	auto_free char *pin = record_dup(text, "pin");
	auto_free char *scratch = record_dup(text, "scratch");
	auto_free char *probes = record_dup(text, "probes");
	auto_free char *busybox = record_dup(text, "busybox");
	struct load_options options = { .pin = pin,
					.scratch = scratch,
					.probes = probes,
					.busybox = busybox,
					.counters = record_has(text, "counters", "1") };

	record_get_u32(text, "jobs", &options.jobs);
	if (!scratch || !probes || !busybox || !record_get_double(text, "work", &options.work) ||
	    !record_get_u32(text, "runs", &context->runs))
		return probe_fail(context, "the options are incomplete");
	return load_measure(context, &options);
}

static int alone_main(int argc, char **argv)
{
	struct probe_context context = { .emit = print_record };
	int err;

	if (argc != 3)
		return 2;
	context.step = argv[1];
	context.probe = probe_find(argv[1]);
	if (!context.probe || context.probe->run != load_step)
		err = probe_fail(&context, "the image has no such load");
	else
		err = measure(&context, argv[2]);
	return err && err != -EOPNOTSUPP;
}

static const struct probe_helper helper = { "load", alone_main };
PROBE_HELPER_REGISTER(helper);
