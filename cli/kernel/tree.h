/* A folder that is named as a kernel: that of a build, or one with an image and its modules. */
#pragma once

#include "lib/strlist.h"

/* The image in a folder, or NULL if it has none. Any other path stands for itself. New memory. */
char *tree_image(const char *path);
/* Whether it is a folder in which Kbuild has built. */
bool tree_is_build(const char *path);
/*
 * Adds the modules of the last build, as paths from its folder; older ones may still lie about.
 * False if the config, which may be NULL, has modules and "make modules" has not listed them.
 */
bool tree_list_modules(const char *folder, const char *config, struct strlist *modules);
