#include "host/base/base.h"
#include "host/results/results.h"
#include "lib/grubenv.h"
#include "lib/io.h"
#include "lib/number.h"
#include "lib/plan.h"
#include "lib/schedule.h"

#include <errno.h>
#include <inttypes.h>

char *fat_image_name(int disk, uint64_t offset)
{
	/* Not by its path, in which mtools would take "@@" for the offset. */
	return xasprintf("/proc/%d/fd/%d@@%" PRIu64, getpid(), disk, offset);
}

static int read_sector(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor)
{
	struct walk_cursor saved;

	if (pread_all(disk, &saved, sizeof(saved), esp + WALK_CURSOR_OFFSET) || !saved.next ||
	    saved.sweep != sweep || saved.next > PLAN_MAX_SLOTS + 1)
		return -ENOMSG;
	*cursor = saved.next + (saved.left != 0);
	return 0;
}

void refusals_from_grub(const char *block, size_t size, struct walk_refusals *refusals)
{
	auto_strlist struct strlist numbers = { 0 };
	char value[1024];
	uint32_t variant;

	if (grubenv_get(block, size, GRUB_REFUSED_VARIABLE, value, sizeof(value)))
		xsplit(&numbers, value, " ");
	for (size_t i = 0; i < numbers.count; i++)
		if (!parse_u32(numbers.items[i], &variant) && variant < SCHEDULE_MAX_VARIANTS)
			refusals->causes[variant] = REFUSAL_GRUB;
}

static int read_environment(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor,
			    struct walk_refusals *refusals)
{
	static const char path[] = "::/bootvet/" GRUB_CURSOR_FILE;
	auto_free char *image = fat_image_name(disk, esp), *block = NULL;
	uint64_t owner = 0;
	char value[32];

	if (tool_ask((const char *[]){ "mtype", "-i", image, path, NULL }, &block) ||
	    !grubenv_get(block, strlen(block), GRUB_SWEEP_VARIABLE, value, sizeof(value)) ||
	    parse_u64(value, &owner) || owner != sweep ||
	    !grubenv_get(block, strlen(block), GRUB_CURSOR_VARIABLE, value, sizeof(value)))
		return -ENOMSG;
	refusals_from_grub(block, strlen(block), refusals);
	return parse_u32(value, cursor);
}

/* Results of release 0.1: each slot is an entry, whose name shows whether its try is used up. */
static int read_used_entries(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor)
{
	auto_free char *prefix = xasprintf("bootvet-%016" PRIx64 "-", sweep);
	auto_free char *image = fat_image_name(disk, esp), *listing = NULL;

	if (tool_ask((const char *[]){ "mdir", "-b", "-i", image, "::/loader/entries", NULL },
		     &listing) ||
	    !strstr(listing, prefix))
		return -ENOMSG;
	*cursor = 1;
	for (char *at = listing; (at = strstr(at, prefix));) {
		unsigned long number = strtoul(at + strlen(prefix), &at, 10);

		if (starts_with(at, "+0") && number >= *cursor && number <= PLAN_MAX_SLOTS)
			*cursor = (uint32_t)number + 1;
	}
	return 0;
}

int esp_read_cursor(int disk, uint64_t esp, uint64_t sweep, uint32_t *cursor,
		    struct walk_refusals *refusals)
{
	if (!read_sector(disk, esp, sweep, cursor))
		return pread_all(disk, refusals, sizeof(*refusals), esp + WALK_REFUSALS_OFFSET);
	if (!read_environment(disk, esp, sweep, cursor, refusals))
		return 0;
	return read_used_entries(disk, esp, sweep, cursor);
}

int esp_write_cursor(int disk, uint64_t esp, uint64_t sweep, uint32_t cursor)
{
	static const char path[] = "::/bootvet/" GRUB_CURSOR_FILE;
	const struct walk_cursor saved = { .sweep = sweep, .next = cursor };
	auto_free char *image = fat_image_name(disk, esp), *next = xasprintf("%u", cursor);
	auto_free char *owner = xasprintf("0x%016" PRIx64, sweep), *file = NULL;
	auto_temporary char *folder = NULL;
	struct walk_refusals refusals;
	uint32_t before = 0;
	char block[1024];

	if (!read_sector(disk, esp, sweep, &before))
		return pwrite_all(disk, &saved, sizeof(saved), esp + WALK_CURSOR_OFFSET);
	folder = read_environment(disk, esp, sweep, &before, &refusals) ? NULL : temporary_create();
	if (!folder)
		return -ENOMSG;
	file = xasprintf("%s/" GRUB_CURSOR_FILE, folder);
	grubenv_init(block, sizeof(block));
	if (grubenv_set(block, sizeof(block), GRUB_SWEEP_VARIABLE, owner) ||
	    grubenv_set(block, sizeof(block), GRUB_CURSOR_VARIABLE, next) ||
	    put_file(file, block, sizeof(block)))
		return -EIO;
	return tool_run((const char *[]){ "mcopy", "-o", "-Q", "-i", image, file, path, NULL });
}
