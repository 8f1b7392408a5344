/*
 * Seeded logs and stores, harmed at every byte, give each record that is still whole and no other.
 */
#include "host/base/base.h"
#include "host/results/private.h"
#include "lib/io.h"
#include "tests/unit/workspace.h"

#include <errno.h>
#include <fcntl.h>

#define SWEEP 0x951a4c608b0d5157
#define SLOTS 2
#define SEEDS 3
#define MOST_FRAMES 32
#define STORE_BLOCKS 8

/* The workspace keeps stderr, where fail_msg() writes. */
#define fail_saying(format, ...) (print_message("# " format "\n", __VA_ARGS__), fail())

/* What stands before and after each line. */
static const char *const dressings[][2] = {
	{ "", "\n" },
	{ "2026-01-02T03:04:05.678 rack7 ", "\r\n" },
	{ "\033[1;32m[  12.345678] ", "\033[0m\n" },
	{ "- {\"dt\": \"2026-01-02T03:04:05.678\", \"lvl\": \"target\", \"msg\": \"", "\"}\n" },
	{ "6,416,1758426,-;", "\n" },
};

struct sample {
	unsigned short random[3];
	struct strlist lines; /* the frames, with no newline */
	size_t starts[MOST_FRAMES];
	char *bytes;
	size_t size;
};

static void sample_free(struct sample *sample)
{
	strlist_free(&sample->lines);
	free(sample->bytes);
}

static size_t below(struct sample *sample, size_t limit)
{
	return (size_t)nrand48(sample->random) % limit;
}

static void add_frame(struct sample *sample, uint32_t slot, uint32_t sequence, const char *type)
{
	char line[FRAME_MAX], value[24] = "";
	struct record record;

	for (size_t i = below(sample, sizeof(value)); i-- > 0;)
		value[i] = (char)(1 + below(sample, 127));
	record_start(&record, type);
	record_add(&record, "text", value);
	record_add_u64(&record, "value", below(sample, 1000000));
	line[frame_format(&(struct frame){ SWEEP, slot, sequence, record.text }, line) - 1] = '\0';
	xadd(&sample->lines, line);
}

static struct sample make_frames(unsigned short seed)
{
	struct sample sample = { .random = { 1, seed, 2 } };

	add_frame(&sample, 0, 1, "sweep");
	for (uint32_t slot = 1; slot <= SLOTS; slot++) {
		add_frame(&sample, slot, 1, "begin");
		add_frame(&sample, slot, 2, "metric");
		add_frame(&sample, slot, 3, "end");
	}
	return sample;
}

static struct sample make_log(unsigned short seed, const char *const dressing[2])
{
	struct sample sample = make_frames(seed);

	for (size_t i = 0; i < sample.lines.count; i++) {
		if (!below(&sample, 4))
			xappend(&sample.bytes, "%susb 1-1: *new* device @ 3%s", dressing[0],
				dressing[1]);
		xappend(&sample.bytes, "%s", dressing[0]);
		sample.starts[i] = strlen(sample.bytes);
		xappend(&sample.bytes, "%s%s", sample.lines.items[i], dressing[1]);
	}
	sample.size = strlen(sample.bytes);
	return sample;
}

/* Its lines are those that fit, and its header. */
static struct sample make_store(unsigned short seed)
{
	struct sample sample = make_frames(seed);
	auto_close int fd = open("sound", O_RDWR | O_CREAT | O_TRUNC, 0600);
	struct store store = { .fd = fd, .sweep = SWEEP, .blocks = STORE_BLOCKS };
	auto_strlist struct strlist plan = { 0 };

	assert_int_equal(ftruncate(fd, (off_t)STORE_BLOCKS * STORE_BLOCK), 0);
	for (size_t i = 0; i < sample.lines.count; i++) {
		const char *line = sample.lines.items[i];
		char record[RECORD_MAX];
		struct frame frames[1];
		size_t written;

		assert_true(frame_parse(line, strlen(line), frames, record) > 0);
		if (!i)
			xadd(&plan, record);
		assert_int_equal(i ? 0 : store_create(&store, &plan), 0);
		if (i && i < STORE_BLOCKS - STORE_PLAN_BLOCK)
			assert_int_equal(store_append(&store, frames, 1, &written), 0);
	}
	assert_int_equal(read_file("sound", MIB, &sample.bytes, &sample.size), 0);
	strlist_free(&sample.lines);
	for (size_t at = 0; at < sample.size; at++) {
		if (sample.bytes[at] != FRAME_MARK[0])
			continue;
		sample.starts[sample.lines.count] = at;
		xaddf(&sample.lines, "%.*s", (int)strcspn(sample.bytes + at, "\n"),
		      sample.bytes + at);
	}
	return sample;
}

static void list_frames(const struct attempt *attempt, struct strlist *found)
{
	for (size_t i = 0; i < attempt->count; i++) {
		const struct frame frame = { SWEEP, attempt->slot, attempt->entries[i].sequence,
					     attempt->entries[i].record };
		char line[FRAME_MAX];

		line[frame_format(&frame, line) - 1] = '\0';
		xadd(found, line);
	}
}

/* Reads the bytes as a source, and returns its warnings. */
static char *read_back(const char *bytes, size_t size, struct strlist *found)
{
	CLEANUP(collection_free) struct collection collection = { 0 };
	auto_close int fd = open("source", O_WRONLY | O_CREAT, 0600);
	int err;

	assert_int_equal(write_all(fd, bytes, size), 0);
	assert_int_equal(ftruncate(fd, (off_t)size), 0);
	err = source_try("source", &collection);
	assert_true(!err || err == -ENOMSG);
	for (size_t i = 0; i < collection.outline_count; i++)
		list_frames(&collection.outlines[i].plan, found);
	for (size_t i = 0; i < collection.count; i++)
		for (size_t j = 0; j < collection.histories[i].count; j++)
			list_frames(&collection.histories[i].attempts[j], found);
	return xjoin(collection.count ? &collection.histories[0].warnings : &collection.warnings,
		     "\n");
}

/* The sample's bytes from "from" up to "to" are lost. Returns how many frames that harms. */
static size_t expect_whole(const struct sample *sample, const char *bytes, size_t size, size_t from,
			   size_t to, char **warnings)
{
	auto_strlist struct strlist found = { 0 };
	size_t whole = 0;

	*warnings = read_back(bytes, size, &found);
	for (size_t i = 0; i < sample->lines.count; i++) {
		const char *line = sample->lines.items[i];

		if (sample->starts[i] < to && sample->starts[i] + strlen(line) > from)
			continue;
		whole++;
		if (!strlist_has(&found, line))
			fail_saying("with bytes %zu to %zu harmed, %s is lost from:\n%.*s", from,
				    to, line, (int)size, bytes);
	}
	if (found.count != whole)
		fail_saying("with bytes %zu to %zu harmed, %zu records are read, and %zu are whole",
			    from, to, found.count, whole);
	return sample->lines.count - whole;
}

static void cut_at(const struct sample *sample, size_t at)
{
	auto_free char *head = NULL, *tail = NULL;

	expect_whole(sample, sample->bytes, at, at, SIZE_MAX, &head);
	expect_whole(sample, sample->bytes + at, sample->size - at, 0, at, &tail);
}

/* Half of the time by a byte that means something to the reader. */
static void overwrite_at(struct sample *sample, size_t at)
{
	static const char meaningful[] = "\n\r\033@* \"\\[;";
	const char sound = sample->bytes[at];
	auto_free char *warnings = NULL;

	while (sample->bytes[at] == sound)
		sample->bytes[at] =
			(char)(below(sample, 2)
				       ? (size_t)meaningful[below(sample, sizeof(meaningful))]
				       : below(sample, 256));
	if (expect_whole(sample, sample->bytes, sample->size, at, at + 1, &warnings) &&
	    !strstr(warnings, "damaged record"))
		fail_saying("0x%02x at byte %zu costs a record without a warning",
			    (unsigned char)sample->bytes[at], at);
	sample->bytes[at] = sound;
}

static void a_log_cut_or_damaged_at_any_byte(void **state)
{
	(void)state;
	for (size_t i = 0; i < SEEDS * ARRAY_SIZE(dressings); i++) {
		CLEANUP(sample_free)
		struct sample log = make_log((unsigned short)i, dressings[i / SEEDS]);

		for (size_t at = 0; at < log.size; at++) {
			cut_at(&log, at);
			overwrite_at(&log, at);
		}
	}
}

/* Most of a store is zeros, of which a sample will do. */
static void a_store_cut_or_damaged_at_any_byte(void **state)
{
	(void)state;
	for (unsigned short seed = 0; seed < SEEDS; seed++) {
		CLEANUP(sample_free) struct sample store = make_store(seed);

		assert_int_equal(store.lines.count, 7);
		for (size_t at = 0; at < store.size; at++) {
			if (!store.bytes[at] && below(&store, 200))
				continue;
			cut_at(&store, at);
			overwrite_at(&store, at);
		}
	}
}

/* At any byte but the second. The logger puts its own text around the kernel's lines too. */
static void a_kernel_message_inside_a_frame_costs_nothing(void **state)
{
	static const char *const messages[] = { "[   12.345678] drm: *ERROR* fifo=3 underrun",
						"e1000e: eth0 NIC Link is Up" };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(messages) * ARRAY_SIZE(dressings); i++) {
		const char *const *dressing = dressings[i / ARRAY_SIZE(messages)];
		const char *message = messages[i % ARRAY_SIZE(messages)];
		CLEANUP(sample_free) struct sample log = make_log((unsigned short)i, dressing);

		for (size_t frame = 0; frame < log.lines.count; frame++) {
			for (size_t at = 2; at < strlen(log.lines.items[frame]); at++) {
				int cut = (int)(log.starts[frame] + at);
				auto_free char *warnings = NULL;
				auto_free char *split =
					xasprintf("%.*s%s%s%s%s%s%s%s", cut, log.bytes, message,
						  dressing[1], dressing[0], message, dressing[1],
						  dressing[0], log.bytes + cut);

				expect_whole(&log, split, strlen(split), 0, 0, &warnings);
				assert_string_equal(warnings, "");
			}
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(a_log_cut_or_damaged_at_any_byte),
		workspace_test(a_store_cut_or_damaged_at_any_byte),
		workspace_test(a_kernel_message_inside_a_frame_costs_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
