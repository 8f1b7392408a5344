/* bootvet uninstall */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/search/search.h"

static enum exit_status uninstall_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	auto_medium struct medium *medium = machine_medium(NULL);
	bool json = false;
	auto_free char *name = NULL, *folder = NULL;
	int err;
	const struct command_option table[] = {
		{ "json", 0, NULL, "say what was done as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	/* Whatever is wrong with the service, the machine must stop booting slots. */
	err = service_remove(&name, &folder);
	if (medium->kind->disarm(medium) || err)
		return EXIT_ERROR;
	if (name && !medium->removed) {
		medium->removed = name;
		medium->saved = folder ? xstrdup(folder) : NULL;
	}

	if (json)
		json_print(stdout, json_pack("{sbsoso}", "removed", medium->removed != NULL,
					     "sweep", json_text(medium->removed), "results",
					     json_text(medium->saved)));
	else if (!medium->removed)
		puts("No sweep is installed.");
	else if (medium->saved)
		printf("Removed the sweep \"%s\".\n"
		       "\"bootvet report\" still shows its results, from %s\n",
		       medium->removed, medium->saved);
	else
		printf("Removed the sweep \"%s\". It had no results.\n", medium->removed);
	return EXIT_WELL;
}

static const struct command uninstall_command = {
	.name = "uninstall",
	.operands = "",
	.summary = "Save the installed sweep's results, and leave the boot files as they were",
	.example = "sudo bootvet uninstall",
	.run = uninstall_main,
};
COMMAND_REGISTER(uninstall_command);
