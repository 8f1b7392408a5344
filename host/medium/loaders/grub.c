/* GRUB, for BIOS and UEFI on one disk. The cursor is a variable in an environment block. */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/grubenv.h"
#include "lib/io.h"

#include <inttypes.h>

#define FOLDER "/bootvet"
#define CURSOR_SIZE 1024
#define MODULES \
	"part_gpt fat normal configfile linux boot loadenv test regexp echo serial terminfo " \
	"terminal reboot halt all_video " WATCHDOG_GRUB_MODULES

/* include/grub/i386/pc/boot.h, and the block list at the end of boot/i386/pc/diskboot.S */
#define SECTOR 512
#define MBR_CODE_SIZE 440
#define MBR_CORE_SECTOR 0x5c
#define MBR_DRIVE_CHECK 0x66
#define CORE_BLOCK_LIST (SECTOR - 12)

static char *platform_folder(const char *platform, const char *package)
{
	char *folder = xasprintf("/usr/lib/grub/%s", platform);

	if (is_folder(folder))
		return folder;
	fail("%s is missing; install the package %s", folder, package);
	free(folder);
	return NULL;
}

static int make_image(const char *folder, const char *platform, const char *prefix,
		      const char *modules, const char *output)
{
	const char *const fixed[] = { "grub-mkimage", "-d",   folder, "-O",  platform,
				      "-p",	      prefix, "-o",   output };
	auto_strlist struct strlist argv = { 0 };

	for (size_t i = 0; i < ARRAY_SIZE(fixed); i++)
		xadd(&argv, fixed[i]);
	xsplit(&argv, modules, " ");
	return tool_run((const char *const *)argv.items);
}

static int stage_cursor(const struct loader_job *job)
{
	auto_free char *path = xasprintf("%s" FOLDER "/" GRUB_CURSOR_FILE, job->esp);
	auto_free char *sweep = xasprintf("0x%016" PRIx64, job->bundle->id);
	char block[CURSOR_SIZE];

	grubenv_init(block, sizeof(block));
	grubenv_set(block, sizeof(block), GRUB_SWEEP_VARIABLE, sweep);
	grubenv_set(block, sizeof(block), GRUB_CURSOR_VARIABLE, "1");
	return put_file(path, block, sizeof(block));
}

static int grub_stage(const struct loader_job *job)
{
	auto_free char *modules = platform_folder("x86_64-efi", "grub-efi-amd64-bin");
	auto_free char *script = grub_script(job);
	auto_free char *script_path = xasprintf("%s" FOLDER "/grub.cfg", job->esp);
	auto_free char *program = xasprintf("%s/EFI/BOOT/BOOTX64.EFI", job->esp);
	int err = modules ? put_text(script_path, script) : -ENOENT;

	if (!err)
		err = stage_cursor(job);
	if (!err && job->kexecs)
		err = kexec_archive_stage(job);
	if (!err)
		err = put_text(program, "");
	/* A prefix with no device means the one that GRUB came from; it searches no other disk. */
	return err ? err : make_image(modules, "x86_64-efi", FOLDER, MODULES, program);
}

/* What grub-bios-setup does, which wants a block device and root rights. */
static int grub_finish_disk(const struct loader_job *job, int disk, const struct gpt *gpt)
{
	const struct gpt_partition *room = &gpt->partitions[PARTITION_BIOS_BOOT - 1];
	auto_free char *modules = platform_folder("i386-pc", "grub-pc-bin");
	auto_free char *prefix = xasprintf("(,gpt%d)" FOLDER, PARTITION_ESP);
	auto_free char *core_path = xasprintf("%s/core.img", job->bundle->scratch);
	auto_free char *mbr_path = NULL, *mbr = NULL, *core = NULL;
	uint64_t first = room->offset / SECTOR, second = first + 1;
	size_t mbr_size = 0, core_size = 0;
	int err = modules ? make_image(modules, "i386-pc", prefix, "biosdisk " MODULES, core_path)
			  : -ENOENT;

	if (err)
		return err;
	mbr_path = xasprintf("%s/boot.img", modules);
	if (read_file(mbr_path, SECTOR, &mbr, &mbr_size) || mbr_size != SECTOR ||
	    read_file(core_path, room->size, &core, &core_size) || core_size <= SECTOR)
		return fail(
			"the BIOS images in %s are not what GRUB 2 makes; reinstall grub-pc-bin",
			modules);

	memcpy(mbr + MBR_CORE_SECTOR, &first, sizeof(first));
	/* Two NOPs turn on the check for a BIOS that passes a wrong drive number. */
	memset(mbr + MBR_DRIVE_CHECK, 0x90, 2);
	memcpy(core + CORE_BLOCK_LIST, &second, sizeof(second));
	err = pwrite_all(disk, mbr, MBR_CODE_SIZE, 0);
	if (!err)
		err = pwrite_all(disk, core, core_size, room->offset);
	return err ? fail("can't write GRUB to the image: %s", strerror(-err)) : 0;
}

/* grub-core/lib/cmdline.c puts a backslash before these, which the kernel keeps. */
#define ALTERED "'\\"

const struct loader grub_loader = {
	.traits = { "grub", .alters = ALTERED },
	.stage = grub_stage,
	.finish_disk = grub_finish_disk,
};

/*
 * GRUB starts the first slot, the slot after a death, and home. Each slot that ends well starts the
 * next itself (init/kexec.c), and says in the store how far it has come.
 */
const struct loader kexec_loader = {
	.traits = { "kexec", .alters = ALTERED },
	.kexecs = true,
	.stage = grub_stage,
	.finish_disk = grub_finish_disk,
};
