/*
 * systemd-boot, with one entry that starts the walker (initramfs/efi/packed.c). Its own counting of
 * tries can't be the cursor: it ignores a rename that fails, and from version 262 it counts only
 * some kinds of entry.
 */
#include "cli/loader/schedule.h"
#include "cli/util/files.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "cli/util/tool.h"
#include "initramfs/efi/schedule.h"
#include "lib/io.h"

#include <inttypes.h>

#define PROGRAM "/usr/lib/systemd/boot/efi/systemd-bootx64.efi"

static int systemd_boot_stage(const struct loader_job *job)
{
	auto_free char *settings = xasprintf("%s/loader/loader.conf", job->esp);
	auto_free char *entry = xasprintf("%s/loader/entries/bootvet.conf", job->esp);
	auto_free char *loader = xasprintf("%s/EFI/BOOT/BOOTX64.EFI", job->esp);
	auto_free char *folder = xasprintf("%s/bootvet", job->esp);
	int err = put_text(settings, "timeout 0\nauto-entries no\nauto-firmware no\n");

	if (!err && !is_file(PROGRAM))
		return fail(PROGRAM " is missing; install systemd-boot-efi (Debian), "
				    "systemd-boot-unsigned (Fedora) or systemd (Arch)");
	if (!err)
		err = put_text(entry, "title bootvet\nefi /bootvet/" WALK_PROGRAM "\n");
	if (!err)
		err = copy_file(PROGRAM, loader);
	return err ? err : schedule_stage(job, folder, NULL, 0);
}

static int systemd_boot_finish_disk(const struct loader_job *job, int disk, const struct gpt *gpt)
{
	const struct walk_cursor cursor = { .sweep = job->sweep, .next = 1 };
	int err = pwrite_all(disk, &cursor, sizeof(cursor),
			     gpt->partitions[PARTITION_ESP - 1].offset + WALK_CURSOR_OFFSET);

	return err ? fail("can't write the cursor to the image: %s", strerror(-err)) : 0;
}

/* Results of release 0.1: each slot is an entry, whose name shows whether its try is used up. */
static int read_used_entries(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor)
{
	auto_free char *prefix = xasprintf("bootvet-%016" PRIx64 "-", sweep);
	auto_free char *image = fat_image_name(disk, esp), *listing = NULL;

	if (tool_ask((const char *[]){ "mdir", "-b", "-i", image, "::/loader/entries", NULL },
		     &listing) ||
	    !strstr(listing, prefix))
		return -ENOMSG;
	*cursor = 1;
	for (char *at = listing; (at = strstr(at, prefix));) {
		unsigned long number = strtoul(at + strlen(prefix), &at, 10);

		if (starts_with(at, "+0") && number >= *cursor && number <= PLAN_MAX_SLOTS)
			*cursor = (uint32_t)number + 1;
	}
	return 0;
}

static int systemd_boot_read_cursor(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor)
{
	struct walk_cursor saved;

	if (pread_all(disk, &saved, sizeof(saved), esp + WALK_CURSOR_OFFSET) || !saved.next ||
	    saved.sweep != sweep || saved.next > PLAN_MAX_SLOTS + 1)
		return read_used_entries(disk, esp, sweep, cursor);
	*cursor = saved.next + (saved.left != 0);
	return 0;
}

static const struct loader systemd_boot = {
	.name = "systemd-boot",
	.needs_efi_stub = true,
	.stage = systemd_boot_stage,
	.finish_disk = systemd_boot_finish_disk,
	.read_cursor = systemd_boot_read_cursor,
};
LOADER_REGISTER(systemd_boot);
