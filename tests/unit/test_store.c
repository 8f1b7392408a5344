/* The store: what an append may touch, and what survives damage. */
#include "host/base/base.h"
#include "host/results/private.h"
#include "lib/io.h"
#include "lib/skip.h"
#include "tests/unit/workspace.h"

#include <errno.h>
#include <fcntl.h>

#define SWEEP 0x1234
#define BLOCKS 8
#define SIZE (BLOCKS * (size_t)STORE_BLOCK)

static const char plan_text[] =
	"sweep name=s loader=grub variants=2 slots=7 baseline=0 boots=3 runs=1 timeout=9\n"
	"variant index=0 name=a\nvariant index=1 name=b\norder first=1 variants=0,1,0,1,0,1,0";

static struct store create_store(void)
{
	struct store store = { .fd = open("store", O_RDWR | O_CREAT | O_CLOEXEC, 0600),
			       .sweep = SWEEP,
			       .blocks = BLOCKS };
	auto_strlist struct strlist plan = { 0 };

	xsplit(&plan, plan_text, "\n");
	assert_int_equal(ftruncate(store.fd, SIZE), 0);
	assert_int_equal(store_create(&store, &plan), 0);
	return store;
}

/* Two records of that slot, through a store that is opened anew, as at each boot. */
static int append(int fd, uint32_t slot)
{
	const struct frame frames[] = { { SWEEP, slot, 1, "note text=first" },
					{ SWEEP, slot, 2, "note text=second" } };
	struct store store;
	size_t written = 0;
	int err = store_open(&store, fd, 0, SIZE);

	if (!err)
		err = store_append(&store, frames, ARRAY_SIZE(frames), &written);
	assert_int_equal(written, err ? 0 : ARRAY_SIZE(frames));
	return err;
}

static char *contents(void)
{
	char *bytes = NULL;
	size_t size = 0;

	assert_int_equal(read_file("store", MIB, &bytes, &size), 0);
	assert_int_equal(size, SIZE);
	return bytes;
}

static void an_append_changes_one_free_block_until_none_is_left(void **state)
{
	struct store store = create_store();
	uint32_t last = 0;

	(void)state;
	for (uint32_t block = store.log; block < BLOCKS; block++) {
		auto_free char *before = contents(), *after = NULL;
		size_t at = (size_t)block * STORE_BLOCK;

		assert_int_equal(append(store.fd, block), 0);
		after = contents();
		assert_memory_not_equal(before + at, after + at, STORE_BLOCK);
		memcpy(before + at, after + at, STORE_BLOCK);
		assert_memory_equal(before, after, SIZE);
	}
	assert_int_equal(append(store.fd, 1), -ENOSPC);
	assert_int_equal(lseek(store.fd, 0, SEEK_END), SIZE);
	assert_int_equal(store_last_slot(&store, &last), 0);
	assert_int_equal(last, BLOCKS - 1);
	close(store.fd);
}

static void a_block_that_holds_anything_is_never_written(void **state)
{
	struct store store = create_store();
	size_t at = (size_t)(store.log + 1) * STORE_BLOCK;
	auto_free char *before = NULL, *after = NULL;

	(void)state;
	assert_int_equal(pwrite_all(store.fd, "x", 1, at + 3000), 0);
	before = contents();
	while (append(store.fd, 1) == 0)
		;
	after = contents();
	assert_memory_equal(before + at, after + at, STORE_BLOCK);
	close(store.fd);
}

static void a_store_that_was_replaced_is_not_written(void **state)
{
	struct store store = create_store(), other = store;
	auto_free char *before = NULL, *after = NULL;
	auto_strlist struct strlist plan = { 0 };
	size_t written = 0;

	(void)state;
	xsplit(&plan, plan_text, "\n");
	other.sweep++;
	assert_int_equal(store_create(&other, &plan), 0);
	before = contents();
	assert_int_equal(store_append(&store, &(struct frame){ SWEEP, 1, 1, "note" }, 1, &written),
			 -ESTALE);
	after = contents();
	assert_memory_equal(before, after, SIZE);
	assert_int_equal(store_open(&other, store.fd, 0, SIZE - 1), -ENOMSG);
	close(store.fd);
}

/* How many frames of the sound store lie wholly outside [from, to). */
static size_t frames_outside(const char *sound, size_t from, size_t to)
{
	size_t count = 0;

	for (size_t start = 0; start < SIZE; start++)
		if (sound[start] == '@')
			count += start >= to || start + strcspn(sound + start, "\n") <= from;
	return count;
}

/* Each must stand in the sound store. */
static size_t count_frames(const char *sound, const struct attempt *attempt)
{
	for (size_t i = 0; i < attempt->count; i++) {
		const struct attempt_entry *entry = &attempt->entries[i];
		char line[FRAME_MAX];
		size_t length = frame_format(
			&(struct frame){ SWEEP, attempt->slot, entry->sequence, entry->record },
			line);

		assert_non_null(memmem(sound, SIZE, line, length));
	}
	return attempt->count;
}

static void expect_frames(const char *sound, size_t count)
{
	CLEANUP(collection_free) struct collection collection = { 0 };
	int err = source_read("store", &collection);
	size_t found =
		collection.outline_count ? count_frames(sound, &collection.outlines[0].plan) : 0;

	assert_true(!err || !count);
	for (size_t i = 0; i < collection.count; i++)
		for (size_t j = 0; j < collection.histories[i].count; j++)
			found += count_frames(sound, &collection.histories[i].attempts[j]);
	assert_int_equal(found, count);
}

static void damage_or_a_cut_at_any_byte_costs_only_what_it_touches(void **state)
{
	struct store store = create_store();
	auto_free char *sound = NULL;

	(void)state;
	assert_int_equal(append(store.fd, 1), 0);
	assert_int_equal(append(store.fd, 2), 0);
	sound = contents();
	assert_int_equal(frames_outside(sound, 0, 0), 9);
	for (size_t at = SIZE; at-- > 0;) {
		if (!sound[at] && at % 1024)
			continue;
		assert_int_equal(pwrite_all(store.fd, sound, SIZE, 0), 0);
		assert_int_equal(pwrite_all(store.fd, &(char){ (char)~sound[at] }, 1, at), 0);
		expect_frames(sound, frames_outside(sound, at, at + 1));
		assert_int_equal(ftruncate(store.fd, (off_t)at), 0);
		expect_frames(sound, frames_outside(sound, at, SIZE));
	}
	close(store.fd);
}

static uint32_t last_to_try(const struct store *store, uint32_t variant)
{
	struct store_block table;

	assert_int_equal(store_read_block(store, STORE_SKIP_BLOCK, &table), 0);
	return skip_table_get(&table, variant);
}

static void the_skip_table_allows_two_tries(void **state)
{
	auto_strlist struct strlist records = { 0 };
	CLEANUP(plan_free) struct plan plan = { 0 };
	struct store store = create_store();

	(void)state;
	xsplit(&records, plan_text, "\n");
	assert_int_equal(plan_parse(&records, &plan), 0);
	assert_int_equal(skip_table_create(&store, &plan), 0);
	assert_int_equal(last_to_try(&store, 0), 3);
	assert_int_equal(last_to_try(&store, 1), 4);
	assert_int_equal(skip_table_excuse(&store, &plan, 2), 0);
	assert_int_equal(last_to_try(&store, 1), 6);
	assert_int_equal(skip_table_clear(&store, 0), 0);
	assert_int_equal(last_to_try(&store, 0), SKIP_NOTHING);
	assert_int_equal(last_to_try(&store, 1), 6);
	close(store.fd);
}

static void the_skip_table_holds_the_most_variants(void **state)
{
	uint32_t order[2 * PLAN_MAX_VARIANTS];
	const struct plan plan = { .variant_count = PLAN_MAX_VARIANTS,
				   .order = order,
				   .slot_count = ARRAY_SIZE(order) };
	struct store store = create_store();

	(void)state;
	for (uint32_t i = 0; i < ARRAY_SIZE(order); i++)
		order[i] = i % PLAN_MAX_VARIANTS;
	assert_int_equal(skip_table_create(&store, &plan), 0);
	assert_int_equal(last_to_try(&store, PLAN_MAX_VARIANTS - 1), ARRAY_SIZE(order));
	close(store.fd);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(an_append_changes_one_free_block_until_none_is_left),
		workspace_test(a_block_that_holds_anything_is_never_written),
		workspace_test(a_store_that_was_replaced_is_not_written),
		workspace_test(damage_or_a_cut_at_any_byte_costs_only_what_it_touches),
		workspace_test(the_skip_table_allows_two_tries),
		workspace_test(the_skip_table_holds_the_most_variants),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
