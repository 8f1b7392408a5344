#include "tests/fuzz/shorthand.h"
#include "host/base/base.h"
#include "lib/crc32.h"
#include "lib/store.h"

#define SECTOR 512
#define LARGEST_FILE (256 * KIB)

/* Offsets in a GPT's header (UEFI specification, 5.3.2). */
enum {
	HEADER_SIZE = 12,
	HEADER_CRC = 16,
	ENTRIES_SECTOR = 72,
	ENTRY_COUNT = 80,
	ENTRY_SIZE = 84,
	ENTRIES_CRC = 88,
};

static void fill_crc(struct blob *file, size_t at, struct bytes covered)
{
	uint32_t crc = crc32_of(covered.data, covered.size);

	if (bytes_have(blob_bytes(file), at, "\0\0\0\0"))
		memcpy(file->data + at, &crc, sizeof(crc));
}

static void repair_gpt(struct blob *file, size_t sector)
{
	struct bytes disk = blob_bytes(file), header = bytes_from(disk, sector);

	if (!bytes_have(header, 0, "EFI PART"))
		return;
	fill_crc(file, sector + ENTRIES_CRC,
		 bytes_part(disk, bytes_number(header, ENTRIES_SECTOR, 8) * sector,
			    bytes_number(header, ENTRY_COUNT, 4) *
				    bytes_number(header, ENTRY_SIZE, 4)));
	fill_crc(file, sector + HEADER_CRC,
		 bytes_part(header, 0, bytes_number(header, HEADER_SIZE, 4)));
}

static size_t add_zeros(struct blob *file, size_t unit, const char *word)
{
	size_t count = (unit - file->size % unit) % unit;

	memset(file->data + file->size, 0, count);
	file->size += count;
	return strlen(word);
}

static size_t add_checksum(struct blob *file, const char *frame, size_t length)
{
	file->size +=
		(size_t)sprintf((char *)file->data + file->size, "*%08x", crc32_of(frame, length));
	return strlen("*?");
}

/* Tracing the harness's own comparisons would only slow the fuzzer down. */
__attribute__((no_sanitize("coverage"))) void shorthand_expand(struct bytes input,
							       struct blob *file)
{
	char frame[FRAME_MAX];
	size_t length = 0;
	bool aside = false;

	*file = (struct blob){ .data = xreallocarray(NULL, LARGEST_FILE + STORE_BLOCK, 1) };
	for (size_t at = 0; at < input.size && file->size < LARGEST_FILE;) {
		uint8_t byte = input.data[at];

		if (byte == '*' && bytes_have(input, at, "*?")) {
			at += add_checksum(file, frame, length);
		} else if (byte == '<' && bytes_have(input, at, "<sector>")) {
			at += add_zeros(file, SECTOR, "<sector>");
		} else if (byte == '<' && bytes_have(input, at, "<block>")) {
			at += add_zeros(file, STORE_BLOCK, "<block>");
		} else if (byte == '<' && bytes_have(input, at, "<aside>")) {
			at += strlen("<aside>");
			aside = true;
		} else {
			if (!aside && byte == FRAME_MARK[0])
				length = 0;
			if (!aside && length < sizeof(frame))
				frame[length++] = (char)byte;
			aside = aside && byte != '\n';
			file->data[file->size++] = input.data[at++];
		}
	}
	repair_gpt(file, SECTOR);
	repair_gpt(file, STORE_BLOCK);
}
