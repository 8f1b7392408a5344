#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/bundle/private.h"
#include "host/kernel/kernel.h"
#include "lib/image.h"
#include "lib/plan.h"
#include "lib/recovery.h"

#include <sys/sysmacros.h>

#define LARGEST_FIRMWARE (512 * MIB)

static bool same_text(const char *a, const char *b)
{
	return a && b ? streq(a, b) : a == b;
}

static bool same_list(const struct strlist *a, const struct strlist *b)
{
	auto_free char *first = xjoin(a, "\n"), *second = xjoin(b, "\n");

	return streq(first, second);
}

bool archive_same_for(const struct candidate *a, const struct candidate *b)
{
	return same_text(a->modules, b->modules) &&
	       a->variant->keys.home_drivers == b->variant->keys.home_drivers &&
	       same_list(&a->variant->keys.home_without, &b->variant->keys.home_without) &&
	       same_list(&a->variant->keys.add_modules, &b->variant->keys.add_modules) &&
	       same_list(&a->variant->keys.firmware, &b->variant->keys.firmware);
}

static int stage_modules(const struct bundle *bundle, const struct candidate *candidate,
			 const struct home *home, struct strlist *drivers, const char *root)
{
	const struct variant *variant = candidate->variant;
	const struct strlist *required = &variant->keys.add_modules;
	auto_strlist struct strlist wanted = { 0 };

	sweep_place(bundle->sweep, &variant->section, required->count ? "add_modules" : "modules");
	if (!candidate->modules) {
		if (required->count)
			warn("[variant %s] has no modules folder, so add_modules adds nothing",
			     variant->name);
		return 0;
	}
	if (!bundle->target->loader.diskless) {
		modules_for_disks(&wanted);
		xsplit(&wanted, PSTORE_MODULE " " PS2_MODULES " " KEYBOARD_MODULES, " ");
	}
	xsplit(&wanted, WATCHDOG_MODULES " " SPARE_WATCHDOG_MODULE " " SOFT_WATCHDOG_MODULE, " ");
	netconsole_modules(bundle, &wanted);
	planner_modules(bundle, &wanted);
	return modules_stage(&(struct module_request){ candidate->modules, candidate->release,
						       &wanted, required, home, drivers },
			     root);
}

/* Unpacked, since the kernel may lack CONFIG_FW_LOADER_COMPRESS. */
static int stage_firmware_file(const char *path, const char *name, const char *root)
{
	auto_free char *copy = xasprintf("%s/lib/firmware/%s", root, name);
	char *suffix = strrchr(copy, '.');
	auto_free void *data = NULL;
	size_t size = 0;
	int err;

	if (!suffix || (!streq(suffix, ".xz") && !streq(suffix, ".zst")))
		return copy_file(path, copy);
	*suffix = '\0';
	err = decompress_file(path, LARGEST_FIRMWARE, &data, &size);
	return err ? err : put_file(copy, data, size);
}

/* Where both have a file, the kernel takes that in updates/, and a plain one before a packed. */
static int stage_home_firmware(const struct home *home, const char *folder, const char *root)
{
	auto_strlist struct strlist files = { 0 };
	int err = 0;

	home_list(home, "firmware", "file", &files);
	for (size_t i = 0; i < files.count && !err; i++) {
		const char *file = files.items[i];
		auto_free char *path = xasprintf("%s/%s", folder, file);
		auto_free char *name = home_firmware_name(file);
		auto_free char *copy = xasprintf("%s/lib/firmware/%s", root, name);
		bool update = starts_with(file, "updates/");

		if (update || !is_file(copy))
			err = stage_firmware_file(path, file + (update ? strlen("updates/") : 0),
						  root);
	}
	return err;
}

static int stage_drivers(const struct bundle *bundle, const struct candidate *candidate,
			 const char *root)
{
	CLEANUP(home_free) struct home taken = { 0 };
	auto_strlist struct strlist drivers = { 0 };
	int err;

	home_records_for(bundle, candidate->variant, &taken.records);
	err = stage_modules(bundle, candidate, &taken, &drivers, root);
	message_place(NULL, 0);
	if (err || !home_gives_drivers(bundle, candidate->variant))
		return err;
	err = home_stage(&taken.records, &drivers, root);
	return err ? err : stage_home_firmware(&taken, bundle->target->home.firmware, root);
}

int archive_stage(const struct bundle *bundle, const struct candidate *candidate, const char *root)
{
	const char *microcode = bundle_microcode(bundle);
	int err = make_folders(root);

	if (!err)
		err = stage_drivers(bundle, candidate, root);
	sweep_place(bundle->sweep, &candidate->variant->section, "firmware");
	for (size_t i = 0; i < candidate->firmware_files.count && !err; i++)
		err = stage_firmware_file(candidate->firmware_files.items[i],
					  candidate->firmware_names.items[i], root);
	sweep_place(bundle->sweep, &bundle->sweep->section, "microcode");
	if (!err && microcode)
		err = microcode_stage(microcode, root);
	message_place(NULL, 0);
	return err;
}

int archive_write(const char *path, const char *root, const struct strlist *plan)
{
	auto_free char *init = find_part("init"), *probes = find_part("probes");
	auto_free char *busybox = find_part("busybox"), *plan_text = xjoin(plan, "\n");
	struct cpio *cpio;

	if (!init || !probes || !busybox)
		return -ENOENT;
	cpio = cpio_open(path);
	microcode_add(cpio, root);
	/* The kernel opens this for the init before anything is mounted. */
	cpio_add_character_device(cpio, "/dev/console", makedev(5, 1));
	cpio_add_file(cpio, IMAGE_INIT, 0755, init);
	cpio_add_link(cpio, IMAGE_MODPROBE, IMAGE_INIT);
	cpio_add_file(cpio, IMAGE_PROBES, 0755, probes);
	cpio_add_file(cpio, IMAGE_BUSYBOX, 0755, busybox);
	cpio_add_link(cpio, IMAGE_SHELL, IMAGE_BUSYBOX);
	cpio_add_data(cpio, PLAN_PATH, 0644, plan_text, strlen(plan_text));
	cpio_add_tree(cpio, "", root);
	return cpio_close(cpio);
}
