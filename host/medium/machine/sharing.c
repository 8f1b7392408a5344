/* The kernel unpacks one archive after another into the same tree. */
#include "host/base/base.h"
#include "host/medium/machine/private.h"

#include <archive.h>
#include <archive_entry.h>
#include <openssl/sha.h>

struct member {
	char *name;
	struct archive_entry *entry;
	uint8_t *data;
	size_t size;
	char *key; /* equal for members that are the same in every way */
};

/* Where an archive's members go. All are NULL while they are only counted. */
struct sorting {
	json_t *counts;
	size_t archives;
	struct cpio *own, *shared;
};

static void member_free(struct member *member)
{
	free(member->name);
	free(member->data);
	free(member->key);
}

static bool read_member(struct archive *archive, struct archive_entry *entry, struct member *member)
{
	const char *target = archive_entry_symlink(entry);
	uint8_t digest[SHA256_DIGEST_LENGTH];
	const size_t size = (size_t)archive_entry_size(entry);

	*member = (struct member){ xasprintf("/%s", archive_entry_pathname(entry)), entry,
				   xcalloc(size + 1, 1), size, NULL };
	if (archive_entry_filetype(entry) == AE_IFREG &&
	    archive_read_data(archive, member->data, size) != (la_ssize_t)size)
		return false;
	SHA256(member->data, size, digest);
	member->key = xasprintf("%s %o %s ", member->name, archive_entry_mode(entry),
				target ? target : "");
	for (size_t i = 0; i < sizeof(digest); i++)
		xappend(&member->key, "%02x", digest[i]);
	return true;
}

static void put_member(struct cpio *cpio, const struct member *member)
{
	const mode_t type = archive_entry_filetype(member->entry);

	if (type == AE_IFDIR)
		cpio_add_folder(cpio, member->name);
	else if (type == AE_IFLNK)
		cpio_add_link(cpio, member->name, archive_entry_symlink(member->entry));
	else if (type == AE_IFCHR)
		cpio_add_character_device(cpio, member->name, archive_entry_rdev(member->entry));
	else
		cpio_add_data(cpio, member->name, archive_entry_perm(member->entry), member->data,
			      member->size);
}

/* The order stays, so the microcode is still first and on its boundary. */
static void sort_member(const struct sorting *sorting, const struct member *member)
{
	const json_int_t count = json_integer_value(json_object_get(sorting->counts, member->key));

	if (!sorting->own)
		json_add_to(sorting->counts, member->key, 1);
	else if ((size_t)count != sorting->archives)
		put_member(sorting->own, member);
	else if (sorting->shared)
		put_member(sorting->shared, member);
}

static int sort_archive(const struct sorting *sorting, const char *path)
{
	struct archive *archive = archive_read_new();
	struct archive_entry *entry;
	int status;

	archive_read_support_format_cpio(archive);
	status = archive_read_open_filename(archive, path, MIB);
	while (status == ARCHIVE_OK &&
	       (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
		CLEANUP(member_free) struct member member = { 0 };

		if (read_member(archive, entry, &member))
			sort_member(sorting, &member);
		else
			status = ARCHIVE_FATAL;
	}
	archive_read_free(archive);
	return status == ARCHIVE_EOF ? 0 : fail("can't read %s again", path);
}

static int split_archive(struct sorting *sorting, const char *path)
{
	auto_free char *rest = xasprintf("%s.own", path);
	int err, closed;

	sorting->own = cpio_open(rest);
	err = sort_archive(sorting, path);
	closed = cpio_close(sorting->own);
	if (err || closed)
		return err ? err : closed;
	return rename(rest, path) ? fail("can't write %s: %s", path, strerror(errno)) : 0;
}

int archives_share(const struct bundle *bundle, const char *esp, bool *shared)
{
	auto_free char *shared_path = xasprintf("%s" SHARED_ARCHIVE, esp);
	auto_strlist struct strlist paths = { 0 };
	struct sorting sorting;
	int err = 0;

	for (uint32_t i = 0; i < bundle->plan.variant_count; i++) {
		const char *archive = bundle->entries[i].archive;
		auto_free char *path = archive ? xasprintf("%s%s", esp, archive) : NULL;

		if (path && !strlist_has(&paths, path))
			xadd(&paths, path);
	}
	*shared = paths.count > 1;
	if (!*shared)
		return 0;
	sorting = (struct sorting){ .counts = json_object(), .archives = paths.count };
	for (size_t i = 0; i < paths.count && !err; i++)
		err = sort_archive(&sorting, paths.items[i]);
	for (size_t i = 0; i < paths.count && !err; i++) {
		sorting.shared = i ? NULL : cpio_open(shared_path);
		err = split_archive(&sorting, paths.items[i]);
		if (sorting.shared && cpio_close(sorting.shared))
			err = failure();
	}
	json_decref(sorting.counts);
	return err;
}
