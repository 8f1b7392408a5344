/* A kernel that can be booted: a bzImage, or anything that holds one. */
#pragma once

#include "cli/kernel/image.h"

struct kernel_info {
	char *release;	      /* as "uname -r" will print it; NULL if the image doesn't say */
	char *config;	      /* the text of its .config, from inside it or beside it; or NULL */
	uint32_t cmdline_max; /* the longest command line that it takes */
	bool efi_stub;
};

/* As image_open(), but it refuses what holds no bzImage. */
const struct kernel_image *kernel_open_bootable(const char *path);
/* Checks that it is or holds a whole, undamaged x86-64 bzImage, and says what is wrong if not. */
int kernel_inspect(const char *path, struct kernel_info *info);
void kernel_info_free(struct kernel_info *info);
