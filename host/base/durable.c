#include "host/base/base.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/stat.h>

static char *partial_name(const char *path)
{
	return xasprintf("%s.bootvet-new", path);
}

/* With the rest of its file system, since FAT keeps a file's chain of clusters elsewhere. */
static int flush_folder_of(const char *path)
{
	auto_free char *folder = folder_of(path);

	return durable_flush(folder);
}

/* FAT refuses owners and modes, and has none to keep. */
static void inherit(int fd, const char *path)
{
	struct stat old;

	if (stat(path, &old))
		return;
	if (!fchown(fd, old.st_uid, old.st_gid))
		fchmod(fd, old.st_mode & ALLPERMS);
	futimens(fd, (const struct timespec[]){ old.st_atim, old.st_mtim });
}

int durable_put(const char *path, const void *data, size_t size)
{
	auto_free char *partial = partial_name(path);
	auto_close int fd =
		open(partial, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
	int err = fd < 0 ? -errno : write_all(fd, data, size);

	if (!err)
		inherit(fd, path);
	if (!err && (fsync(fd) || rename(partial, path)))
		err = -errno;
	if (!err)
		return flush_folder_of(path);
	unlink(partial);
	return fail("can't write %s: %s", path, strerror(-err));
}

static int remove_file(const char *path)
{
	struct stat status;

	/* On a read-only file system, unlink() fails even for a file that isn't there. */
	if (lstat(path, &status) && errno == ENOENT)
		return 0;
	if (unlink(path))
		return fail("can't remove %s: %s", path, strerror(errno));
	return flush_folder_of(path);
}

int durable_remove_partial(const char *path)
{
	auto_free char *partial = partial_name(path);

	return remove_file(partial);
}

int durable_remove(const char *path)
{
	int err = remove_file(path);

	return err ? err : durable_remove_partial(path);
}

int durable_flush(const char *folder)
{
	auto_close int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0 || syncfs(fd))
		return fail("can't flush %s to its disk: %s", folder, strerror(errno));
	return 0;
}
