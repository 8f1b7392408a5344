/*
 * The store (docs/store.md): a header, the skip table, the plan and the log, in blocks that each
 * begin with the sweep's stamp. A block of the log is written once, so a write that is cut short
 * can't harm an earlier record.
 */
#pragma once

#include "lib/frame.h"
#include "lib/strlist.h"

#define STORE_BLOCK 4096
#define STORE_STAMP_SIZE 48
#define STORE_STAMP_PREFIX "#bootvet store "
#define STORE_MAX_BYTES (4 * GIB)

#define STORE_HEADER_BLOCK 0
#define STORE_SKIP_BLOCK 1
#define STORE_PLAN_BLOCK 2

#define STORE_MAX_EXTENTS 128

/*
 * The pieces of a disk, in bytes and in order, that make up a store with no partition of its own.
 */
struct store_map {
	size_t count;
	struct store_extent {
		uint64_t offset, size;
	} extents[STORE_MAX_EXTENTS];
};

struct store {
	int fd;		 /* the caller's to close */
	uint64_t offset; /* of block 0 in that file */
	/*
	 * In place of the offset, and the caller's to keep. Its space may have gone to other files
	 * since, so a block is free only while it is exactly as store_blank_block() made it.
	 */
	const struct store_map *map;
	uint64_t sweep;
	uint32_t blocks;
	uint32_t log;  /* the log's first block */
	uint32_t next; /* where to look for a free one; 0 until the first append */
};

/* Aligned for O_DIRECT. */
struct store_block {
	_Alignas(STORE_BLOCK) char bytes[STORE_BLOCK];
};

/*
 * Reads the header of a store of at most size bytes. Returns -ENOMSG if there is none, and
 * -EPROTO if it is of a newer format.
 */
int store_open(struct store *store, int fd, uint64_t offset, uint64_t size);
int store_open_mapped(struct store *store, int fd, const struct store_map *map);

uint64_t store_map_bytes(const struct store_map *map);
/* Where that byte of the store lies in the file, and how many lie in a row from there, or 0. */
uint64_t store_locate(const struct store *store, uint64_t position, uint64_t *offset);

/* The blocks that come before the log with that plan. */
uint32_t store_blocks_before_log(const struct strlist *plan);
/* Writes the header and the plan into free space. Takes all but log and next as set. */
int store_create(struct store *store, const struct strlist *plan);

/*
 * Adds frames to the log and flushes them to the medium. Returns -ENOSPC if the log is full, and
 * -ESTALE if a block turns out not to be this sweep's. *written counts those that are safe.
 */
int store_append(struct store *store, const struct frame *frames, size_t count, size_t *written);
/* The highest slot in the log's last written block, or 0. */
int store_last_slot(struct store *store, uint32_t *slot);

/* Returns -ESTALE if the block lacks its stamp. */
int store_read_block(const struct store *store, uint32_t index, struct store_block *block);
/* Stamps the block, writes it and flushes it. */
int store_write_block(const struct store *store, uint32_t index, struct store_block *block);

/* A free block of a mapped store: the stamp at the start of each of its sectors. */
void store_blank_block(const struct store *store, uint32_t index, struct store_block *block);
/* Returns 1 for a free block, 0 for one that holds anything at all, or a negative errno. */
int store_is_free(const struct store *store, uint32_t index);
/* Writes a block as it is, with no stamp and no flush. */
int store_write_raw(const struct store *store, uint32_t index, struct store_block *block);
