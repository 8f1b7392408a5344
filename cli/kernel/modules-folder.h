/* Which folder holds a kernel's modules, and whether they are really its own. */
#pragma once

#include "lib/macro.h"

#include <stdbool.h>
#include <stdint.h>

#define LARGEST_MODULE GIB

bool is_module_name(const char *name);
/* Runs depmod on ROOT/lib/modules/RELEASE. */
int modules_folder_index(const char *root, const char *release);

/* Looks for the release's folder around the kernel, then in /lib/modules. NULL if there is none. */
char *modules_folder_near(const char *kernel, const char *release);
/* The folder that the user means by path: that one, or the release's below it. Says if wrong. */
char *modules_folder_at(const char *path, const char *release);
/* Adds up the modules' files, and says so if they were built for another release. */
int modules_folder_survey(const char *folder, const char *release, uint64_t *bytes);
/* The same check for one unpacked module. */
int module_check_release(const char *path, const void *data, size_t size, const char *release);
