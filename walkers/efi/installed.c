/*
 * On the user's machine, which starts the walker only when it is asked to, once: by BootNext, or by
 * systemd-boot's LoaderEntryOneShot. So the walker asks anew before each slot.
 */
#include "walkers/efi/boot-option.h"
#include "walkers/efi/cursor.h"
#include "walkers/efi/hibernation.h"

#define CURSOR u"" WALK_CURSOR_NAME
#define REFUSED u"" WALK_REFUSALS_NAME

static const struct efi_guid cursor_guid = WALK_CURSOR_GUID;
static const struct efi_guid loader_guid =
	EFI_GUID(0x4a67b082, 0x0a4c, 0x41cf, 0xb6, 0xc7, 0x44, 0x0b, 0x29, 0xbb, 0x8c, 0x4f);

bool cursor_read(const struct program *program, struct walk_cursor *cursor)
{
	return variable_read(program, CURSOR, &cursor_guid, cursor, sizeof(*cursor)) ==
	       sizeof(*cursor);
}

bool cursor_must_wait(const struct program *program)
{
	return sees_hibernation(program);
}

static bool save_cursor(const struct program *program, const struct walk_cursor *cursor)
{
	struct walk_cursor saved = { 0 };

	return cursor->sweep &&
	       variable_write(program, CURSOR, &cursor_guid, cursor, sizeof(*cursor)) &&
	       cursor_read(program, &saved) && same_bytes(&saved, cursor, sizeof(saved));
}

/* In this order, whatever happens between the two steps leads home. */
bool cursor_move(const struct program *program, const struct schedule *schedule,
		 const struct walk_cursor *cursor)
{
	static const uint16_t entry[] = u"" WALK_ENTRY;

	if (!save_cursor(program, cursor))
		return false;
	if (schedule->own_option != NO_OPTION)
		return option_boot_next(program, option_find_own(program, schedule->own_option));
	return variable_write(program, u"LoaderEntryOneShot", &loader_guid, entry, sizeof(entry));
}

/* The console is the user's screen, and the results are read at home. */
void cursor_note(const struct program *program, uint64_t sweep, uint32_t slot, const uint16_t *type)
{
	(void)program;
	(void)sweep;
	(void)slot;
	(void)type;
}

void cursor_refuse(const struct program *program, uint32_t variant, enum walk_refusal cause)
{
	static struct walk_refusals refusals;

	variable_read(program, REFUSED, &cursor_guid, &refusals, sizeof(refusals));
	if (refusals.causes[variant] == cause)
		return;
	refusals.causes[variant] = (uint8_t)cause;
	variable_write(program, REFUSED, &cursor_guid, &refusals, sizeof(refusals));
}

static bool remove_loader_entry(const struct program *program)
{
	struct efi_file *file = program_open(program, u"\\loader\\entries\\" WALK_ENTRY,
					     EFI_FILE_MODE_READ | EFI_FILE_MODE_WRITE);

	return file && !file->remove(file);
}

/*
 * Home is reached by a reset, so that the TPM has measured nothing of the walker, and the disks
 * that it unlocks open as ever. A reset would loop if the machine came here by itself. So each is
 * paid for with a change that lasts: first the cursor's mark, then the entry itself. With neither
 * to be had, the firmware or the loader gets control back.
 */
size_t cursor_go_home(const struct program *program, const struct schedule *schedule,
		      struct walk_cursor *cursor, bool finished)
{
	const uint32_t own = option_find_own(program, schedule ? schedule->own_option : NO_OPTION);
	const uint16_t visits = cursor->left++;
	bool paid = visits == 0 && save_cursor(program, cursor);

	(void)finished;
	program_say(program, u"bootvet: going home\r\n");
	option_cancel(program, own);
	if (!paid && visits < 2) {
		paid = own == NO_OPTION ? remove_loader_entry(program)
					: option_remove(program, own);
		/* If the variables were full, there may be room now. */
		save_cursor(program, cursor);
	}
	if (paid && schedule)
		option_boot_next(program, schedule->home_option);
	if (paid)
		program_reset(program, EFI_RESET_COLD);
	/* After a success the firmware would wait in its menu, and after an error systemd-boot
	 * ends. */
	return own == NO_OPTION ? EFI_SUCCESS : EFI_ABORTED;
}
