#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "lib/frame.h"

static int write_plan_log(const struct bundle *bundle, const char *folder)
{
	auto_free char *path = xasprintf("%s/" DISKLESS_PLAN_LOG, folder), *text = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&text, &size);
	char line[FRAME_MAX];

	for (size_t i = 0; i < bundle->records.count; i++) {
		frame_format(
			&(struct frame){ bundle->id, 0, (uint32_t)i + 1, bundle->records.items[i] },
			line);
		fputs(line, out);
	}
	fclose(out);
	return put_file(path, text, size);
}

int diskless_stage(struct bundle *bundle, const char *folder)
{
	int err = bundle_stage(bundle, folder);

	return err ? err : write_plan_log(bundle, folder);
}

void diskless_slot(const struct bundle *bundle, const struct diskless_boot *boot,
		   struct diskless_slot *slot)
{
	const struct boot_entry *entry = &bundle->entries[bundle->plan.order[boot->slot - 1]];

	slot->kernel = entry->kernel + 1;
	slot->archive = entry->archive + 1;
	slot->cmdline = xasprintf("%s bootvet.slot=%u", entry->cmdline, boot->slot);
	if (boot->machine)
		xappend(&slot->cmdline, " " MACHINE_WORD "=%s", boot->machine);
	if (boot->power_off)
		xappend(&slot->cmdline, " " POWER_OFF_WORD);
	xappend(&slot->cmdline, "%s", entry->init_arguments);
}

void diskless_slot_free(struct diskless_slot *slot)
{
	free(slot->cmdline);
	slot->cmdline = NULL;
}

char *diskless_loader_line(uint64_t sweep, uint32_t slot, const char *type, const char *machine)
{
	char line[FRAME_MAX];

	diskless_loader_frame(sweep, slot, type, machine, line);
	return xstrdup(line);
}
