#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/io.h"
#include "lib/number.h"

#include <blkid/blkid.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/sysmacros.h>

/* sysfs counts in these, whatever the disk's own sector size. */
#define SECTOR 512

static bool read_sectors(const char *folder, const char *attribute, uint64_t *bytes)
{
	auto_free char *path = xasprintf("%s/%s", folder, attribute);
	char value[32];

	if (read_value(path, value, sizeof(value)) || parse_u64(value, bytes))
		return false;
	*bytes *= SECTOR;
	return true;
}

static bool is_hardware(const char *disk)
{
	auto_free char *device = xasprintf("/sys/block/%s/device", disk);

	return is_folder(device);
}

bool partition_find(dev_t device, struct partition *partition)
{
	auto_free char *link = xasprintf("/sys/dev/block/%u:%u", major(device), minor(device));
	auto_free char *folder = realpath(link, NULL), *parent = NULL;

	if (!folder || !read_sectors(folder, "start", &partition->offset) ||
	    !read_sectors(folder, "size", &partition->size))
		return false;
	parent = folder_of(folder);
	snprintf(partition->node, sizeof(partition->node), "/dev/%s", basename(folder));
	snprintf(partition->disk, sizeof(partition->disk), "%s", basename(parent));
	return is_hardware(partition->disk);
}

bool device_is_encrypted(const char *folder)
{
	auto_strlist struct strlist layers = { 0 };

	xadd(&layers, folder);
	for (size_t i = 0; i < layers.count; i++) {
		auto_free char *path = xasprintf("%s/dm/uuid", layers.items[i]);
		auto_free char *pattern = xasprintf("%s/slaves/*", layers.items[i]);
		CLEANUP(globfree) glob_t below = { 0 };
		char uuid[16];

		if (!read_value(path, uuid, sizeof(uuid)) && starts_with(uuid, "CRYPT-"))
			return true;
		glob(pattern, 0, NULL, &below);
		for (size_t j = 0; j < below.gl_pathc; j++)
			xadd(&layers, below.gl_pathv[j]);
	}
	return false;
}

static void free_probe(blkid_probe *probe)
{
	blkid_free_probe(*probe);
}

static blkid_probe new_probe(const char *node)
{
	blkid_probe probe = blkid_new_probe_from_filename(node);

	if (probe) {
		blkid_probe_enable_partitions(probe, 1);
		blkid_probe_set_partitions_flags(probe, BLKID_PARTS_ENTRY_DETAILS);
	}
	return probe;
}

char *device_tag(const char *node, const char *tag)
{
	CLEANUP(free_probe) blkid_probe probe = new_probe(node);
	const char *value = NULL;

	if (!probe || blkid_do_safeprobe(probe) ||
	    blkid_probe_lookup_value(probe, tag, &value, NULL))
		return NULL;
	return xstrdup(value);
}

int device_signature(const char *node, char **signature)
{
	CLEANUP(free_probe) blkid_probe probe = new_probe(node);
	const char *value = NULL;
	int result = -1;

	*signature = NULL;
	/* As wipefs looks: a damaged superblock is still someone's data. */
	if (probe)
		blkid_probe_set_superblocks_flags(probe, BLKID_SUBLKS_TYPE | BLKID_SUBLKS_BADCSUM);
	while (probe && (result = blkid_do_probe(probe)) == 0) {
		if (!blkid_probe_lookup_value(probe, "TYPE", &value, NULL) ||
		    !blkid_probe_lookup_value(probe, "PTTYPE", &value, NULL)) {
			*signature = xstrdup(value);
			break;
		}
	}
	return result < 0 ? -EIO : 0;
}

/* Opening an optical drive may close its tray. */
static void list_with_medium(const char *folder, struct strlist *names)
{
	auto_closedir DIR *all = opendir(folder);
	const struct dirent *entry;

	while (all && (entry = readdir(all))) {
		auto_free char *path = xasprintf("%s/%s", folder, entry->d_name);
		uint64_t size = 0;

		if (entry->d_name[0] != '.' && !starts_with(entry->d_name, "sr") &&
		    !starts_with(entry->d_name, "fd") && read_sectors(path, "size", &size) && size)
			xadd(names, entry->d_name);
	}
	strlist_sort(names);
}

void devices_list(struct strlist *nodes)
{
	auto_strlist struct strlist names = { 0 };

	list_with_medium("/sys/class/block", &names);
	for (size_t i = 0; i < names.count; i++)
		xaddf(nodes, "/dev/%s", names.items[i]);
}

int drive_open(const char *disk, int flags)
{
	auto_free char *node = xasprintf("/dev/%s", disk);
	int fd = open(node, flags | O_CLOEXEC);

	return fd < 0 ? -errno : fd;
}

int drive_identify(const char *disk, struct disk_identity *identity)
{
	auto_close int fd = drive_open(disk, O_RDONLY);
	int err = fd < 0 ? fd : disk_identify(fd, disk, identity);

	return err ? fail("can't read /dev/%s: %s", disk, strerror(-err)) : 0;
}

void drives_like(const struct place *place, struct strlist *disks)
{
	auto_strlist struct strlist all = { 0 };

	list_with_medium("/sys/block", &all);
	for (size_t i = 0; i < all.count; i++) {
		auto_close int fd = drive_open(all.items[i], O_RDONLY);

		if (fd >= 0 && is_hardware(all.items[i]) && place_is_on(place, fd, all.items[i]))
			xadd(disks, all.items[i]);
	}
}

void drives_with_store(const struct place *place, uint64_t sweep, struct strlist *disks)
{
	auto_strlist struct strlist all = { 0 };

	list_with_medium("/sys/block", &all);
	for (size_t i = 0; i < all.count; i++) {
		auto_close int fd = drive_open(all.items[i], O_RDONLY | O_DIRECT);
		struct store store;

		if (fd >= 0 && is_hardware(all.items[i]) &&
		    !store_open_mapped(&store, fd, &place->map) && store.sweep == sweep)
			xadd(disks, all.items[i]);
	}
}

void drive_modules(const char *disk, struct strlist *modules)
{
	auto_free char *link = xasprintf("/sys/block/%s/device", disk);
	auto_free char *path = realpath(link, NULL);

	for (char *slash; path && (slash = strrchr(path, '/')); *slash = '\0') {
		auto_free char *owner = xasprintf("%s/driver/module", path);
		auto_free char *module = realpath(owner, NULL);

		if (module && !strlist_has(modules, basename(module)))
			xadd(modules, basename(module));
	}
}

const char *drive_bus(const char *disk)
{
	auto_free char *link = xasprintf("/sys/block/%s", disk);
	auto_free char *path = realpath(link, NULL);
	auto_strlist struct strlist modules = { 0 };
	bool vmd;

	drive_modules(disk, &modules);
	vmd = strlist_has(&modules, "vmd");
	if (starts_with(disk, "nvme"))
		return vmd ? "VMD nvme" : "nvme";
	if (starts_with(disk, "vd"))
		return "virtio";
	if (starts_with(disk, "mmcblk"))
		return "mmc";
	if (path && strstr(path, "/usb"))
		return "usb";
	if (strlist_has(&modules, "ahci"))
		return vmd ? "VMD ahci" : "ahci";
	return NULL;
}
