/*
 * systemd-boot, with one entry that starts the walker (walkers/efi/packed.c). Its own counting of
 * tries can't be the cursor: it ignores a rename that fails, and from version 262 it counts only
 * some kinds of entry.
 */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/schedule.h"

#define PROGRAM "/usr/lib/systemd/boot/efi/systemd-bootx64.efi"

static int systemd_boot_stage(const struct loader_job *job)
{
	auto_free char *settings = xasprintf("%s/loader/loader.conf", job->esp);
	auto_free char *entry = xasprintf("%s/loader/entries/bootvet.conf", job->esp);
	auto_free char *loader = xasprintf("%s/EFI/BOOT/BOOTX64.EFI", job->esp);
	int err = put_text(settings, "timeout 0\nauto-entries no\nauto-firmware no\n");

	if (!err && !is_file(PROGRAM))
		return fail(PROGRAM " is missing; install systemd-boot-efi (Debian), "
				    "systemd-boot-unsigned (Fedora) or systemd (Arch)");
	if (!err)
		err = put_text(entry, "title bootvet\nefi /bootvet/" WALK_PROGRAM "\n");
	if (!err)
		err = copy_file(PROGRAM, loader);
	return err ? err : schedule_stage(job, NULL);
}

const struct loader systemd_boot_loader = {
	.traits = { "systemd-boot", .needs_efi_stub = true },
	.stage = systemd_boot_stage,
	.finish_disk = schedule_start_cursor,
};
