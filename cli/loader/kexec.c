/*
 * kexec. GRUB starts the first slot, the slot after a death, and home; each slot that ends well
 * starts the next itself (init/kexec.c). The init mounts nothing, so every slot carries all the
 * kernels and archives in memory, and says in the store how far it has come.
 */
#include "cli/loader/cargo.h"
#include "cli/loader/grub-script.h"
#include "cli/util/files.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "lib/marks.h"
#include "lib/skip.h"

#define SCRIPT "/bootvet/grub.cfg"
#define WALK "walk.cfg"

static const struct loader *grub(void)
{
	return loader_find("grub");
}

/* GRUB's own files, but that its "initrd" command names the cargo after each archive. */
static int stage_grub(const struct loader_job *job)
{
	auto_strlist struct strlist names = { 0 };
	auto_free struct loader_entry *entries = cargo_entries(job, "", &names);
	struct loader_job laden = *job;

	laden.entries = entries;
	return grub()->stage(&laden);
}

/* The cursor only ever moves on. If it can't be written, the walk finds that out and goes home. */
static int stage_catching_up(const struct loader_job *job)
{
	auto_free char *script = xasprintf("%s" SCRIPT, job->esp);
	auto_free char *walk = xasprintf("%s/bootvet/" WALK, job->esp);
	auto_free char *text = xasprintf(
		"# Written by bootvet. Moves the cursor past the slots that kexec has started.\n\n"
		"load_env -f \"$prefix/" GRUB_CURSOR_FILE "\" " GRUB_CURSOR_VARIABLE "\n"
		"regexp --set=1:disk '^([^,]*),' \"$root\"\n"
		"load_env -f \"($disk,gpt%d)%d+%d\" " MARK_RESUME "\n"
		"if regexp --set=1:" MARK_RESUME " '^x0*([1-9][0-9]*)$' \"x$" MARK_RESUME
		"\"; then\n"
		"	if [ \"$" MARK_RESUME "\" -gt \"$" GRUB_CURSOR_VARIABLE "\" ]; then\n"
		"		set " GRUB_CURSOR_VARIABLE "=\"$" MARK_RESUME "\"\n"
		"		save_env -f \"$prefix/" GRUB_CURSOR_FILE "\" " GRUB_CURSOR_VARIABLE
		"\n"
		"	fi\n"
		"fi\n"
		"source \"$prefix/" WALK "\"\n",
		PARTITION_STORE, (STORE_SKIP_BLOCK * STORE_BLOCK + SKIP_TABLE_OFFSET) / 512,
		(STORE_BLOCK - SKIP_TABLE_OFFSET) / 512);

	if (rename(script, walk))
		return fail("can't rename %s: %s", script, strerror(errno));
	return put_text(script, text);
}

static int kexec_stage(const struct loader_job *job)
{
	int err = cargo_stage(job);

	if (!err)
		err = stage_grub(job);
	return err ? err : stage_catching_up(job);
}

static int kexec_finish_disk(const struct loader_job *job, int disk, const struct gpt *gpt)
{
	return grub()->finish_disk(job, disk, gpt);
}

static int kexec_read_cursor(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor)
{
	return grub()->read_cursor(disk, esp, sweep, cursor);
}

static const struct loader kexec = {
	.name = "kexec",
	.alters = "'\\",
	.stage = kexec_stage,
	.finish_disk = kexec_finish_disk,
	.read_cursor = kexec_read_cursor,
};
LOADER_REGISTER(kexec);
