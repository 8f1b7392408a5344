#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>

struct package {
	char *path;
	struct blob file;
	struct archive *archive;
	struct archive_entry *entry;
	bool in_entry, ended;
};

/* ar(5): a member is a header of 60 bytes, with its size in decimal, then its even-sized data. */
#define AR_MAGIC_SIZE 8
#define AR_HEADER_SIZE 60
#define AR_SIZE_FIELD 48

#define CONTROL_SIZE_MAX (64 * KIB)
/* The control file is among the first few of control.tar. */
#define CONTROL_SEARCH_MAX (8 * MIB)

static struct bytes find_member(struct bytes file, const char *name)
{
	for (size_t at = AR_MAGIC_SIZE; bytes_hold(file, at, AR_HEADER_SIZE);) {
		auto_free char *digits = bytes_text(bytes_part(file, at + AR_SIZE_FIELD, 10), " ");
		struct bytes member = bytes_part(file, at + AR_HEADER_SIZE,
						 digits ? strtoull(digits, NULL, 10) : 0);

		if (!member.data || bytes_equal(file, at, name, strlen(name)))
			return member;
		at += AR_HEADER_SIZE + member.size + member.size % 2;
	}
	return (struct bytes){ 0 };
}

static int damaged(const struct package *package)
{
	const char *reason = archive_error_string(package->archive);

	return fail("%s is damaged: %s; fetch or build it again", package->path,
		    reason ? reason : "a file in it ends early");
}

static struct archive *new_reader(void)
{
	struct archive *archive = archive_read_new();

	archive_read_support_format_tar(archive);
	archive_read_support_filter_bzip2(archive);
	archive_read_support_filter_gzip(archive);
	archive_read_support_filter_lzma(archive);
	archive_read_support_filter_xz(archive);
	archive_read_support_filter_zstd(archive);
	return archive;
}

static void free_reader(struct archive *const *archive)
{
	archive_read_free(*archive);
}

/* NULL if it can't be told. */
static const char *entry_name(struct archive_entry *entry)
{
	const char *name = archive_entry_pathname(entry);

	return name && starts_with(name, "./") ? name + 2 : name;
}

enum format package_format(struct bytes file)
{
	CLEANUP(free_reader) struct archive *tar = new_reader();
	enum format format = format_identify(file).format;
	struct archive_entry *entry;
	const char *name;

	if (format != FORMAT_OTHER)
		return format_is_package(format) ? format : FORMAT_OTHER;
	if (archive_read_open_memory(tar, file.data, file.size) ||
	    archive_read_next_header(tar, &entry))
		return FORMAT_OTHER;
	/* pacman's packages start with .BUILDINFO, .MTREE and .PKGINFO. */
	name = entry_name(entry);
	return name && name[0] == '.' && isupper((unsigned char)name[1]) ? FORMAT_PKG : FORMAT_TAR;
}

char *package_control(struct bytes deb)
{
	CLEANUP(free_reader) struct archive *tar = new_reader();
	struct bytes member = find_member(deb, "control.tar");
	auto_free char *text = xcalloc(CONTROL_SIZE_MAX + 1, 1);
	struct archive_entry *entry;

	if (!member.data || archive_read_open_memory(tar, member.data, member.size))
		return NULL;
	while (archive_read_next_header(tar, &entry) == ARCHIVE_OK &&
	       (uint64_t)archive_entry_size(entry) < CONTROL_SEARCH_MAX &&
	       (uint64_t)archive_filter_bytes(tar, 0) < CONTROL_SEARCH_MAX) {
		const char *name = entry_name(entry);

		if (name && streq(name, "control"))
			return archive_read_data(tar, text, CONTROL_SIZE_MAX) > 0 ? xstrdup(text)
										  : NULL;
	}
	return NULL;
}

static int start(struct package *package)
{
	struct bytes data;
	enum format format;

	if (blob_map(package->path, &package->file))
		return failure();
	data = blob_bytes(&package->file);
	format = format_identify(data).format;
	if (format == FORMAT_DEB)
		data = find_member(data, "data.tar");
	if (!data.data)
		return fail("%s is truncated: it has no whole data.tar; fetch or build it again",
			    package->path);
	if (format == FORMAT_RPM) {
		archive_read_support_filter_rpm(package->archive);
		archive_read_support_format_cpio(package->archive);
	}
	return archive_read_open_memory(package->archive, data.data, data.size) ? damaged(package)
										: 0;
}

struct package *package_open(const char *path)
{
	struct package *package = xcalloc(1, sizeof(*package));

	package->path = xstrdup(path);
	package->archive = new_reader();
	if (start(package) == 0)
		return package;
	package_close(&package);
	return NULL;
}

static int check_growth(const struct package *package)
{
	if (is_bomb((uint64_t)archive_filter_bytes(package->archive, -1),
		    (uint64_t)archive_filter_bytes(package->archive, 0)))
		return fail(BOMB_MESSAGE, package->path);
	return 0;
}

/* Reads what is left of the current file, into the blob if there is one. */
static int read_entry(struct package *package, struct blob *blob)
{
	const void *block;
	la_int64_t offset;
	size_t size;
	int result;

	package->in_entry = false;
	while ((result = archive_read_data_block(package->archive, &block, &size, &offset)) ==
	       ARCHIVE_OK) {
		if (check_growth(package))
			return failure();
		if (blob && size)
			blob->data = xappend_bytes(blob->data, &blob->size, block, size);
	}
	return result == ARCHIVE_EOF ? check_growth(package) : damaged(package);
}

/* Of the names of a file with hard links, only one comes with its bytes. */
static bool is_regular(struct archive_entry *entry)
{
	return archive_entry_filetype(entry) == AE_IFREG &&
	       (archive_entry_size(entry) ||
		(!archive_entry_hardlink(entry) && archive_entry_nlink(entry) <= 1));
}

int package_next(struct package *package, const char **name)
{
	while (!package->ended) {
		int result;

		/* libarchive would skip it by itself, but with no regard to its size. */
		if (package->in_entry && read_entry(package, NULL))
			return failure();
		result = archive_read_next_header(package->archive, &package->entry);
		if (result < ARCHIVE_WARN)
			return damaged(package);
		package->ended = result == ARCHIVE_EOF;
		package->in_entry = !package->ended;
		*name = package->ended ? NULL : entry_name(package->entry);
		if (*name && is_regular(package->entry))
			return 1;
	}
	return 0;
}

int package_read(struct package *package, size_t limit, struct blob *blob)
{
	auto_free char *name =
		xasprintf("%s:%s", package->path, archive_entry_pathname(package->entry));

	blob_free(blob);
	if ((uint64_t)archive_entry_size(package->entry) > limit)
		return refuse_too_large(name, limit);
	blob->data = xcalloc(1, 1);
	return read_entry(package, blob);
}

void package_close(struct package *const *package)
{
	if (!*package)
		return;
	archive_read_free((*package)->archive);
	blob_free(&(*package)->file);
	free((*package)->path);
	free(*package);
}

const char *package_below_modules(const char *name)
{
	static const char folder[] = "lib/modules/";

	name += starts_with(name, "usr/") ? strlen("usr/") : 0;
	return starts_with(name, folder) ? name + strlen(folder) : NULL;
}

const char *package_below_release(const char *name, const char *release)
{
	const char *below = package_below_modules(name);

	return below && starts_with(below, release) && below[strlen(release)] == '/'
		       ? below + strlen(release) + 1
		       : NULL;
}
