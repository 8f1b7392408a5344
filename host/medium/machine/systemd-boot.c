/*
 * systemd-boot, for firmware that ignores BootNext. One entry starts walk.efi (walkers/efi/walk.c),
 * and only LoaderEntryOneShot ever chooses it. So loader.conf and LoaderEntryDefault are neither
 * changed nor in the way.
 */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "host/medium/machine/private.h"
#include "host/target/target.h"
#include "lib/schedule.h"

#define ONE_SHOT LOADER_VARIABLE("LoaderEntryOneShot")
/* Older ones sort their entries in another way, and may make ours the default. */
#define OLDEST_VERSION 251
#define INFO_PREFIX "systemd-boot "

static int check_loader(void)
{
	auto_free char *info = firmware_read_text(LOADER_VARIABLE("LoaderInfo"));
	auto_free char *once = firmware_read_text(ONE_SHOT);
	const char *version =
		info && starts_with(info, INFO_PREFIX) ? info + strlen(INFO_PREFIX) : NULL;

	if (!version)
		return fail("systemd-boot did not start this system (it sets LoaderInfo); boot "
			    "with it, or choose --loader grub");
	if (strtoul(version + (*version == 'v'), NULL, 10) < OLDEST_VERSION)
		return fail("%s is too old to be sure of coming home; update it to %d or later, or "
			    "boot a USB stick from \"bootvet pack\"",
			    info, OLDEST_VERSION);
	if (once)
		return fail("systemd-boot is set to boot \"%s\" once; reboot first, or run "
			    "\"bootctl set-oneshot ''\"",
			    once);
	return 0;
}

static int systemd_boot_survey(struct setup *setup)
{
	auto_free char *uuid = firmware_read_text(LOADER_VARIABLE("LoaderDevicePartUUID"));
	auto_free char *entries = NULL;
	int err = check_loader();

	if (!err)
		err = install_check_boot_order();
	if (!err)
		err = walker_survey(setup);
	if (err)
		return err;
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
	return walker_stage(setup, NO_OPTION, NO_OPTION);
}

static int put_entry(const struct ledger *ledger)
{
	static const char entry[] = "title bootvet: go on with the sweep\n"
				    "efi /bootvet/" WALK_PROGRAM "\n";
	auto_free char *entries = folder_of(ledger->hook);
	int err = make_folders(entries);

	return err ? err : durable_put(ledger->hook, entry, strlen(entry));
}

static int boot_once(const struct ledger *ledger)
{
	return walker_variable_error(firmware_write_text(ONE_SHOT, basename(ledger->hook)));
}

static int systemd_boot_arm(const struct setup *setup)
{
	int err = put_entry(&setup->ledger);

	if (!err)
		err = walker_start_cursor(setup->ledger.sweep, 1);
	return err ? err : boot_once(&setup->ledger);
}

static int systemd_boot_resume(const struct ledger *ledger)
{
	int err = is_file(ledger->hook) ? 0 : put_entry(ledger);

	if (!err)
		err = walker_resume_cursor(ledger);
	return err ? err : boot_once(ledger);
}

static bool one_shot_is_ours(const struct ledger *ledger)
{
	auto_free char *once = firmware_read_text(ONE_SHOT);

	return once && streq(once, basename(ledger->hook));
}

static void systemd_boot_read_state(const struct ledger *ledger, struct hook_state *state)
{
	auto_free char *boot_id = ledger_boot_id();

	walker_read_state(ledger, state);
	state->armed = one_shot_is_ours(ledger);
	/* The loader deletes the one-shot, so after a reboot it is missing in any case. */
	state->present = state->armed || !streq(boot_id, ledger->boot_id);
}

/* A one-shot that names no entry is passed over, so either step alone is enough to come home. */
static int systemd_boot_disarm(const struct ledger *ledger)
{
	auto_free char *entries = folder_of(ledger->hook);
	int err = one_shot_is_ours(ledger) ? walker_remove_variable(ONE_SHOT) : 0;

	if (!err)
		err = hibernation_check_file(ledger->folder);
	if (!err)
		err = durable_remove(ledger->hook);
	if (!err && ledger->made_hook)
		rmdir(entries);
	return err;
}

const struct hook systemd_boot_hook = {
	.loader = &systemd_boot_loader,
	.stall = "the firmware takes no variables, or another loader boots this machine",
	.survey = systemd_boot_survey,
	.describe = systemd_boot_describe,
	.stage = systemd_boot_stage,
	.arm = systemd_boot_arm,
	.read_state = systemd_boot_read_state,
	.resume = systemd_boot_resume,
	.disarm = systemd_boot_disarm,
	.remove_cursor = walker_remove_cursor,
};
