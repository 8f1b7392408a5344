/* What the files of "bootvet keep" share. */
#pragma once

#include "host/search/private.h"

/* package.c: writes the kernel, its config and its modules as "make targz-pkg" lays them out. */
int package_write(const struct candidate *candidate, const char *path);

/* tunes.c: the variant's tunes as tmpfiles.d(5) takes them, in new memory; NULL if it has none. */
char *tunes_as_tmpfiles(const struct variant *variant);
