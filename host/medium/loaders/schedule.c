#include "lib/schedule.h"
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/io.h"

#include <iconv.h>
#include <openssl/sha.h>

_Static_assert(SCHEDULE_MAX_SLOTS == PLAN_MAX_SLOTS && SCHEDULE_MAX_VARIANTS == PLAN_MAX_VARIANTS,
	       "a schedule holds any plan");
_Static_assert(SCHEDULE_STAMP == STORE_STAMP_SIZE && SCHEDULE_TEXT >= RECORD_MAX &&
		       SCHEDULE_TABLE_SECTORS * SCHEDULE_SECTOR == STORE_BLOCK,
	       "a schedule agrees with the store");

/* Into zeroed room of that many bytes. What can be converted is, even if not all of it. */
static bool widen(uint16_t *wide, size_t room, const char *text)
{
	iconv_t converter = iconv_open("UCS-2LE", "UTF-8");
	char *from = (char *)text, *to = (char *)wide;
	size_t left = strlen(text);
	bool whole;

	if ((intptr_t)converter == -1)
		return false;
	room -= sizeof(*wide);
	whole = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
	iconv_close(converter);
	return whole;
}

static char *efi_path_of(const char *path)
{
	char *copy = xstrdup(path);

	for (char *slash = copy; (slash = strchr(slash, '/'));)
		*slash = '\\';
	return copy;
}

static int fill_file(const struct loader_job *job, const char *name, bool sealed,
		     struct schedule_file *file)
{
	auto_free char *path = xasprintf("%s%s", job->esp, name), *efi_path = efi_path_of(name);
	auto_free char *data = NULL;
	size_t size = 0;
	int err = sealed ? read_file(path, 4 * GIB, &data, &size) : 0;

	if (err)
		return fail("can't read %s: %s", path, strerror(-err));
	widen(file->path, sizeof(file->path), efi_path);
	file->size = size;
	if (sealed)
		SHA256((const uint8_t *)data, size, file->digest);
	return 0;
}

/* A sealed walker hands the archives over itself: the stub would read these files unchecked. */
static char *initrd_words(const struct loader_job *job, const struct boot_entry *entry)
{
	auto_free char *words = job->shared ? xasprintf("initrd=%s ", job->shared) : NULL;

	xappend(&words, "initrd=%s ", entry->archive);
	return efi_path_of(words);
}

static int fill_variant(const struct loader_job *job, uint32_t index, bool sealed,
			struct schedule_variant *own)
{
	const struct boot_entry *entry = &job->bundle->entries[index];
	const char *name = job->bundle->plan.variants[index].name;
	auto_free char *before = sealed ? NULL : initrd_words(job, entry);

	xappend(&before, "%s bootvet.slot=", entry->cmdline);
	own->armed = entry->armed;
	widen(own->name, sizeof(own->name), name);
	if (fill_file(job, entry->kernel, sealed, &own->kernel) ||
	    fill_file(job, entry->archive, sealed, &own->archive))
		return failure();
	if (widen(own->before, sizeof(own->before), before) &&
	    widen(own->after, sizeof(own->after), entry->init_arguments))
		return 0;
	return fail("UEFI can't pass on the cmdline of [variant %s]; shorten it, and keep to plain "
		    "characters",
		    name);
}

static void locate_skip_table(const struct store_map *map, struct schedule *schedule)
{
	const struct store store = { .map = map, .sweep = schedule->sweep };
	struct store_block blank;

	schedule->table_in_partition = !map;
	store_blank_block(&store, STORE_SKIP_BLOCK, &blank);
	memcpy(schedule->table_stamp, blank.bytes, SCHEDULE_STAMP);
	for (uint64_t i = 0; i < SCHEDULE_TABLE_SECTORS; i++)
		store_locate(&store, (uint64_t)STORE_SKIP_BLOCK * STORE_BLOCK + i * SCHEDULE_SECTOR,
			     &schedule->table_offsets[i]);
}

/* schedule is NULL for a walker with no seal. */
static int stage_walker(const struct loader_job *job, const char *name, const void *schedule,
			size_t schedule_size)
{
	auto_free char *path = xasprintf("%s/bootvet/" WALK_PROGRAM, job->esp);
	auto_free char *part = find_part(name), *program = NULL;
	struct walk_seal *seal = NULL;
	size_t size = 0;

	if (!part)
		return -ENOENT;
	if (!read_file(part, MIB, &program, &size))
		seal = memmem(program, size, &(struct walk_seal){ WALK_SEAL_MARK, { 0 } },
			      sizeof(*seal));
	if (!seal)
		return fail("%s is damaged; build or install bootvet again", part);
	if (schedule)
		SHA256(schedule, schedule_size, seal->digest);
	return put_file(path, program, size);
}

int schedule_stage(const struct loader_job *job, const struct installed_walk *installed)
{
	const struct plan *plan = &job->bundle->plan;
	auto_free char *path = xasprintf("%s/bootvet/" WALK_SCHEDULE, job->esp);
	const struct chip *watchdog = &job->bundle->watchdog;
	const bool sealed = installed && installed->sealed;
	size_t size =
		sizeof(struct schedule) + plan->variant_count * sizeof(struct schedule_variant);
	auto_free struct schedule *schedule = xcalloc(1, size);
	struct schedule_variant *variants = (struct schedule_variant *)(schedule + 1);
	int err = job->shared ? fill_file(job, job->shared, sealed, &schedule->shared) : 0;

	schedule->sweep = job->bundle->id;
	schedule->slot_count = plan->slot_count;
	schedule->variant_count = plan->variant_count;
	schedule->menu_wait = installed ? job->bundle->sweep->keys.menu_wait : 0;
	schedule->own_option = installed ? installed->own_option : NO_OPTION;
	schedule->home_option = installed ? installed->home_option : NO_OPTION;
	for (uint32_t i = 0; i < plan->slot_count; i++)
		schedule->order[i] = (uint8_t)plan->order[i];
	snprintf(schedule->arm, SCHEDULE_TEXT, "%s", watchdog->arm ? watchdog->arm : "");
	snprintf(schedule->disarm, SCHEDULE_TEXT, "%s", watchdog->disarm ? watchdog->disarm : "");
	locate_skip_table(installed ? installed->map : NULL, schedule);
	for (uint32_t i = 0; i < plan->variant_count && !err; i++)
		if (!plan->variants[i].rejected)
			err = fill_variant(job, i, sealed, &variants[i]);
	if (!err)
		err = stage_walker(job, installed ? WALK_PROGRAM : WALK_PACKED_PROGRAM,
				   sealed ? schedule : NULL, size);
	return err ? err : put_file(path, schedule, size);
}

int schedule_move_cursor(int disk, uint64_t esp, const struct walk_cursor *cursor)
{
	int err = pwrite_all(disk, cursor, sizeof(*cursor), esp + WALK_CURSOR_OFFSET);

	return err ? fail("can't write the cursor to the image: %s", strerror(-err)) : 0;
}

int schedule_start_cursor(const struct loader_job *job, int disk, const struct gpt *gpt)
{
	return schedule_move_cursor(disk, gpt->partitions[PARTITION_ESP - 1].offset,
				    &(struct walk_cursor){ .sweep = job->bundle->id, .next = 1 });
}
