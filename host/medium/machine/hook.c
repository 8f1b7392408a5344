#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/io.h"

const struct hook *hook_find(const char *name)
{
	static const struct hook *const hooks[] = { &grub_hook, &kexec_hook, &systemd_boot_hook };

	for (size_t i = 0; i < ARRAY_SIZE(hooks); i++)
		if (streq(name, hooks[i]->loader->traits.name))
			return hooks[i];
	fail("unknown loader \"%s\"; choose grub, systemd-boot or kexec", name);
	return NULL;
}

const struct hook *hook_detect(const struct machine_options *options)
{
	auto_free char *info = firmware_read_text(LOADER_VARIABLE("LoaderInfo")), *cmdline = NULL;

	if (options->loader)
		return hook_find(options->loader);
	if (options->grub_config)
		return &grub_hook;
	if (info && starts_with(info, "systemd-boot "))
		return &systemd_boot_hook;
	/* GRUB starts the command line with this. A grub.cfg alone may be a leftover. */
	if (!read_file("/proc/cmdline", 64 * KIB, &cmdline, NULL) && strstr(cmdline, "BOOT_IMAGE="))
		return &grub_hook;
	fail("nothing shows that GRUB or systemd-boot started this system; if one did, name it "
	     "with --loader, or else boot a USB stick from \"bootvet pack\"");
	return NULL;
}
