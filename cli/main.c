/* The bootvet command: finds the subcommand and runs it. */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/sweep/sweep.h"

#include <errno.h>

static void print_commands(FILE *out)
{
	fputs("usage: bootvet COMMAND [ARGUMENT]...\n\n"
	      "Boots a set of x86-64 kernels one after another, and compares them.\n\n",
	      out);
	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_commands); i++) {
		const struct command *command = REGISTRY_AT(bootvet_commands, i);

		fprintf(out, "  %-10s %s\n", command->name, command->summary);
	}
	fputs("\n\"bootvet COMMAND --help\" lists a command's options, and \"man bootvet\" has the "
	      "manual.\n"
	      "Exit status: 0 all is well, 1 a check found a problem, 2 an error, 3 can't tell.\n",
	      out);
}

static enum exit_status dispatch(int argc, char **argv)
{
	struct suggestion suggestion = { .word = argv[0] };

	if (streq(argv[0], "--help") || streq(argv[0], "-h") || streq(argv[0], "help")) {
		print_commands(stdout);
		return EXIT_WELL;
	}
	if (streq(argv[0], "--version") || streq(argv[0], "-V") || streq(argv[0], "version")) {
		puts("bootvet " BOOTVET_VERSION);
		return EXIT_WELL;
	}
	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_commands); i++) {
		const struct command *command = REGISTRY_AT(bootvet_commands, i);

		if (streq(argv[0], command->name))
			return command->run(command, argc, argv);
		suggest(&suggestion, command->name);
	}
	fail("unknown command \"%s\"; %s", argv[0],
	     suggestion_or(&suggestion, "see \"bootvet --help\""));
	return EXIT_ERROR;
}

int main(int argc, char **argv)
{
	enum exit_status status = EXIT_WELL;

	if (argc < 2) {
		print_commands(stderr);
		return EXIT_ERROR;
	}
	if (argc == 3 && streq(argv[1], "help") && streq(argv[2], "keys"))
		keys_print_manual(stdout);
	else if (argc == 3 && streq(argv[1], "help"))
		status = dispatch(2, (char *[]){ argv[2], (char[]){ "--help" }, NULL });
	else
		status = dispatch(argc - 1, argv + 1);
	if (fflush(stdout) || ferror(stdout)) {
		fail("can't write the result: %s", strerror(errno));
		return EXIT_ERROR;
	}
	return (int)status;
}
