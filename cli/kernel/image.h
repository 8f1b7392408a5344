/* A kernel in any of its wrappings, unpacked down to its ELF file. */
#pragma once

#include "cli/kernel/codec.h"
#include "cli/kernel/format.h"

/* The x86-64 kernel's own limit, KERNEL_IMAGE_SIZE. */
#define KERNEL_SIZE_MAX (1 * GIB)

struct kernel_image {
	enum format format; /* of the file itself */
	struct blob elf;    /* empty if the payload can't be unpacked here */
	char *release;	    /* NULL if the image doesn't say */
	char *banner;	    /* "Linux version ...", or NULL */
	char *config;	    /* from inside the image or its package; or NULL */

	/* Where there is a bzImage: */
	bool has_bzimage;
	struct blob bzimage;
	const struct codec *codec; /* NULL for an unknown compression */
	uint32_t cmdline_max;
	bool efi_stub;
};

/*
 * Opens a folder, or a file of any format but FORMAT_OTHER, compressed or not. Or it says what is
 * wrong, and returns NULL. A closed image is kept while memory allows, so that the next open of the
 * same file unpacks nothing. For one thread only.
 */
const struct kernel_image *image_open(const char *path);
void image_close(const struct kernel_image *const *image);
/* Frees the closed images that are kept. */
void image_drop_closed(void);

#define auto_image CLEANUP(image_close)
