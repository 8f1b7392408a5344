/*
 * systemd-boot. One entry starts walk.efi (walkers/efi/walk.c), and only LoaderEntryOneShot ever
 * chooses it. So loader.conf and LoaderEntryDefault are neither changed nor in the way.
 */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/schedule.h"

#define ONE_SHOT LOADER_VARIABLE("LoaderEntryOneShot")
#define CURSOR WALK_CURSOR_NAME "-" WALK_CURSOR_GUID_TEXT
/* Older ones sort their entries in another way, and may make ours the default. */
#define OLDEST_VERSION 251
#define INFO_PREFIX "systemd-boot "

static int check_loader(void)
{
	auto_free char *info = firmware_read_text(LOADER_VARIABLE("LoaderInfo"));
	auto_free char *once = firmware_read_text(ONE_SHOT);
	const char *version =
		info && starts_with(info, INFO_PREFIX) ? info + strlen(INFO_PREFIX) : NULL;
	struct walk_cursor cursor;

	if (!version)
		return fail("systemd-boot did not start this system (it sets LoaderInfo); boot "
			    "with it, or choose --loader grub");
	if (strtoul(version + (*version == 'v'), NULL, 10) < OLDEST_VERSION)
		return fail("%s is too old to be sure of coming home; update it to %d or later, or "
			    "boot a USB stick from \"bootvet pack\"",
			    info, OLDEST_VERSION);
	if (firmware_secure_boot())
		return fail("Secure Boot is on, and the program that starts the slots is not "
			    "signed; turn Secure Boot off in the firmware's setup for the "
			    "sweep. " SECURE_BOOT_CAUTION);
	if (!firmware_takes_variables())
		return fail(FIRMWARE_VARIABLES " is read-only; remount it for writing");
	if (once)
		return fail("systemd-boot is set to boot \"%s\" once; reboot first, or run "
			    "\"bootctl set-oneshot ''\"",
			    once);
	if (!firmware_read(CURSOR, &cursor, sizeof(cursor)))
		return fail("another system on this machine has installed a sweep; run \"bootvet "
			    "uninstall\" there, or remove the UEFI variable " WALK_CURSOR_NAME);
	return 0;
}

static int systemd_boot_survey(struct setup *setup)
{
	auto_free char *uuid = firmware_read_text(LOADER_VARIABLE("LoaderDevicePartUUID"));
	auto_free char *entries = NULL;
	int err = check_loader();

	if (err)
		return err;
	setup->medium.target.loader_arms = true;
	if (setup->options.boot_folder || setup->options.grub_config)
		return fail(
			"--boot-folder and --grub-config are for GRUB; systemd-boot uses its ESP");
	if (!uuid)
		return fail("systemd-boot does not say which partition it came from, as on a disk "
			    "without GPT; boot a USB stick from \"bootvet pack\"");
	volumes_list_esps(uuid, &setup->boot_folders);
	if (!setup->boot_folders.count)
		return fail("the ESP that systemd-boot came from is not mounted as a plain "
			    "partition; mount PARTUUID=%s",
			    uuid);
	entries = xasprintf("%s/loader/entries", setup->boot_folders.items[0]);
	setup->ledger.made_hook = !is_folder(entries);
	setup->ledger.hook = xasprintf("%s/" WALK_ENTRY, entries);
	if (!access(setup->ledger.hook, F_OK))
		return fail("%s is left from a sweep that this system did not install; remove it",
			    setup->ledger.hook);
	return 0;
}

static char *systemd_boot_describe(const struct ledger *ledger)
{
	return xasprintf("%s, LoaderEntryOneShot and " WALK_CURSOR_NAME, ledger->hook);
}

static int systemd_boot_stage(const struct setup *setup)
{
	const struct loader_job job = { .bundle = setup->bundle };

	return schedule_stage(&job, setup->staged, &setup->ledger.place.map,
			      setup->bundle->sweep->keys.menu_wait);
}

static int systemd_boot_arm(const struct setup *setup)
{
	static const char entry[] = "title bootvet: go on with the sweep\n"
				    "efi /bootvet/" WALK_PROGRAM "\n";
	const struct walk_cursor cursor = { .sweep = setup->bundle->id, .next = 1 };
	auto_free char *entries = folder_of(setup->ledger.hook);
	int err = make_folders(entries);

	if (!err)
		err = durable_put(setup->ledger.hook, entry, strlen(entry));
	if (err)
		return err;
	err = firmware_write(CURSOR, &cursor, sizeof(cursor));
	if (!err)
		err = firmware_write_text(ONE_SHOT, WALK_ENTRY);
	return err ? fail("the firmware takes no new variable: %s", strerror(-err)) : 0;
}

static bool one_shot_is_ours(void)
{
	auto_free char *once = firmware_read_text(ONE_SHOT);

	return once && streq(once, WALK_ENTRY);
}

static void systemd_boot_read_state(const struct ledger *ledger, struct hook_state *state)
{
	auto_free char *boot_id = ledger_boot_id();
	struct walk_cursor cursor;

	if (firmware_read(CURSOR, &cursor, sizeof(cursor)) || cursor.sweep != ledger->sweep)
		return;
	state->cursor = cursor.next;
	state->stopped = cursor.stopped;
	state->armed = one_shot_is_ours();
	/* The loader deletes the one-shot, so after a reboot it is missing in any case. */
	state->present = state->armed || !streq(boot_id, ledger->boot_id);
}

static int remove_variable(const char *name)
{
	int err = firmware_remove(name);

	return err ? fail("can't remove " FIRMWARE_VARIABLES "/%s: %s", name, strerror(-err)) : 0;
}

/* A one-shot that names no entry is passed over, so either step alone is enough to come home. */
static int systemd_boot_disarm(const struct ledger *ledger)
{
	auto_free char *entries = folder_of(ledger->hook);
	int err = one_shot_is_ours() ? remove_variable(ONE_SHOT) : 0;

	if (!err)
		err = durable_remove(ledger->hook);
	if (!err && ledger->made_hook)
		rmdir(entries);
	return err;
}

static int systemd_boot_remove_cursor(void)
{
	return remove_variable(CURSOR);
}

const struct hook systemd_boot_hook = {
	.loader = &systemd_boot_loader,
	.survey = systemd_boot_survey,
	.describe = systemd_boot_describe,
	.stage = systemd_boot_stage,
	.arm = systemd_boot_arm,
	.read_state = systemd_boot_read_state,
	.disarm = systemd_boot_disarm,
	.remove_cursor = systemd_boot_remove_cursor,
};
