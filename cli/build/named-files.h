/* Symbols whose value names a file, which a config from another machine may not have brought. */
#pragma once

#include "cli/build/build.h"

/* Resets the keys and certificates that only a distribution's own build machines have. */
void named_files_reset(struct build *build, char **base);
/* Fails the build for each file that the final config names and that is absent. */
int named_files_check(struct build *build);
