/* bootvet run */
#include "cli/run-options.h"
#include "host/search/search.h"

static enum exit_status run_sweep(const struct sweep *sweep, const struct run_options *options)
{
	CLEANUP(results_list_free) struct results_list results = { 0 };
	enum exit_status status;
	bool open = false;
	int err = rounds_run_sweep(sweep, &options->qemu, &results, &open);

	if (err == -EINTR)
		progress("Stopped. The same command resumes the sweep.");
	if (err)
		return EXIT_ERROR;
	status = report_print(&results, options->json);
	return status == EXIT_WELL && open ? EXIT_UNKNOWN : status;
}

static enum exit_status run_main(const struct command *command, int argc, char **argv)
{
	auto_sweep struct sweep sweep = { 0 };
	struct run_options options = { 0 };
	enum exit_status status;

	if (run_options_parse(command, NULL, argc, argv, &options, &sweep))
		return EXIT_ERROR;
	stop_catch();
	status = run_sweep(&sweep, &options);
	stop_obey();
	return status;
}

static const struct command run_command = {
	.name = "run",
	.operands = "SWEEP -o DIR",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Run a sweep under QEMU, and report",
	.example = "bootvet run march.ini -o out --cpu Nehalem",
	.run = run_main,
};
COMMAND_REGISTER(run_command);
