/* bootvet run */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/medium/medium.h"
#include "host/report/report.h"

static enum exit_status run_sweep(const char *path, const struct qemu_options *options, bool json)
{
	CLEANUP(results_list_free) struct results_list results = { 0 };
	auto_medium struct medium *medium = qemu_medium(options);
	auto_sweep struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = { 0 };
	int err = medium ? sweep_read(path, &sweep) : failure();

	if (!err)
		err = medium_run(medium, &sweep, &bundle, &results);
	if (err == -EINTR)
		progress("Stopped. The same command resumes the sweep.");
	if (err)
		return EXIT_ERROR;
	return report_print(&results, json);
}

static enum exit_status run_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct qemu_options options = { 0 };
	bool json = false;
	struct guest_options *guest = &options.guest;
	const struct command_option table[] = {
		{ "output", 'o', "DIR", "for disk.img and console.log", .value = &options.folder },
		{ "measure", 0, "M", "count (the default without KVM) or time",
		  .value = &options.measure },
		{ "loader", 0, "L", "grub (the default), systemd-boot, kexec or ipxe",
		  .value = &options.loader },
		{ "cpu", 0, "MODEL",
		  "a QEMU model or a -march name (default: host, or max without KVM)",
		  .value = &guest->cpu },
		{ "cpus", 0, "N", "how many (default: 1)", .value = &guest->cpus },
		{ "memory", 0, "MIB", "how much (default: 1024)", .value = &guest->memory },
		{ "firmware", 0, "F", "bios (the default where it works) or uefi",
		  .value = &guest->firmware },
		{ "disk", 0, "BUS", "virtio (the default), ahci, nvme, usb or mmc",
		  .value = &guest->disk },
		{ "accel", 0, "A", "kvm (the default where it is usable) or tcg",
		  .value = &guest->accelerator },
		{ "force", 0, NULL, "discard the results in DIR and start again",
		  .flag = &options.force },
		{ "json", 0, NULL, "print the report as JSON", .flag = &json },
		{ 0 },
	};
	enum exit_status status;

	command_parse(command, table, argc, argv, &operands);
	if (!options.folder || !*options.folder) {
		fail("run needs -o DIR, a folder for the disk image and the console log");
		return EXIT_ERROR;
	}
	stop_catch();
	status = run_sweep(operands.items[0], &options, json);
	stop_obey();
	return status;
}

static const struct command run_command = {
	.name = "run",
	.operands = "SWEEP -o DIR",
	.min_operands = 1,
	.max_operands = 1,
	.summary = "Run a sweep under QEMU, and report",
	.example = "bootvet run march.ini -o out --cpu Nehalem",
	.run = run_main,
};
COMMAND_REGISTER(run_command);
