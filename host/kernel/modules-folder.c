#include "host/base/base.h"
#include "host/kernel/kernel.h"

#include <fnmatch.h>
#include <sys/stat.h>

static char *folder_below(const char *root, const char *release)
{
	static const char *const places[] = { "lib/modules/", "usr/lib/modules/", "modules/",
					      "modules/lib/modules/" };

	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		char *folder = xasprintf("%s/%s%s", root, places[i], release);

		if (is_folder(folder))
			return folder;
		free(folder);
	}
	return NULL;
}

static bool holds_lists(const char *folder)
{
	auto_free char *order = xasprintf("%s/modules.order", folder);
	auto_free char *dependencies = xasprintf("%s/modules.dep", folder);

	return is_file(order) || is_file(dependencies);
}

char *modules_folder_near(const char *kernel, const char *release)
{
	auto_free char *real = realpath(kernel, NULL);
	auto_free char *named = folder_of(kernel), *beside = folder_of(real ? real : kernel);
	auto_free char *above = folder_of(beside);
	const char *const roots[] = { named, beside, above, "" };
	char *folder = NULL;

	/* Arch and Fedora keep the kernel among its modules. */
	if (streq(basename(beside), release) && holds_lists(beside))
		return xstrdup(beside);
	for (size_t i = 0; i < ARRAY_SIZE(roots) && !folder; i++)
		folder = folder_below(roots[i], release);
	return folder;
}

char *modules_folder_at(const char *path, const char *release)
{
	auto_free char *inside = xasprintf("%s/%s", path, release);
	char *folder = is_folder(inside) ? xstrdup(inside) : folder_below(path, release);

	if (folder)
		return folder;
	if (!is_folder(path))
		fail("the modules folder %s %s; name the lib/modules/%s that \"make "
		     "modules_install\" made",
		     path, access(path, F_OK) ? "does not exist" : "is no folder", release);
	else
		folder = xstrdup(path);
	return folder;
}

int module_check_release(const char *path, const void *data, size_t size, const char *release)
{
	static const char field[] = "vermagic=";
	const char *end = (const char *)data + size;
	const char *built_for = memmem(data, size, field, strlen(field));
	const char *space = built_for ? memchr(built_for, ' ', (size_t)(end - built_for)) : NULL;
	size_t length;

	if (!space || memcmp(data, "\177ELF", 4) != 0)
		return fail("%s is damaged, or no module; install the modules again", path);
	built_for += strlen(field);
	length = (size_t)(space - built_for);
	if (length == strlen(release) && memcmp(built_for, release, length) == 0)
		return 0;
	return fail("%s is a module of the release %.*s, but the kernel is %s; set modules to this "
		    "kernel's folder, or to none",
		    path, (int)(length < 80 ? length : 80), built_for, release);
}

bool is_module_name(const char *name)
{
	static const char *const patterns[] = { "*.ko", "*.ko.xz", "*.ko.zst", "*.ko.gz" };

	for (size_t i = 0; i < ARRAY_SIZE(patterns); i++)
		if (fnmatch(patterns[i], name, 0) == 0)
			return true;
	return false;
}

int modules_folder_index(const char *root, const char *release)
{
	return tool_run((const char *[]){ "depmod", "-C", "/dev/null", "-b", root, release, NULL });
}

int modules_folder_survey(const char *folder, const char *release, uint64_t *bytes)
{
	auto_strlist struct strlist paths = { 0 };
	auto_free void *data = NULL;
	const char *smallest = NULL;
	off_t least = 0;
	size_t size = 0;
	int err = list_tree(folder, &paths);

	*bytes = 0;
	for (size_t i = 0; i < paths.count; i++) {
		struct stat status;

		if (!is_module_name(paths.items[i]) || stat(paths.items[i], &status))
			continue;
		*bytes += (uint64_t)status.st_size;
		if (!smallest || status.st_size < least) {
			smallest = paths.items[i];
			least = status.st_size;
		}
	}
	if (err || (!smallest && holds_lists(folder)))
		return err;
	if (!smallest)
		return fail("%s holds no modules; set modules to this kernel's folder, or to none",
			    folder);
	err = decompress_file(smallest, LARGEST_MODULE, &data, &size);
	return err ? err : module_check_release(smallest, data, size, release);
}
