#include "host/base/base.h"
#include "host/results/private.h"
#include "host/results/results.h"
#include "lib/gpt.h"
#include "lib/io.h"
#include "lib/store.h"

#include <fcntl.h>
#include <inttypes.h>
#include <sys/param.h>
#include <sys/stat.h>

#define CHUNK (256 * (size_t)STORE_BLOCK)
/* A log may hold much else before its first record. */
#define RECOGNISE_WITHIN (64 * MIB)

struct source {
	const char *path;
	int fd;
	bool is_store;
	struct collection *collection;
	size_t first_history; /* of those that it has added */
	struct transcript transcript;
	struct sorter sorter;
	struct strlist warnings;
};

static void take_frame(void *data, const struct frame *frame)
{
	struct source *source = data;

	sorter_take_frame(&source->sorter, &source->transcript, frame);
}

static void take_death(void *data, const char *text)
{
	struct source *source = data;

	sorter_take_death(&source->sorter, &source->transcript, text);
}

static int check_log(void *data, uint64_t total)
{
	const struct source *source = data;

	if (source->sorter.mixed_at || (total > RECOGNISE_WITHIN && !source->sorter.frames))
		return 1;
	return collection_check_size(source->collection, source->path);
}

static int read_log(struct source *source)
{
	int err = log_read(&(struct log_reader){ source->path, source->fd, &source->transcript,
						 &source->warnings, check_log, source });

	sorter_finish(&source->sorter, false);
	if (!err && source->sorter.mixed_at)
		return fail("%s:%" PRIu64 ": the lines of two machines that boot the same slot are "
			    "mixed here, and nothing before them tells whose they are; log each "
			    "machine to a file of its own, or with its address before each line",
			    source->path, source->sorter.mixed_at);
	return err;
}

/* The bytes lie that far into the store. */
static void scan_lines(struct source *source, const char *bytes, size_t size, uint64_t position)
{
	for (size_t at = 0; at < size;) {
		const char *end = memchr(bytes + at, '\n', size - at);
		size_t length = end ? (size_t)(end - bytes) - at : size - at;

		transcript_scan(&source->transcript, bytes + at, length,
				(position + at) / STORE_BLOCK);
		at += length + 1;
	}
}

/* How many whole blocks from there on were never written, in bytes and at most so many. */
static uint64_t hole_at(int fd, uint64_t offset, uint64_t most)
{
	off_t data = lseek(fd, (off_t)offset, SEEK_DATA);

	if (data < (off_t)offset)
		return data < 0 && errno == ENXIO ? most : 0;
	return MIN(most, ((uint64_t)data - offset) / STORE_BLOCK * STORE_BLOCK);
}

/* Needs nothing of the header, so that every whole record is found whatever else is damaged. */
static void scan_store(struct source *source, uint64_t offset, uint64_t size)
{
	auto_free char *chunk = xcalloc(CHUNK, 1);
	size_t step = CHUNK, unreadable = 0;

	for (uint64_t done = 0; done < size && source->collection->bytes <= MOST_RECORD_BYTES;) {
		ssize_t got;

		done += hole_at(source->fd, offset + done, size - done);
		got = pread(source->fd, chunk, MIN(step, size - done), (off_t)(offset + done));
		if (got == 0)
			break;
		if (got > 0) {
			scan_lines(source, chunk, (size_t)got, done);
			done += (uint64_t)got;
		} else if (step == STORE_BLOCK) {
			unreadable++;
			done += STORE_BLOCK;
		} else {
			step = STORE_BLOCK;
		}
	}
	if (unreadable)
		xaddf(&source->warnings, "%s: %zu blocks of the store can't be read", source->path,
		      unreadable);
}

/* A store that has only its plan has no history yet. */
static struct history *history_of_store(struct source *source, uint64_t sweep)
{
	struct collection *collection = source->collection;
	struct history *history;

	for (size_t i = collection->count; i-- > source->first_history;)
		if (collection->histories[i].sweep == sweep)
			return &collection->histories[i];
	history = collection_add_history(collection, sweep, source->path);
	history->from_store = true;
	return history;
}

static void read_store_state(struct source *source, const struct store *store)
{
	struct history *history = history_of_store(source, store->sweep);
	struct store_block block;
	int err = store_read_block(store, store->blocks - 1, &block);

	history->store_full = !err && block.bytes[STORE_STAMP_SIZE];
	if (err == -ENODATA)
		xaddf(&source->warnings, "%s is cut short; records may be missing", source->path);
	if (!history->skip_table && !store_read_block(store, STORE_SKIP_BLOCK, &block)) {
		history->skip_table = aligned_alloc(STORE_BLOCK, STORE_BLOCK);
		if (history->skip_table)
			*history->skip_table = block;
	}
}

static void read_store(struct source *source, uint64_t offset, uint64_t size)
{
	const struct collection *collection = source->collection;
	struct store store;
	int err = store_open(&store, source->fd, offset, size);

	scan_store(source, offset,
		   err ? MIN(size, STORE_MAX_BYTES) : (uint64_t)store.blocks * STORE_BLOCK);
	source->is_store = true;
	sorter_finish(&source->sorter, true);
	if (!err) {
		read_store_state(source, &store);
		return;
	}
	xaddf(&source->warnings, "%s: the store's header is damaged", source->path);
	if (source->sorter.frames)
		history_of_store(source, collection->outlines[collection->last_outline].sweep);
}

static int read_disk(struct source *source, const struct gpt *gpt)
{
	const struct gpt_partition *esp = gpt_find(gpt, GPT_TYPE_ESP);

	if (!gpt_find(gpt, GPT_TYPE_STORE))
		return -ENOMEDIUM;
	for (size_t i = 0; i < gpt->count; i++)
		if (streq(gpt->partitions[i].type, GPT_TYPE_STORE))
			read_store(source, gpt->partitions[i].offset, gpt->partitions[i].size);
	for (size_t i = source->first_history; esp && i < source->collection->count; i++) {
		struct history *history = &source->collection->histories[i];

		if (esp_read_cursor(source->fd, esp->offset, history->sweep, &history->cursor,
				    &history->refusals))
			xaddf(&source->warnings,
			      "%s: can't read the loader's cursor (is mtools installed?), so a "
			      "dead slot may show as pending",
			      source->path);
	}
	return 0;
}

/* By any of its first stamps, since the very first may be the damaged one. */
static bool looks_like_store(int fd)
{
	char stamp[sizeof(STORE_STAMP_PREFIX) - 1];

	for (uint64_t block = 0; block <= STORE_PLAN_BLOCK; block++)
		if (!pread_all(fd, stamp, sizeof(stamp), block * STORE_BLOCK) &&
		    memcmp(stamp, STORE_STAMP_PREFIX, sizeof(stamp)) == 0)
			return true;
	return false;
}

/* What follows the store in a snapshot of an installed sweep. */
static void read_trailer(struct source *source)
{
	auto_strlist struct strlist records = { 0 };
	char text[STORE_BLOCK] = "", value[RECORD_MAX];
	struct stat status;

	if (fstat(source->fd, &status) || !S_ISREG(status.st_mode) ||
	    pread(source->fd, text, sizeof(text) - 1, status.st_size / STORE_BLOCK * STORE_BLOCK) <
		    0 ||
	    !starts_with(text, SNAPSHOT_TRAILER))
		return;
	xsplit(&records, text, "\n");
	for (size_t i = 0; i < records.count && source->collection->count > source->first_history;
	     i++) {
		struct history *history = &source->collection->histories[source->first_history];

		if (record_is(records.items[i], "cursor"))
			record_get_u32(records.items[i], "next", &history->cursor);
		else if (record_is(records.items[i], "refusals") &&
			 record_get(records.items[i], "causes", value, sizeof(value)))
			for (size_t j = 0; value[j] && j < SCHEDULE_MAX_VARIANTS; j++)
				history->refusals.causes[j] = (uint8_t)(value[j] - '0');
		else if (record_is(records.items[i], "warning") &&
			 record_get(records.items[i], "text", value, sizeof(value)))
			xadd(&source->warnings, value);
	}
}

static int read_any(struct source *source)
{
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));

	if (!gpt_read(source->fd, gpt))
		return read_disk(source, gpt);
	if (!looks_like_store(source->fd))
		return read_log(source);
	read_store(source, 0, STORE_MAX_BYTES);
	read_trailer(source);
	return 0;
}

static void warn_of_damage(struct source *source)
{
	const struct transcript *transcript = &source->transcript;
	size_t damaged = transcript->damaged, named = 0;
	auto_free char *places = NULL;

	if (!damaged)
		return;
	for (size_t i = 0; i < MIN(damaged, NAMED_DAMAGES); i++)
		if (!i || transcript->damaged_at[i] != transcript->damaged_at[i - 1])
			xappend(&places, "%s%" PRIu64, named++ ? ", " : "",
				transcript->damaged_at[i]);
	xaddf(&source->warnings, "%s: %zu damaged record%s left out, %s%s %s%s", source->path,
	      damaged, damaged == 1 ? " was" : "s were", source->is_store ? "in block" : "on line",
	      named == 1 ? "" : "s", places, damaged > NAMED_DAMAGES ? " and later" : "");
}

static void hand_out_warnings(struct source *source)
{
	struct collection *collection = source->collection;

	for (size_t i = 0; i < source->warnings.count; i++) {
		const char *warning = source->warnings.items[i];

		if (source->first_history == collection->count)
			xadd(&collection->warnings, warning);
		for (size_t j = source->first_history; j < collection->count; j++)
			history_warn(&collection->histories[j], warning);
	}
	strlist_free(&source->warnings);
}

/* Silent about -ENOMEDIUM, for a disk with no store, and -ENOMSG. */
static int read_source(const char *path, struct collection *collection)
{
	const bool opened = collection->opened.path && streq(path, collection->opened.path);
	auto_close int fd = opened ? fcntl(collection->opened.fd, F_DUPFD_CLOEXEC, 0)
				   : open(path, O_RDONLY | O_CLOEXEC);
	auto_free struct source *source = xcalloc(1, sizeof(*source));
	int err;

	if (fd < 0)
		return fail("can't open %s: %s", path, strerror(errno));
	source->path = source->sorter.source = path;
	source->fd = fd;
	source->collection = source->sorter.collection = collection;
	source->first_history = collection->count;
	source->transcript.on_frame = take_frame;
	source->transcript.on_death = take_death;
	source->transcript.data = source;

	err = read_any(source);
	warn_of_damage(source);
	hand_out_warnings(source);
	if (err)
		return err;
	if (source->transcript.newer)
		return fail("%s was written in a newer format than bootvet " BOOTVET_VERSION
			    " knows; read it with the release that made it",
			    path);
	if (!source->sorter.frames && source->first_history == collection->count)
		return -ENOMSG;
	return collection_check_size(collection, path);
}

int source_try(const char *path, struct collection *collection)
{
	int err = read_source(path, collection);

	return err == -ENOMEDIUM ? -ENOMSG : err;
}

int source_read(const char *path, struct collection *collection)
{
	int err = read_source(path, collection);

	if (err == -ENOMEDIUM)
		return fail("%s is a disk with no bootvet store; name the image that \"bootvet "
			    "run\" or \"bootvet pack\" made",
			    path);
	if (err == -ENOMSG)
		return fail("%s is not a store and holds no bootvet record (a log must have one in "
			    "its first %llu MiB); name a sweep's disk image, store partition or "
			    "console log, or a folder of them",
			    path, RECOGNISE_WITHIN / MIB);
	return err;
}

/* The mark alone may stand in any text. In a frame, a version and the sweep's id follow. */
static bool has_frame(const char *text, size_t size)
{
	const char *end = text + size;
	char id[9];

	for (; (text = memmem(text, (size_t)(end - text), FRAME_MARK, strlen(FRAME_MARK)));
	     text++) {
		auto_free char *start =
			xasprintf("%.*s", (int)(end - text < 32 ? end - text : 32), text);

		if (sscanf(start, FRAME_MARK "%*[0-9] %8[0-9a-f]", id) == 1 && strlen(id) == 8)
			return true;
	}
	return false;
}

bool source_recognise(const char *path)
{
	auto_free struct gpt *gpt = xcalloc(1, sizeof(*gpt));
	auto_free char *start = NULL;
	auto_close int fd = -1;
	struct stat status;
	ssize_t got;

	/* Looking into a pipe would use up what it holds. */
	if (stat(path, &status) || !(S_ISREG(status.st_mode) || S_ISBLK(status.st_mode)))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (!gpt_read(fd, gpt) || looks_like_store(fd))
		return true;
	start = xcalloc(RECOGNISE_WITHIN, 1);
	got = pread(fd, start, RECOGNISE_WITHIN, 0);
	return got > 0 && has_frame(start, (size_t)got);
}
