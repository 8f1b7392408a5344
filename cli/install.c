/* bootvet install */
#include "cli/run-options.h"
#include "host/base/base.h"
#include "host/medium/medium.h"

#include <poll.h>

#define POLL_MS 200

struct install_flags {
	bool dry_run, yes, json, force;
	char *const *words;
};

int install_ask(void)
{
	struct pollfd input = { .fd = STDIN_FILENO, .events = POLLIN };
	char answer[16];

	fputs("\nInstall it? [y/N] ", stderr);
	while (poll(&input, 1, POLL_MS) <= 0)
		if (stop_asked())
			return -EINTR;
	if (!fgets(answer, sizeof(answer), stdin)) {
		fputc('\n', stderr);
		return fail(
			"no answer came, so nothing was installed; --yes installs without asking");
	}
	answer[strcspn(answer, " \r\n")] = '\0';
	if (strcasecmp(answer, "y") == 0 || strcasecmp(answer, "yes") == 0)
		return 0;
	return fail("nothing was installed");
}

static enum exit_status install_rounds(const struct machine_options *machine,
				       const struct sweep *sweep, const struct install_flags *flags)
{
	const struct rounds_options options = {
		.place = ROUNDS_AT_HOME,
		.qemu = { .force = flags->force },
		.json = flags->json,
		.machine = *machine,
		.dry_run = flags->dry_run,
		.ask = flags->yes ? NULL : install_ask,
		.words = flags->words,
	};

	return rounds_run_sweep(sweep, &options);
}

static enum exit_status install(const struct machine_options *options, const char *path,
				const struct install_flags *flags)
{
	auto_medium struct medium *medium = machine_medium(options);
	auto_sweep struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = { 0 };
	bool asks = !flags->yes && !flags->dry_run;

	if (sweep_read(path, &sweep))
		return EXIT_ERROR;
	if (sweep.automatic)
		return install_rounds(options, &sweep, flags);
	if (medium_prepare(medium, &sweep, &bundle))
		return EXIT_ERROR;
	if (!flags->json || asks)
		machine_print_summary(flags->json ? stderr : stdout, medium);
	fflush(stdout);
	if ((asks && install_ask()) || (!flags->dry_run && medium->kind->arm(medium, &bundle)))
		return EXIT_ERROR;

	if (flags->json)
		machine_print_summary_json(medium, !flags->dry_run);
	else if (flags->dry_run)
		puts("\nThis was a dry run: nothing was installed.");
	else
		puts("\nInstalled. Reboot to start the sweep, and don't hibernate until it is "
		     "over.\n"
		     "The machine comes back here by itself; then run \"sudo bootvet report\".");
	return bundle_has_rejected(&bundle) ? EXIT_PROBLEM : EXIT_WELL;
}

static enum exit_status install_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct install_flags flags = { .words = argv };
	struct machine_options options = { 0 };
	const struct command_option table[] = {
		{ "dry-run", 'n', NULL, "check and show it all, and install nothing",
		  .flag = &flags.dry_run },
		{ "yes", 'y', NULL, "don't ask", .flag = &flags.yes },
		{ "store", 0, "PATH",
		  "a spare partition for the results, or a folder for their file",
		  .value = &options.store },
		{ "loader", 0, "L",
		  "uefi, grub, systemd-boot or kexec (default: uefi, if it will do)",
		  .value = &options.loader },
		{ "grub-config", 0, "FILE", "GRUB: the grub.cfg that boots this machine",
		  .value = &options.grub_config },
		{ "boot-folder", 0, "DIR", "GRUB: where the kernels and the cursor go",
		  .value = &options.boot_folder },
		{ "key", 0, "FILE", "Secure Boot: your private key (default: sbctl's, or a MOK)",
		  .value = &options.key },
		{ "certificate", 0, "FILE", "Secure Boot: that key's certificate",
		  .value = &options.certificate },
		{ "windows-is-off", 0, NULL,
		  "Windows was left by Restart, where bootvet can't see that",
		  .flag = &options.windows_is_off },
		{ "force", 0, NULL, "boots = auto: discard the earlier rounds and start again",
		  .flag = &flags.force },
		{ "json", 0, NULL, "print the summary as JSON", .flag = &flags.json },
		{ 0 },
	};
	enum exit_status status;

	command_parse(command, table, argc, argv, &operands);
	stop_catch();
	status = install(&options, operands.items[0], &flags);
	stop_obey();
	return status;
}

static const struct command install_command = {
	.name = "install",
	.operands = "SWEEP",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Make this machine run a sweep at its next boot, and then return to its system",
	.example = "sudo bootvet install sweep.ini --dry-run",
	.run = install_main,
};
COMMAND_REGISTER(install_command);
