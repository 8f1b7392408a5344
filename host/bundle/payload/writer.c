#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "lib/io.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <sys/param.h>

#define CHUNK (256 * KIB)
#define PAGE (4 * KIB)
/* An inode and its name, in memory or on a disk. */
#define BYTES_A_FILE KIB
/* A header has 11 octal digits for a size. */
#define LARGEST_FILE (8 * GIB - 1)

struct payload_writer {
	struct archive *tar;
	struct archive_entry_linkresolver *links;
	const struct strlist *excluded;
	bool level_modes;
	int fd, err;
	struct payload_image image;
	struct payload_bulk bulk;
	char chunk[CHUNK];
};

static la_ssize_t put_blocks(struct archive *tar, void *data, const void *blocks, size_t size)
{
	struct payload_writer *writer = data;
	struct payload_image *image = &writer->image;
	int err = pwrite_all(writer->fd, blocks, size, image->offset + image->size);

	(void)tar;
	if (err && !writer->err)
		writer->err = fail("can't write the payloads: %s; set TMPDIR to a folder with room",
				   strerror(-err));
	image->digest = payload_digest(image->digest, blocks, size);
	image->size += size;
	return err ? -1 : (la_ssize_t)size;
}

static void check(struct payload_writer *writer, bool worked)
{
	if (!worked && !writer->err)
		writer->err =
			fail("can't write the payloads: %s", archive_error_string(writer->tar));
	if (!writer->err && stop_asked())
		writer->err = -EINTR;
}

static void refuse(struct payload_writer *writer, const char *path, const char *why)
{
	if (!writer->err)
		writer->err = fail("can't read %s: %s", path, why);
}

struct payload_writer *payload_writer_open(int fd, uint64_t offset, const struct strlist *excluded)
{
	struct payload_writer *writer = xcalloc(1, sizeof(*writer));

	writer->fd = fd;
	writer->image.offset = offset;
	writer->excluded = excluded;
	writer->tar = archive_write_new();
	writer->links = archive_entry_linkresolver_new();
	archive_entry_linkresolver_set_strategy(writer->links, ARCHIVE_FORMAT_TAR_GNUTAR);
	check(writer, !archive_write_set_format_gnutar(writer->tar) &&
			      !archive_write_set_bytes_per_block(writer->tar, CHUNK) &&
			      !archive_write_set_bytes_in_last_block(writer->tar, TAR_BLOCK) &&
			      !archive_write_open(writer->tar, writer, NULL, put_blocks, NULL));
	return writer;
}

static bool is_left_out(const struct payload_writer *writer, const char *name)
{
	/* The target's own are mounted there. */
	static const char *const mounted[] = { "/dev", "/proc", "/sys" };

	for (size_t i = 0; i < ARRAY_SIZE(mounted); i++)
		if (!fnmatch(mounted[i], name, FNM_LEADING_DIR))
			return true;
	for (size_t i = 0; i < writer->excluded->count; i++)
		if (!fnmatch(writer->excluded->items[i], name, FNM_LEADING_DIR))
			return true;
	return false;
}

/* With no date, owner or set-id bit. Devices, pipes and sockets give NULL, as the root does. */
static struct archive_entry *new_member(const char *name, mode_t mode, int64_t size)
{
	struct archive_entry *member;

	if (!*name || (!S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode)))
		return NULL;
	member = archive_entry_new();
	archive_entry_set_pathname(member, name + 1);
	archive_entry_set_mode(member, mode & ~(mode_t)(S_ISUID | S_ISGID));
	archive_entry_set_size(member, S_ISREG(mode) ? size : 0);
	return member;
}

/* Frees the member. Returns how many bytes must follow. */
static uint64_t put_header(struct payload_writer *writer, struct archive_entry *member)
{
	uint64_t size = archive_entry_hardlink(member) ? 0 : (uint64_t)archive_entry_size(member);

	if (size > LARGEST_FILE && !writer->err)
		writer->err = fail("/%s has 8 GiB or more, too much for a payload's file; split it",
				   archive_entry_pathname(member));
	check(writer, writer->err || archive_write_header(writer->tar, member) >= ARCHIVE_WARN);
	archive_entry_free(member);
	writer->bulk.bytes += roundup(size, PAGE) + BYTES_A_FILE;
	writer->bulk.files++;
	return size;
}

static void put_chunk(struct payload_writer *writer, ssize_t size)
{
	check(writer, archive_write_data(writer->tar, writer->chunk, (size_t)size) == size);
}

void payload_writer_add_link(struct payload_writer *writer, const char *name, const char *target)
{
	struct archive_entry *member = new_member(name, S_IFLNK | 0777, 0);

	archive_entry_set_symlink(member, target);
	put_header(writer, member);
}

static void put_file_data(struct payload_writer *writer, const char *path, uint64_t left)
{
	auto_close int fd = left ? open(path, O_RDONLY | O_CLOEXEC) : -1;

	while (left && !writer->err) {
		ssize_t got = fd < 0 ? -1 : read(fd, writer->chunk, MIN(left, CHUNK));

		if (got <= 0) {
			refuse(writer, path, got ? strerror(errno) : "it has shrunk meanwhile");
			return;
		}
		put_chunk(writer, got);
		left -= (uint64_t)got;
	}
}

void payload_writer_level_modes(struct payload_writer *writer)
{
	writer->level_modes = true;
}

/* A private file stays so, since programs such as ssh insist on it. */
static mode_t levelled(mode_t mode)
{
	if (!(mode & (S_IRWXG | S_IRWXO)))
		return mode;
	return (mode & S_IFMT) | (mode & S_IXUSR ? 0755 : 0644);
}

static void add_found(struct payload_writer *writer, const char *name, const FTSENT *found)
{
	const struct stat *status = found->fts_statp;
	mode_t mode = writer->level_modes ? levelled(status->st_mode) : status->st_mode;
	struct archive_entry *member = new_member(name, mode, status->st_size);
	struct archive_entry *spare = NULL;
	char target[PATH_MAX] = "";

	if (!member)
		return;
	if (S_ISLNK(status->st_mode)) {
		if (readlink(found->fts_path, target, sizeof(target) - 1) < 0)
			refuse(writer, found->fts_path, strerror(errno));
		archive_entry_set_symlink(member, target);
	} else if (S_ISREG(status->st_mode)) {
		archive_entry_set_dev(member, status->st_dev);
		archive_entry_set_ino64(member, (la_int64_t)status->st_ino);
		archive_entry_set_nlink(member, (unsigned int)status->st_nlink);
		archive_entry_linkify(writer->links, &member, &spare);
	}
	put_file_data(writer, found->fts_path, put_header(writer, member));
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

void payload_writer_add_path(struct payload_writer *writer, const char *name, const char *path)
{
	auto_free char *real = realpath(path, NULL);
	char *const roots[] = { real, NULL };
	FTS *tree = real ? fts_open(roots, FTS_PHYSICAL | FTS_NOCHDIR, by_name) : NULL;
	FTSENT *found;

	if (!tree) {
		refuse(writer, path, strerror(errno));
		return;
	}
	while (!writer->err && (found = fts_read(tree))) {
		const char *below = found->fts_path + strlen(real);
		auto_free char *inside =
			xasprintf("%s%s%s", name, *below && *below != '/' ? "/" : "", below);

		if (is_left_out(writer, inside))
			fts_set(tree, found, FTS_SKIP);
		else if (found->fts_errno)
			refuse(writer, found->fts_path, strerror(found->fts_errno));
		else if (found->fts_info != FTS_DP)
			add_found(writer, inside, found);
	}
	fts_close(tree);
}

/* Without the "./" and the slashes that archives put around a name. */
static char *name_below(const char *folder, const char *name)
{
	auto_strlist struct strlist parts = { 0 };
	char *path = xstrdup(folder);

	xsplit(&parts, name ? name : "", "/");
	for (size_t i = 0; i < parts.count; i++)
		if (!streq(parts.items[i], "."))
			xappend(&path, "/%s", parts.items[i]);
	return path;
}

/* Returns whether the entry's data must follow. */
static bool add_entry(struct payload_writer *writer, const char *folder,
		      struct archive_entry *entry)
{
	const char *twin = archive_entry_hardlink(entry);
	auto_free char *name = name_below(folder, archive_entry_pathname(entry));
	auto_free char *target = name_below(folder, twin);
	mode_t mode = twin ? S_IFREG | archive_entry_perm(entry) : archive_entry_mode(entry);
	struct archive_entry *member = is_left_out(writer, name)
					       ? NULL
					       : new_member(name, mode, archive_entry_size(entry));

	if (!member)
		return false;
	if (twin && is_left_out(writer, target) && !writer->err)
		writer->err =
			fail("%s is a hard link to %s; exclude both or neither", name, target);
	if (twin && *target)
		archive_entry_set_hardlink(member, target + 1);
	else if (S_ISLNK(mode))
		archive_entry_set_symlink(member, archive_entry_symlink(entry));
	return put_header(writer, member) > 0;
}

void payload_writer_add_archive(struct payload_writer *writer, const char *name, const char *path)
{
	struct archive *source = archive_read_new();
	struct archive_entry *entry = NULL;
	la_ssize_t got = 0;
	int result;

	archive_read_support_filter_all(source);
	archive_read_support_format_tar(source);
	archive_read_support_format_zip_seekable(source);
	result = archive_read_open_filename(source, path, CHUNK);
	while (!writer->err && got >= 0 && (result == ARCHIVE_OK || result == ARCHIVE_WARN)) {
		result = archive_read_next_header(source, &entry);
		if ((result != ARCHIVE_OK && result != ARCHIVE_WARN) ||
		    !add_entry(writer, name, entry))
			continue;
		while (!writer->err && (got = archive_read_data(source, writer->chunk, CHUNK)) > 0)
			put_chunk(writer, got);
	}
	if (result != ARCHIVE_EOF && !writer->err)
		writer->err = fail("can't read %s as a tar or zip archive: %s", path,
				   archive_error_string(source) ? archive_error_string(source)
								: "it is damaged");
	archive_read_free(source);
}

int payload_writer_close(struct payload_writer *writer, struct payload_image *image,
			 struct payload_bulk *bulk)
{
	int err;

	/* Or the rest of a file that failed would be filled with zeros. */
	if (writer->err)
		archive_write_fail(writer->tar);
	else
		check(writer, archive_write_close(writer->tar) == ARCHIVE_OK);
	archive_write_free(writer->tar);
	archive_entry_linkresolver_free(writer->links);
	*image = writer->bulk.files ? writer->image : (struct payload_image){ 0 };
	bulk->bytes += writer->bulk.bytes;
	bulk->files += writer->bulk.files;
	err = writer->err;
	free(writer);
	return err;
}
