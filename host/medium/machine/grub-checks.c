#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#include <fcntl.h>

#define LARGEST_IMAGE (16 * MIB)
#define SECTOR 512
/* include/grub/i386/pc/boot.h */
#define MBR_CORE_SECTOR 0x5c

/* What grub-mkimage puts behind its kernel: include/grub/kernel.h */
#define OBJECTS_MAGIC "mimg\0\0\0"
#define OBJECT_CONFIG 2
#define OBJECT_PREFIX 3

struct objects_header {
	char magic[8];
	uint64_t first, size;
};

struct object_header {
	uint32_t type, size;
};

#define NAME_ANOTHER \
	"name the one in use with --grub-config, or boot a USB stick from \"bootvet pack\""

/* The GRUB that the firmware started, itself or through shim; or NULL. */
static char *booted_image(void)
{
	auto_free char *program = firmware_is_uefi() ? booted_program() : NULL;
	auto_free char *folder = program ? folder_of(program) : NULL;
	auto_free char *beside = program ? xasprintf("%s/grubx64.efi", folder) : NULL;
	const char *image = program && program_is_shim(program) ? beside : program;

	return image && program_holds(image, "grub_mod_init") ? xstrdup(image) : NULL;
}

/* The image's text of that type, in new memory; "" if it has none. */
static char *built_in_text(const char *path, uint32_t type)
{
	auto_free char *image = NULL;
	struct objects_header objects;
	struct object_header object;
	size_t size = 0, at;

	read_file(path, LARGEST_IMAGE, &image, &size);
	for (at = 0; at + sizeof(objects) <= size; at += sizeof(uint64_t)) {
		memcpy(&objects, image + at, sizeof(objects));
		if (!memcmp(objects.magic, OBJECTS_MAGIC, sizeof(objects.magic)) &&
		    objects.first == sizeof(objects) && objects.size <= size - at) {
			size = at + objects.size;
			break;
		}
	}
	for (at += sizeof(objects); at + sizeof(object) <= size; at += object.size) {
		memcpy(&object, image + at, sizeof(object));
		if (object.size < sizeof(object) || object.size > size - at)
			break;
		if (object.type == type)
			return xasprintf("%.*s", (int)(object.size - sizeof(object)),
					 image + at + sizeof(object));
	}
	return xstrdup("");
}

/* A prefix such as "(,gpt5)/boot/grub" names a partition of the image's own disk. */
static bool prefix_leads_elsewhere(const char *prefix, const struct volume *own)
{
	auto_free char *number = device_tag(own->partition.node, "PART_ENTRY_NUMBER");
	const char *digits = prefix + strcspn(prefix, "0123456789");
	const char *path = strchr(prefix, ')');

	return number && path &&
	       (strtoul(digits, NULL, 10) != strtoul(number, NULL, 10) ||
		!streq(path + 1, own->inside));
}

/* Otherwise a script, built in or on the ESP, searches for a file system by its UUID. */
static bool image_leads_elsewhere(const char *image, const char *folder, const struct volume *own)
{
	auto_free char *prefix = built_in_text(image, OBJECT_PREFIX), *esp = booted_esp();
	auto_free char *script = built_in_text(image, OBJECT_CONFIG), *beside = folder_of(image);
	auto_free char *by_prefix = xasprintf("%s%s", esp, prefix);
	const char *const stubs[] = { by_prefix, beside };

	if (starts_with(prefix, "(,"))
		return prefix_leads_elsewhere(prefix, own);
	for (size_t i = 0; i < ARRAY_SIZE(stubs); i++) {
		auto_free char *path = xasprintf("%s/grub.cfg", stubs[i]), *stub = NULL;

		if (!strcasecmp(stubs[i], folder))
			return false;
		if (!read_file(path, MIB, &stub, NULL))
			xappend(&script, "%s", stub);
	}
	return (strstr(script, "fs_uuid") || strstr(script, "fs-uuid")) &&
	       !strcasestr(script, own->uuid);
}

/*
 * Whether some disk's MBR starts a GRUB, and none starts the one that lies in this folder. The end
 * of core.img tells: it holds the prefix, and grub-install patches only the start as it embeds it.
 */
static bool core_is_elsewhere(const char *folder)
{
	auto_free char *path = xasprintf("%s/i386-pc/core.img", folder);
	auto_close int core = open(path, O_RDONLY | O_CLOEXEC);
	auto_strlist struct strlist nodes = { 0 };
	char ours[SECTOR], mbr[SECTOR], theirs[SECTOR];
	const off_t end = lseek(core, -SECTOR, SEEK_END);
	bool any = false;

	if (end < 0 || pread_all(core, ours, SECTOR, (uint64_t)end))
		return false;
	devices_list(&nodes);
	for (size_t i = 0; i < nodes.count; i++) {
		auto_close int disk = open(nodes.items[i], O_RDONLY | O_CLOEXEC);
		uint64_t sector;

		if (pread_all(disk, mbr, SECTOR, 0) ||
		    !memmem(mbr, SECTOR, "GRUB ", strlen("GRUB ")))
			continue;
		memcpy(&sector, mbr + MBR_CORE_SECTOR, sizeof(sector));
		if (pread_all(disk, theirs, SECTOR, sector * SECTOR + (uint64_t)end) ||
		    !memcmp(ours, theirs, SECTOR))
			return false;
		any = true;
	}
	return any;
}

int grub_check_in_use(const char *folder)
{
	auto_free char *image = booted_image();
	auto_volume struct volume own = { 0 };

	if (!firmware_is_uefi() && core_is_elsewhere(folder))
		return fail("no disk starts the GRUB of %s, so its grub.cfg is not in "
			    "use; " NAME_ANOTHER,
			    folder);
	if (image && !volume_open(folder, &own) && own.uuid &&
	    image_leads_elsewhere(image, folder, &own))
		return fail(
			"the firmware starts %s, which does not read %s/grub.cfg; " NAME_ANOTHER,
			image, folder);
	return 0;
}

bool grub_can_load(const char *folder, const char *module)
{
	auto_free char *path = xasprintf("%s/%s/%s.mod", folder,
					 firmware_is_uefi() ? "x86_64-efi" : "i386-pc", module);

	return !firmware_secure_boot() && is_file(path);
}

int grub_check_commands(const char *folder)
{
	/* A module that is built in shows by the help text of its command. */
	static const char *const modules[][2] = {
		{ "regexp", "Test if REGEXP matches STRING." },
		{ "loadenv", "Save variables to environment block file." },
		{ "sleep", "Wait for a specified number of seconds." },
	};
	auto_free char *image = booted_image();

	/* An image for UEFI that can't be found may have them all. */
	if (firmware_is_uefi() && !image)
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(modules); i++)
		if (!grub_can_load(folder, modules[i][0]) &&
		    !(image && program_holds(image, modules[i][1])))
			return fail("this GRUB lacks the module %s, which a sweep needs; run "
				    "grub-install again, or boot a USB stick from \"bootvet pack\"",
				    modules[i][0]);
	return 0;
}
