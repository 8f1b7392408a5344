/* bootvet build */
#include "host/build/build.h"
#include "cli/command.h"
#include "host/base/base.h"
#include "lib/number.h"

struct build_flags {
	struct batch_options batch;
	bool prune, json;
};

static enum exit_status build_sweep(const char *path, const struct build_flags *flags)
{
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	auto_batch struct batch batch = { 0 };
	int err = sweep_read(path, &sweep);

	if (!err)
		err = batch_run(&batch, &sweep, flags->batch);
	if (!err && flags->prune)
		err = batch_prune(&batch);
	if (err == -EINTR)
		progress("Stopped. The same command goes on from here.");
	if (err)
		return EXIT_ERROR;
	(flags->json ? batch_print_json : batch_print_text)(&batch, &sweep);
	if (batch.troubled)
		return EXIT_ERROR;
	for (size_t i = 0; i < batch.count; i++)
		if (batch.builds[i].state == BUILD_FAILED)
			return EXIT_PROBLEM;
	return EXIT_WELL;
}

static enum exit_status build_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct build_flags flags = { 0 };
	const char *jobs = NULL;
	const struct command_option table[] = {
		{ "config-only", 0, NULL, "stop after the config step and its checks",
		  .flag = &flags.batch.config_only },
		{ "jobs", 'j', "N", "for make (default: one for each CPU)", .value = &jobs },
		{ "force", 0, NULL, "build even what is up to date", .flag = &flags.batch.force },
		{ "prune", 0, NULL, "then remove all other builds, and the sources, from the cache",
		  .flag = &flags.prune },
		{ "json", 0, NULL, "print the result as JSON", .flag = &flags.json },
		{ 0 },
	};
	enum exit_status status;
	uint32_t count = 0;

	command_parse(command, table, argc, argv, &operands);
	if (jobs && (parse_u32(jobs, &count) || !count)) {
		fail("--jobs is \"%.40s\"; write a whole number above 0", jobs);
		return EXIT_ERROR;
	}
	make_set_jobs(count);
	stop_catch();
	status = build_sweep(operands.items[0], &flags);
	stop_obey();
	return status;
}

static const struct command build_command = {
	.name = "build",
	.operands = "SWEEP",
	.min_operands = 1,
	.max_operands = 1,
	.summary =
		"Build the variants that name a source, and check that their options took effect",
	.example = "bootvet build march.ini",
	.run = build_main,
};
COMMAND_REGISTER(build_command);
