/* What the command and the EFI walkers agree on. Both come from one build. */
#pragma once

#include <stdint.h>

/* In the folder \bootvet */
#define WALK_PROGRAM "walk.efi"
#define WALK_PACKED_PROGRAM "walk-packed.efi"
#define WALK_SCHEDULE "schedule"
/* systemd-boot's. With no sort key, "-" puts it after all others, so it is never the default. */
#define WALK_ENTRY "-bootvet.conf"
/* The description of the firmware's own entry. No Boot#### with another is ever changed. */
#define WALK_OPTION "bootvet"
#define NO_OPTION UINT32_MAX

#define WALK_CURSOR_NAME "BootvetCursor"
#define WALK_REFUSALS_NAME "BootvetRefusals"
#define WALK_CURSOR_GUID_TEXT "b0071e57-5eeb-4a1d-9c3f-7b2e6d0a8f42"
#define WALK_CURSOR_GUID \
	EFI_GUID(0xb0071e57, 0x5eeb, 0x4a1d, 0x9c, 0x3f, 0x7b, 0x2e, 0x6d, 0x0a, 0x8f, 0x42)

/*
 * On a packed disk, in a sector that FAT32 reserves and nothing uses. Bytes from the ESP's start.
 */
#define WALK_CURSOR_OFFSET (16 * 512ULL)
#define WALK_REFUSALS_OFFSET (WALK_CURSOR_OFFSET + 256)

/* Why the walker went home with slots left. The numbers are stored. */
enum walk_stop {
	STOP_NONE,
	STOP_PERSON,
	STOP_HIBERNATED,
	STOP_SCHEDULE, /* it can't be read, or is not the one that was signed */
	STOP_VARIABLES,
};

/* Once installed it is a UEFI variable, so that the firmware never writes to the user's ESP. */
struct walk_cursor {
	uint64_t sweep;
	uint32_t next;
	uint16_t stopped; /* an enum walk_stop */
	uint16_t left;	  /* how often the walker has gone home; it then starts no further slot */
};

#define SCHEDULE_MAX_SLOTS 9999
#define SCHEDULE_MAX_VARIANTS 256
#define SCHEDULE_TEXT 4096
#define SCHEDULE_SECTOR 512
#define SCHEDULE_TABLE_SECTORS 8
#define SCHEDULE_STAMP 48

#define DIGEST_SIZE 32

/* Why a loader did not start a variant's kernel. The numbers are stored. */
enum walk_refusal {
	REFUSAL_NONE,
	REFUSAL_FIRMWARE,
	REFUSAL_KERNEL, /* the file is not the one that was signed for */
	REFUSAL_ARCHIVE,
	REFUSAL_GRUB,
	REFUSALS
};

/* Beside the cursor, and written only when there is one. */
struct walk_refusals {
	uint8_t causes[SCHEDULE_MAX_VARIANTS];
};

/* A loader says this on the console, for a log. */
#define REFUSAL_WORDS "could not start the kernel"

/*
 * In the walker's own data. Before the command signs a walker, it puts the SHA-256 of the schedule
 * here, and the schedule has that of every file. All zero means that nothing is checked.
 */
struct walk_seal {
	char mark[16];
	uint8_t digest[DIGEST_SIZE];
};

#define WALK_SEAL_MARK "bootvet's seal:"

/* Texts are UTF-16, and end with a NUL. Only a sealed schedule has sizes and digests. */
struct schedule_file {
	uint16_t path[32];
	uint64_t size;
	uint8_t digest[DIGEST_SIZE];
};

struct schedule_variant {
	uint16_t name[96];
	struct schedule_file kernel, archive;
	uint16_t before[SCHEDULE_TEXT], after[SCHEDULE_TEXT]; /* the slot's number stands between */
	uint32_t armed;
};

/* The file holds this, and then its variants. */
struct schedule {
	uint64_t sweep;
	uint32_t slot_count, variant_count;
	uint32_t menu_wait; /* seconds */
	/*
	 * Numbers of Boot#### variables, or NO_OPTION: the walker's, and home's if it is not first.
	 */
	uint32_t own_option, home_option;
	struct schedule_file
		shared; /* an archive that goes before each variant's, if it has a path */
	uint8_t order[SCHEDULE_MAX_SLOTS];
	char arm[SCHEDULE_TEXT], disarm[SCHEDULE_TEXT];

	/* The block of the store that holds the skip table: its sectors' bytes on the disk. */
	uint64_t table_offsets[SCHEDULE_TABLE_SECTORS];
	char table_stamp[SCHEDULE_STAMP];
	uint32_t table_in_partition; /* the offsets count from a partition's start, not a disk's */
};
