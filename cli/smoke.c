/* bootvet smoke */
#include "host/smoke/smoke.h"
#include "cli/command.h"
#include "host/base/base.h"
#include "lib/number.h"
#include "qemu/qemu.h"

#define GOAL "bootvet: init is running"

struct smoke_options {
	struct strlist models;
	const char *matrix, *level, *timeout, *jobs, *memory, *cmdline, *output;
	bool json;
};

/* Leaves the value alone where the option was not given. */
static int number_option(const char *name, const char *text, uint32_t min, uint32_t max,
			 uint32_t *value)
{
	if (text && (parse_u32(text, value) || *value < min || *value > max))
		return fail("--%s takes a whole number from %u to %u, not \"%s\"", name, min, max,
			    text);
	return 0;
}

static int list_models(struct smoke_options *options)
{
	const char *name = options->matrix ? options->matrix : "the default matrix";
	size_t before = options->models.count;
	auto_free char *text = NULL;
	unsigned int line;

	if (!options->matrix && before)
		return 0;
	if (options->matrix && read_plain_text(options->matrix, "list one CPU model a line", &text))
		return -EINVAL;
	if (matrix_parse(text ? text : matrix_default, &options->models, &line))
		return fail(
			"%s:%u: give one model a line, with no spaces in it; '#' starts a comment",
			name, line);
	if (options->models.count == before)
		return fail("%s lists no CPU model; give one a line", name);
	return 0;
}

static int test_kernel(const char *kernel, struct smoke_options *options, struct smoke *smoke)
{
	auto_free char *cmdline = xasprintf("bootvet.smoke %s", options->cmdline);
	struct boot_options how = {
		.cmdline = cmdline, .goal = GOAL, .memory_mib = 512, .timeout = 120
	};
	uint32_t level = 0, jobs = usable_cpus();

	if (number_option("level", options->level, 1, FEATURE_MAX_LEVEL, &level) ||
	    number_option("timeout", options->timeout, 1, 86400, &how.timeout) ||
	    number_option("jobs", options->jobs, 1, 1024, &jobs) ||
	    number_option("memory", options->memory, 64, 65536, &how.memory_mib) ||
	    list_models(options) || subject_open(kernel, &smoke->subject) ||
	    smoke_add_rows(smoke, &options->models, level) ||
	    (options->output && make_folders(options->output)))
		return -EINVAL;
	return smoke_run(smoke, &how, jobs);
}

static enum exit_status report(const struct smoke *smoke, const struct smoke_options *options)
{
	if (options->json)
		smoke_print_json(smoke);
	else
		smoke_print_text(smoke);
	if (options->output && smoke_save_consoles(smoke, options->output))
		return EXIT_ERROR;
	if (smoke_count_blamed(smoke, BLAME_KERNEL))
		return EXIT_PROBLEM;
	return smoke_count_blamed(smoke, BLAME_QEMU) ? EXIT_UNKNOWN : EXIT_WELL;
}

static enum exit_status run_smoke(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct smoke_options given = { .cmdline = "" };
	const struct command_option options[] = {
		{ "cpu", 0, "MODEL", "a QEMU model or a -march name; may be repeated",
		  .values = &given.models },
		{ "matrix", 0, "FILE", "a list of models, one a line", .value = &given.matrix },
		{ "level", 0, "N", "leave out the models below x86-64-vN", .value = &given.level },
		{ "cmdline", 0, "TEXT", "add to the kernel's command line",
		  .value = &given.cmdline },
		{ "memory", 0, "MIB", "the guest's memory (512)", .value = &given.memory },
		{ "timeout", 0, "SECONDS", "how long a boot may take (120)",
		  .value = &given.timeout },
		{ "jobs", 'j', "N", "boots at once (one for each CPU)", .value = &given.jobs },
		{ "output", 'o', "DIR", "save each console as DIR/MODEL.log",
		  .value = &given.output },
		{ "json", 0, NULL, "print JSON", .flag = &given.json },
		{ 0 },
	};
	struct smoke smoke = { 0 };
	enum exit_status status;

	command_parse(command, options, argc, argv, &operands);
	stop_catch();
	status = test_kernel(operands.items[0], &given, &smoke) ? EXIT_ERROR
								: report(&smoke, &given);
	smoke_free(&smoke);
	strlist_free(&given.models);
	stop_obey();
	return status;
}

static const struct command smoke_command = {
	.name = "smoke",
	.operands = "KERNEL",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Boot a kernel on QEMU's CPU models, and tell why a boot fails",
	.example = "bootvet smoke arch/x86/boot/bzImage --cpu Nehalem --cpu Haswell",
	.run = run_smoke,
};
COMMAND_REGISTER(smoke_command);
