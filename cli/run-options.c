#include "cli/run-options.h"

int run_options_parse(const struct command *command, const struct command_option *own, int argc,
		      char **argv, struct run_options *options, struct sweep *sweep)
{
	auto_strlist struct strlist operands = { 0 };
	auto_free struct command_option *table = NULL;
	struct qemu_options *qemu = &options->qemu;
	struct guest_options *guest = &qemu->guest;
	const struct command_option shared[] = {
		{ "output", 'o', "DIR", "for the disk images and console logs",
		  .value = &qemu->folder },
		{ "measure", 0, "M", "count (the default without KVM) or time",
		  .value = &qemu->measure },
		{ "loader", 0, "L", "grub (the default), systemd-boot, kexec or ipxe",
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
	if (!qemu->folder || !*qemu->folder)
		return fail("%s needs -o DIR, a folder for the disk image and the console log",
			    command->name);
	return sweep_read(operands.items[0], sweep);
}
