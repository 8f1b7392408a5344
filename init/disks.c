#include "init/private.h"
#include "lib/clock.h"
#include "lib/gpt.h"
#include "lib/io.h"
#include "lib/number.h"
#include "lib/place.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>

#define POLL_INTERVAL (50 * NS_PER_MS)

static int read_attribute(const char *disk, const char *attribute, char *value, size_t size)
{
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "/sys/block/%s/%s", disk, attribute);
	return read_value(path, value, size);
}

/* Makes the disk's node. Fails for one that has no medium yet. */
static int prepare_node(const char *disk, char *node, size_t size)
{
	char value[32], *minor_text = value;
	uint32_t major = 0, minor = 0;

	if (read_attribute(disk, "size", value, sizeof(value)) || streq(value, "0") ||
	    read_attribute(disk, "dev", value, sizeof(value)) ||
	    parse_u32(strsep(&minor_text, ":"), &major) || !minor_text ||
	    parse_u32(minor_text, &minor))
		return -ENOMEDIUM;
	snprintf(node, size, "/dev/%s", disk);
	ensure_node(node, S_IFBLK, major, minor);
	return 0;
}

static void adopt(struct disks *disks, const struct store *store, const char *disk,
		  const char *node)
{
	if (disks->stores++)
		return;
	snprintf(disks->name, sizeof(disks->name), "%.63s", disk);
	disks->store = *store;
	/* O_DIRECT: through the page cache, a write could take neighbouring sectors with it. */
	disks->store.fd = open(node, O_RDWR | O_DIRECT | O_CLOEXEC);
	if (disks->store.fd < 0)
		snprintf(disks->problem, sizeof(disks->problem), "%s", strerror(errno));
}

static int examine_partitions(struct disks *disks, int fd, const char *disk, const char *node)
{
	static struct gpt gpt;
	int err = gpt_read(fd, &gpt);

	for (size_t i = 0; i < gpt.count; i++) {
		const struct gpt_partition *partition = &gpt.partitions[i];
		struct store store;

		if (streq(partition->type, GPT_TYPE_STORE) &&
		    !store_open(&store, fd, partition->offset, partition->size) &&
		    store.sweep == disks->sweep)
			adopt(disks, &store, disk, node);
	}
	return err == -ENOMSG ? 0 : err;
}

/* Where "bootvet install" put the store, or NULL on a packed disk. */
static const struct place *installed_place(void)
{
	static struct place place;
	char record[RECORD_MAX];

	if (!place.map.count && !read_value(PLACE_PATH, record, sizeof(record)))
		place_parse(record, &place);
	return place.map.count ? &place : NULL;
}

static int examine_place(struct disks *disks, int fd, const char *disk, const char *node)
{
	const struct place *place = installed_place();
	struct store store;
	int err = store_open_mapped(&store, fd, &place->map);

	if (err || store.sweep != disks->sweep)
		return err == -ENOMSG ? 0 : err;
	if (place_is_on(place, fd, disk)) {
		adopt(disks, &store, disk, node);
	} else if (!disks->stores++) {
		snprintf(disks->name, sizeof(disks->name), "%.63s", disk);
		snprintf(disks->problem, sizeof(disks->problem),
			 "that is a copy of the disk that the sweep was installed on");
		disks->store.fd = -1;
	}
	return 0;
}

/* Fails if the disk can't be read yet. */
static int examine(struct disks *disks, const char *disk)
{
	auto_close int fd = -1;
	char node[PATH_MAX];
	int err = prepare_node(disk, node, sizeof(node));

	if (err)
		return err;
	fd = open(node, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	posix_fadvise(fd, 0, 0, POSIX_FADV_RANDOM);
	return (installed_place() ? examine_place : examine_partitions)(disks, fd, disk, node);
}

void disks_scan(struct disks *disks)
{
	auto_closedir DIR *all = opendir("/sys/block");
	const struct dirent *disk;

	while (all && (disk = readdir(all)))
		if (disk->d_name[0] != '.' && !strlist_has(&disks->examined, disk->d_name) &&
		    !examine(disks, disk->d_name))
			strlist_add(&disks->examined, disk->d_name);
}

void disks_wait_for_store(struct disks *disks, uint64_t deadline)
{
	for (;;) {
		bool new_devices = modules_load_for_devices();

		disks_scan(disks);
		if (new_devices)
			continue;
		if (disks->stores || !ms_until(deadline))
			return;
		sleep_ns(POLL_INTERVAL);
	}
}

const char *disks_refusal(const struct disks *disks, char *text, size_t size)
{
	if (disks->stores > 1)
		snprintf(text, size, "%u stores carry this sweep's id, so none is written",
			 disks->stores);
	else if (disks->stores && disks->store.fd < 0)
		snprintf(text, size, "the store on %s can't be written: %s", disks->name,
			 disks->problem);
	else if (disks->stores)
		return NULL;
	else if (access("/sys/block", F_OK))
		snprintf(text, size,
			 "it has no way to a disk without CONFIG_SYSFS and CONFIG_BLOCK");
	else if (modules_first_failure())
		snprintf(text, size, "it found no store, and %s", modules_first_failure());
	else if (disks->examined.count)
		snprintf(text, size, "it found no store on the %zu disks that it has a driver for",
			 disks->examined.count);
	else
		snprintf(text, size,
			 "it found no disk; it lacks the driver, or the disk is too slow");
	return text;
}
