/* UEFI specification 2.10, sections 3.1.3 and 10.3.5 */
#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/io.h"
#include "lib/number.h"

#include <efivar/efiboot.h>

#define OPTION_ACTIVE 1
#define LARGEST_OPTION 1024

char *boot_option_variable(uint16_t number)
{
	return xasprintf(GLOBAL_VARIABLE("Boot%04X"), number);
}

/* As ASCII, with Linux's slashes. */
static void take_file(const efidp_file *node, char **file)
{
	const uint8_t *bytes = (const uint8_t *)node;

	xappend(file, "%s", "");
	for (size_t at = sizeof(*node); at + 1 < node->header.length && bytes[at]; at += 2)
		xappend(file, "%c", bytes[at + 1] ? '?' : bytes[at] == '\\' ? '/' : bytes[at]);
}

static void take_partition(const efidp_hd *node, char **partition)
{
	efi_guid_t guid;

	if (node->header.length != sizeof(*node))
		return;
	memcpy(&guid, node->signature, sizeof(guid));
	if (node->signature_type == EFIDP_HD_SIGNATURE_GUID)
		efi_guid_to_str(&guid, partition);
	else if (node->signature_type == EFIDP_HD_SIGNATURE_MBR)
		*partition = xasprintf("%08x-%02x", guid.a, node->partition_number);
}

bool boot_option_read(uint16_t number, struct boot_option *option)
{
	auto_free char *name = boot_option_variable(number);
	size_t size, at = 0, end;
	auto_free efi_load_option *data = (efi_load_option *)firmware_get(name, &size);
	const uint8_t *path;

	*option = (struct boot_option){ 0 };
	if (!data || efi_loadopt_is_valid(data, size) <= 0)
		return false;
	option->active = efi_loadopt_attrs(data) & OPTION_ACTIVE;
	option->description = xasprintf("%s", efi_loadopt_desc(data, (ssize_t)size));
	path = (const uint8_t *)efi_loadopt_path(data, (ssize_t)size);
	end = path ? efi_loadopt_pathlen(data, (ssize_t)size) : 0;
	while (at + sizeof(efidp_header) <= end) {
		const efidp_header *node = (const efidp_header *)(path + at);

		at += node->length;
		if (node->length < sizeof(*node) || at > end)
			break;
		if (node->type == EFIDP_MEDIA_TYPE && node->subtype == EFIDP_MEDIA_FILE)
			take_file((const efidp_file *)node, &option->file);
		if (node->type == EFIDP_MEDIA_TYPE && node->subtype == EFIDP_MEDIA_HD &&
		    !option->partition)
			take_partition((const efidp_hd *)node, &option->partition);
	}
	return true;
}

bool boot_option_read_current(struct boot_option *option)
{
	uint16_t current;

	*option = (struct boot_option){ 0 };
	return !firmware_read(GLOBAL_VARIABLE("BootCurrent"), &current, sizeof(current)) &&
	       boot_option_read(current, option);
}

/* libefiboot's own way there needs a parser for the disk's bus, and lacks some. */
static ssize_t make_partition_node(uint8_t *to, const struct partition *partition)
{
	auto_free char *path = xasprintf("/sys/block/%s/queue/logical_block_size", partition->disk);
	auto_free char *uuid = device_tag(partition->node, "PART_ENTRY_UUID");
	auto_free char *place = device_tag(partition->node, "PART_ENTRY_NUMBER");
	uint32_t number = 0, sector = 0;
	efi_guid_t guid = { 0 };
	char value[16];
	bool gpt;

	if (!uuid || !place || parse_u32(place, &number) ||
	    read_value(path, value, sizeof(value)) || parse_u32(value, &sector) || !sector)
		return -1;
	gpt = efi_str_to_guid(uuid, &guid) >= 0;
	if (!gpt)
		guid = (efi_guid_t){ .a = (uint32_t)strtoul(uuid, NULL, 16) };
	return efidp_make_hd(to, sizeof(efidp_hd), number, partition->offset / sector,
			     partition->size / sector, (uint8_t *)&guid,
			     gpt ? EFIDP_HD_FORMAT_GPT : EFIDP_HD_FORMAT_PCAT,
			     gpt ? EFIDP_HD_SIGNATURE_GUID : EFIDP_HD_SIGNATURE_MBR);
}

int boot_option_write(uint16_t number, const char *description, const struct partition *partition,
		      const char *file, const char *argument)
{
	auto_free char *name = boot_option_variable(number);
	uint8_t path[LARGEST_OPTION / 2] = { 0 }, option[LARGEST_OPTION] = { 0 };
	uint16_t wide[64] = { 0 };
	ssize_t first = make_partition_node(path, partition), second, size;

	second = first < 0 ? -1 : efidp_make_file(path + first, sizeof(path) / 2, (char *)file);
	if (second < 0)
		return -ENODEV;
	size = first + second + efidp_make_end_entire(path + first + second, sizeof(efidp_header));
	if (argument)
		efi_loadopt_args_as_ucs2(wide, sizeof(wide), (uint8_t *)argument);
	size = efi_loadopt_create(option, sizeof(option), OPTION_ACTIVE, (efidp)path, size,
				  (unsigned char *)description, argument ? (uint8_t *)wide : NULL,
				  argument ? (strlen(argument) + 1) * sizeof(*wide) : 0);
	return size < 0 ? -errno : firmware_write(name, option, (size_t)size);
}

bool boot_option_find(const char *description, uint16_t *number)
{
	efi_guid_t *guid = NULL;
	char *name = NULL;
	bool found = false;

	/* The library starts again only once it has come to the end. */
	while (efi_get_next_variable_name(&guid, &name) > 0) {
		auto_boot_option struct boot_option option = { 0 };

		if (found || !starts_with(name, "Boot") || strlen(name) != strlen("Boot####") ||
		    strspn(name + strlen("Boot"), "0123456789ABCDEF") != strlen("####"))
			continue;
		*number = (uint16_t)strtoul(name + strlen("Boot"), NULL, 16);
		found = boot_option_read(*number, &option) &&
			streq(option.description, description);
	}
	return found;
}

void boot_option_free(struct boot_option *option)
{
	free(option->description);
	free(option->partition);
	free(option->file);
	*option = (struct boot_option){ 0 };
}
