#include "host/base/base.h"
#include "host/medium/image/private.h"
#include "host/results/results.h"
#include "lib/skip.h"
#include "lib/slot-variables.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>

/* UEFI wants FAT32, which must have 65525 clusters; this also leaves room for its tables. */
#define ESP_SPARE (40 * MIB)
#define LARGEST_CLUSTER (32 * KIB)

struct image {
	struct packed packed;
	/* While it holds a sweep: */
	uint64_t esp_offset;
	struct store store;
	uint32_t slots; /* if it was armed here */
};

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

static int write_store(int fd, const struct gpt_partition *partition, const struct bundle *bundle)
{
	struct store store = { .fd = fd,
			       .offset = partition->offset,
			       .sweep = bundle->id,
			       .blocks = bundle->store_blocks };
	int err = skip_table_create(&store, &bundle->plan);

	if (!err)
		err = store_create(&store, &bundle->records);
	return err ? fail("can't write the store: %s", strerror(-err)) : 0;
}

static int write_payloads(int fd, const struct gpt *gpt, const struct bundle *bundle,
			  enum payload_use use)
{
	const struct gpt_partition *partition =
		gpt_find(gpt, use == USE_PAYLOADS ? GPT_TYPE_PAYLOADS : GPT_TYPE_SCRATCH);
	int err;

	if (!partition)
		return 0;
	err = payloads_write(&bundle->payloads,
			     &(struct payload_area){ fd, partition->offset, partition->size }, use,
			     bundle->id);
	if (err && err != -EINTR)
		return fail("can't write the %s partition: %s", payload_use_name(use),
			    strerror(-err));
	return err;
}

static int fill_disk(const struct loader *loader, struct bundle *bundle, int fd)
{
	auto_free char *esp = xasprintf("%s/esp", bundle->scratch);
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));
	const struct loader_job job = { bundle, esp, loader->kexecs, NULL };
	struct partition_sizes sizes = {
		.store = (uint64_t)bundle->store_blocks * STORE_BLOCK,
		.payloads = payloads_partition_bytes(&bundle->payloads, USE_PAYLOADS),
		.scratch = payloads_partition_bytes(&bundle->payloads, USE_SCRATCH),
	};
	auto_free char *note = xasprintf("%s/README", esp);
	int err = loader->stage ? bundle_stage(bundle, esp)
				: put_text(note, "This disk holds results, and does not boot.\n");

	if (!err && loader->stage)
		err = loader->stage(&job);
	if (!err)
		err = measure_esp(esp, &sizes.esp);
	if (!err)
		err = partitions_write(fd, bundle->id, &sizes, gpt);
	for (enum payload_use use = USE_PAYLOADS; use <= USE_SCRATCH && !err; use++)
		err = write_payloads(fd, gpt, bundle, use);
	if (!err)
		err = write_esp(fd, &gpt->partitions[PARTITION_ESP - 1], esp);
	if (!err)
		err = loader->finish_disk(&job, fd, gpt);
	return err ? err : write_store(fd, &gpt->partitions[PARTITION_STORE - 1], bundle);
}

static bool is_ours(struct image *image)
{
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));
	const struct gpt_partition *store = &gpt->partitions[PARTITION_STORE - 1];
	int fd = image->packed.fd;

	if (gpt_read(fd, gpt) || store_open(&image->store, fd, store->offset, store->size))
		return false;
	image->esp_offset = gpt->partitions[PARTITION_ESP - 1].offset;
	return partitions_are_ours(gpt, image->store.sweep);
}

/* Locks it against other runs, and says so if something is there that bootvet did not make. */
static int open_file(struct image *image)
{
	const char *path = image->packed.path;
	int *fd = &image->packed.fd;
	struct stat status;

	if (lstat(path, &status) && errno == ENOENT)
		return 0;
	if (!stat(path, &status) && S_ISBLK(status.st_mode))
		return fail("%s is a disk, and bootvet writes only image files; name a file, and "
			    "copy that to the disk yourself",
			    path);
	if (is_file(path)) {
		*fd = open(path, O_RDWR | O_CLOEXEC);
		if (*fd < 0)
			return fail("can't open %s: %s", path, strerror(errno));
	}
	if (*fd < 0 || !is_ours(image))
		return fail("%s exists and is not an image that bootvet made, so it stays as it "
			    "is; choose another -o",
			    path);
	if (flock(*fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail("another bootvet is using %s; wait for it, or choose another -o", path);
	return 0;
}

static int image_open(struct medium *medium, const struct sweep *sweep)
{
	struct image *image = (struct image *)medium;
	int err = open_file(image);

	(void)sweep;
	return err ? err : packed_claim(&image->packed);
}

static int image_fit(struct medium *medium, struct bundle *bundle)
{
	((struct image *)medium)->slots = bundle->plan.slot_count;
	return 0;
}

/*
 * Building takes long, so a sweep may have begun at that path since it was opened. QEMU locks
 * single bytes of a disk that it uses.
 */
static int claim_again(struct image *image)
{
	struct flock lock = { .l_type = F_WRLCK, .l_whence = SEEK_SET };
	struct packed *packed = &image->packed;
	struct stat held, named;
	bool same = !fstat(packed->fd, &held) && !stat(packed->path, &named) &&
		    held.st_dev == named.st_dev && held.st_ino == named.st_ino;

	if (!same) {
		close_fd(&packed->fd);
		packed->fd = -1;
		if (open_file(image))
			return failure();
	}
	if (packed->fd >= 0 && !fcntl(packed->fd, F_OFD_GETLK, &lock) && lock.l_type != F_UNLCK)
		return fail("a virtual machine is running from %s; stop it, or choose another -o",
			    packed->path);
	return packed_claim(packed);
}

/* Writes it beside its path and then renames it, so that the path never holds half an image. */
static int image_arm(struct medium *medium, struct bundle *bundle)
{
	struct image *image = (struct image *)medium;
	const char *path = image->packed.path;
	/* Through a link, the file that it leads to is the one to replace. */
	auto_free char *real = realpath(path, NULL);
	auto_free char *partial = xasprintf("%s.%016" PRIx64, real ? real : path, bundle->id);
	auto_close int fd = open(partial, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	int err;

	if (fd < 0)
		return fail("can't write %s: %s", path, strerror(errno));
	err = fill_disk(image->packed.loader, bundle, fd);
	if (!err && stop_asked())
		err = -EINTR;
	if (!err)
		err = claim_again(image);
	if (!err && rename(partial, real ? real : path))
		err = fail("can't write %s: %s", path, strerror(errno));
	if (err) {
		unlink(partial);
		return err;
	}
	close_fd(&image->packed.fd);
	image->packed.fd = -1;
	return open_file(image);
}

static int image_progress(struct medium *medium, struct progress *progress)
{
	struct image *image = (struct image *)medium;
	struct store *store = &image->store;
	uint32_t cursor = 0, last = 0;

	*progress = (struct progress){ .stage = PROGRESS_NONE };
	if (image->packed.fd < 0)
		return 0;
	if (!esp_read_cursor(image->packed.fd, image->esp_offset, store->sweep, &cursor,
			     &(struct walk_refusals){ 0 }))
		progress->cursor = MAX(cursor, slot_variable_read(store, RESUME_VARIABLE));
	progress->sweep = store->sweep;
	progress->store = image->packed.path;
	progress->slots = image->slots;
	progress->used = progress->cursor != 1 || store_last_slot(store, &last) || last;
	progress->goes_on = true;
	progress->stage = progress_stage_at(progress);
	return 0;
}

static int image_collect(struct medium *medium, struct results_list *results)
{
	return results_read_one(((struct packed *)medium)->path, results);
}

struct store *image_store(struct medium *medium)
{
	return &((struct image *)medium)->store;
}

int image_move_cursor(struct medium *medium, uint32_t next)
{
	const struct image *image = (struct image *)medium;
	const bool home = next > image->slots + 1;

	return schedule_move_cursor(
		image->packed.fd, image->esp_offset,
		&(struct walk_cursor){ image->store.sweep, next - home, .left = home });
}

int image_round_size(struct medium *medium)
{
	const struct packed *packed = (struct packed *)medium;
	off_t size = lseek(packed->fd, 0, SEEK_END), rounded = 1;

	while (rounded < size)
		rounded *= 2;
	if (ftruncate(packed->fd, rounded))
		return fail("can't grow %s: %s", packed->path, strerror(errno));
	return 0;
}

struct medium *image_medium(const struct loader *loader, const struct pack_options *options)
{
	static const struct medium_kind kind = {
		.open = image_open,
		.fit = image_fit,
		.arm = image_arm,
		.progress = image_progress,
		.collect = image_collect,
		.close = packed_close,
	};

	return packed_new(&kind, sizeof(struct image), loader, options);
}
