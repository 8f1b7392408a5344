#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

#include <fcntl.h>

/* The kernel unpacks one archive after another, so the place is a second one at the end. */
static int make_place_archive(const struct setup *setup, char **data, size_t *size)
{
	auto_free char *path = xasprintf("%s/place.cpio", setup->bundle->scratch);
	struct cpio *cpio = cpio_open(path);
	struct record record;
	int err;

	place_format(&setup->ledger.place, &record);
	cpio_add_data(cpio, PLACE_PATH, 0644, record.text, record.length);
	err = cpio_close(cpio);
	if (!err && (record.cut || read_file(path, MIB, data, size)))
		return fail("can't note the store's sectors in %s", path);
	return err;
}

static int append_aligned(const char *path, const char *data, size_t size)
{
	auto_close int fd = open(path, O_WRONLY | O_CLOEXEC);
	off_t end = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
	int err = end < 0 ? -errno : pwrite_all(fd, data, size, ((uint64_t)end + 3) / 4 * 4);

	return err ? fail("can't write %s: %s", path, strerror(-err)) : 0;
}

static bool is_archive(const struct setup *setup, const char *path)
{
	for (uint32_t i = 0; i < setup->bundle->plan.variant_count; i++)
		if (setup->bundle->entries[i].archive &&
		    streq(basename(setup->bundle->entries[i].archive), basename(path)))
			return true;
	return false;
}

static int add_place(const struct setup *setup, const struct strlist *files)
{
	auto_free char *place = NULL;
	size_t size = 0;
	int err = make_place_archive(setup, &place, &size);

	for (size_t i = 0; i < files->count && !err; i++)
		if (is_archive(setup, files->items[i]))
			err = append_aligned(files->items[i], place, size);
	return err;
}

/* The hook comes second, since its files may hold the archives. */
static int finish_staging(const struct setup *setup)
{
	auto_strlist struct strlist files = { 0 };
	int err = list_tree(setup->staged, &files);

	if (!err)
		err = add_place(setup, &files);
	return err ? err : setup->hook->stage(setup);
}

static int copy_staged(const struct setup *setup)
{
	auto_strlist struct strlist files = { 0 };
	int err = list_tree(setup->staged, &files);

	for (size_t i = 0; i < files.count && !err; i++) {
		auto_free char *copy =
			xasprintf("%s/%s", setup->ledger.folder, basename(files.items[i]));

		err = stop_asked() ? -EINTR : copy_file(files.items[i], copy);
	}
	return err ? err : durable_flush(setup->ledger.folder);
}

int setup_write(struct setup *setup)
{
	int err = ledger_write(&setup->ledger);

	if (!err)
		err = make_folders(setup->ledger.folder);
	/* The store first, while the free space is in the fewest pieces. */
	if (!err)
		err = own_store_create(setup);
	if (!err)
		err = payloads_write_named(&setup->bundle->payloads, setup->bundle->sweep,
					   setup->bundle->id);
	if (!err)
		err = finish_staging(setup);
	if (!err)
		err = copy_staged(setup);
	if (!err && stop_asked())
		err = -EINTR;
	if (!err)
		err = hibernation_ban(&setup->ledger);
	if (!err)
		err = setup->hook->arm(setup);
	setup->ledger.armed = !err;
	return err ? err : ledger_write(&setup->ledger);
}
