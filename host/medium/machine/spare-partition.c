#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/gpt.h"
#include "lib/io.h"

#include <fcntl.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/stat.h>

/* Partitions that matter and need have no signature. */
static const char *known_purpose(const char *type)
{
	static const char *const purposes[][2] = {
		{ GPT_TYPE_BIOS_BOOT, "GRUB's BIOS boot partition" },
		{ GPT_TYPE_ESP, "an EFI system partition" },
		{ "E3C9E316-0B5C-4DB8-817D-F92DF00215AE", "reserved by Windows" },
		{ "D3BFE2DE-3DAF-11DF-BA40-E3A556D89593", "the firmware's, for hibernation" },
		{ "0657FD6D-A4AB-43C4-84E5-0933C84B4F4F", "meant for swap" },
		{ "0x82", "meant for swap" },
		{ "0x5", "an extended partition" },
		{ "0xf", "an extended partition" },
		{ "0x85", "an extended partition" },
	};

	for (size_t i = 0; type && i < ARRAY_SIZE(purposes); i++)
		if (strcasecmp(type, purposes[i][0]) == 0)
			return purposes[i][1];
	return NULL;
}

int spare_partition_check(const char *path, dev_t device, struct partition *partition)
{
	auto_free char *signature = NULL, *type = NULL;
	auto_close int fd = -1;
	int read_only = 0;

	if (!partition_find(device, partition))
		return fail("%s is not a plain partition of a disk; name one, or a folder", path);
	fd = open(partition->node, O_RDONLY | O_EXCL | O_CLOEXEC);
	if (fd < 0 && errno == EBUSY)
		return fail("%s is mounted or in use; name a spare partition, or a folder", path);
	if (fd < 0 || device_signature(partition->node, &signature))
		return fail("can't read %s, so it may hold anything; name another", path);
	if (signature)
		return fail(
			"%s holds %s, so it stays as it is; name a spare partition, or a folder",
			path, signature);
	type = device_tag(partition->node, "PART_ENTRY_TYPE");
	if (known_purpose(type))
		return fail("%s is %s; name a spare partition, or a folder", path,
			    known_purpose(type));
	if (ioctl(fd, BLKROGET, &read_only) || read_only)
		return fail("%s is read-only; name another", path);
	return 0;
}

int spare_partition_back_up(int fd, uint64_t size)
{
	auto_free char *bytes = xcalloc(size, 1);
	int err = pread_all(fd, bytes, size, 0);
	mode_t mask;

	if (err)
		return fail("can't read the store's partition: %s", strerror(-err));
	/* Whatever it held is not for every user's eyes. */
	mask = umask(077);
	err = durable_put(LEDGER_BACKUP, bytes, size);
	umask(mask);
	return err;
}

int spare_partition_open(const struct ledger *ledger, int flags)
{
	auto_strlist struct strlist disks = { 0 };
	auto_free char *names = NULL;
	int fd;

	if (geteuid())
		return fail(
			"the store is a partition, which only root may read; run this with sudo");
	drives_like(&ledger->place, &disks);
	names = xjoin(&disks, " and ");
	if (!disks.count)
		return fail("the disk that held the store (%s) is not there; attach it",
			    ledger->store);
	if (disks.count > 1)
		return fail("%s are clones, and one holds the store; detach the other", names);
	fd = drive_open(names, flags | O_DIRECT);
	return fd < 0 ? fail("can't open /dev/%s: %s", names, strerror(-fd)) : fd;
}

static int put_back(const struct store *store, int backup)
{
	struct store_block block;
	int err = 0;

	for (uint32_t i = 0; i < store->blocks && !err; i++) {
		err = store_read_block(store, i, &block);
		if (err == -ESTALE) {
			err = 0;
			continue;
		}
		if (!err)
			err = pread_all(backup, &block, STORE_BLOCK, (uint64_t)i * STORE_BLOCK);
		if (!err)
			err = store_write_raw(store, i, &block);
	}
	return !err && fsync(store->fd) ? -errno : err;
}

int spare_partition_return(const struct ledger *ledger)
{
	/* It is there, whole, before the first block is written. */
	auto_close int backup = open(LEDGER_BACKUP, O_RDONLY | O_CLOEXEC);
	auto_close int fd = backup < 0 ? -1 : spare_partition_open(ledger, O_RDWR);
	const struct store store = {
		.fd = fd,
		.map = &ledger->place.map,
		.sweep = ledger->sweep,
		.blocks = (uint32_t)(store_map_bytes(&ledger->place.map) / STORE_BLOCK),
	};
	int err;

	if (backup < 0)
		return durable_remove_partial(LEDGER_BACKUP);
	if (fd < 0)
		return fd;
	err = put_back(&store, backup);
	if (err)
		return fail("can't put back what %s held: %s; " LEDGER_BACKUP " has it",
			    ledger->store, strerror(-err));
	return durable_remove(LEDGER_BACKUP);
}
