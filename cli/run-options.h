/* What the commands with rounds share: their options, and the way from those to the answer. */
#pragma once

#include "cli/command.h"
#include "host/search/search.h"

/* own is a table of the command's own options, or NULL. */
enum exit_status rounds_main(const struct command *command, const struct command_option *own,
			     int argc, char **argv, struct rounds_options *options,
			     rounds_command *answer);

/* install.c: asks the person at the terminal, and says so if the answer is no. */
int install_ask(void);
