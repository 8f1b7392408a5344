/* What the command and the EFI walkers agree on. Both come from one build. */
#pragma once

#include <stdint.h>

/* In the folder \bootvet */
#define WALK_PROGRAM "walk.efi"
#define WALK_PACKED_PROGRAM "walk-packed.efi"
#define WALK_SCHEDULE "schedule"
/* With no sort key, "~" puts an entry after all others, so it is never the first choice. */
#define WALK_ENTRY "~bootvet.conf"

#define WALK_CURSOR_NAME "BootvetCursor"
#define WALK_CURSOR_GUID_TEXT "b0071e57-5eeb-4a1d-9c3f-7b2e6d0a8f42"
#define WALK_CURSOR_GUID \
	EFI_GUID(0xb0071e57, 0x5eeb, 0x4a1d, 0x9c, 0x3f, 0x7b, 0x2e, 0x6d, 0x0a, 0x8f, 0x42)

/* On a packed disk, in a sector that FAT32 reserves and nothing uses. Bytes from the ESP's start.
 */
#define WALK_CURSOR_OFFSET (16 * 512ULL)

/* Once installed it is a UEFI variable, so that the firmware never writes to the user's ESP. */
struct walk_cursor {
	uint64_t sweep;
	uint32_t next;
	uint16_t stopped; /* by a person */
	uint16_t left;	  /* the walker has gone home, and starts no further slot */
};

#define SCHEDULE_MAX_SLOTS 9999
#define SCHEDULE_MAX_VARIANTS 256
#define SCHEDULE_TEXT 4096
#define SCHEDULE_SECTOR 512
#define SCHEDULE_TABLE_SECTORS 8
#define SCHEDULE_STAMP 48

/* Texts are UTF-16, and end with a NUL. */
struct schedule_variant {
	uint16_t name[96];
	uint16_t kernel[32];
	uint16_t before[SCHEDULE_TEXT], after[SCHEDULE_TEXT]; /* the slot's number stands between */
	uint32_t armed;
};

/* The file holds this, and then its variants. */
struct schedule {
	uint64_t sweep;
	uint32_t slot_count, variant_count;
	uint32_t menu_wait; /* seconds */
	uint8_t order[SCHEDULE_MAX_SLOTS];
	char arm[SCHEDULE_TEXT], disarm[SCHEDULE_TEXT];

	/* The block of the store that holds the skip table: its sectors' bytes on the disk. */
	uint64_t table_offsets[SCHEDULE_TABLE_SECTORS];
	char table_stamp[SCHEDULE_STAMP];
	uint32_t table_in_partition; /* the offsets count from a partition's start, not a disk's */
};
