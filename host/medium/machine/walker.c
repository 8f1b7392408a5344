#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#define CURSOR WALK_CURSOR_NAME "-" WALK_CURSOR_GUID_TEXT
#define REFUSED WALK_REFUSALS_NAME "-" WALK_CURSOR_GUID_TEXT
/*
 * For the entry, the cursor, BootNext and the refusals, each twice: flash is not written in place.
 */
#define VARIABLE_BYTES (2 * KIB)
#define FULL "the firmware has no room for more variables"

static int check_secure_boot(struct setup *setup)
{
	auto_free char *why = signer_find(&setup->options, &setup->signer), *whole = NULL;
	/* GRUB takes kernels that have signatures of their own. */
	const bool may_go_on = setup->fallback == &grub_hook && !setup->options.key;

	if (!why)
		return 0;
	whole = xasprintf("Secure Boot is on, and %s", why);
	return may_go_on ? setup_give_up(setup, whole) : fail("%s; " SECURE_BOOT_CHOICES, whole);
}

int walker_survey(struct setup *setup)
{
	char bits[8] = "";

	if (firmware_has(CURSOR))
		return fail("another system on this machine has installed a sweep; run \"bootvet "
			    "uninstall\" there, or remove the UEFI variable " WALK_CURSOR_NAME);
	read_value("/sys/firmware/efi/fw_platform_size", bits, sizeof(bits));
	if (streq(bits, "32"))
		return setup_give_up(setup, "the firmware runs only 32-bit programs");
	if (!firmware_takes_variables())
		return setup_give_up(setup, FIRMWARE_VARIABLES " is read-only");
	if (firmware_free_bytes() < VARIABLE_BYTES)
		return setup_give_up(setup, FULL);
	setup->medium.target.loader_arms = true;
	return firmware_secure_boot() ? check_secure_boot(setup) : 0;
}

int walker_stage(const struct setup *setup, uint32_t own_option, uint32_t home_option)
{
	auto_free char *program = xasprintf("%s/" WALK_PROGRAM, setup->staged);
	const struct loader_job job = setup_job(setup);
	int err =
		schedule_stage(&job, &(struct installed_walk){ &setup->ledger.place.map, own_option,
							       home_option, setup->signer.key });

	return err || !setup->signer.key
		       ? err
		       : signer_sign(&setup->signer, program, setup->bundle->scratch);
}

int walker_variable_error(int err)
{
	if (err == -ENOSPC)
		return fail(FULL "; delete old crash dumps from /sys/fs/pstore and reboot, or use "
				 "--loader grub, which needs none");
	return err ? fail("the firmware takes no new variable: %s", strerror(-err)) : 0;
}

int walker_start_cursor(uint64_t sweep, uint32_t next)
{
	const struct walk_cursor cursor = { .sweep = sweep, .next = next };

	return walker_variable_error(firmware_write(CURSOR, &cursor, sizeof(cursor)));
}

bool walker_read_state(const struct ledger *ledger, struct hook_state *state)
{
	struct walk_cursor cursor;

	if (firmware_read(CURSOR, &cursor, sizeof(cursor)) || cursor.sweep != ledger->sweep)
		return false;
	state->cursor = cursor.next;
	state->stopped = (enum walk_stop)cursor.stopped;
	firmware_read(REFUSED, &state->refusals, sizeof(state->refusals));
	return cursor.next > 1 || cursor.left;
}

int walker_resume_cursor(const struct ledger *ledger)
{
	struct hook_state state = { 0 };

	walker_read_state(ledger, &state);
	return walker_start_cursor(ledger->sweep, state.cursor);
}

int walker_remove_variable(const char *name)
{
	int err = firmware_remove(name);

	return err ? fail("can't remove " FIRMWARE_VARIABLES "/%s: %s", name, strerror(-err)) : 0;
}

int walker_remove_cursor(void)
{
	int err = walker_remove_variable(REFUSED);

	return err ? err : walker_remove_variable(CURSOR);
}
