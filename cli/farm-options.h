/* The options of "bootvet farm", checked. */
#pragma once

#include "cli/command.h"
#include "host/medium/medium.h"

int farm_options_read(const struct command *command, int argc, char **argv,
		      struct farm_options *options);
void farm_options_free(struct farm_options *options);
