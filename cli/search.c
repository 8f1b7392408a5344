/* bootvet search */
#include "cli/run-options.h"

static enum exit_status search_main(const struct command *command, int argc, char **argv)
{
	return rounds_main(command, NULL, argc, argv, &(struct rounds_options){ 0 }, search_run);
}

static const struct command search_command = {
	.name = "search",
	.operands = "SWEEP (-o DIR | --install)",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Find the best mix of a sweep's factors, and confirm it",
	.example = "bootvet search ideas.ini -o out",
	.run = search_main,
};
COMMAND_REGISTER(search_command);
