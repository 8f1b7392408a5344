#include "host/base/base.h"
#include "host/medium/image/private.h"

#include <inttypes.h>
#include <libfdisk/libfdisk.h>

#define SECTOR 512
/* Before the first partition and after the last, for the two copies of the table. */
#define MARGIN MIB
/* Every disk has the first so many of the layout. */
#define ALWAYS 3

static const struct {
	const char *type, *name;
} layout[] = {
	{ GPT_TYPE_BIOS_BOOT, "bootvet-bios" },	 { GPT_TYPE_ESP, "bootvet-esp" },
	{ GPT_TYPE_STORE, "bootvet-store" },	 { GPT_TYPE_PAYLOADS, "bootvet-payloads" },
	{ GPT_TYPE_SCRATCH, "bootvet-scratch" },
};

/* The disk's GUID holds the sweep's id, which marks the whole disk as bootvet's. */
static char *disk_guid(uint64_t sweep)
{
	return xasprintf("%08" PRIX64 "-%04" PRIX64 "-8B07-8E57-0000B007%04" PRIX64, sweep >> 32,
			 sweep >> 16 & 0xffff, sweep & 0xffff);
}

static int add_partition(struct fdisk_context *context, size_t index, uint64_t offset,
			 uint64_t size)
{
	struct fdisk_parttype *type = fdisk_label_get_parttype_from_string(
		fdisk_get_label(context, NULL), layout[index].type);
	struct fdisk_partition *partition = fdisk_new_partition();
	int err = -ENOMEM;

	if (!type)
		type = fdisk_new_unknown_parttype(0, layout[index].type);
	if (type && partition) {
		fdisk_partition_partno_follow_default(partition, 1);
		fdisk_partition_set_start(partition, offset / SECTOR);
		fdisk_partition_set_size(partition, size / SECTOR);
		fdisk_partition_size_explicit(partition, 1);
		fdisk_partition_set_type(partition, type);
		fdisk_partition_set_name(partition, layout[index].name);
		err = fdisk_add_partition(context, partition, NULL);
	}
	fdisk_unref_partition(partition);
	fdisk_unref_parttype(type);
	return err;
}

static int write_table(struct fdisk_context *context, int fd, uint64_t sweep, const uint64_t *sizes)
{
	auto_free char *guid = disk_guid(sweep);
	uint64_t offset = MARGIN;
	int err;

	fdisk_disable_dialogs(context, 1);
	err = fdisk_assign_device_by_fd(context, fd, "image", 0);
	if (!err)
		err = fdisk_create_disklabel(context, "gpt");
	if (!err)
		err = fdisk_set_disklabel_id_from_string(context, guid);
	for (size_t i = 0; i < ARRAY_SIZE(layout) && !err; offset += sizes[i++])
		if (sizes[i])
			err = add_partition(context, i, offset, sizes[i]);
	if (!err)
		err = fdisk_write_disklabel(context);
	/* Without its sync(), which would wait for every file system of this machine. */
	fdisk_deassign_device(context, 1);
	return err;
}

int partitions_write(int fd, uint64_t sweep, const struct partition_sizes *wanted, struct gpt *gpt)
{
	const uint64_t sizes[ARRAY_SIZE(layout)] = { MIB, wanted->esp, wanted->store,
						     wanted->payloads, wanted->scratch };
	uint64_t total = 2 * MARGIN;
	struct fdisk_context *context = fdisk_new_context();
	int err = context ? 0 : -ENOMEM;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++)
		total += sizes[i];
	if (!err && ftruncate(fd, (off_t)total))
		err = -errno;
	if (!err)
		err = write_table(context, fd, sweep, sizes);
	fdisk_unref_context(context);
	if (!err)
		err = gpt_read(fd, gpt);
	if (!err && !partitions_are_ours(gpt, sweep))
		err = -EIO;
	return err ? fail("can't write the partition table: %s", strerror(-err)) : 0;
}

bool partitions_are_ours(const struct gpt *gpt, uint64_t sweep)
{
	auto_free char *guid = disk_guid(sweep);
	size_t found = 0;

	for (size_t i = 0; i < ARRAY_SIZE(layout); i++) {
		if (found < gpt->count && streq(gpt->partitions[found].type, layout[i].type))
			found++;
		else if (i < ALWAYS)
			return false;
	}
	return found == gpt->count && streq(gpt->id, guid);
}
