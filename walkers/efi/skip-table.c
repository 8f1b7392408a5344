#include "walkers/efi/skip-table.h"

#define TABLE_SIZE ((size_t)SCHEDULE_TABLE_SECTORS * SCHEDULE_SECTOR)
#define DIGITS 4

static bool read_from(const struct program *program, void *disk, const struct schedule *schedule,
		      char *table)
{
	static const struct efi_guid block_io = EFI_BLOCK_IO_GUID, disk_io = EFI_DISK_IO_GUID;
	struct efi_block_io *blocks = program_protocol(program, disk, &block_io);
	struct efi_disk_io *bytes = program_protocol(program, disk, &disk_io);

	if (!blocks || !bytes || !blocks->medium->present ||
	    !blocks->medium->partition != !schedule->table_in_partition)
		return false;
	for (size_t i = 0; i < SCHEDULE_TABLE_SECTORS; i++)
		if (bytes->read(bytes, blocks->medium->id, schedule->table_offsets[i],
				SCHEDULE_SECTOR, table + i * SCHEDULE_SECTOR))
			return false;
	return same_bytes(table, schedule->table_stamp, SCHEDULE_STAMP);
}

const char *skip_table_read(const struct program *program, const struct schedule *schedule)
{
	static const struct efi_guid disk_io = EFI_DISK_IO_GUID;
	char *table = program_allocate(program, TABLE_SIZE);
	void **disks = NULL;
	size_t count = 0;

	if (!table || program->system->boot->locate_handle_buffer(EFI_BY_PROTOCOL, &disk_io, NULL,
								  &count, &disks))
		return NULL;
	for (size_t i = 0; i < count; i++)
		if (read_from(program, disks[i], schedule, table))
			return table;
	return NULL;
}

static uint32_t read_digits(const char *text)
{
	uint32_t value = 0;

	for (size_t i = 0; i < DIGITS; i++) {
		if (text[i] < '0' || text[i] > '9')
			return SCHEDULE_MAX_SLOTS;
		value = value * 10 + (uint32_t)(text[i] - '0');
	}
	return value;
}

uint32_t skip_table_last(const char *table, uint32_t variant)
{
	uint16_t key[20];
	size_t length =
		(size_t)(put_text(put_number(put_text(key, u"\nlast"), variant), u"=") - key);

	for (size_t at = 0; table && at + length + DIGITS <= TABLE_SIZE; at++) {
		size_t same = 0;

		while (same < length && table[at + same] == key[same])
			same++;
		if (same == length)
			return read_digits(table + at + length);
	}
	return SCHEDULE_MAX_SLOTS;
}
