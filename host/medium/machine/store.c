#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/skip.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>

/* For the file system's own tables. */
#define SPARE MIB

int own_store_open_named(struct setup *setup)
{
	const char *path = setup->options.store;
	auto_free char *objection = NULL;
	struct stat status;

	if (!path)
		return 0;
	if (!stat(path, &status) && S_ISBLK(status.st_mode))
		return spare_partition_check(path, status.st_rdev, &setup->store_partition);
	if (volume_open(path, &setup->store_volume))
		return fail("--store takes a partition or a folder, and %s is neither", path);
	objection = volume_objection(&setup->store_volume);
	if (!objection)
		objection =
			hibernation_objection(&setup->store_volume, setup->options.windows_is_off);
	if (objection)
		return fail("%s; choose another --store", objection);
	setup->store_partition = setup->store_volume.partition;
	return 0;
}

static int settle_partition(struct setup *setup)
{
	const struct partition *partition = &setup->store_partition;

	for (enum payload_use use = USE_PAYLOADS; use <= USE_SCRATCH; use++) {
		const char *path = setup_payload_partition(setup, use);
		auto_free char *node = path ? realpath(path, NULL) : NULL;

		if (node && streq(node, partition->node))
			return fail("the sweep file gives %s to its loads; name another --store",
				    path);
	}
	if (partition->size < setup->store_bytes)
		return fail("%s has %llu MiB, and the store needs %llu; name another, or set "
			    "store_size",
			    partition->node, partition->size / MIB, setup->store_bytes / MIB);
	setup->ledger.store = xstrdup(partition->node);
	setup->ledger.place.map =
		(struct store_map){ 1, { { partition->offset, setup->store_bytes } } };
	return 0;
}

int own_store_settle(struct setup *setup)
{
	const struct volume *volume = setup->options.store ? &setup->store_volume : &setup->boot;
	struct ledger *ledger = &setup->ledger;
	uint64_t needed = setup->store_bytes + SPARE;
	int err;

	if (!setup->options.store)
		setup->store_partition = volume->partition;
	setup->skips = streq(setup->store_partition.disk, setup->boot.partition.disk);
	err = drive_identify(setup->store_partition.disk, &ledger->place.disk);
	if (err || !volume->folder)
		return err ? err : settle_partition(setup);

	if (streq(volume->partition.node, setup->boot.partition.node))
		needed += setup->file_bytes;
	if (volume->free_bytes < needed)
		return fail("%s has %llu MiB free, and %llu are needed; choose another --store",
			    volume->folder, volume->free_bytes / MIB, needed / MIB + 1);
	ledger->store_uuid = xstrdup(volume->uuid);
	if (setup->options.store)
		ledger->store =
			xasprintf("%s/bootvet-%016" PRIx64 ".store",
				  streq(volume->folder, "/") ? "" : volume->folder, ledger->sweep);
	else
		ledger->store = xasprintf("%s/store", ledger->folder);
	return 0;
}

static int fill(const struct setup *setup, struct store *store)
{
	struct store_block block;
	int err = 0;

	for (uint32_t i = 0; i < store->blocks && !err; i++) {
		store_blank_block(store, i, &block);
		err = stop_asked() ? -EINTR : store_write_raw(store, i, &block);
	}
	if (!err)
		err = skip_table_create(store, setup->skips ? &setup->bundle->plan : NULL);
	if (!err)
		err = store_create(store, &setup->bundle->records);
	if (!err && fsync(store->fd))
		err = -errno;
	return err ? fail("can't write the store %s: %s", setup->ledger.store, strerror(-err)) : 0;
}

/* Encryption, compression or a wrong map all show here, before anything is written raw. */
static int verify(const struct setup *setup)
{
	auto_close int fd = drive_open(setup->store_partition.disk, O_RDONLY | O_DIRECT);
	struct store_block block;
	struct store store;
	bool whole = !store_open_mapped(&store, fd, &setup->ledger.place.map) &&
		     store.sweep == setup->bundle->id;

	for (uint32_t i = 0; whole && i < store.blocks; i++)
		whole = i < store.log ? !store_read_block(&store, i, &block)
				      : store_is_free(&store, i) == 1;
	if (!whole)
		return fail("%s is not on the sectors of /dev/%s where it should be; choose "
			    "another place with --store",
			    setup->ledger.store, setup->store_partition.disk);
	return 0;
}

static int map_file(struct setup *setup, int fd)
{
	const struct volume *volume = setup->options.store ? &setup->store_volume : &setup->boot;
	int err = durable_flush(volume->folder);

	if (err)
		return err;
	err = volume_map_file(volume, fd, setup->store_bytes, &setup->ledger.place.map);
	if (err)
		return fail("can't note the sectors of %s: %s; choose another place with --store",
			    setup->ledger.store,
			    err == -E2BIG ? "it is in too many pieces" : strerror(-err));
	return ledger_write(&setup->ledger);
}

int own_store_create(struct setup *setup)
{
	const struct ledger *ledger = &setup->ledger;
	const bool is_file = ledger->store_uuid;
	/* On a partition, O_EXCL keeps it from being mounted meanwhile. */
	auto_close int fd =
		open(ledger->store, O_RDWR | O_EXCL | O_CLOEXEC | (is_file ? O_CREAT : 0), 0644);
	struct store store = { .fd = fd,
			       .sweep = ledger->sweep,
			       .blocks = setup->bundle->store_blocks };
	int err = 0;

	if (fd < 0)
		return fail("can't write the store %s: %s", ledger->store, strerror(errno));
	if (!is_file)
		err = spare_partition_back_up(fd, setup->store_bytes);
	if (!err)
		err = fill(setup, &store);
	if (!err && is_file)
		err = map_file(setup, fd);
	return err ? err : verify(setup);
}

int own_store_open(const struct ledger *ledger, struct store *store)
{
	int fd = ledger->store_uuid ? open(ledger->store, O_RDONLY | O_CLOEXEC)
				    : spare_partition_open(ledger, O_RDONLY);
	int err;

	if (fd < 0 && (!ledger->store_uuid || errno == ENOENT))
		return ledger->store_uuid ? -ENOENT : fd;
	if (fd < 0)
		return fail("can't read %s: %s%s", ledger->store, strerror(errno),
			    errno == EACCES ? "; run this with sudo" : "");
	err = ledger->store_uuid ? store_open(store, fd, 0, STORE_MAX_BYTES)
				 : store_open_mapped(store, fd, &ledger->place.map);
	if (!err && store->sweep == ledger->sweep)
		return 0;
	/* With its header lost, the other blocks may still hold results. */
	store->sweep = ledger->sweep;
	store->blocks = (uint32_t)(store_map_bytes(&ledger->place.map) / STORE_BLOCK);
	store->log = STORE_PLAN_BLOCK;
	if (store->blocks)
		return 0;
	close(fd);
	return -ENOENT;
}

int own_store_remove(const struct ledger *ledger)
{
	return ledger->store_uuid ? durable_remove(ledger->store) : spare_partition_return(ledger);
}
