#include "cli/pack/disk.h"

#include "cli/pack/boot-line.h"
#include "cli/pack/partitions.h"
#include "cli/util/files.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "cli/util/stop.h"
#include "cli/util/tool.h"
#include "lib/skip.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/stat.h>

/* UEFI wants FAT32, which must have 65525 clusters; this also leaves room for its tables. */
#define ESP_SPARE (40 * MIB)
#define LARGEST_CLUSTER (32 * KIB)

static int measure_esp(const char *folder, uint64_t *size)
{
	auto_strlist struct strlist paths = { 0 };
	uint64_t bytes = 0;
	int err = list_tree(folder, &paths);

	for (size_t i = 0; i < paths.count; i++) {
		struct stat status;

		if (!stat(paths.items[i], &status))
			bytes += (uint64_t)status.st_size + LARGEST_CLUSTER;
	}
	*size = (bytes + bytes / 32 + ESP_SPARE) / MIB * MIB;
	return err;
}

static int write_esp(int fd, const struct gpt_partition *esp, const char *folder)
{
	auto_free char *self = xasprintf("/proc/%d/fd/%d", getpid(), fd);
	auto_free char *image = fat_image_name(fd, esp->offset);
	auto_free char *start = xasprintf("%" PRIu64, esp->offset / 512);
	auto_free char *kib = xasprintf("%llu", esp->size / KIB);
	const char *sectors_a_cluster = esp->size < 300 * MIB ? "1" : "8";
	auto_strlist struct strlist copy = { 0 }, paths = { 0 };
	/* The geometry keeps mkfs.fat from guessing one from the whole disk's size. */
	int err = tool_run((const char *[]){ "mkfs.fat", "-F", "32", "-s", sectors_a_cluster, "-g",
					     "64/32", "-n", "BOOTVET", "-h", start, "--offset",
					     start, self, kib, NULL });

	if (!err)
		err = list_tree(folder, &paths);
	xsplit(&copy, "mcopy -s -Q -i", " ");
	xadd(&copy, image);
	for (size_t i = 0; i < paths.count; i++)
		if (!strchr(paths.items[i] + strlen(folder) + 1, '/'))
			xadd(&copy, paths.items[i]);
	xadd(&copy, "::/");
	return err ? err : tool_run((const char *const *)copy.items);
}

static int write_store(int fd, const struct gpt_partition *partition, const struct packing *packing)
{
	struct store store = { .fd = fd,
			       .offset = partition->offset,
			       .sweep = packing->id,
			       .blocks = packing->store_blocks };
	int err = skip_table_create(&store, &packing->plan);

	if (!err)
		err = store_create(&store, &packing->records);
	return err ? fail("can't write the store: %s", strerror(-err)) : 0;
}

static int write_payloads(int fd, const struct gpt *gpt, const struct packing *packing,
			  enum payload_use use)
{
	const struct gpt_partition *partition =
		gpt_find(gpt, use == USE_PAYLOADS ? GPT_TYPE_PAYLOADS : GPT_TYPE_SCRATCH);
	int err;

	if (!partition)
		return 0;
	err = payloads_write(&packing->payloads,
			     &(struct payload_area){ fd, partition->offset, partition->size }, use,
			     packing->id);
	if (err && err != -EINTR)
		return fail("can't write the %s partition: %s", payload_use_name(use),
			    strerror(-err));
	return err;
}

static int fill_disk(struct packing *packing, int fd)
{
	auto_free char *esp = xasprintf("%s/esp", packing->scratch);
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));
	const struct loader_job job = { .sweep = packing->id,
					.plan = &packing->plan,
					.entries = packing->entries,
					.console = boot_line_console(&packing->sweep),
					.esp = esp,
					.scratch = packing->scratch };
	struct partition_sizes sizes = {
		.store = (uint64_t)packing->store_blocks * STORE_BLOCK,
		.payloads = payloads_partition_bytes(&packing->payloads, USE_PAYLOADS),
		.scratch = payloads_partition_bytes(&packing->payloads, USE_SCRATCH),
	};
	int err = packing_stage(packing, &job);

	if (!err)
		err = measure_esp(esp, &sizes.esp);
	if (!err)
		err = partitions_write(fd, packing->id, &sizes, gpt);
	for (enum payload_use use = USE_PAYLOADS; use <= USE_SCRATCH && !err; use++)
		err = write_payloads(fd, gpt, packing, use);
	if (!err)
		err = write_esp(fd, &gpt->partitions[PARTITION_ESP - 1], esp);
	if (!err)
		err = packing->loader->finish_disk(&job, fd, gpt);
	return err ? err : write_store(fd, &gpt->partitions[PARTITION_STORE - 1], packing);
}

int disk_write(struct packing *packing, const char *path)
{
	/* Through a link, the file that it leads to is the one to replace. */
	auto_free char *real = realpath(path, NULL);
	auto_free char *partial = xasprintf("%s.%016" PRIx64, real ? real : path, packing->id);
	auto_close int fd = open(partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	int err;

	if (fd < 0)
		return fail("can't write %s: %s", path, strerror(errno));
	err = fill_disk(packing, fd);
	if (!err && stop_asked())
		err = -EINTR;
	if (!err && rename(partial, real ? real : path))
		err = fail("can't write %s: %s", path, strerror(errno));
	if (err)
		unlink(partial);
	return err;
}

static bool is_ours(struct disk *disk)
{
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));
	const struct gpt_partition *store = &gpt->partitions[PARTITION_STORE - 1];

	if (gpt_read(disk->fd, gpt) ||
	    store_open(&disk->store, disk->fd, store->offset, store->size))
		return false;
	disk->esp_offset = gpt->partitions[PARTITION_ESP - 1].offset;
	return partitions_are_ours(gpt, disk->store.sweep);
}

int disk_open(const char *path, struct disk *disk)
{
	struct stat status;

	*disk = (struct disk){ .fd = -1 };
	if (lstat(path, &status) && errno == ENOENT)
		return -ENOENT;
	if (!stat(path, &status) && S_ISBLK(status.st_mode))
		return fail("%s is a disk, and bootvet writes only image files; name a file, and "
			    "copy that to the disk yourself",
			    path);
	if (is_file(path)) {
		disk->fd = open(path, O_RDWR | O_CLOEXEC);
		if (disk->fd < 0)
			return fail("can't open %s: %s", path, strerror(errno));
	}
	if (disk->fd < 0 || !is_ours(disk))
		return fail("%s exists and is not an image that bootvet made, so it stays as it "
			    "is; choose another -o",
			    path);
	if (flock(disk->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail("another bootvet is using %s; wait for it, or choose another -o", path);
	return 0;
}

bool disk_is_used(struct disk *disk)
{
	uint32_t cursor = 0, slot = 0;

	if (store_last_slot(&disk->store, &slot) || slot ||
	    loader_find_cursor(disk->fd, disk->esp_offset, disk->store.sweep, &cursor))
		return true;
	return cursor > 1;
}

void disk_close(struct disk *disk)
{
	close_fd(&disk->fd);
	disk->fd = -1;
}
