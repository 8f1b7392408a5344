/* Options that a build would lose though nobody asked for that (docs/build.md, "Lost options"). */
#pragma once

#include "cli/build/build.h"

/* The configs on the way to build->config. All but the first two are settled by Kconfig. */
struct stages {
	const char *written; /* the base as the user has it; NULL for a make target */
	const char *asked;   /* the options of all layers, and no others */
	const char *base;
	const char
		*baseline; /* the base under the baseline's compiler, if that is another; or NULL */
	const char *chosen; /* the base with the fragments and "options", but with no other key */
};

/* Fails the build for what it loses to a tool or to a key, and tells of the other losses. */
int loss_check(struct build *build, const struct stages *stages);
