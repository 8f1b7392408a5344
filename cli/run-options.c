#include "cli/run-options.h"

struct place_flags {
	bool install, pack, yes;
};

static int choose_place(const struct command *command, struct place_flags flags,
			struct rounds_options *options)
{
	const struct qemu_options *qemu = &options->qemu;
	const struct guest_options *guest = &qemu->guest;
	struct machine_options *machine = &options->machine;

	if (flags.install && flags.pack)
		return fail("choose --install or --pack");
	if (qemu->folder ? !*qemu->folder : !flags.install)
		return fail("%s needs -o DIR, a folder for the disk image and the console log",
			    command->name);
	if (!flags.install && (flags.yes || options->dry_run || machine->store ||
			       machine->grub_config || machine->boot_folder || machine->key ||
			       machine->certificate || machine->windows_is_off))
		return fail("--yes, --dry-run and the options of \"bootvet install\" go only with "
			    "--install");
	if ((flags.install || flags.pack) &&
	    (qemu->measure || guest->cpus || guest->memory || guest->firmware || guest->disk ||
	     guest->accelerator || (flags.install && guest->cpu)))
		return fail("no QEMU boots the rounds of %s; leave out the options for its guest",
			    flags.install ? "--install" : "--pack");
	options->place = flags.install ? ROUNDS_AT_HOME
			 : flags.pack  ? ROUNDS_PACKED
				       : ROUNDS_IN_QEMU;
	options->ask = flags.yes ? NULL : install_ask;
	machine->loader = qemu->loader;
	return 0;
}

static int parse(const struct command *command, const struct command_option *own, int argc,
		 char **argv, struct rounds_options *options, struct sweep *sweep)
{
	auto_strlist struct strlist operands = { 0 };
	struct place_flags flags = { 0 };
	auto_free struct command_option *table = NULL;
	struct qemu_options *qemu = &options->qemu;
	struct guest_options *guest = &qemu->guest;
	const struct command_option shared[] = {
		{ "output", 'o', "DIR", "for the disk images and console logs",
		  .value = &qemu->folder },
		{ "install", 0, NULL, "boot the rounds on this machine, and not under QEMU",
		  .flag = &flags.install },
		{ "pack", 0, NULL, "leave one round at a time in DIR, for another machine",
		  .flag = &flags.pack },
		{ "measure", 0, "M", "count (the default without KVM) or time",
		  .value = &qemu->measure },
		{ "loader", 0, "L",
		  "grub (the default), systemd-boot, kexec or ipxe; --install: as there",
		  .value = &qemu->loader },
		{ "cpu", 0, "MODEL",
		  "a QEMU model or a -march name (default: host, or max without KVM)",
		  .value = &guest->cpu },
		{ "cpus", 0, "N", "the guest's number of CPUs (default: 1)",
		  .value = &guest->cpus },
		{ "memory", 0, "MIB", "the guest's memory (default: 1024)",
		  .value = &guest->memory },
		{ "firmware", 0, "F", "bios (the default where it works) or uefi",
		  .value = &guest->firmware },
		{ "disk", 0, "BUS", "virtio (the default), ahci, nvme, usb or mmc",
		  .value = &guest->disk },
		{ "accel", 0, "A", "kvm (the default where it is usable) or tcg",
		  .value = &guest->accelerator },
		{ "dry-run", 'n', NULL,
		  "--install: check and show the next round, and install nothing",
		  .flag = &options->dry_run },
		{ "yes", 'y', NULL, "--install: don't ask", .flag = &flags.yes },
		{ "store", 0, "PATH", "--install: as for \"bootvet install\"",
		  .value = &options->machine.store },
		{ "grub-config", 0, "FILE", "--install: the same",
		  .value = &options->machine.grub_config },
		{ "boot-folder", 0, "DIR", "--install: the same",
		  .value = &options->machine.boot_folder },
		{ "key", 0, "FILE", "--install: the same", .value = &options->machine.key },
		{ "certificate", 0, "FILE", "--install: the same",
		  .value = &options->machine.certificate },
		{ "windows-is-off", 0, NULL, "--install: the same",
		  .flag = &options->machine.windows_is_off },
		{ "force", 0, NULL, "discard the results in DIR and start again",
		  .flag = &qemu->force },
		{ "json", 0, NULL, "print the result as JSON", .flag = &options->json },
		{ 0 },
	};
	size_t count = 0;

	for (; own && own->name; own++)
		*APPEND(table, count) = *own;
	for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
		*APPEND(table, count) = shared[i];
	command_parse(command, table, argc, argv, &operands);
	options->words = argv;
	return choose_place(command, flags, options) ? failure()
						     : sweep_read(operands.items[0], sweep);
}

enum exit_status rounds_main(const struct command *command, const struct command_option *own,
			     int argc, char **argv, struct rounds_options *options,
			     rounds_command *answer)
{
	auto_sweep struct sweep sweep = { 0 };
	enum exit_status status;

	if (parse(command, own, argc, argv, options, &sweep))
		return EXIT_ERROR;
	stop_catch();
	status = answer(&sweep, options);
	stop_obey();
	return status;
}
