#include "lib/schedule.h"
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/io.h"

#include <iconv.h>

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

static int fill_variant(const struct loader_job *job, uint32_t index, struct schedule_variant *own)
{
	const struct boot_entry *entry = &job->bundle->entries[index];
	const char *name = job->bundle->plan.variants[index].name;
	auto_free char *kernel = efi_path_of(entry->kernel), *archive = efi_path_of(entry->archive);
	auto_free char *before = xasprintf("initrd=%s %s bootvet.slot=", archive, entry->cmdline);

	own->armed = entry->armed;
	widen(own->name, sizeof(own->name), name);
	if (widen(own->kernel, sizeof(own->kernel), kernel) &&
	    widen(own->before, sizeof(own->before), before) &&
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

int schedule_stage(const struct loader_job *job, const char *folder, const struct store_map *map,
		   uint32_t menu_wait)
{
	const struct plan *plan = &job->bundle->plan;
	auto_free char *part = find_part(map ? WALK_PROGRAM : WALK_PACKED_PROGRAM);
	auto_free char *program = xasprintf("%s/" WALK_PROGRAM, folder);
	auto_free char *path = xasprintf("%s/" WALK_SCHEDULE, folder);
	const struct chip *watchdog = &job->bundle->watchdog;
	size_t size =
		sizeof(struct schedule) + plan->variant_count * sizeof(struct schedule_variant);
	auto_free struct schedule *schedule = xcalloc(1, size);
	struct schedule_variant *variants = (struct schedule_variant *)(schedule + 1);
	int err = part ? copy_file(part, program) : -ENOENT;

	schedule->sweep = job->bundle->id;
	schedule->slot_count = plan->slot_count;
	schedule->variant_count = plan->variant_count;
	schedule->menu_wait = menu_wait;
	for (uint32_t i = 0; i < plan->slot_count; i++)
		schedule->order[i] = (uint8_t)plan->order[i];
	snprintf(schedule->arm, SCHEDULE_TEXT, "%s", watchdog->arm ? watchdog->arm : "");
	snprintf(schedule->disarm, SCHEDULE_TEXT, "%s", watchdog->disarm ? watchdog->disarm : "");
	locate_skip_table(map, schedule);
	for (uint32_t i = 0; i < plan->variant_count && !err; i++)
		if (!plan->variants[i].rejected)
			err = fill_variant(job, i, &variants[i]);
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
