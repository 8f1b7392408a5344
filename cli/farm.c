/* bootvet farm */
#include "cli/farm-options.h"
#include "host/base/base.h"
#include "host/search/search.h"

static enum exit_status write_jobs(struct medium *medium, const struct farm_options *options)
{
	auto_strlist struct strlist paths = { 0 };
	auto_free char *files = NULL;

	if (lava_write_jobs(medium, &paths, &files))
		return EXIT_ERROR;
	if (options->json)
		json_print(stdout, json_pack("{soso}", "files", json_text(files), "jobs",
					     json_texts(&paths)));
	for (size_t i = 0; i < paths.count && !options->json; i++)
		puts(paths.items[i]);
	progress("Nothing was submitted. The jobs expect %s at %s", files, options->settings.url);
	return EXIT_WELL;
}

static enum exit_status farm(struct farm_options *options)
{
	CLEANUP(results_list_free) struct results_list results = { 0 };
	auto_medium struct medium *medium = lava_medium(options);
	auto_sweep struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = { 0 };
	struct progress reached;
	enum exit_status status;

	if (options->cancel)
		return medium->kind->disarm(medium) ? EXIT_ERROR : EXIT_WELL;
	if (sweep_read(options->operands.items[0], &sweep))
		return EXIT_ERROR;
	if (sweep.automatic && !options->dry_run && !options->log)
		return rounds_run_sweep(&sweep,
					&(struct rounds_options){ ROUNDS_IN_LAB,
								  { .folder = options->output },
								  .json = options->json,
								  .farm = options });
	if (medium_prepare(medium, &sweep, &bundle) || medium->kind->arm(medium, &bundle))
		return EXIT_ERROR;
	if (options->dry_run)
		return write_jobs(medium, options);
	if (medium->kind->drive(medium, &bundle) || medium->kind->progress(medium, &reached) ||
	    medium->kind->collect(medium, &results))
		return EXIT_ERROR;
	status = report_print(&results, options->json);
	return status == EXIT_WELL && reached.stage != PROGRESS_FINISHED ? EXIT_UNKNOWN : status;
}

static enum exit_status farm_main(const struct command *command, int argc, char **argv)
{
	CLEANUP(farm_options_free) struct farm_options options = { 0 };
	enum exit_status status;

	if (farm_options_read(command, argc, argv, &options))
		return EXIT_ERROR;
	stop_catch();
	status = farm(&options);
	stop_obey();
	return status;
}

static const struct command farm_command = {
	.name = "farm",
	.operands = "SWEEP -o DIR --url URL",
	.max_operands = 1,
	.summary = "Run a sweep on the devices of a LAVA lab, and report",
	.example = "bootvet farm march.ini -o out --url https://ci.example.org/out/files \\\n"
		   "           --identity lab --device nuc-01,nuc-02",
	.run = farm_main,
};
COMMAND_REGISTER(farm_command);
