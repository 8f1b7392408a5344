#include "host/search/keep/private.h"
#include "lib/io.h"

#include <archive.h>
#include <archive_entry.h>
#include <time.h>

#define LARGEST_FILE (2 * GIB)

static void free_writer(struct archive *const *archive)
{
	archive_write_free(*archive);
}

static int refuse(struct archive *archive)
{
	const char *reason = archive_error_string(archive);

	return fail("can't write the package: %s", reason ? reason : "an unknown error");
}

/* It holds no folders: unpacking "lib/" would replace the link that most systems have there. */
static int add_data(struct archive *archive, const char *name, const char *data, size_t size)
{
	struct archive_entry *entry = archive_entry_new();
	int status;

	archive_entry_set_pathname(entry, name);
	archive_entry_set_mode(entry, AE_IFREG | 0644);
	archive_entry_set_size(entry, (la_int64_t)size);
	archive_entry_set_mtime(entry, time(NULL), 0);
	status = archive_write_header(archive, entry);
	archive_entry_free(entry);
	return status || archive_write_data(archive, data, size) != (la_ssize_t)size
		       ? refuse(archive)
		       : 0;
}

static int add_file(struct archive *archive, const char *name, const char *path)
{
	auto_free char *data = NULL;
	size_t size = 0;
	int err = read_file(path, LARGEST_FILE, &data, &size);

	return err ? fail("can't read %s: %s", path, strerror(-err))
		   : add_data(archive, name, data, size);
}

static int add_module_file(struct archive *archive, const struct candidate *candidate,
			   const char *path)
{
	const char *below = path + strlen(candidate->modules);
	auto_free char *name =
		xasprintf("lib/modules/%s/%s", candidate->release, below + strspn(below, "/"));

	return add_file(archive, name, path);
}

/* With the lists from which depmod makes its indexes. */
static int add_modules(struct archive *archive, const struct candidate *candidate)
{
	static const char *const lists[] = { "modules.order", "modules.builtin",
					     "modules.builtin.modinfo" };
	int err = 0;

	for (size_t i = 0; i < candidate->module_files.count && !err; i++)
		err = add_module_file(archive, candidate, candidate->module_files.items[i]);
	for (size_t i = 0; i < ARRAY_SIZE(lists) && !err; i++) {
		auto_free char *path = xasprintf("%s/%s", candidate->modules, lists[i]);

		if (is_file(path))
			err = add_module_file(archive, candidate, path);
	}
	return err;
}

int package_write(const struct candidate *candidate, const char *path)
{
	CLEANUP(free_writer) struct archive *archive = archive_write_new();
	const char *release = candidate->release ? candidate->release : "bootvet";
	auto_free char *kernel = xasprintf("boot/vmlinuz-%s", release);
	auto_free char *config = xasprintf("boot/config-%s", release);
	int err;

	if (archive_write_add_filter_gzip(archive) || archive_write_set_format_gnutar(archive) ||
	    archive_write_open_filename(archive, path))
		return refuse(archive);
	err = add_file(archive, kernel, candidate->kernel);
	if (!err && candidate->config)
		err = add_data(archive, config, candidate->config, strlen(candidate->config));
	if (!err && candidate->modules)
		err = add_modules(archive, candidate);
	return !err && archive_write_close(archive) ? refuse(archive) : err;
}
