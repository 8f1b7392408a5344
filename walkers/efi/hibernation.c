#include "walkers/efi/hibernation.h"

/* The end of a swap area's first page: kernel/power/swap.c */
#define SIGNATURE_AT 4086
#define SIGNATURE "S1SUSPEND"

/* systemd sets it for an image in a file or an encrypted partition too. */
static bool has_location(const struct program *program)
{
	static const struct efi_guid systemd = EFI_GUID(0x8cf2644b, 0x4b0b, 0x428f, 0x93, 0x87,
							0x6d, 0x87, 0x60, 0x50, 0xdc, 0x67);
	size_t size = 0;

	return program->system->runtime->get_variable(u"HibernateLocation", &systemd, NULL, &size,
						      NULL) == EFI_BUFFER_TOO_SMALL;
}

static bool has_image(const struct program *program, void *disk)
{
	static const struct efi_guid block_io = EFI_BLOCK_IO_GUID, disk_io = EFI_DISK_IO_GUID;
	struct efi_block_io *blocks = program_protocol(program, disk, &block_io);
	struct efi_disk_io *bytes = program_protocol(program, disk, &disk_io);
	char found[sizeof(SIGNATURE) - 1];

	return blocks && bytes && blocks->medium->present &&
	       !bytes->read(bytes, blocks->medium->id, SIGNATURE_AT, sizeof(found), found) &&
	       same_bytes(found, SIGNATURE, sizeof(found));
}

bool sees_hibernation(const struct program *program)
{
	static const struct efi_guid disk_io = EFI_DISK_IO_GUID;
	void **disks = NULL;
	size_t count = 0;

	if (program->system->boot->locate_handle_buffer(EFI_BY_PROTOCOL, &disk_io, NULL, &count,
							&disks))
		count = 0;
	for (size_t i = 0; i < count; i++)
		if (has_image(program, disks[i]))
			return true;
	return has_location(program);
}
