/* The options of the commands that boot a sweep under QEMU. */
#pragma once

#include "cli/command.h"
#include "host/medium/medium.h"

struct run_options {
	struct qemu_options qemu;
	bool json;
};

/* As command_parse(), and reads the sweep. own is a table of the command's own options, or NULL. */
int run_options_parse(const struct command *command, const struct command_option *own, int argc,
		      char **argv, struct run_options *options, struct sweep *sweep);
