/*
 * A store or a disk, in shorthand, as the report reads it and as the init appends to it. A second
 * part is what mtools finds on the disk's ESP.
 */
#include "host/base/base.h"
#include "lib/gpt.h"
#include "lib/io.h"
#include "lib/skip.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/reports.h"
#include "tests/fuzz/shorthand.h"

#include <errno.h>
#include <fcntl.h>

#define SECTOR 512

static struct bytes tool_output;

int __wrap_tool_ask(const char *const *argv, char **output);

int __wrap_tool_ask(const char *const *argv, char **output)
{
	(void)argv;
	*output = xcalloc(tool_output.size + 1, 1);
	if (!tool_output.size)
		return -EIO;
	memcpy(*output, tool_output.data, tool_output.size);
	return 0;
}

/* Whether that sector held nothing, but for the stamp that it may start with. */
static bool was_free(struct bytes sector)
{
	static const char zeros[SECTOR];
	size_t stamp = bytes_have(sector, 0, STORE_STAMP_PREFIX) ? STORE_STAMP_SIZE : 0;

	return bytes_equal(sector, stamp, zeros, SECTOR - stamp);
}

/* Whatever a disk holds, the init changes only free space inside the store, and its skip table. */
static void require_no_harm(int fd, struct bytes before, uint64_t offset, uint64_t size)
{
	auto_free uint8_t *after = xreallocarray(NULL, before.size + 1, 1);

	fuzz_require(pread(fd, after, before.size + 1, 0) == (ssize_t)before.size,
		     "the disk's size has changed");
	for (size_t at = 0; at < before.size; at += SECTOR) {
		size_t length = before.size - at < SECTOR ? before.size - at : SECTOR;

		if (bytes_equal(before, at, after + at, length))
			continue;
		fuzz_require(at >= offset && at - offset < size, "a write is outside the store");
		fuzz_require((at - offset) / STORE_BLOCK == STORE_SKIP_BLOCK ||
				     was_free(bytes_from(before, at)),
			     "a write has replaced data");
	}
}

static void append(struct store *store)
{
	struct frame frame = { store->sweep, 0, 1, "note text=more" };
	size_t written;

	store_last_slot(store, &frame.slot);
	store_append(store, &frame, 1, &written);
	skip_table_clear(store, 1);
}

static void boot(const char *path, struct bytes disk)
{
	auto_close int fd = open(path, O_RDWR | O_CLOEXEC);
	struct store_map map = { 1, { { 0, disk.size } } };
	const struct gpt_partition *partition;
	static struct gpt gpt;
	struct store store;

	partition = gpt_read(fd, &gpt) ? NULL : gpt_find(&gpt, GPT_TYPE_STORE);
	if (partition)
		map.extents[0] = (struct store_extent){ partition->offset, partition->size };
	if (!store_open(&store, fd, map.extents[0].offset, map.extents[0].size))
		append(&store);
	if (!store_open_mapped(&store, fd, &map))
		append(&store);
	require_no_harm(fd, disk, map.extents[0].offset, map.extents[0].size);
}

enum exit_status fuzz_one(struct bytes input)
{
	auto_strlist struct strlist paths = { 0 };
	auto_blob struct blob disk = { 0 };
	enum exit_status status;

	shorthand_expand(fuzz_part(&input), &disk);
	tool_output = input;
	xadd(&paths, fuzz_file(FUZZ_FIRST, blob_bytes(&disk)));
	status = fuzz_report_sources(&paths);
	boot(paths.items[0], blob_bytes(&disk));
	return status;
}
