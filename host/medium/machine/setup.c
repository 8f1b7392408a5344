#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/gpt.h"

#include <ctype.h>
#include <sys/param.h>
#include <sys/stat.h>

/* For the loader's files, and so that the file system is not left quite full. */
#define SPARE_BYTES (2 * MIB)
#define LOADER_BYTES_A_VARIANT (32 * KIB)
#define LARGEST_CLUSTER (64 * KIB)
/* Windows refuses its updates with 10 MiB or less, and a loader's update needs a few. */
#define ESP_RESERVE (12 * MIB)
#define SHIM_BYTES (2 * MIB)

static bool is_plain_path(const char *path)
{
	for (; *path; path++)
		if (!isalnum((unsigned char)*path) && !strchr("/._-+@", *path))
			return false;
	return true;
}

uint64_t setup_room_to_keep(const struct volume *volume)
{
	const uint64_t update = room_for_kernel_update(volume->folder);

	return volume_has_type(volume, GPT_TYPE_ESP) ? MAX(update, ESP_RESERVE) : update;
}

int setup_give_up(struct setup *setup, const char *why)
{
	if (!setup->fallback)
		return fail("%s; mend that, or boot a USB stick from \"bootvet pack\"", why);
	progress("The sweep goes through %s, since %s.", setup->fallback->loader->traits.name, why);
	setup->hook = setup->fallback;
	setup->fallback = NULL;
	return -ERESTART;
}

struct loader_job setup_job(const struct setup *setup)
{
	return (struct loader_job){ setup->bundle, setup->esp, setup->hook->loader->kexecs,
				    setup->shares ? SHARED_ARCHIVE : NULL };
}

static char *objection_to(struct setup *setup, const char *folder, uint64_t needed)
{
	struct volume *volume = &setup->boot;
	auto_free char *ours = xasprintf("%s/bootvet", folder);
	struct stat status;
	char *objection;
	uint64_t kept;

	if (volume_open(folder, volume))
		return xasprintf("%s is not a folder", folder);
	objection = volume_objection(volume);
	if (!objection)
		objection = hibernation_objection(volume, setup->options.windows_is_off);
	if (objection)
		return objection;
	if (!is_plain_path(volume->inside))
		return xasprintf("%s has characters that a loader may misread", folder);
	if (!lstat(ours, &status))
		return xasprintf("%s exists, and this system did not install it", ours);
	if (volume->free_bytes < needed)
		return xasprintf("%s has %llu MiB free, and %llu are needed", folder,
				 volume->free_bytes / MIB, needed / MIB + 1);
	kept = needed ? setup_room_to_keep(volume) : 0;
	if (volume->free_bytes < needed + kept)
		return xasprintf(
			"%s has %llu MiB free; the sweep needs %llu, and %llu must stay for "
			"your system's updates",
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
		objection = objection_to(setup, setup->boot_folders.items[i], needed);
		if (!objection)
			return 0;
		if (!strlist_has(&objections, objection))
			xadd(&objections, objection);
	}
	all = xjoin(&objections, setup->fallback == &grub_hook ? ", and " : "\n  ");
	/* Only GRUB can read other partitions. */
	if (setup->fallback == &grub_hook)
		return setup_give_up(setup, all);
	return fail("there is no place for the kernels and the cursor:\n  %s\nMend that%s, or boot "
		    "a USB stick from \"bootvet pack\".",
		    all, setup->hook->stays_armed ? ", name another with --boot-folder" : "");
}

static int stage(struct setup *setup)
{
	struct bundle *bundle = setup->bundle;
	auto_strlist struct strlist files = { 0 };
	int err;

	setup->esp = xasprintf("%s/esp", bundle->scratch);
	setup->staged = xasprintf("%s/bootvet", setup->esp);
	err = bundle_stage(bundle, setup->esp);
	if (!err && !setup->hook->loader->kexecs)
		err = archives_share(bundle, setup->esp, &setup->shares);
	if (!err)
		err = list_tree(setup->staged, &files);
	setup->store_bytes = (uint64_t)bundle->store_blocks * STORE_BLOCK;
	setup->file_bytes = bundle->plan.variant_count * LOADER_BYTES_A_VARIANT +
			    (setup->signer.shim ? SHIM_BYTES : 0);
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
	const char *ban = hibernation_ban_path(setup->hook->stays_armed);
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
	if (ban) {
		auto_free char *folder = folder_of(ban);

		ledger->ban = xstrdup(ban);
		ledger->made_ban_folder = !is_folder(folder);
	}
	err = own_store_settle(setup);
	if (!err && setup->hook->loader->kexecs && !setup->skips)
		return fail(
			"under kexec, GRUB reads from the store how far the slots have come; put "
			"the store on the disk of %s, or leave out --loader kexec",
			setup->boot.folder);
	return err ? err : install_check_drivers(setup->bundle, setup->store_partition.disk);
}

static int survey_hook(struct setup *setup)
{
	struct target *target = &setup->medium.target;
	int err;

	target->loader = setup->hook->loader->traits;
	/* The pre-flight is not to reject a kernel that the fallback would take. */
	target->loader.needs_efi_stub &= setup->fallback != &grub_hook;
	err = setup->hook->survey(setup);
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

int setup_survey(struct setup *setup)
{
	int err = 0;

	if (!setup->options.key != !setup->options.certificate)
		return fail("--key and --certificate go together; give both");
	if (firmware_is_uefi() && !firmware_shows_variables())
		return fail("can't tell whether Secure Boot is on; run \"mount -t efivarfs "
			    "efivarfs " FIRMWARE_VARIABLES "\"");
	if (!setup->hook) {
		err = hook_choose(setup);
		target_read_machine(&setup->medium.target, "");
	}
	if (err || hibernation_check() || install_check_boot_next())
		return failure();
	do {
		setup_release(setup);
		err = survey_hook(setup);
	} while (err == -ERESTART);
	return err;
}

static int check_stubs(struct setup *setup)
{
	const struct bundle *bundle = setup->bundle;

	for (uint32_t i = 0; i < bundle->sweep->variant_count && setup->fallback == &grub_hook;
	     i++) {
		const struct candidate *candidate = &bundle->candidates[i];
		auto_free char *why =
			xasprintf("variant %s lacks CONFIG_EFI_STUB", candidate->variant->name);

		if (!candidate->rejected && !candidate->efi_stub)
			return setup_give_up(setup, why);
	}
	return 0;
}

int setup_place(struct setup *setup, struct bundle *bundle)
{
	int err;

	setup->bundle = bundle;
	if (!bundle->plan.slot_count)
		return fail("the pre-flight has left out every variant, so nothing is installed");
	err = check_stubs(setup);
	if (!err && firmware_secure_boot())
		err = setup->signer.key ? install_check_sealable(bundle)
					: install_check_signatures(bundle);
	if (!err)
		err = stage(setup);
	if (!err)
		err = settle(setup);
	if (!err && runs_on_battery(machine_live()))
		warn("this machine runs on its battery; plug it in before you reboot, or it will "
		     "be slower and may run flat");
	return err;
}

/* Keeps the options and the choice of the hook. */
void setup_release(struct setup *setup)
{
	free(setup->esp);
	free(setup->staged);
	free(setup->rival);
	signer_free(&setup->signer);
	strlist_free(&setup->boot_folders);
	volume_close(&setup->boot);
	volume_close(&setup->store_volume);
	ledger_free(&setup->ledger);
	*setup = (struct setup){ .medium = setup->medium,
				 .options = setup->options,
				 .hook = setup->hook,
				 .fallback = setup->fallback };
}
