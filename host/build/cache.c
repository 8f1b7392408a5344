#include "host/base/base.h"
#include "host/build/build.h"
#include "lib/clock.h"

#include <fcntl.h>
#include <pwd.h>
#include <sys/file.h>

#define ID_LENGTH 16
#define RETRY_NS (200 * NS_PER_MS)

static const char *variable(const char *name)
{
	const char *value = getenv(name);

	return value && *value ? value : NULL;
}

static char *cache_root(void)
{
	const char *own = variable("BOOTVET_CACHE"), *shared = variable("XDG_CACHE_HOME");
	const struct passwd *user = variable("HOME") ? NULL : getpwuid(geteuid());
	const char *home = user ? user->pw_dir : variable("HOME");

	if (own)
		return xstrdup(own);
	return shared ? xasprintf("%s/bootvet", shared)
		      : xasprintf("%s/.cache/bootvet", home ? home : "");
}

char *cache_path(const char *name)
{
	auto_free char *root = cache_root(), *here = *root == '/' ? NULL : get_current_dir_name();

	return xasprintf("%s%s%s/builds/%s", here ? here : "", here ? "/" : "", root, name);
}

char *cache_path_of_caller(const char *name)
{
	const char *caller = geteuid() == 0 ? variable("SUDO_USER") : NULL;
	const struct passwd *user = caller ? getpwnam(caller) : NULL;

	return user ? xasprintf("%s/.cache/bootvet/builds/%s", user->pw_dir, name) : NULL;
}

int cache_lock(void)
{
	auto_free char *tag = cache_path(CACHE_TAG), *folder = folder_of(tag);
	int fd;

	if (strpbrk(folder, " \t:"))
		return fail(
			"the kernel's Makefile can't build in %s, which holds a space or a colon; "
			"set BOOTVET_CACHE to another folder",
			folder);
	if (!is_file(tag) && put_text(tag, "Signature: 8a477f597d28d172789f06886806bc55\n"))
		return failure();
	fd = open(tag, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return fail("can't write to %s: %s; set BOOTVET_CACHE to another folder", folder,
			    strerror(errno));
	for (bool told = false; flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK; told = true) {
		if (stop_asked()) {
			close(fd);
			return -EINTR;
		}
		if (!told)
			progress("Waiting for another bootvet that builds in %s", folder);
		sleep_ns(RETRY_NS);
	}
	return fd;
}

/* Only what bootvet itself puts there. */
static bool is_prunable(const char *name, const struct strlist *kept)
{
	size_t length = strspn(name, "0123456789abcdef");
	auto_free char *id = xasprintf("%.*s", (int)length, name);

	if (streq(name, "sources") || streq(name, "kconfig"))
		return true;
	return length == ID_LENGTH && (!name[length] || name[length] == '.') &&
	       !strlist_has(kept, id);
}

int cache_prune(const struct strlist *kept)
{
	auto_close int lock = cache_lock();
	auto_free char *folder = cache_path("");
	auto_closedir DIR *entries = lock < 0 ? NULL : opendir(folder);

	for (const struct dirent *entry; entries && !stop_asked() && (entry = readdir(entries));) {
		auto_free char *path = cache_path(entry->d_name);

		if (is_prunable(entry->d_name, kept))
			remove_tree(path);
	}
	return lock < 0 ? lock : 0;
}
