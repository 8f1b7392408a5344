/* The names and formats are those of Documentation/arch/x86/microcode.rst in Linux. */
#include "host/base/base.h"
#include "host/bundle/private.h"
#include "host/kernel/kernel.h"

#include <archive.h>
#include <archive_entry.h>

#define FOLDER "kernel/x86/microcode/"
#define INTEL "GenuineIntel"
#define AMD "AuthenticAMD"
#define LARGEST_FILE (1 * GIB)
#define LARGEST_MICROCODE (256 * MIB)

#define AMD_MAGIC 0x00414d44
#define INTEL_HEADER_SIZE 48
#define INTEL_DEFAULT_SIZE 2048
/* Words of Intel's header. */
#define INTEL_HEADER_VERSION 0
#define INTEL_LOADER_VERSION 5
#define INTEL_DATA_SIZE 7
#define INTEL_TOTAL_SIZE 8

/* Intel's first: see microcode_add(). */
static const char *const vendors[] = { INTEL, AMD };

static uint32_t word_at(const char *bytes, size_t index)
{
	uint32_t word;

	memcpy(&word, bytes + 4 * index, sizeof(word));
	return word;
}

/* One or more whole updates, whose words each add up to 0. */
static bool is_intel(const char *bytes, size_t size)
{
	while (size >= INTEL_HEADER_SIZE) {
		size_t data = word_at(bytes, INTEL_DATA_SIZE);
		size_t total = data ? word_at(bytes, INTEL_TOTAL_SIZE) : INTEL_DEFAULT_SIZE;
		size_t summed = data ? INTEL_HEADER_SIZE + data : total;
		uint32_t sum = 0;

		if (word_at(bytes, INTEL_HEADER_VERSION) != 1 ||
		    word_at(bytes, INTEL_LOADER_VERSION) != 1 || total > size || summed > total)
			return false;
		for (size_t i = 0; i < summed / 4; i++)
			sum += word_at(bytes, i);
		if (sum || total == size)
			return !sum;
		bytes += total;
		size -= total;
	}
	return false;
}

static const char *vendor_of(const char *bytes, size_t size)
{
	if (size > sizeof(uint32_t) && word_at(bytes, 0) == AMD_MAGIC)
		return AMD;
	return is_intel(bytes, size) ? INTEL : NULL;
}

static char *kept_path(const char *root, const char *vendor)
{
	return xasprintf("%s.microcode/%s.bin", root, vendor);
}

/* These return how many files they kept, or an error. */
static int keep(const char *bytes, size_t size, const char *root)
{
	const char *vendor = vendor_of(bytes, size);
	auto_free char *path = vendor ? kept_path(root, vendor) : NULL;
	int err = path ? put_file(path, bytes, size) : 0;

	return err ? err : path != NULL;
}

static int keep_member(struct archive *archive, struct archive_entry *entry, const char *root)
{
	const char *name = archive_entry_pathname(entry);
	size_t size = (size_t)archive_entry_size(entry);
	auto_free char *bytes = NULL;

	if (!name || !strstr(name, FOLDER) || !size || size > LARGEST_MICROCODE)
		return 0;
	bytes = xcalloc(size, 1);
	return archive_read_data(archive, bytes, size) == (la_ssize_t)size ? keep(bytes, size, root)
									   : 0;
}

/* An initramfs may start with several archives, one for each vendor, before its packed part. */
static int keep_from_archives(const char *bytes, size_t size, const char *root)
{
	int kept = 0, result = ARCHIVE_EOF;

	for (size_t at = 0; at < size && kept >= 0 && result == ARCHIVE_EOF;) {
		struct archive *archive = archive_read_new();
		struct archive_entry *entry;

		archive_read_support_format_cpio(archive);
		result = archive_read_open_memory(archive, bytes + at, size - at);
		while (result == ARCHIVE_OK && kept >= 0 &&
		       (result = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
			int more = keep_member(archive, entry, root);

			kept = more < 0 ? more : kept + more;
		}
		if (result == ARCHIVE_EOF)
			at += (size_t)archive_filter_bytes(archive, 0);
		while (at < size && !bytes[at])
			at++;
		archive_read_free(archive);
	}
	return kept;
}

/* Inside the folder, so that other microcode makes it another plan. */
static int leave_fingerprint(const char *root)
{
	auto_free char *kept = xasprintf("%s.microcode", root), *id = NULL;
	auto_free char *path = xasprintf("%s/bootvet/microcode-id", root);
	struct fingerprint fingerprint = { 0 };
	int err = fingerprint_add_tree(&fingerprint, kept);

	id = fingerprint_text(&fingerprint);
	return err ? err : put_text(path, id);
}

int microcode_stage(const char *path, const char *root)
{
	auto_free void *bytes = NULL;
	size_t size = 0;
	int kept;

	if (!is_file(path))
		return fail("the microcode %s is no file; name one, or set microcode = none", path);
	kept = decompress_file(path, LARGEST_FILE, &bytes, &size);
	if (!kept)
		kept = keep(bytes, size, root);
	if (!kept)
		kept = keep_from_archives(bytes, size, root);
	if (!kept)
		return fail("%s holds no whole microcode; name a file from "
			    "/lib/firmware/intel-ucode or "
			    "amd-ucode, or an initramfs that starts with microcode",
			    path);
	return kept < 0 ? kept : leave_fingerprint(root);
}

void microcode_add(struct cpio *cpio, const char *root)
{
	for (size_t i = 0; i < ARRAY_SIZE(vendors); i++) {
		auto_free char *path = kept_path(root, vendors[i]);
		auto_free char *name = xasprintf("/" FOLDER "%s.bin", vendors[i]);

		if (!is_file(path))
			continue;
		/*
		 * The CPU reads Intel's where it lies, and wants it on a boundary of 16 bytes. The
		 * length of this name puts it there.
		 */
		cpio_add_folder(cpio, "/" FOLDER ".alignment-pad");
		cpio_add_file(cpio, name, 0644, path);
	}
}
