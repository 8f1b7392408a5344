/* What bootvet's EFI programs share. They end in a reset or a kernel, so they free nothing. */
#pragma once

#include "walkers/efi/efi.h"

#include <stdbool.h>

struct program {
	void *handle;
	struct efi_system_table *system;
	struct efi_loaded_image *image;
	struct efi_file *root; /* of the file system that it came from, or NULL */
};

/* After a failure, only program_say() and program_reset() may be called. */
bool program_begin(struct program *program, void *handle, struct efi_system_table *system);
/* These give NULL where they fail. */
void *program_protocol(const struct program *program, void *handle, const struct efi_guid *guid);
void *program_allocate(const struct program *program, size_t size);
struct efi_file *program_open(const struct program *program, const uint16_t *path, uint64_t mode);

/* The whole of the buffer, from where the file has come to. Either may be NULL. */
bool file_read(struct efi_file *file, void *buffer, size_t size);

/* Gives the value's size, or 0 if there is no such variable or too little room. */
size_t variable_read(const struct program *program, const uint16_t *name,
		     const struct efi_guid *guid, void *value, size_t room);
/* It outlasts a reset. The size 0 removes it. */
bool variable_write(const struct program *program, const uint16_t *name,
		    const struct efi_guid *guid, const void *value, size_t size);

void program_say(const struct program *program, const uint16_t *text);
void program_reset(const struct program *program, enum efi_reset type);

bool same_bytes(const void *a, const void *b, size_t size);
/* Returns where the copy ends. */
uint8_t *put_bytes(void *to, const void *bytes, size_t size);
size_t text_length(const uint16_t *text);
/* These end the text with a NUL, and return where that is. */
uint16_t *put_text(uint16_t *to, const uint16_t *text);
uint16_t *put_number(uint16_t *to, uint32_t number);
/* ten is 'a' or 'A'. */
uint16_t *put_hex(uint16_t *to, uint64_t number, unsigned int digits, uint16_t ten);
