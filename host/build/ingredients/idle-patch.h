/* The patch that makes a tree's intel_idle treat one CPU model as it treats a related one. */
#pragma once

#include <stdint.h>

#define IDLE_DRIVER "drivers/idle/intel_idle.c"
#define IDLE_MODEL_NAMES "arch/x86/include/asm/intel-family.h"

/* A model is its family and its number together, as the kernel's IFM() has them. */
#define INTEL_MODEL(family, number) ((uint32_t)(family) << 8 | (uint32_t)(number))

/* Of the tree. */
struct idle_sources {
	const char *driver, *model_names;
};

/* A model with the same cores for which some release has a table, or 0. */
uint32_t idle_model_relative(uint32_t model);

/* These two return NULL, or in new memory what is wrong and what to do. */

/* Reads a number of family 6, or a name such as RAPTORLAKE. */
char *idle_model_parse(const struct idle_sources *sources, const char *word, uint32_t *model);
/* Gives a unified diff for "patch -p1" in new memory. related may be 0, to be told so. */
char *idle_patch_make(const struct idle_sources *sources, uint32_t model, uint32_t related,
		      char **patch);
