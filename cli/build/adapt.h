/* Fits the options that were asked for to a tree, whose release may name or offer them otherwise.
 */
#pragma once

#include "cli/build/build.h"

/* Replaces old names by the tree's, and passes over what a "first-of" line has and the tree lacks.
 */
void adapt_names(struct build *build);
/*
 * Goes on to the next option of each "first-of" line whose present one is ruled out in a
 * settled config. Looks at the base's layers or at the others, and returns whether any changed.
 */
bool adapt_to_config(struct build *build, bool of_base, const char *config);
