/* bootvet advance */
#include "cli/command.h"
#include "host/search/search.h"

static enum exit_status advance_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	int err;

	command_parse(command, (const struct command_option[]){ { 0 } }, argc, argv, &operands);
	stop_catch();
	err = service_run();
	stop_obey();
	return err ? EXIT_ERROR : EXIT_WELL;
}

static const struct command advance_command = {
	.name = "advance",
	.operands = "",
	.summary = "Arm the next round and reboot, as the service of --install does at each boot",
	.example = "sudo bootvet advance",
	.run = advance_main,
};
COMMAND_REGISTER(advance_command);
