#include "host/base/base.h"
#include "lib/io.h"

#include <fcntl.h>
#include <fts.h>
#include <ftw.h>
#include <libgen.h>
#include <sys/stat.h>

bool is_folder(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool is_file(const char *path)
{
	struct stat status;

	return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

char *folder_of(const char *path)
{
	auto_free char *copy = xstrdup(path);

	return xstrdup(dirname(copy));
}

int make_folders(const char *path)
{
	auto_free char *partial = xasprintf("%s/", path);

	for (char *slash = partial; (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		if (!is_folder(partial) && mkdir(partial, 0777) && !is_folder(partial))
			return fail("can't make the folder %s: %s", partial,
				    errno == EEXIST ? "a file has that name" : strerror(errno));
		*slash = '/';
	}
	return 0;
}

int put_file(const char *path, const void *data, size_t size)
{
	auto_free char *folder = folder_of(path);
	auto_close int fd = -1;
	int err = make_folders(folder);

	if (err)
		return err;
	fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
	err = fd < 0 ? -errno : write_all(fd, data, size);
	return err ? fail("can't write %s: %s", path, strerror(-err)) : 0;
}

int put_text(const char *path, const char *text)
{
	return put_file(path, text, strlen(text));
}

int copy_file(const char *from, const char *to)
{
	auto_free char *data = NULL;
	size_t size = 0;
	int err = read_file(from, 4 * GIB, &data, &size);

	return err ? fail("can't read %s: %s", from, strerror(-err)) : put_file(to, data, size);
}

static int compare_entries(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

int list_tree(const char *root, struct strlist *paths)
{
	char *const roots[] = { (char *)root, NULL };
	FTS *tree = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, compare_entries);
	const FTSENT *entry;
	int err = 0;

	if (!tree)
		return fail("can't read %s: %s", root, strerror(errno));
	while (!err && (entry = fts_read(tree))) {
		if (entry->fts_errno)
			err = fail("can't read %s: %s", entry->fts_path,
				   strerror(entry->fts_errno));
		else if (entry->fts_level > 0 && entry->fts_info != FTS_DP)
			xadd(paths, entry->fts_path);
	}
	fts_close(tree);
	return err;
}

char *temporary_create(void)
{
	const char *base = getenv("TMPDIR");
	auto_free char *path = xasprintf("%s/bootvet-XXXXXX", base && *base ? base : "/tmp");

	if (mkdtemp(path))
		return realpath(path, NULL);
	fail("can't make a folder like %s: %s; set TMPDIR", path, strerror(errno));
	return NULL;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	remove(path);
	return 0;
}

void remove_tree(const char *path)
{
	nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

void temporary_remove(char **path)
{
	if (*path)
		remove_tree(*path);
	free(*path);
	*path = NULL;
}
