/*
 * Any UEFI machine. The walker has a Boot#### entry of its own, which only BootNext ever chooses.
 * So the user's loader, its files and BootOrder are neither changed nor in the way.
 */
#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#define BOOT_NEXT GLOBAL_VARIABLE("BootNext")
#define SHIM_COPY "shim.efi"
/* Shim starts the program that its argument names, and this one if the firmware drops that. */
#define BEHIND_SHIM "grubx64.efi"
/* Holds the version of a firmware under which a sweep has stalled. */
#define STALL_PATH LEDGER_FOLDER "/boot-next-stalled"

static char *firmware_version(void)
{
	char version[128] = "";

	read_value("/sys/class/dmi/id/bios_version", version, sizeof(version));
	return xasprintf("firmware %s\n", version);
}

static void remember_stall(void)
{
	auto_free char *version = firmware_version();

	durable_put(STALL_PATH, version, strlen(version));
}

static bool has_stalled(void)
{
	auto_free char *version = firmware_version(), *then = NULL;

	return !read_file(STALL_PATH, KIB, &then, NULL) && streq(then, version);
}

static uint16_t number_of(const struct ledger *ledger)
{
	return (uint16_t)strtoul(basename(ledger->hook) + strlen("Boot"), NULL, 16);
}

static int boot_next_survey(struct setup *setup)
{
	auto_free char *name = NULL, *esp = NULL;
	uint16_t number;
	int err;

	if (!firmware_is_uefi())
		return fail("this system was started by a BIOS, not by UEFI; choose --loader grub");
	if (setup->options.grub_config)
		return fail("--grub-config is for GRUB; leave it out, or choose --loader grub");
	if (has_stalled() && setup->fallback)
		return setup_give_up(setup, "this firmware has been seen to ignore BootNext");
	if (has_stalled())
		warn("this firmware has been seen to ignore BootNext; if it does so again, boot a "
		     "USB stick from \"bootvet pack\"");
	err = walker_survey(setup);
	if (err)
		return err;
	if (boot_option_find(WALK_OPTION, &number))
		return fail("the firmware has an entry \"" WALK_OPTION
			    "\" that this system did not install; "
			    "remove it with \"efibootmgr --delete-bootnum --bootnum %04X\"",
			    number);
	name = boot_option_variable(boot_order_free_number());
	setup->ledger.hook = xasprintf(FIRMWARE_VARIABLES "/%s", name);
	setup->rival = install_rival();
	/* Firmware that boots in a hurry sees only the disk that it boots from. */
	esp = booted_esp();
	if (esp)
		xadd(&setup->boot_folders, esp);
	else
		volumes_list_esps(NULL, &setup->boot_folders);
	volumes_list_xbootldr(&setup->boot_folders);
	if (setup->options.boot_folder)
		return fail(
			"--boot-folder is for GRUB; the firmware reads only the ESP and XBOOTLDR");
	return setup->boot_folders.count
		       ? 0
		       : setup_give_up(setup, "no EFI system partition is mounted");
}

static char *boot_next_describe(const struct ledger *ledger)
{
	return xasprintf("the UEFI variables Boot%04X, BootNext and " WALK_CURSOR_NAME,
			 number_of(ledger));
}

static int boot_next_stage(const struct setup *setup)
{
	auto_free char *walker = xasprintf("%s/" WALK_PROGRAM, setup->staged);
	auto_free char *behind = xasprintf("%s/" BEHIND_SHIM, setup->staged);
	auto_free char *shim = xasprintf("%s/" SHIM_COPY, setup->staged);
	uint16_t current = 0;
	const bool returns = setup->rival && !firmware_read(GLOBAL_VARIABLE("BootCurrent"),
							    &current, sizeof(current));
	int err = walker_stage(setup, number_of(&setup->ledger), returns ? current : NO_OPTION);

	if (err || !setup->signer.shim)
		return err;
	if (rename(walker, behind))
		return fail("can't write %s: %s", behind, strerror(errno));
	return copy_file(setup->signer.shim, shim);
}

static int put_option(const struct ledger *ledger)
{
	auto_free char *shim = xasprintf("%s/" SHIM_COPY, ledger->folder);
	auto_volume struct volume volume = { 0 };
	const bool has_shim = is_file(shim);

	if (volume_open(ledger->folder, &volume) || !volume.uuid)
		return fail("%s is missing; mount its file system", ledger->folder);
	if (firmware_has(basename(ledger->hook)))
		return fail(
			"something else has taken the entry Boot%04X; uninstall, and install again",
			number_of(ledger));
	return walker_variable_error(
		boot_option_write(number_of(ledger), WALK_OPTION, &volume.partition,
				  has_shim ? "\\bootvet\\" SHIM_COPY : "\\bootvet\\" WALK_PROGRAM,
				  has_shim ? "\\" BEHIND_SHIM : NULL));
}

static int boot_next(uint16_t number)
{
	return walker_variable_error(firmware_write(BOOT_NEXT, &number, sizeof(number)));
}

static int boot_next_arm(const struct setup *setup)
{
	int err = put_option(&setup->ledger);

	if (!err)
		err = walker_start_cursor(setup->ledger.sweep, 1);
	return err ? err : boot_next(number_of(&setup->ledger));
}

/* The firmware may have given the entry another number, or the walker may have removed it. */
static int boot_next_resume(const struct ledger *ledger)
{
	uint16_t number;
	int err = 0;

	if (!boot_option_find(WALK_OPTION, &number)) {
		number = number_of(ledger);
		err = put_option(ledger);
	}
	if (!err)
		err = walker_resume_cursor(ledger);
	return err ? err : boot_next(number);
}

static bool is_next(uint16_t number)
{
	uint16_t next;

	return !firmware_read(BOOT_NEXT, &next, sizeof(next)) && next == number;
}

static void boot_next_read_state(const struct ledger *ledger, struct hook_state *state)
{
	auto_free char *boot_id = ledger_boot_id();
	const bool has_run = walker_read_state(ledger, state);
	uint16_t number;

	state->armed = boot_option_find(WALK_OPTION, &number) && is_next(number);
	/* The firmware deletes BootNext, so after a reboot it is missing in any case. */
	state->present =
		state->armed || has_run || (ledger->armed && !streq(boot_id, ledger->boot_id));
}

static int remove_option(uint16_t number)
{
	auto_free char *name = boot_option_variable(number);
	int err = is_next(number) ? walker_remove_variable(BOOT_NEXT) : 0;

	if (!err)
		err = walker_variable_error(boot_order_forget(number));
	return err ? err : walker_remove_variable(name);
}

static int boot_next_disarm(const struct ledger *ledger)
{
	uint16_t number;
	int err = 0;

	if (!firmware_shows_variables())
		return fail(
			"the UEFI variables are out of reach; boot this system by UEFI, and mount "
			"efivarfs on " FIRMWARE_VARIABLES);
	while (!err && boot_option_find(WALK_OPTION, &number))
		err = remove_option(number);
	/* Where the walker has removed its entry, BootOrder may still list it. */
	return err || firmware_has(basename(ledger->hook)) ? err : remove_option(number_of(ledger));
}

static const struct loader uefi_loader = { .traits = { "uefi", .needs_efi_stub = true } };

const struct hook boot_next_hook = {
	.loader = &uefi_loader,
	.stall = "the firmware ignores BootNext or refused the walker, or the power failed just "
		 "then. \"bootvet resume\" tries again, and a new install would go through your "
		 "loader",
	.survey = boot_next_survey,
	.describe = boot_next_describe,
	.stage = boot_next_stage,
	.arm = boot_next_arm,
	.read_state = boot_next_read_state,
	.resume = boot_next_resume,
	.remember_stall = remember_stall,
	.disarm = boot_next_disarm,
	.remove_cursor = walker_remove_cursor,
};
