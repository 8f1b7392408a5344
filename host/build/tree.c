#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <fts.h>
#include <limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

static bool holds(const char *folder, const char *name)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	return access(path, F_OK) == 0;
}

bool is_kernel_tree(const char *folder)
{
	return holds(folder, "Makefile") && holds(folder, "Kconfig") &&
	       holds(folder, "arch/x86/Kconfig");
}

/* The tests of the top Makefile: "The source tree is not clean", "cannot contain spaces". */
bool tree_is_usable(const char *tree)
{
	return !holds(tree, ".config") && !holds(tree, "include/config") &&
	       !holds(tree, "arch/x86/include/generated") && !strpbrk(tree, " \t:");
}

static bool matches_any(const char *name, const char *const *patterns)
{
	while (*patterns && fnmatch(*patterns, name, 0))
		patterns++;
	return *patterns;
}

/* What a build in the tree, an editor or git leaves there. "make mrproper" knows the rest. */
static bool is_litter(const FTSENT *entry)
{
	static const char *const anywhere[] = { "*.o", "*.ko", ".*.cmd", ".*.sw?", "*~", NULL };
	static const char *const at_the_top[] = { ".git", "vmlinux*", ".tmp_*", "*.img", NULL };

	if (entry->fts_level == 1 && matches_any(entry->fts_name, at_the_top))
		return true;
	if (entry->fts_info == FTS_D)
		return holds(entry->fts_path, ".config") || holds(entry->fts_path, CACHE_TAG);
	return matches_any(entry->fts_name, anywhere);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
	return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* visit() gets the path below the tree, and returns 1 to pass over what a folder holds. */
static int walk(const char *tree, int (*visit)(const FTSENT *entry, const char *name, void *data),
		void *data)
{
	char *const roots[] = { (char *)tree, NULL };
	FTS *fts = fts_open(roots, FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, by_name);
	FTSENT *entry;
	int result = 0;

	if (!fts)
		return fail("can't read %s: %s", tree, strerror(errno));
	while (result >= 0 && (entry = fts_read(fts))) {
		if (entry->fts_errno)
			result = fail("can't read %s: %s", entry->fts_path,
				      strerror(entry->fts_errno));
		else if (stop_asked())
			result = -EINTR;
		else if (entry->fts_level == 0 || entry->fts_info == FTS_DP)
			result = 0;
		else
			result = is_litter(entry)
					 ? 1
					 : visit(entry, entry->fts_path + strlen(tree), data);
		if (result > 0)
			fts_set(fts, entry, FTS_SKIP);
	}
	fts_close(fts);
	return result < 0 ? result : 0;
}

/* People keep sweep files, results and notes at the top of a tree, and those change no kernel. */
static bool is_source_at_the_top(const FTSENT *entry)
{
	static const char *const names[] = { "Makefile", "Kbuild",	  "Kconfig",
					     "include",	 "localversion*", NULL };

	return matches_any(entry->fts_name, names) || holds(entry->fts_path, "Makefile") ||
	       holds(entry->fts_path, "Kbuild") || holds(entry->fts_path, "Kconfig");
}

static int stamp_entry(const FTSENT *entry, const char *name, void *stamp)
{
	struct stat status = *entry->fts_statp;

	if (entry->fts_level == 1 && !is_source_at_the_top(entry))
		return 1;
	if (entry->fts_info == FTS_SL)
		stat(entry->fts_path, &status);
	if (S_ISDIR(status.st_mode))
		return 0;
	fingerprint_add_text(stamp, name);
	fingerprint_add(stamp, &status.st_size, sizeof(status.st_size));
	fingerprint_add(stamp, &status.st_mtim, sizeof(status.st_mtim));
	return 0;
}

int tree_stamp(const char *tree, struct fingerprint *stamp)
{
	return walk(tree, stamp_entry, stamp);
}

struct copying {
	const char *to;
	bool links;
};

/* These two return 0, or -1 with errno set. */
static int copy_contents(const FTSENT *entry, const char *path)
{
	const struct timespec times[] = { entry->fts_statp->st_atim, entry->fts_statp->st_mtim };
	auto_close int in = open(entry->fts_path, O_RDONLY | O_CLOEXEC);
	auto_close int out = in < 0 ? -1
				    : open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
					   (entry->fts_statp->st_mode & ACCESSPERMS) | S_IWUSR);
	ssize_t sent = -1;

	while (out >= 0 && (sent = sendfile(out, in, NULL, GIB)) > 0)
		;
	return sent < 0 ? -1 : futimens(out, times);
}

static int copy_symlink(const FTSENT *entry, const char *path)
{
	char target[PATH_MAX] = "";

	return readlink(entry->fts_path, target, sizeof(target) - 1) < 0 ? -1
									 : symlink(target, path);
}

static int copy_entry(const FTSENT *entry, const char *name, void *data)
{
	const struct copying *copying = data;
	auto_free char *path = xasprintf("%s%s", copying->to, name);
	int result = 0;

	if (entry->fts_info == FTS_D)
		result = mkdir(path, ACCESSPERMS);
	else if (entry->fts_info == FTS_SL)
		result = copy_symlink(entry, path);
	else if (entry->fts_info == FTS_F && (!copying->links || link(entry->fts_path, path)))
		result = copy_contents(entry, path);
	return result ? fail("can't copy %s to %s: %s", entry->fts_path, path, strerror(errno)) : 0;
}

int tree_copy(const char *from, const char *to, bool links)
{
	int err = make_folders(to);

	return err ? err : walk(from, copy_entry, &(struct copying){ to, links });
}
