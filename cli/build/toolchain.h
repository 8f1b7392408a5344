/* The compiler that a variant names, and the linker and tools that go with it. */
#pragma once

#include "lib/strlist.h"

struct toolchain {
	char *cc; /* the command: "gcc", "clang-19" or a path */
	bool clang;
	char *version;	/* "gcc 12.2.0" */
	char *identity; /* all that the compiler and the linker say of their versions */
	char *llvm;	/* make's LLVM=, or NULL */
};

/* Adds the paths of PROGRAM-N on the PATH, as distributions install releases side by side. */
void toolchain_list_releases(const char *program, struct strlist *paths);

/* "clang" is the newest that is installed whole. Says what to install if a part is missing. */
int toolchain_open(struct toolchain *toolchain, const char *name);
bool toolchain_accepts(const struct toolchain *toolchain, const char *flag);
bool toolchain_defines(const struct toolchain *toolchain, const char *flag, const char *macro);
/* The name that -march=native stands for, in new memory; NULL if the compiler doesn't say. */
char *toolchain_native(const struct toolchain *toolchain);
void toolchain_free(struct toolchain *toolchain);
