/* Distributions split a kernel over several packages. These are found from any one of them. */
#pragma once

#include "lib/macro.h"
#include "lib/strlist.h"

struct split {
	struct strlist packages; /* their paths, the likeliest to hold the image first */
	char *missing; /* a sentence on those that are required and not in the folder; or NULL */
};

/*
 * Looks in the package's own folder for those of the same release, flavour and version, by their
 * labels. A package that is not split is its own only part. Prints nothing.
 */
void split_find(const char *package, struct split *split);
void split_free(struct split *split);

#define auto_split CLEANUP(split_free)
