/* A kernel's .config. Texts are returned in new memory. */
#pragma once

#include "cli/kernel/image.h"

#define CONFIG_SIZE_MAX (8 * MIB)

/* What follows "CONFIG_X=", without quotes. NULL if the symbol, given with its prefix, is unset. */
char *config_value(const char *config, const char *symbol);
/* Whether the symbol is "y". */
bool config_is_built_in(const char *config, const char *symbol);
/* Whether any symbol is "m". */
bool config_has_modules(const char *config);

/* Reads a config that the user names, compressed or not, or says what is wrong. */
int config_read(const char *path, char **config);
/* The config that CONFIG_IKCONFIG puts in a kernel, or NULL. */
char *config_inside(struct bytes elf);
/* The config near the image at that path, if it belongs to it, or NULL. found_at may be NULL. */
char *config_beside(const char *path, const struct kernel_image *image, char **found_at);
/* Why the config is not this image's, in a few words; NULL if nothing speaks against it. */
const char *config_mismatch(const char *config, const struct kernel_image *image);
