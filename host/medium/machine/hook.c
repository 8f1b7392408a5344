#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/io.h"

const struct hook *hook_find(const char *name)
{
	static const struct hook *const hooks[] = { &boot_next_hook, &grub_hook, &kexec_hook,
						    &systemd_boot_hook };

	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		if (streq(name, hooks[i]->loader->traits.name))
			return hooks[i];
	fail("unknown loader \"%s\"; choose uefi, grub, systemd-boot or kexec", name);
	return NULL;
}

/* The hook for the loader that started the running system, or NULL. */
static const struct hook *own_loader(void)
{
	auto_free char *info = firmware_read_text(LOADER_VARIABLE("LoaderInfo")), *cmdline = NULL;

	if (info && starts_with(info, "systemd-boot "))
		return &systemd_boot_hook;
	/* GRUB starts the command line with this. A grub.cfg alone may be a leftover. */
	if (!read_file("/proc/cmdline", 64 * KIB, &cmdline, NULL) && strstr(cmdline, "BOOT_IMAGE="))
		return &grub_hook;
	return NULL;
}

int hook_choose(struct setup *setup)
{
	const struct machine_options *options = &setup->options;

	if (options->loader) {
		setup->hook = hook_find(options->loader);
		return setup->hook ? 0 : failure();
	}
	if (options->grub_config || options->boot_folder) {
		setup->hook = &grub_hook;
	} else if (firmware_is_uefi()) {
		setup->hook = &boot_next_hook;
		setup->fallback = own_loader();
	} else {
		setup->hook = own_loader();
	}
	return setup->hook ? 0
			   : fail("nothing shows that GRUB started this system; if it did, add "
				  "--loader grub, or else boot a USB stick from \"bootvet pack\"");
}
