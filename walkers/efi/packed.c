/*
 * On a packed disk, whose loader starts nothing but the walker. The cursor is written past the file
 * system: firmware is often bad at writing FAT, and its cache would hide a write that was lost.
 */
#include "walkers/efi/cursor.h"

static bool transfer(const struct program *program, uint64_t offset, void *data, size_t size,
		     bool write)
{
	static const struct efi_guid block_io = EFI_BLOCK_IO_GUID, disk_io = EFI_DISK_IO_GUID;
	struct efi_block_io *blocks = program_protocol(program, program->image->device, &block_io);
	struct efi_disk_io *bytes = program_protocol(program, program->image->device, &disk_io);

	if (!blocks || !bytes)
		return false;
	if (write &&
	    (bytes->write(bytes, blocks->medium->id, offset, size, data) || blocks->flush(blocks)))
		return false;
	return !bytes->read(bytes, blocks->medium->id, offset, size, data);
}

bool cursor_read(const struct program *program, struct walk_cursor *cursor)
{
	return transfer(program, WALK_CURSOR_OFFSET, cursor, sizeof(*cursor), false);
}

/* Its slots write to no disk but its own. */
bool cursor_must_wait(const struct program *program)
{
	(void)program;
	return false;
}

bool cursor_move(const struct program *program, const struct schedule *schedule,
		 const struct walk_cursor *cursor)
{
	struct walk_cursor saved = *cursor;

	(void)schedule;
	return transfer(program, WALK_CURSOR_OFFSET, &saved, sizeof(saved), true) &&
	       same_bytes(&saved, cursor, sizeof(saved));
}

void cursor_refuse(const struct program *program, uint32_t variant, enum walk_refusal cause)
{
	uint8_t byte = (uint8_t)cause;

	transfer(program, WALK_REFUSALS_OFFSET + variant, &byte, sizeof(byte), true);
}

/* A loader's frame, as lib/frame.h has it. */
void cursor_note(const struct program *program, uint64_t sweep, uint32_t slot, const uint16_t *type)
{
	uint16_t line[64], *end = put_hex(put_text(line, u"@BV1 "), sweep, 16, 'a');
	uint8_t narrow[64];
	uint32_t crc = 0;

	end = put_number(put_text(end, u" "), slot);
	end = put_text(put_text(put_text(end, u" 0 "), type), u" ");
	for (size_t i = 0; line + i < end; i++)
		narrow[i] = (uint8_t)line[i];
	program->system->boot->calculate_crc32(narrow, (size_t)(end - line), &crc);
	put_text(put_hex(put_text(end, u"*"), crc, 8, 'a'), u"\r\n");
	program_say(program, u"\r\n");
	program_say(program, line);
}

size_t cursor_go_home(const struct program *program, const struct schedule *schedule,
		      struct walk_cursor *cursor, bool finished)
{
	if (finished && !cursor->left) {
		cursor->left = true;
		finished = cursor_move(program, schedule, cursor);
	}
	cursor_note(program, cursor->sweep, 0, finished ? u"home" : u"stuck");
	program_say(program, u"bootvet: powering off\r\n");
	program_reset(program, EFI_RESET_SHUTDOWN);
	return EFI_SUCCESS;
}
