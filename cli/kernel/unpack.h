/*
 * A kernel of any kind as the files that a boot needs. What is not such a file already is written
 * below the cache, once: it is used again until the files that it came from change.
 */
#pragma once

#include "cli/kernel/kernel.h"

/* Inspects the kernel, and gives the path of its plain bzImage in new memory. Says what is wrong.
 */
int unpack_image(const char *kernel, const char *cache, struct kernel_info *info, char **bzimage);
/* Gives its lib/modules/RELEASE in new memory, or NULL if it has none. Says what is wrong. */
int unpack_modules(const char *kernel, const char *cache, const struct kernel_info *info,
		   char **folder);
