/* Reading a GUID partition table, for kernels that can't and for disk images. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define GPT_TYPE_ESP "C12A7328-F81F-11D2-BA4B-00A0C93EC93B"
#define GPT_TYPE_XBOOTLDR "BC13C2FF-59E6-4262-A352-B275FD6F7172"
#define GPT_TYPE_BIOS_BOOT "21686148-6449-6E6F-744E-656564454649"
#define GPT_TYPE_STORE "B0071E57-5EEB-4A1D-9C3F-7B2E6D0A8F41"

#define GPT_MAX_PARTITIONS 128
#define GUID_TEXT_SIZE 37

struct gpt_partition {
	char type[GUID_TEXT_SIZE]; /* in upper case */
	char id[GUID_TEXT_SIZE];
	uint64_t offset, size; /* in bytes */
};

struct gpt {
	char id[GUID_TEXT_SIZE];
	size_t count;
	struct gpt_partition partitions[GPT_MAX_PARTITIONS];
};

/* Returns -ENOMSG if the disk has no whole table, or the error of a read. */
int gpt_read(int fd, struct gpt *gpt);
/* The first partition of that type, or NULL. */
const struct gpt_partition *gpt_find(const struct gpt *gpt, const char *type);
