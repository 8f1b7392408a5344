/* bootvet run */
#include "cli/run-options.h"

static enum exit_status run_main(const struct command *command, int argc, char **argv)
{
	return rounds_main(command, NULL, argc, argv, &(struct rounds_options){ 0 },
			   rounds_run_sweep);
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
