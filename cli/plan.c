/* bootvet plan */
#include "cli/command.h"
#include "host/search/search.h"

static enum exit_status plan_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	auto_sweep struct sweep sweep = { 0 };
	CLEANUP(preview_free) struct preview preview = { 0 };
	bool json = false;
	const struct command_option table[] = {
		{ "json", 0, NULL, "print the plan as JSON", .flag = &json },
		{ 0 },
	};

	command_parse(command, table, argc, argv, &operands);
	if (sweep_read(operands.items[0], &sweep) || preview_make(&preview, &sweep))
		return EXIT_ERROR;
	(json ? preview_print_json : preview_print_text)(&preview);
	return EXIT_WELL;
}

static const struct command plan_command = {
	.name = "plan",
	.operands = "SWEEP",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Show how the variants differ, and what would be built and booted",
	.example = "bootvet plan march.ini",
	.run = plan_main,
};
COMMAND_REGISTER(plan_command);
