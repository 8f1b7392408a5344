/* bootvet search */
#include "host/search/search.h"
#include "cli/run-options.h"

static enum exit_status search_main(const struct command *command, int argc, char **argv)
{
	auto_sweep struct sweep sweep = { 0 };
	struct run_options options = { 0 };
	enum exit_status status;

	if (run_options_parse(command, NULL, argc, argv, &options, &sweep))
		return EXIT_ERROR;
	stop_catch();
	status = search_run(&sweep, &options.qemu, options.json);
	stop_obey();
	return status;
}

static const struct command search_command = {
	.name = "search",
	.operands = "SWEEP -o DIR",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Find the best mix of a sweep's factors under QEMU, and confirm it",
	.example = "bootvet search ideas.ini -o out",
	.run = search_main,
};
COMMAND_REGISTER(search_command);
