/* The parts of install that need no machine: a mapped store, its place, and GRUB's block. */
#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"
#include "tests/unit/workspace.h"

#include <errno.h>
#include <fcntl.h>

#define SWEEP 0x1234
#define SECTOR ((size_t)512)
#define BLOCKS 6
#define DISK_SIZE (200 * SECTOR)
#define OTHERS 'x'

/* Out of order, and with a seam inside the header and inside the log's first block. */
static const struct store_map map = {
	3,
	{ { 150 * SECTOR, 3 * SECTOR },
	  { 10 * SECTOR, 26 * SECTOR },
	  { 90 * SECTOR, 19 * SECTOR } },
};

static struct store create_store(void)
{
	struct store store = { .map = &map, .sweep = SWEEP, .blocks = BLOCKS };
	auto_free char *disk = xcalloc(DISK_SIZE, 1);
	auto_strlist struct strlist plan = { 0 };
	struct store_block block;

	memset(disk, OTHERS, DISK_SIZE);
	assert_int_equal(put_file("disk", disk, DISK_SIZE), 0);
	store.fd = open("disk", O_RDWR | O_CLOEXEC);
	for (uint32_t i = 0; i < BLOCKS; i++) {
		store_blank_block(&store, i, &block);
		assert_int_equal(store_write_raw(&store, i, &block), 0);
	}
	xadd(&plan, "sweep name=s");
	assert_int_equal(store_create(&store, &plan), 0);
	return store;
}

static int append(int fd, uint32_t slot)
{
	struct store store;
	size_t written = 0;
	int err = store_open_mapped(&store, fd, &map);

	return err ? err
		   : store_append(&store, &(struct frame){ SWEEP, slot, 1, "note" }, 1, &written);
}

static char *contents(void)
{
	char *bytes = NULL;
	size_t size = 0;

	assert_int_equal(read_file("disk", MIB, &bytes, &size), 0);
	assert_int_equal(size, DISK_SIZE);
	return bytes;
}

static bool is_mapped(size_t at)
{
	for (size_t i = 0; i < map.count; i++)
		if (at >= map.extents[i].offset && at - map.extents[i].offset < map.extents[i].size)
			return true;
	return false;
}

static void a_store_in_pieces_fills_up_and_writes_nothing_else(void **state)
{
	struct store store = create_store();
	auto_free char *disk = NULL;
	uint32_t last = 0;

	(void)state;
	for (uint32_t block = store.log; block < BLOCKS; block++)
		assert_int_equal(append(store.fd, block), 0);
	assert_int_equal(append(store.fd, BLOCKS), -ENOSPC);
	assert_int_equal(store_last_slot(&store, &last), 0);
	assert_int_equal(last, BLOCKS - 1);
	disk = contents();
	for (size_t at = 0; at < DISK_SIZE; at++)
		assert_true(is_mapped(at) || disk[at] == OTHERS);
	close(store.fd);
}

/* The file was deleted, and one sector of each block now belongs to a file full of zeros. */
static void a_block_with_any_zeroed_sector_is_foreign(void **state)
{
	static const char zeros[SECTOR];

	(void)state;
	for (size_t sector = 0; sector < STORE_BLOCK / SECTOR; sector++) {
		struct store store = create_store();
		auto_free char *before = NULL, *after = NULL;
		uint64_t offset = 0;

		for (size_t block = store.log; block < BLOCKS; block++) {
			store_locate(&store, block * STORE_BLOCK + sector * SECTOR, &offset);
			assert_int_equal(pwrite_all(store.fd, zeros, SECTOR, offset), 0);
		}
		before = contents();
		assert_int_equal(append(store.fd, 1), -ENOSPC);
		after = contents();
		assert_memory_equal(before, after, DISK_SIZE);
		close(store.fd);
	}
}

static void the_largest_place_fits_its_record(void **state)
{
	struct place place = { .disk = { 1ULL << 50, 7, 9 }, .map.count = STORE_MAX_EXTENTS };
	struct place parsed = { 0 };
	struct record record;

	(void)state;
	for (size_t i = 0; i < STORE_MAX_EXTENTS; i++)
		place.map.extents[i] = (struct store_extent){ (1ULL << 49) + i * GIB, GIB };
	place_format(&place, &record);
	assert_int_equal(place_parse(record.text, &parsed), 0);
	assert_memory_equal(&parsed, &place, sizeof(place));
}

static void a_place_off_the_disk_or_on_its_first_sector_is_refused(void **state)
{
	static const char *const wrong[] = {
		"0:8", "8:0", "9:8", "8", "8:8,", "8:8,x:1", "8:18446744073709551615"
	};
	struct place place;

	(void)state;
	assert_int_equal(place_parse("place disk_bytes=8192 table=1 serial=0 sectors=8:8", &place),
			 0);
	for (size_t i = 0; i < ARRAY_SIZE(wrong); i++) {
		auto_free char *record =
			xasprintf("place disk_bytes=8192 table=1 serial=0 sectors=%s", wrong[i]);

		assert_int_equal(place_parse(record, &place), -EINVAL);
		assert_int_equal(place.map.count, 0);
	}
}

static void a_disk_is_known_by_its_size_and_its_table(void **state)
{
	struct store store = create_store();
	struct place place = { 0 };

	(void)state;
	assert_int_equal(disk_identify(store.fd, "none", &place.disk), 0);
	assert_true(place_is_on(&place, store.fd, "none"));
	assert_int_equal(ftruncate(store.fd, DISK_SIZE + SECTOR), 0);
	assert_false(place_is_on(&place, store.fd, "none"));
	assert_int_equal(ftruncate(store.fd, DISK_SIZE), 0);
	assert_int_equal(pwrite_all(store.fd, "y", 1, 440), 0);
	assert_false(place_is_on(&place, store.fd, "none"));
	close(store.fd);
}

static void cutting_the_block_leaves_the_users_lines(void **state)
{
	static const char *const cases[][3] = {
		{ "", "", "" },
		{ "a", "", "a" },
		{ "a\r\n\n", "", "a\r\n\n" },
		{ "a\n", "later\n", "a\nlater\n" },
		{ "a", "later\n", "a\nlater\n" },
		{ "", "later\n", "later\n" },
	};
	char type[] = "ext4", uuid[] = "1-2", inside[] = "/boot";
	auto_free char *block =
		grub_hook_block(&(struct volume){ .type = type, .uuid = uuid, .inside = inside });
	size_t start = 0, length = 0;

	(void)state;
	assert_false(grub_hook_find_block(block, strlen(block) - 4, &start, &length));
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_free char *text = xasprintf("%s%s%s", cases[i][0], block, cases[i][1]);
		auto_free char *left = NULL;

		assert_true(grub_hook_find_block(text, strlen(text), &start, &length));
		left = xasprintf("%.*s%s", (int)start, text, text + start + length);
		assert_string_equal(left, cases[i][2]);
	}
}

static void a_kernel_is_signed_if_it_has_a_certificate_table(void **state)
{
	char image[SECTOR] = { 'M', 'Z', [0x3c] = 0x40, [0x40] = 'P', 'E', [0x40 + 132] = 6 };

	(void)state;
	assert_int_equal(put_file("kernel", image, sizeof(image)), 0);
	assert_false(pe_is_signed("kernel"));
	image[0x40 + 169] = 1;
	image[0x40 + 172] = 8;
	assert_int_equal(put_file("kernel", image, sizeof(image)), 0);
	assert_true(pe_is_signed("kernel"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(a_store_in_pieces_fills_up_and_writes_nothing_else),
		workspace_test(a_block_with_any_zeroed_sector_is_foreign),
		workspace_test(the_largest_place_fits_its_record),
		workspace_test(a_place_off_the_disk_or_on_its_first_sector_is_refused),
		workspace_test(a_disk_is_known_by_its_size_and_its_table),
		workspace_test(cutting_the_block_leaves_the_users_lines),
		workspace_test(a_kernel_is_signed_if_it_has_a_certificate_table),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
