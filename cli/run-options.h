/* What the commands with rounds share: their options, and the way from those to the answer. */
#pragma once

#include "cli/command.h"
#include "host/search/search.h"

/* own is a table of the command's own options, or NULL. */
enum exit_status rounds_main(const struct command *command, const struct command_option *own,
			     int argc, char **argv, struct rounds_options *options,
			     rounds_command *answer);

/* Rows of a table, for all of struct machine_options but the loader. */
// clang-format off
#define MACHINE_OPTIONS(machine) \
	{ "store", 0, "PATH", \
	  "a spare partition for the results, or a folder for their file", \
	  .value = &(machine)->store }, \
	{ "grub-config", 0, "FILE", "GRUB: the grub.cfg that boots this machine", \
	  .value = &(machine)->grub_config }, \
	{ "boot-folder", 0, "DIR", "GRUB: where the kernels and the cursor go", \
	  .value = &(machine)->boot_folder }, \
	{ "key", 0, "FILE", "Secure Boot: your private key (default: sbctl's, or a MOK)", \
	  .value = &(machine)->key }, \
	{ "certificate", 0, "FILE", "Secure Boot: that key's certificate", \
	  .value = &(machine)->certificate }, \
	{ "windows-is-off", 0, NULL, "Windows was left by Restart, where bootvet can't see that", \
	  .flag = &(machine)->windows_is_off }
// clang-format on

/* install.c: asks the person at the terminal, and says so if the answer is no. */
int install_ask(void);
