/* bootvet keep */
#include "cli/command.h"
#include "host/search/search.h"

static enum exit_status keep_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 }, files = { 0 };
	struct keep_request request = { 0 };
	const char *install = NULL;
	bool json = false;
	const struct command_option table[] = {
		{ "variant", 0, "NAME", "the variant to keep; a search names its winner best",
		  .value = &request.variant },
		{ "output", 'o', "DIR", "a new or empty folder for its files",
		  .value = &request.folder },
		{ "sweep", 0, "FILE", "the sweep file (default: the one that SOURCE was run from)",
		  .value = &request.sweep },
		{ "package", 0, "KIND",
		  "deb, rpm, arch or tar (default: what this system installs)",
		  .value = &request.package },
		{ "json", 0, NULL, "list the files as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	request.source = operands.items[0];
	if (!request.variant || !request.folder || !*request.folder) {
		fail("keep needs --variant NAME and -o DIR");
		return EXIT_ERROR;
	}
	if (keep_variant(&request, &files, &install))
		return EXIT_ERROR;
	if (json) {
		json_print(stdout, json_pack("{so}", "files", json_texts(&files)));
		return EXIT_WELL;
	}
	print_wrapped("", 0,
		      "These files have the hash of what was measured as %s:", request.variant);
	for (size_t i = 0; i < files.count; i++)
		print_wrapped("", 2, "%s", files.items[i]);
	if (install)
		print_wrapped("", 0, "To install the kernel, run \"sudo %s %s\".", install,
			      files.items[0]);
	return EXIT_WELL;
}

static const struct command keep_command = {
	.name = "keep",
	.operands = "SOURCE --variant NAME -o DIR",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Write a measured variant out for daily use",
	.example = "bootvet keep out --variant best -o kept",
	.run = keep_main,
};
COMMAND_REGISTER(keep_command);
