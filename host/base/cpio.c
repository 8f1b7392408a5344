#include "host/base/base.h"
#include "lib/io.h"

#include <archive.h>
#include <archive_entry.h>

/* The format has 32 bits for a size. */
#define LARGEST_FILE (4 * GIB - 1)

struct cpio {
	struct archive *archive;
	char *path;
	struct strlist folders;
	int err;
};

static void check(struct cpio *cpio, bool worked)
{
	if (!worked && !cpio->err)
		cpio->err = fail("can't write %s: %s", cpio->path,
				 strerror(archive_errno(cpio->archive)));
}

struct cpio *cpio_open(const char *path)
{
	struct cpio *cpio = xcalloc(1, sizeof(*cpio));

	cpio->path = xstrdup(path);
	cpio->archive = archive_write_new();
	check(cpio, archive_write_set_format_cpio_newc(cpio->archive) == ARCHIVE_OK &&
			    archive_write_open_filename(cpio->archive, path) == ARCHIVE_OK);
	return cpio;
}

static struct archive_entry *new_entry(const char *name, mode_t mode)
{
	struct archive_entry *entry = archive_entry_new();

	archive_entry_set_pathname(entry, name + 1);
	archive_entry_set_mode(entry, mode);
	archive_entry_set_nlink(entry, 1);
	archive_entry_set_size(entry, 0);
	return entry;
}

static void put_header(struct cpio *cpio, struct archive_entry *entry)
{
	check(cpio, cpio->err || archive_write_header(cpio->archive, entry) >= ARCHIVE_WARN);
	archive_entry_free(entry);
}

static void add_parents(struct cpio *cpio, const char *name)
{
	for (const char *slash = name; (slash = strchr(slash + 1, '/'));) {
		auto_free char *folder = xasprintf("%.*s", (int)(slash - name), name);

		if (strlist_has(&cpio->folders, folder))
			continue;
		xadd(&cpio->folders, folder);
		put_header(cpio, new_entry(folder, AE_IFDIR | 0755));
	}
}

void cpio_add_folder(struct cpio *cpio, const char *name)
{
	auto_free char *inside = xasprintf("%s/", name);

	add_parents(cpio, inside);
}

void cpio_add_data(struct cpio *cpio, const char *name, mode_t mode, const void *data, size_t size)
{
	struct archive_entry *entry = new_entry(name, AE_IFREG | mode);

	add_parents(cpio, name);
	archive_entry_set_size(entry, (la_int64_t)size);
	put_header(cpio, entry);
	check(cpio, cpio->err || archive_write_data(cpio->archive, data, size) == (la_ssize_t)size);
}

void cpio_add_file(struct cpio *cpio, const char *name, mode_t mode, const char *source)
{
	auto_free char *data = NULL;
	size_t size = 0;
	int err = cpio->err ? 0 : read_file(source, LARGEST_FILE, &data, &size);

	if (err)
		cpio->err = fail("can't read %s: %s", source, strerror(-err));
	cpio_add_data(cpio, name, mode, data, size);
}

void cpio_add_link(struct cpio *cpio, const char *name, const char *target)
{
	struct archive_entry *entry = new_entry(name, AE_IFLNK | 0777);

	add_parents(cpio, name);
	archive_entry_set_symlink(entry, target);
	put_header(cpio, entry);
}

void cpio_add_character_device(struct cpio *cpio, const char *name, dev_t device)
{
	struct archive_entry *entry = new_entry(name, AE_IFCHR | 0600);

	add_parents(cpio, name);
	archive_entry_set_rdev(entry, device);
	put_header(cpio, entry);
}

void cpio_add_tree(struct cpio *cpio, const char *name, const char *folder)
{
	auto_strlist struct strlist paths = { 0 };

	if (!cpio->err)
		cpio->err = list_tree(folder, &paths);
	for (size_t i = 0; i < paths.count; i++) {
		const char *below = paths.items[i] + strlen(folder);
		auto_free char *inside = xasprintf("%s/%s", name, below + strspn(below, "/"));

		if (is_file(paths.items[i]))
			cpio_add_file(cpio, inside, 0644, paths.items[i]);
	}
}

int cpio_close(struct cpio *cpio)
{
	int err;

	check(cpio, archive_write_close(cpio->archive) == ARCHIVE_OK);
	err = cpio->err;
	archive_write_free(cpio->archive);
	strlist_free(&cpio->folders);
	free(cpio->path);
	free(cpio);
	return err;
}
