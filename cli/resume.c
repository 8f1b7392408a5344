/* bootvet resume */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/medium/medium.h"
#include "host/search/search.h"

static enum exit_status serve(void)
{
	int err;

	stop_catch();
	err = service_run();
	stop_obey();
	return err ? EXIT_ERROR : EXIT_WELL;
}

static enum exit_status resume_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	auto_medium struct medium *medium = machine_medium(NULL);
	struct progress progress;
	bool json = false, service = false;
	const struct command_option table[] = {
		{ "service", 0, NULL, "be the service of --install: arm the next round, and reboot",
		  .flag = &service },
		{ "json", 0, NULL, "say what was done as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (service)
		return serve();
	if (medium->kind->resume(medium) || medium->kind->progress(medium, &progress))
		return EXIT_ERROR;
	if (json)
		json_print(stdout, json_pack("{sosI}", "sweep", json_text(progress.name), "slot",
					     (json_int_t)progress.cursor));
	else
		printf("The sweep \"%s\" goes on at the next boot, with slot %u of %u.\n",
		       progress.name, progress.cursor, progress.slots);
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
