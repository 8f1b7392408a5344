/*
 * GRUB's environment block (grub-core/lib/envblk.c): a signature line, NAME=VALUE lines, and '#'
 * up to a fixed size. Values here hold no backslash and no newline, so nothing is escaped.
 */
#pragma once

#include <stdbool.h>
#include <stddef.h>

void grubenv_init(char *block, size_t size);
/* Adds a variable, or replaces its value by one of the same length. Else -ENOSPC or -EINVAL. */
int grubenv_set(char *block, size_t size, const char *name, const char *value);
bool grubenv_get(const char *block, size_t size, const char *name, char *value, size_t value_size);

/* On a packed disk, in /bootvet: the block that holds the cursor, and its variables. */
#define GRUB_CURSOR_FILE "cursor.env"
#define GRUB_CURSOR_VARIABLE "next"
#define GRUB_SWEEP_VARIABLE "sweep"
/* Beside any cursor: the numbers of the variants whose kernels GRUB would not start. */
#define GRUB_REFUSED_VARIABLE "bootvet_refused"
