/* Small things that every file uses: array sizes, cleanup at the end of a scope, registries. */
#pragma once

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define ARRAY_SIZE(array) (sizeof(array) / sizeof((array)[0]))
/* Defines const char name[] as the text of a file of the source tree. */
#define EMBED_TEXT(name, path) \
	extern const char(name)[]; \
	__asm__(".pushsection .rodata\n.globl " #name "\n" #name ":\n.incbin \"" path \
		"\"\n.byte 0\n.popsection")

#define PRINTF(format_index, first) __attribute__((format(printf, format_index, first)))
#define CLEANUP(function) __attribute__((cleanup(function)))

#define KIB 1024ULL
#define MIB (1024 * KIB)
#define GIB (1024 * MIB)

#define streq(a, b) (strcmp((a), (b)) == 0)
#define starts_with(text, prefix) (strncmp((text), (prefix), strlen(prefix)) == 0)

static inline void free_pointer(void *pointer)
{
	free(*(void **)pointer);
}

static inline void close_fd(const int *fd)
{
	if (*fd >= 0)
		close(*fd);
}

static inline void close_file(FILE *const *file)
{
	if (*file)
		fclose(*file);
}

static inline void close_dir(DIR *const *dir)
{
	if (*dir)
		closedir(*dir);
}

#define auto_free CLEANUP(free_pointer)
#define auto_close CLEANUP(close_fd)
#define auto_fclose CLEANUP(close_file)
#define auto_closedir CLEANUP(close_dir)

/*
 * A registry is an array that the linker gathers from every file, so that adding a member
 * touches no list. Members stand in the order of their files' names.
 */
#define REGISTRY_DECLARE(name, type) \
	extern const type *const __start_##name[] __attribute__((weak)); \
	extern const type *const __stop_##name[] __attribute__((weak))
#define REGISTRY_ADD(name, type, object) \
	static const type *const object##_entry __attribute__((used, section(#name))) = &(object)
#define REGISTRY_SIZE(name) ((size_t)(__stop_##name - __start_##name))
#define REGISTRY_AT(name, index) (__start_##name[index])
