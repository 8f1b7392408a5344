#include "init/private.h"
#include "lib/home.h"
#include "lib/io.h"
#include "lib/strlist.h"

#include <errno.h>
#include <libkmod.h>
#include <limits.h>

static char first_failure[160];

static struct kmod_ctx *context(void)
{
	static const char *const configuration[] = { LATE_MODULES_PATH, NULL };
	static struct kmod_ctx *kmod;

	if (!kmod) {
		kmod = kmod_new(NULL, configuration);
		if (kmod)
			kmod_load_resources(kmod);
	}
	return kmod;
}

static int insert(struct kmod_module *module, const char *options)
{
	int err = kmod_module_probe_insert_module(module, KMOD_PROBE_APPLY_BLACKLIST_ALIAS_ONLY,
						  options, NULL, NULL, NULL);

	watchdog_tend(0);
	/* For a symbol that it lacks, the kernel gives what means "no such module" here. */
	if (err == -ENOENT && kmod_module_get_path(module) &&
	    access(kmod_module_get_path(module), F_OK) == 0)
		err = -ENOEXEC;
	/* ENODEV is a driver's way to say that this machine is not for it. */
	if (err < 0 && err != -ENODEV && !first_failure[0])
		snprintf(first_failure, sizeof(first_failure),
			 "the kernel refused the module %s: %s", kmod_module_get_name(module),
			 strerror(-err));
	return err < 0 ? err : 0;
}

int modules_load_with(const char *name, const char *options)
{
	struct kmod_list *matches = NULL, *match;
	int result = -ENOENT;

	if (!context() || kmod_module_new_from_lookup(context(), name, &matches) < 0)
		return result;
	for (match = matches; match; match = kmod_list_next(matches, match)) {
		struct kmod_module *module = kmod_module_get_module(match);
		int err = insert(module, options);

		if (result)
			result = err;
		kmod_module_unref(module);
	}
	kmod_module_unref_list(matches);
	return result;
}

int modules_load(const char *name)
{
	return modules_load_with(name, NULL);
}

/* From "uevent", since some buses (mmc) have no "modalias" file. */
static void load_for_device(const char *uevent_path)
{
	char uevent[4096], *alias;

	if (read_value(uevent_path, uevent, sizeof(uevent)))
		return;
	alias = strstr(uevent, "MODALIAS=");
	if (!alias)
		return;
	alias += strlen("MODALIAS=");
	alias[strcspn(alias, "\n")] = '\0';
	modules_load(alias);
}

bool modules_load_for_devices(void)
{
	/* Those that can lie between the CPU and a disk or a network card. */
	static const char *const buses[] = { "pci", "platform", "virtio", "usb", "scsi", "mmc" };
	static struct strlist seen;
	size_t before = seen.count;

	for (size_t i = 0; i < ARRAY_SIZE(buses); i++) {
		auto_closedir DIR *devices = NULL;
		const struct dirent *device;
		char path[PATH_MAX];

		snprintf(path, sizeof(path), "/sys/bus/%s/devices", buses[i]);
		devices = opendir(path);
		while (devices && (device = readdir(devices))) {
			snprintf(path, sizeof(path), "/sys/bus/%s/devices/%s/uevent", buses[i],
				 device->d_name);
			if (device->d_name[0] != '.' && !strlist_has(&seen, path) &&
			    !strlist_add(&seen, path))
				load_for_device(path);
		}
	}
	return seen.count > before;
}

const char *modules_first_failure(void)
{
	return first_failure[0] ? first_failure : NULL;
}

int modules_answer_kernel(int argc, char **argv)
{
	/* kernel/module/kmod.c runs "modprobe -q -- NAME". */
	return argc < 2 || modules_load(argv[argc - 1]) ? 1 : 0;
}
