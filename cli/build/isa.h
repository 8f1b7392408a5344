/* The key "march": which instructions a kernel is built to use, and whether it does. */
#pragma once

#include "cli/build/build.h"

bool isa_is_native(const struct build *build);
/* Fails a configured build whose Rust code can't be given its CPU. rustc itself only warns. */
int isa_check_rust(struct build *build);
/* Scans the kernel, and the modules if that is not NULL, and fails the build on a contradiction. */
int isa_confirm(struct build *build, const char *kernel, const char *modules);
