/* What this folder gives to the rest of host/medium. */
#pragma once

#include "host/medium/packed.h"
#include "lib/gpt.h"
#include "lib/store.h"

#include <stdbool.h>

/*
 * image.c
 *
 * The packed disk: an image file, written with no root rights, no loop device and no mount.
 */

struct medium *image_medium(const struct loader *loader, const struct pack_options *options);
/* Of an image that holds a sweep. */
struct store *image_store(struct medium *medium);
/* Where the host is the walker. Two past the last slot is home. */
int image_move_cursor(struct medium *medium, uint32_t next);
/* Lengthens the file to a power of two. The rest stays unused. */
int image_round_size(struct medium *medium);

/*
 * partitions.c
 *
 * The partition table of a packed disk.
 */

#define GPT_TYPE_PAYLOADS "B0071E57-5EEB-4A1D-9C3F-7B2E6D0A8F42"
#define GPT_TYPE_SCRATCH "B0071E57-5EEB-4A1D-9C3F-7B2E6D0A8F43"

/* In bytes, and whole MiB. The last two may be 0, and the disk then has no such partition. */
struct partition_sizes {
	uint64_t esp, store, payloads, scratch;
};

/* Sizes the file and writes the table, which it then reads back into gpt. */
int partitions_write(int fd, uint64_t sweep, const struct partition_sizes *wanted, struct gpt *gpt);
/* Whether this is the table that was written for that sweep, with no partition added. */
bool partitions_are_ours(const struct gpt *gpt, uint64_t sweep);
