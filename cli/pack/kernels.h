/* Opening the files that a sweep names. */
#pragma once

#include "cli/loader/loader.h"
#include "cli/sweep/sweep.h"

/*
 * Checks each variant's kernel, modules folder and command line, and fills in its release, modules
 * and config, and the keys kernel_id, kernel_bytes and module_bytes. Its kernel is a plain bzImage
 * from then on. It writes only to the cache, and passes over a variant that it has done before, or
 * that has no kernel yet.
 */
int kernels_open(struct sweep *sweep, const struct loader *loader);
