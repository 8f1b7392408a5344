/* bootvet bench: the built-in loads, on the running system. */
#include "host/bench/bench.h"
#include "cli/command.h"
#include "host/base/base.h"
#include "lib/number.h"
#include "probes/loads/loads.h"
#include "probes/tunes/tunes.h"

#define MOST_RUNS 1000

struct flags {
	const char *runs, *work, *jobs, *pin, *scratch;
	bool list, counters, json;
};

static int add_count(struct record *options, const char *name, const char *text, uint32_t most)
{
	uint32_t count = 0;

	if (text && (parse_u32(text, &count) || count < 1 || count > most))
		return fail("--%s takes a whole number from 1 to %u, not \"%s\"", name, most, text);
	record_add(options, name, text);
	return 0;
}

static int add_work(struct record *options, const char *text)
{
	double work = 0;

	if (parse_double(text, &work) || work < LOAD_MIN_WORK || work > LOAD_MAX_WORK)
		return fail("--work takes a number from %g to %d, not \"%s\"", LOAD_MIN_WORK,
			    LOAD_MAX_WORK, text);
	record_add_double(options, "work", work);
	return 0;
}

static int add_pin(struct record *options, const char *text)
{
	auto_cpu_list struct cpu_list before = { 0 };
	auto_cpu_list struct cpu_list cpus = { 0 };
	char usable[64];
	int err;

	if (!text)
		return 0;
	if (pin_check(text))
		return fail("--pin \"%s\": %s", text, pin_check(text));
	pin_current(&before);
	err = pin_take(text, &cpus);
	pin_apply(&before);
	if (err)
		return fail("--pin %s: there are no such CPUs here; this process runs on %s", text,
			    cpu_list_format(&before, usable, sizeof(usable)));
	record_add(options, "pin", text);
	return 0;
}

static int add_scratch(struct record *options, const char *folder)
{
	auto_free char *whole = realpath(folder, NULL);
	char trial[PATH_MAX];
	int err = whole ? scratch_make(whole, trial) : -errno;

	if (err)
		return fail("can't make a folder in %s: %s; name another with --scratch", folder,
			    strerror(-err));
	scratch_remove(trial);
	record_add(options, "scratch", whole);
	return 0;
}

static int make_options(const struct flags *flags, const char *probes, struct record *options)
{
	auto_free char *busybox = find_part("busybox");

	record_start(options, "options");
	record_add(options, "probes", probes);
	record_add(options, "busybox", busybox);
	record_add_u64(options, "counters", flags->counters);
	if (!busybox || add_count(options, "runs", flags->runs, MOST_RUNS) ||
	    add_count(options, "jobs", flags->jobs, LOAD_MAX_JOBS) ||
	    add_work(options, flags->work) || add_pin(options, flags->pin) ||
	    add_scratch(options, flags->scratch))
		return -EINVAL;
	return options->cut ? fail("the path of --scratch is too long") : 0;
}

static enum exit_status measure(const struct flags *flags, const struct strlist *names,
				const struct strlist *loads)
{
	CLEANUP(bench_free) struct bench_outcome outcome = { 0 };
	auto_free char *probes = find_part("probes");
	struct record options;

	stop_catch();
	if (!probes || make_options(flags, probes, &options))
		return EXIT_ERROR;
	if (!flags->json)
		bench_print_heading();
	for (size_t i = 0; i < loads->count && !stop_asked(); i++) {
		if (bench_run_load(probes, loads->items[i], options.text, &outcome))
			return EXIT_ERROR;
		if (!flags->json)
			bench_print_load(&outcome, loads->items[i]);
	}
	if (flags->json)
		bench_print_json(&outcome);
	fflush(stdout);
	stop_obey();
	if (bench_failed(&outcome, NULL))
		return EXIT_PROBLEM;
	/*
	 * A set may well hold a load that this system can't run, but one that is named is wanted.
	 */
	for (size_t i = 0; i < outcome.gap_count; i++)
		if (strlist_has(names, outcome.gaps[i].load))
			return EXIT_UNKNOWN;
	return outcome.metric_count ? EXIT_WELL : EXIT_UNKNOWN;
}

static enum exit_status run(const struct command *command, int argc, char **argv)
{
	const char *temporary = getenv("TMPDIR");
	struct flags flags = { .runs = "5",
			       .work = "1",
			       .scratch = temporary && temporary[0] ? temporary : "/tmp" };
	const struct command_option options[] = {
		{ "list", .help = "name the loads, and run none", .flag = &flags.list },
		{ "runs", 0, "N", "measure each load N times (5)", .value = &flags.runs },
		{ "work", 0, "FACTOR", "do that much of the usual work (1)", .value = &flags.work },
		{ "jobs", 0, "N", "for the parallel loads (one for each CPU)",
		  .value = &flags.jobs },
		{ "pin", 0, "CPUS", "run on p-cores, e-cores, or a list such as 2-5",
		  .value = &flags.pin },
		{ "scratch", 0, "DIR", "keep the loads' files under DIR ($TMPDIR, or /tmp)",
		  .value = &flags.scratch },
		{ "counters", .help = "add the counters, at some cost to fork and context switches",
		  .flag = &flags.counters },
		{ "json", .help = "print JSON", .flag = &flags.json },
		{ 0 },
	};
	auto_strlist struct strlist operands = { 0 };
	auto_strlist struct strlist names = { 0 };
	auto_strlist struct strlist loads = { 0 };

	command_parse(command, options, argc, argv, &operands);
	for (size_t i = 0; i < operands.count; i++)
		xsplit(&names, operands.items[i], ", ");
	if (!names.count)
		xadd(&names, flags.list ? "all" : "quick");
	if (catalogue_choose(&names, &loads))
		return EXIT_ERROR;
	if (!flags.list)
		return measure(&flags, &names, &loads);
	catalogue_print(&loads, flags.json);
	return EXIT_WELL;
}

static const struct command command = {
	.name = "bench",
	.operands = "[LOAD...]",
	.max_operands = SIZE_MAX,
	.summary = "Run built-in loads on the running system",
	.example = "bootvet bench fork pipe --runs 10",
	.run = run,
};
COMMAND_REGISTER(command);
