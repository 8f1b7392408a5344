/*
 * Scanning many modules, on all cores. Each adds to a result that has the kernel's needs already.
 * A module that can't be read is no error: it makes the result unknown.
 */
#pragma once

#include "cli/scan/scan.h"

/* Every module under a folder, or one module's file. */
int modules_scan_path(const char *path, struct scan_result *result);
/* Those of a package, and of the other parts of its kernel. */
int modules_scan_package(const char *path, struct scan_result *result);
/* Those of a folder that is named as a kernel. The config may be NULL. */
int modules_scan_tree(const char *folder, const char *config, struct scan_result *result);
