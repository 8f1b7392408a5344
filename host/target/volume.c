#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/gpt.h"

#include <errno.h>
#include <glob.h>
#include <libmount/libmount.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <sys/sysmacros.h>

#define MBR_TYPE_ESP "0xef"

static void free_table(struct libmnt_table **table)
{
	mnt_unref_table(*table);
}

static struct libmnt_table *read_mounts(void)
{
	return mnt_new_table_from_file("/proc/self/mountinfo");
}

static const char *without_bare_slash(const char *path)
{
	return streq(path, "/") ? "" : path;
}

/* By the mount's source, since btrfs gives its files a device number that no disk has. */
static bool is_encrypted(struct libmnt_fs *mount)
{
	const char *source = mnt_fs_get_srcpath(mount);
	auto_free char *folder = NULL;
	struct stat status;

	if (!source || stat(source, &status) || !S_ISBLK(status.st_mode))
		return false;
	folder = xasprintf("/sys/dev/block/%u:%u", major(status.st_rdev), minor(status.st_rdev));
	return device_is_encrypted(folder);
}

int volume_open(const char *folder, struct volume *volume)
{
	CLEANUP(free_table) struct libmnt_table *table = NULL;
	struct libmnt_fs *mount;
	struct statvfs space;
	struct stat status;

	*volume = (struct volume){ .folder = realpath(folder, NULL) };
	/* statvfs() comes first, since it wakes an automount. */
	if (!volume->folder || statvfs(volume->folder, &space) || stat(volume->folder, &status) ||
	    !S_ISDIR(status.st_mode))
		return -ENOENT;
	table = read_mounts();
	mount = table ? mnt_table_find_mountpoint(table, volume->folder, MNT_ITER_BACKWARD) : NULL;
	if (!mount)
		return -ENOENT;
	volume->inside = xasprintf("%s%s", without_bare_slash(mnt_fs_get_root(mount)),
				   without_bare_slash(volume->folder) +
					   strlen(without_bare_slash(mnt_fs_get_target(mount))));
	volume->type = xstrdup(mnt_fs_get_fstype(mount));
	volume->free_bytes = space.f_bavail * space.f_frsize;
	volume->read_only = space.f_flag & ST_RDONLY;
	volume->encrypted = is_encrypted(mount);
	if (status.st_dev == mnt_fs_get_devno(mount) &&
	    partition_find(status.st_dev, &volume->partition))
		volume->uuid = device_tag(volume->partition.node, "UUID");
	return 0;
}

char *volume_objection(const struct volume *volume)
{
	auto_strlist struct strlist steady = { 0 };

	xsplit(&steady, "vfat ext2 ext3 ext4 xfs", " ");
	if (!strlist_has(&steady, volume->type))
		return xasprintf(
			"%s is on %s, and only FAT, ext2/3/4 and XFS keep a file's blocks in place",
			volume->folder, volume->type);
	if (!volume->uuid)
		return xasprintf("%s is not on a plain partition (LVM, RAID or encryption?)",
				 volume->folder);
	return volume->read_only ? xasprintf("%s is mounted read-only", volume->folder) : NULL;
}

uint64_t room_for_kernel_update(const char *folder)
{
	/* Where distributions and kernel-install put a kernel or a UKI, and an initramfs. */
	static const char *const kinds[] = { "{vmlinuz*,*/*/linux,EFI/Linux/*.efi}",
					     "{initr*,*/*/initrd*}" };
	uint64_t room = 0;

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		auto_free char *pattern = xasprintf("%s/%s", folder, kinds[i]);
		CLEANUP(globfree) glob_t found = { 0 };
		struct stat status;
		off_t largest = 0;

		glob(pattern, GLOB_BRACE, NULL, &found);
		for (size_t j = 0; j < found.gl_pathc; j++)
			if (!lstat(found.gl_pathv[j], &status) && status.st_size > largest)
				largest = status.st_size;
		room += (uint64_t)largest;
	}
	/* The next one tends to be larger. */
	return room + room / 8;
}

bool volume_is_at(const char *folder, const char *uuid)
{
	auto_volume struct volume volume = { 0 };

	return !volume_open(folder, &volume) && volume.uuid && streq(volume.uuid, uuid);
}

static bool has_type(const struct partition *partition, const char *type)
{
	auto_free char *tag = device_tag(partition->node, "PART_ENTRY_TYPE");

	return tag &&
	       (!strcasecmp(tag, type) || (streq(type, GPT_TYPE_ESP) && streq(tag, MBR_TYPE_ESP)));
}

bool volume_has_type(const struct volume *volume, const char *type)
{
	return volume->uuid && has_type(&volume->partition, type);
}

static bool is_wanted(struct libmnt_fs *mount, const char *type, const char *partition_uuid)
{
	auto_free char *uuid = NULL;
	struct partition partition;

	if (!streq(mnt_fs_get_fstype(mount), "vfat") || !streq(mnt_fs_get_root(mount), "/") ||
	    !partition_find(mnt_fs_get_devno(mount), &partition))
		return false;
	if (!partition_uuid)
		return has_type(&partition, type);
	uuid = device_tag(partition.node, "PART_ENTRY_UUID");
	return uuid && !strcasecmp(uuid, partition_uuid);
}

static void list_fat(const char *type, const char *partition_uuid, struct strlist *folders)
{
	static const char *const automounts[] = { "/efi", "/boot", "/boot/efi" };
	CLEANUP(free_table) struct libmnt_table *table = NULL;
	struct libmnt_iter *iterator = mnt_new_iter(MNT_ITER_FORWARD);
	struct libmnt_fs *mount = NULL;
	struct statvfs space;

	for (size_t i = 0; i < ARRAY_SIZE(automounts); i++)
		statvfs(automounts[i], &space);
	table = read_mounts();
	while (table && iterator && mnt_table_next_fs(table, iterator, &mount) == 0)
		if (is_wanted(mount, type, partition_uuid))
			xadd(folders, mnt_fs_get_target(mount));
	mnt_free_iter(iterator);
}

void volumes_list_esps(const char *partition_uuid, struct strlist *folders)
{
	list_fat(GPT_TYPE_ESP, partition_uuid, folders);
}

void volumes_list_xbootldr(struct strlist *folders)
{
	list_fat(GPT_TYPE_XBOOTLDR, NULL, folders);
}

/* FIBMAP, since FAT has no FIEMAP. */
int volume_map_file(const struct volume *volume, int fd, uint64_t size, struct store_map *map)
{
	struct store_extent *last = NULL;
	int unit = 0;

	map->count = 0;
	if (ioctl(fd, FIGETBSZ, &unit) || unit <= 0)
		return -EOPNOTSUPP;
	for (uint64_t done = 0; done < size; done += (uint64_t)unit) {
		int block = (int)(done / (uint64_t)unit);
		uint64_t start;

		if (ioctl(fd, FIBMAP, &block))
			return -errno;
		start = (uint64_t)block * (uint64_t)unit;
		if (block <= 0 || start + (uint64_t)unit > volume->partition.size)
			return -EOPNOTSUPP;
		start += volume->partition.offset;
		if (!last || last->offset + last->size != start) {
			if (map->count == STORE_MAX_EXTENTS)
				return -E2BIG;
			last = &map->extents[map->count++];
			*last = (struct store_extent){ .offset = start };
		}
		last->size += (uint64_t)unit;
	}
	return 0;
}

void volume_close(struct volume *volume)
{
	free(volume->folder);
	free(volume->inside);
	free(volume->type);
	free(volume->uuid);
	*volume = (struct volume){ 0 };
}
