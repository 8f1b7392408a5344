/* The firmware's list of what to boot: UEFI 2.10, sections 3.1.3 and 10.3.5. */
#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/io.h"

#define OPTION_ACTIVE 1
/* The attributes of the variable, then those of the option, and the length of its device path. */
#define DESCRIPTION_AT 10
#define NODE_HEADER 4
#define NODE_MEDIA 4
#define MEDIA_PARTITION 1
#define MEDIA_FILE 4
#define PARTITION_NODE_BYTES 42
#define PARTITION_GUID_AT 24
#define SIGNATURE_IS_GUID 2

struct boot_option {
	bool active;
	char *description;
	char *partition, *file; /* NULL for a network, or a whole device such as a stick */
};

static void option_free(struct boot_option *option)
{
	free(option->description);
	free(option->partition);
	free(option->file);
}

static uint16_t word_at(const uint8_t *bytes)
{
	return (uint16_t)(bytes[0] | bytes[1] << 8);
}

/* Adds UTF-16 up to its NUL as ASCII, and gives the bytes that it took. */
static size_t take_text(const uint8_t *bytes, size_t size, char **text)
{
	size_t at = 0;

	xappend(text, "%s", "");
	for (uint16_t unit; at + 1 < size && (unit = word_at(bytes + at)); at += 2)
		xappend(text, "%c", unit == '\\' ? '/' : unit >= ' ' && unit <= '~' ? unit : '?');
	return at + 2;
}

static void take_node(const uint8_t *node, size_t size, struct boot_option *option)
{
	const uint8_t *guid = node + PARTITION_GUID_AT;

	if (node[0] == NODE_MEDIA && node[1] == MEDIA_FILE)
		take_text(node + NODE_HEADER, size - NODE_HEADER, &option->file);
	if (node[0] != NODE_MEDIA || node[1] != MEDIA_PARTITION || size != PARTITION_NODE_BYTES ||
	    node[size - 1] != SIGNATURE_IS_GUID || option->partition)
		return;
	option->partition = xasprintf("%04x%04x-%04x-%04x", word_at(guid + 2), word_at(guid),
				      word_at(guid + 4), word_at(guid + 6));
	for (size_t i = 8; i < 16; i++)
		xappend(&option->partition, "%s%02x", i == 8 || i == 10 ? "-" : "", guid[i]);
}

/* With the four bytes of attributes that efivarfs puts first. NULL if it is not there. */
static uint8_t *read_variable(const char *folder, const char *name, size_t *size)
{
	auto_free char *path = xasprintf("%s/%s-" FIRMWARE_GLOBAL_GUID, folder, name);
	char *data = NULL;

	*size = 0;
	read_file(path, 64 * KIB, &data, size);
	return (uint8_t *)data;
}

static void read_option(const char *folder, uint16_t number, struct boot_option *option)
{
	auto_free char *name = xasprintf("Boot%04X", number);
	size_t size, at = DESCRIPTION_AT, end;
	auto_free uint8_t *data = read_variable(folder, name, &size);

	if (!data || size < DESCRIPTION_AT)
		return;
	option->active = data[4] & OPTION_ACTIVE;
	at += take_text(data + at, size - at, &option->description);
	end = at + word_at(data + 8) < size ? at + word_at(data + 8) : size;
	for (size_t length; at + NODE_HEADER <= end; at += length) {
		length = word_at(data + at + 2);
		if (length < NODE_HEADER || at + length > end)
			break;
		take_node(data + at, length, option);
	}
}

/* Shim and GRUB lie in one folder, and may each have an entry. */
static bool is_same_system(const struct boot_option *a, const struct boot_option *b)
{
	auto_free char *first = folder_of(a->file), *second = folder_of(b->file);

	return streq(a->partition, b->partition) && !strcasecmp(first, second);
}

char *boot_order_objection(const char *folder,
			   bool (*exists)(const char *partition, const char *file))
{
	CLEANUP(option_free) struct boot_option home = { 0 };
	size_t size, order_size;
	auto_free uint8_t *next = read_variable(folder, "BootNext", &size);
	auto_free uint8_t *current = read_variable(folder, "BootCurrent", &size);
	auto_free uint8_t *order = read_variable(folder, "BootOrder", &order_size);

	if (next)
		return xstrdup(
			"the firmware is set to boot another entry once; reboot first, or run "
			"\"efibootmgr --delete-bootnext\"");
	if (!current || !order || size != 4 + sizeof(uint16_t))
		return NULL;
	read_option(folder, word_at(current + 4), &home);
	for (size_t at = 4; home.partition && home.file && at + 1 < order_size; at += 2) {
		CLEANUP(option_free) struct boot_option first = { 0 };

		read_option(folder, word_at(order + at), &first);
		if (!first.active || !first.partition || !first.file)
			continue;
		if (is_same_system(&first, &home))
			break;
		if (exists(first.partition, first.file))
			return xasprintf(
				"the firmware boots \"%s\" before \"%s\", so a sweep would end "
				"there at its first reboot; put %04X first with "
				"\"efibootmgr --bootorder\", or in the firmware's setup",
				first.description, home.description, word_at(current + 4));
	}
	return NULL;
}
