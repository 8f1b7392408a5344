/* A subcommand is one file that holds a descriptor and COMMAND_REGISTER(). */
#pragma once

#include "host/base/base.h"
#include "lib/strlist.h"

struct command {
	const char *name;
	const char *operands; /* as the usage line shows them */
	size_t min_operands, max_operands;
	const char *summary;
	const char *example;
	enum exit_status (*run)(const struct command *command, int argc, char **argv);
};

REGISTRY_DECLARE(bootvet_commands, struct command);
#define COMMAND_REGISTER(object) REGISTRY_ADD(bootvet_commands, struct command, object)

/* Exactly one of flag, value and values is set. A table of these ends with an empty row. */
struct command_option {
	const char *name;
	char letter;
	const char *argument; /* its name in the help */
	const char *help;
	bool *flag;
	const char **value;
	struct strlist *values; /* for an option that may be repeated */
};

/* Fills in the options and operands. Exits after --help, and on bad usage. */
void command_parse(const struct command *command, const struct command_option *options, int argc,
		   char **argv, struct strlist *operands);
/* Reads the value of such an option, with or without its sign. NULL leaves the default. */
int command_read_percent(const char *option, const char *text, double *value);
