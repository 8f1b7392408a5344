#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"

#include <ctype.h>
#include <sys/stat.h>

/* For the loader's files, and so that the file system is not left quite full. */
#define SPARE_BYTES (2 * MIB)
#define LOADER_BYTES_A_VARIANT (32 * KIB)
#define LARGEST_CLUSTER (64 * KIB)

static bool is_plain_path(const char *path)
{
	for (; *path; path++)
		if (!isalnum((unsigned char)*path) && !strchr("/._-+@", *path))
			return false;
	return true;
}

static char *objection_to(const char *folder, struct volume *volume, uint64_t needed)
{
	auto_free char *ours = xasprintf("%s/bootvet", folder);
	struct stat status;
	char *objection;
	uint64_t kept;

	if (volume_open(folder, volume))
		return xasprintf("%s is not a folder", folder);
	objection = volume_objection(volume);
	if (objection)
		return objection;
	if (!is_plain_path(volume->inside))
		return xasprintf("%s has characters that a loader may misread", folder);
	if (!lstat(ours, &status))
		return xasprintf("%s exists, and this system did not install it", ours);
	if (volume->free_bytes < needed)
		return xasprintf("%s has %llu MiB free, and %llu are needed", folder,
				 volume->free_bytes / MIB, needed / MIB + 1);
	kept = needed ? room_for_kernel_update(volume->folder) : 0;
	if (volume->free_bytes < needed + kept)
		return xasprintf(
			"%s has %llu MiB free; the sweep needs %llu, and %llu must stay for "
			"your next kernel update",
			folder, volume->free_bytes / MIB, needed / MIB + 1, kept / MIB + 1);
	return NULL;
}

/* The first that will do and has that much room. */
static int choose_boot_folder(struct setup *setup, uint64_t needed)
{
	auto_strlist struct strlist objections = { 0 };
	auto_free char *all = NULL;

	for (size_t i = 0; i < setup->boot_folders.count; i++) {
		auto_free char *objection = NULL;

		volume_close(&setup->boot);
		objection = objection_to(setup->boot_folders.items[i], &setup->boot, needed);
		if (!objection)
			return 0;
		if (!strlist_has(&objections, objection))
			xadd(&objections, objection);
	}
	all = xjoin(&objections, "\n  ");
	return fail("there is no place for the kernels and the cursor:\n  %s\nMend that%s, or boot "
		    "a USB stick from \"bootvet pack\".",
		    all,
		    setup->hook != &systemd_boot_hook ? ", name another with --boot-folder" : "");
}

static int stage(struct setup *setup)
{
	struct bundle *bundle = setup->bundle;
	auto_free char *esp = xasprintf("%s/esp", bundle->scratch);
	auto_strlist struct strlist files = { 0 };
	int err = bundle_stage(bundle, esp);

	setup->staged = xasprintf("%s/bootvet", esp);
	if (!err)
		err = list_tree(setup->staged, &files);
	setup->store_bytes = (uint64_t)bundle->store_blocks * STORE_BLOCK;
	setup->file_bytes = bundle->plan.variant_count * LOADER_BYTES_A_VARIANT;
	for (size_t i = 0; i < files.count; i++) {
		struct stat status;

		if (!stat(files.items[i], &status))
			setup->file_bytes += (uint64_t)status.st_size + LARGEST_CLUSTER;
	}
	/* kexec's archive holds it all once more, and is made when the store's place is known. */
	if (setup->hook->loader->kexecs)
		setup->file_bytes *= 2;
	return err;
}

const char *setup_payload_partition(const struct setup *setup, enum payload_use use)
{
	const struct bundle *bundle = setup->bundle;

	return payloads_partition_bytes(&bundle->payloads, use)
		       ? payloads_partition(bundle->sweep, use)
		       : NULL;
}

static int settle(struct setup *setup)
{
	struct ledger *ledger = &setup->ledger;
	int err =
		choose_boot_folder(setup, setup->file_bytes + SPARE_BYTES +
						  (setup->options.store ? 0 : setup->store_bytes));

	if (err)
		return err;
	ledger->sweep = setup->bundle->id;
	ledger->name = xstrdup(setup->bundle->plan.name);
	ledger->loader = xstrdup(setup->hook->loader->traits.name);
	ledger->slots = setup->bundle->plan.slot_count;
	ledger->boot_id = ledger_boot_id();
	ledger->folder =
		xasprintf("%s/bootvet", streq(setup->boot.folder, "/") ? "" : setup->boot.folder);
	ledger->folder_uuid = xstrdup(setup->boot.uuid);
	err = own_store_settle(setup);
	if (!err && setup->hook->loader->kexecs && !setup->skips)
		return fail(
			"under kexec, GRUB reads from the store how far the slots have come; put "
			"the store on the disk of %s, or leave out --loader kexec",
			setup->boot.folder);
	return err ? err : install_check_drivers(setup->bundle, setup->store_partition.disk);
}

int setup_survey(struct setup *setup)
{
	struct target *target = &setup->medium.target;
	int err;

	if (firmware_is_uefi() && !firmware_shows_variables())
		return fail("can't tell whether Secure Boot is on; run \"mount -t efivarfs "
			    "efivarfs " FIRMWARE_VARIABLES "\"");
	setup->hook = hook_detect(&setup->options);
	if (!setup->hook)
		return failure();
	target_read_machine(target, "");
	target->loader = setup->hook->loader->traits;
	err = setup->hook->survey(setup);
	if (!err)
		err = install_check_hibernation();
	if (!err)
		err = install_check_boot_order();
	if (!err)
		err = own_store_open_named(setup);
	/* Once now, for the disk that the pre-flight is to check, and again with the size known. */
	if (!err)
		err = choose_boot_folder(setup, 0);
	if (!err)
		target->disk = drive_bus(setup->options.store ? setup->store_partition.disk
							      : setup->boot.partition.disk);
	return err;
}

int setup_place(struct setup *setup, struct bundle *bundle)
{
	int err = 0;

	setup->bundle = bundle;
	if (!bundle->plan.slot_count)
		return fail("the pre-flight has left out every variant, so nothing is installed");
	if (runs_on_battery(machine_live()))
		warn("this machine runs on its battery; plug it in before you reboot, or it will "
		     "be "
		     "slower and may run flat");
	if (firmware_secure_boot())
		err = install_check_signatures(bundle);
	if (!err)
		err = stage(setup);
	return err ? err : settle(setup);
}

void setup_release(struct setup *setup)
{
	free(setup->staged);
	strlist_free(&setup->boot_folders);
	volume_close(&setup->boot);
	volume_close(&setup->store_volume);
	ledger_free(&setup->ledger);
}
