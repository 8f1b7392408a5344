/* The user's own programs as loads. */
#pragma once

#include "probes/probe.h"

#include <limits.h>
#include <regex.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * figure.c
 *
 * A figure is a number in a command's output: the key metric.NAME = UNIT lower|higher PATTERN.
 */

#define PAYLOAD_FIGURE_PREFIX "metric."
#define PAYLOAD_MAX_FIGURES 16

struct payload_figure {
	const char *name;
	char unit[32];
	enum probe_better better;
	regex_t pattern;
	char text[64]; /* what the group held in the last line that matched */
	bool matched;
};

/* Returns NULL, after which the pattern needs regfree(), or what is wrong with the value. */
const char *payload_figure_parse(const char *value, struct payload_figure *figure);
/* Looks for each figure in the output, from its start. A carriage return ends a line too. */
void payload_figures_find(struct payload_figure *figures, size_t count, FILE *output);

/*
 * image.c
 *
 * An image is an uncompressed GNU tar archive. A sweep's images lie one after the other.
 */

/* Where the initramfs has them, if they are on no partition. */
#define PAYLOAD_IMAGES_PATH "/bootvet/payloads"
/* Inside a payload's root: where its commands start, and where its own programs are named. */
#define PAYLOAD_WORK "/work"
#define PAYLOAD_PROGRAMS "/bootvet/programs"

#define TAR_BLOCK 512UL

/* The plan has it as OFFSET:SIZE:DIGEST. */
struct payload_image {
	uint64_t offset, size, digest;
};

/* Adds bytes, a multiple of 8, to a digest that starts as 0. It shows damage, not forgery. */
uint64_t payload_digest(uint64_t digest, const void *data, size_t size);
/* Returns 0 or -EINVAL. */
int payload_image_parse(const char *text, struct payload_image *image);

/*
 * Unpacks it below the working folder, where what exists already stays as it is. All files get one
 * date. Returns -EBADMSG for a damaged image, or another errno and the name that was being written.
 */
int payload_image_unpack(int fd, const struct payload_image *image, char name[PATH_MAX]);

/*
 * keys.c
 *
 * The running payload's keys, as the plan carries them.
 */

#define PAYLOAD_ENV_PREFIX "env."

const char *payload_key(const struct probe_context *context, const char *key, const char *fallback);
uint64_t payload_key_number(const struct probe_context *context, const char *key,
			    uint64_t fallback);
/* If the setting is one of this payload's keys and starts so, the rest of its key; else NULL. */
const char *payload_key_after(const struct probe_context *context,
			      const struct plan_setting *setting, const char *prefix);

/*
 * label.c
 *
 * The label that gives a partition to one sweep (docs/payloads.md). Payloads follow theirs, in the
 * first block. A scratch partition has its own in the last block, behind the file system.
 */

#define PAYLOAD_LABEL_BYTES 4096
/* Marks a file system on a scratch partition as one that a payload may destroy. */
#define PAYLOAD_VOLUME_NAME "bootvet-scratch"

enum payload_use {
	USE_PAYLOADS,
	USE_SCRATCH,
};

/* A partition, or its place in a disk image. */
struct payload_area {
	int fd;
	uint64_t offset, size;
};

/* "payload" or "scratch". */
const char *payload_use_name(enum payload_use use);

/* Returns 0 or a negative errno. */
int payload_label_write(const struct payload_area *area, enum payload_use use, uint64_t sweep);
/* False too for a label that has outlived its partition: one resized or formatted since. */
bool payload_label_read(const struct payload_area *area, enum payload_use use, uint64_t *sweep);
/* Whether the MiB that starts that far into the area holds only zeros. */
bool payload_area_is_blank(const struct payload_area *area, uint64_t start);

/*
 * payload.c
 *
 * A payload is a load that the sweep file defines, in a [load NAME] section.
 */

/* The probe that runs context->step, if the plan defines a payload of that name; else NULL. */
const struct probe *payload_probe(const struct probe_context *context);
