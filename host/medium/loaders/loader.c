#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/frame.h"

const struct loader *loader_find(const char *name)
{
	static const struct loader *const loaders[] = { &grub_loader, &ipxe_loader, &kexec_loader,
							&systemd_boot_loader };
	auto_free char *choices = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(loaders); i++) {
		if (!name || streq(loaders[i]->traits.name, name))
			return loaders[i];
		if (i)
			xappend(&choices, i + 1 < ARRAY_SIZE(loaders) ? ", " : " or ");
		xappend(&choices, "%s", loaders[i]->traits.name);
	}
	fail("unknown loader \"%s\"; choose %s", name, choices);
	return NULL;
}

char *loader_frame_tail(uint64_t sweep, uint32_t slot, const char *type)
{
	char line[FRAME_MAX];
	size_t length = frame_format(&(struct frame){ sweep, slot, SEQUENCE_LOADER, type }, line);

	return xasprintf("%.*s", (int)length - 2, line + 1);
}
