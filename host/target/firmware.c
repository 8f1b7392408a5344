#include "host/base/base.h"
#include "host/target/target.h"

#include <efivar/efivar.h>
#include <linux/magic.h>
#include <sys/statfs.h>

#define GUID_LENGTH 36
#define LASTING \
	(EFI_VARIABLE_NON_VOLATILE | EFI_VARIABLE_BOOTSERVICE_ACCESS | EFI_VARIABLE_RUNTIME_ACCESS)

/* Gives the part before the GUID, in new memory. */
static char *split(const char *name, efi_guid_t *guid)
{
	const size_t length = strlen(name) - GUID_LENGTH;

	efi_str_to_guid(name + length, guid);
	return xasprintf("%.*s", (int)length - 1, name);
}

bool firmware_is_uefi(void)
{
	return is_folder("/sys/firmware/efi");
}

bool firmware_secure_boot(void)
{
	uint8_t on = 0;

	return !firmware_read(GLOBAL_VARIABLE("SecureBoot"), &on, sizeof(on)) && on;
}

bool firmware_shows_variables(void)
{
	struct statfs status;

	return !statfs(FIRMWARE_VARIABLES, &status) && status.f_type == EFIVARFS_MAGIC;
}

bool firmware_takes_variables(void)
{
	return firmware_shows_variables() && !access(FIRMWARE_VARIABLES, W_OK);
}

/* From Linux 6.5. It leaves out the room that the kernel keeps free for the firmware. */
uint64_t firmware_free_bytes(void)
{
	struct statfs status;

	return statfs(FIRMWARE_VARIABLES, &status) || !status.f_blocks
		       ? UINT64_MAX
		       : status.f_bavail * (uint64_t)status.f_bsize;
}

uint8_t *firmware_get(const char *name, size_t *size)
{
	efi_guid_t guid;
	auto_free char *own = split(name, &guid);
	uint32_t attributes;
	uint8_t *value = NULL;

	*size = 0;
	return efi_get_variable(guid, own, &value, size, &attributes) < 0 ? NULL : value;
}

bool firmware_has(const char *name)
{
	size_t size;
	auto_free uint8_t *value = firmware_get(name, &size);

	return value;
}

int firmware_read(const char *name, void *value, size_t size)
{
	size_t got;
	auto_free uint8_t *data = firmware_get(name, &got);

	if (!data || got != size)
		return data ? -EBADMSG : -ENOENT;
	memcpy(value, data, size);
	return 0;
}

char *firmware_read_text(const char *name)
{
	size_t size;
	auto_free uint8_t *data = firmware_get(name, &size);
	char *text = size ? xcalloc(size / 2 + 1, 1) : NULL;

	for (size_t i = 0; data && text && i < size / 2; i++)
		text[i] = (char)data[2 * i];
	return text;
}

int firmware_write(const char *name, const void *value, size_t size)
{
	efi_guid_t guid;
	auto_free char *own = split(name, &guid);

	return efi_set_variable(guid, own, (uint8_t *)value, size, LASTING, 0644) < 0 ? -errno : 0;
}

int firmware_write_text(const char *name, const char *ascii)
{
	size_t count = strlen(ascii) + 1;
	auto_free uint16_t *wide = xcalloc(count, sizeof(*wide));

	for (size_t i = 0; i < count; i++)
		wide[i] = (unsigned char)ascii[i];
	return firmware_write(name, wide, count * sizeof(*wide));
}

int firmware_remove(const char *name)
{
	efi_guid_t guid;
	auto_free char *own = split(name, &guid);

	return efi_del_variable(guid, own) < 0 && errno != ENOENT ? -errno : 0;
}
