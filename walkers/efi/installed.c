/*
 * Under an installed systemd-boot, which starts the walker only because LoaderEntryOneShot names
 * its entry. So the walker asks anew before each slot. To go home it resets without asking, and the
 * loader then picks the user's default as it always does.
 */
#include "walkers/efi/cursor.h"

#define ONE_SHOT u"LoaderEntryOneShot"

static const struct efi_guid cursor_guid = WALK_CURSOR_GUID;
static const struct efi_guid loader_guid =
	EFI_GUID(0x4a67b082, 0x0a4c, 0x41cf, 0xb6, 0xc7, 0x44, 0x0b, 0x29, 0xbb, 0x8c, 0x4f);

bool cursor_read(const struct program *program, struct walk_cursor *cursor)
{
	size_t size = sizeof(*cursor);

	return !program->system->runtime->get_variable(u"" WALK_CURSOR_NAME, &cursor_guid, NULL,
						       &size, cursor) &&
	       size == sizeof(*cursor);
}

static bool save_cursor(const struct program *program, const struct walk_cursor *cursor)
{
	struct walk_cursor saved = { 0 };

	return !program->system->runtime->set_variable(u"" WALK_CURSOR_NAME, &cursor_guid,
						       EFI_VARIABLE_LASTING, sizeof(*cursor),
						       cursor) &&
	       cursor_read(program, &saved) && saved.next == cursor->next &&
	       saved.left == cursor->left;
}

bool cursor_move(const struct program *program, const struct walk_cursor *cursor)
{
	static const uint16_t entry[] = u"" WALK_ENTRY;

	return save_cursor(program, cursor) &&
	       !program->system->runtime->set_variable(ONE_SHOT, &loader_guid, EFI_VARIABLE_LASTING,
						       sizeof(entry), entry);
}

/* The console is the user's screen, and the results are read at home. */
void cursor_note(const struct program *program, uint64_t sweep, uint32_t slot, const uint16_t *type)
{
	(void)program;
	(void)sweep;
	(void)slot;
	(void)type;
}

static bool remove_entry(const struct program *program)
{
	struct efi_file *file = program_open(program, u"\\loader\\entries\\" WALK_ENTRY,
					     EFI_FILE_MODE_READ | EFI_FILE_MODE_WRITE);

	return file && !file->remove(file);
}

/*
 * A reset would loop if the loader came here by itself: a pattern in loader.conf, "@saved", or a
 * one-shot that it can't delete. So each reset is paid for with a change that lasts: first the
 * cursor's mark, then the entry itself. With neither to be had, the loader gets control back.
 */
void cursor_go_home(const struct program *program, struct walk_cursor *cursor, bool finished)
{
	bool first = !cursor->left;

	(void)finished;
	program_say(program, u"bootvet: going home\r\n");
	cursor->left = true;
	if ((first && save_cursor(program, cursor)) || remove_entry(program))
		program_reset(program, EFI_RESET_COLD);
}
