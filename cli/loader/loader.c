#include "cli/loader/loader.h"

#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "lib/frame.h"

#include <inttypes.h>

const struct loader *loader_find(const char *name)
{
	auto_free char *choices = NULL;

	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_loaders); i++) {
		const struct loader *loader = REGISTRY_AT(bootvet_loaders, i);

		if (streq(loader->name, name))
			return loader;
		if (i)
			xappend(&choices, i + 1 < REGISTRY_SIZE(bootvet_loaders) ? ", " : " or ");
		xappend(&choices, "%s", loader->name);
	}
	fail("unknown loader \"%s\"; choose %s", name, choices);
	return NULL;
}

bool loader_boots_on_bios(const struct loader *loader)
{
	return !loader->needs_efi_stub;
}

char *fat_image_name(int disk, uint64_t offset)
{
	/* Not by its path, in which mtools would take "@@" for the offset. */
	return xasprintf("/proc/%d/fd/%d@@%" PRIu64, getpid(), disk, offset);
}

int loader_find_cursor(int disk, uint64_t offset, uint64_t sweep, uint32_t *cursor)
{
	int err = -ENOMSG;

	for (size_t i = 0; err && i < REGISTRY_SIZE(bootvet_loaders); i++)
		if (REGISTRY_AT(bootvet_loaders, i)->read_cursor)
			err = REGISTRY_AT(bootvet_loaders, i)->read_cursor(disk, offset, sweep, cursor);
	return err;
}

char *loader_frame_tail(uint64_t sweep, uint32_t slot, const char *type)
{
	char line[FRAME_MAX];
	size_t length = frame_format(&(struct frame){ sweep, slot, SEQUENCE_LOADER, type }, line);

	return xasprintf("%.*s", (int)length - 2, line + 1);
}
