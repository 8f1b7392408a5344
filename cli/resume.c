/* bootvet resume */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/medium/medium.h"

static enum exit_status resume_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	auto_medium struct medium *medium = machine_medium(NULL);
	struct progress progress;
	bool json = false;
	const struct command_option table[] = {
		{ "json", 0, NULL, "say what was done as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (medium->kind->resume(medium) || medium->kind->progress(medium, &progress))
		return EXIT_ERROR;
	if (json)
		json_print(stdout, json_pack("{sosI}", "sweep", json_text(progress.name), "slot",
					     (json_int_t)progress.cursor));
	else
		printf("The sweep \"%s\" goes on at the next boot, with slot %u of %u.\n", progress.name,
		       progress.cursor, progress.slots);
	return EXIT_WELL;
}

static const struct command resume_command = {
	.name = "resume",
	.operands = "",
	.summary = "Make the next boot go on with an installed sweep that came home early",
	.example = "sudo bootvet resume",
	.run = resume_main,
};
COMMAND_REGISTER(resume_command);
