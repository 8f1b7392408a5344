/* bootvet bisect */
#include "cli/run-options.h"

static enum exit_status bisect_main(const struct command *command, int argc, char **argv)
{
	struct rounds_options options = { 0 };
	struct bisect_request *request = &options.bisect;
	const struct command_option table[] = {
		{ "good", 0, "A", "a revision of the variant's source, or a config file",
		  .value = &request->good },
		{ "bad", 0, "B", "a later revision, or another config file",
		  .value = &request->bad },
		{ "test", 0, "T", "boot (the default), idle, or the name of a metric",
		  .value = &request->test },
		{ "pattern", 0, "REGEX", "what the fault says (default: what the bad end says)",
		  .value = &request->pattern },
		{ 0 },
	};

	return rounds_main(command, table, argc, argv, &options, bisect_run);
}

static const struct command bisect_command = {
	.name = "bisect",
	.operands = "SWEEP --good A --bad B (-o DIR | --install)",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Find the commit or the option behind a fault or a change",
	.example = "bootvet bisect linux.ini --good v6.11 --bad v6.12 --test fork -o out",
	.run = bisect_main,
};
COMMAND_REGISTER(bisect_command);
