#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"

#include <inttypes.h>
#include <lzma.h>
#include <sys/stat.h>

/* What depmod and libkmod read. A package's own indexes could name any file, so they stay out. */
static const char *const lists[] = { "modules.builtin", "modules.builtin.modinfo",
				     "modules.order" };

/* What a folder of the cache is made from. */
struct origin {
	const char *kernel, *release;
	const struct strlist *files;
};

/* Named as a build is, so that it is pruned with them. */
static char *cached_path(const char *cache, const struct strlist *files, const char *kind)
{
	uint64_t hash = 0;

	for (size_t i = 0; i < files->count; i++) {
		auto_free char *real = realpath(files->items[i], NULL), *state = NULL;
		struct stat status = { 0 };

		stat(files->items[i], &status);
		state = xasprintf("%s %ju %jd %jd.%ld", real ? real : "", (uintmax_t)status.st_ino,
				  (intmax_t)status.st_size, (intmax_t)status.st_ctim.tv_sec,
				  status.st_ctim.tv_nsec);
		hash = lzma_crc64((const uint8_t *)state, strlen(state) + 1, hash);
	}
	return xasprintf("%s/%016" PRIx64 ".%s", cache, hash, kind);
}

/* The folder gets its name only once it is whole. Of two processes, the first one's stays. */
static int make_once(const char *folder, const struct origin *origin,
		     int (*fill)(const struct origin *origin, const char *folder))
{
	auto_free char *cache = folder_of(folder), *partial = xasprintf("%s-XXXXXX", folder);
	int err;

	if (is_folder(folder))
		return 0;
	if (make_folders(cache))
		return failure();
	if (!mkdtemp(partial))
		return fail("can't write to %s: %s; set BOOTVET_CACHE to another folder", cache,
			    strerror(errno));
	err = fill(origin, partial);
	if (!err && rename(partial, folder) && !is_folder(folder))
		err = fail("can't make %s: %s", folder, strerror(errno));
	remove_tree(partial);
	return err;
}

static int put_in(const char *folder, const char *name, const void *data, size_t size)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	return put_file(path, data, size);
}

static int fill_image(const struct origin *origin, const char *folder)
{
	auto_image const struct kernel_image *image = kernel_open_bootable(origin->kernel);

	if (!image || put_in(folder, "bzImage", image->bzimage.data, image->bzimage.size))
		return failure();
	return image->config ? put_in(folder, "config", image->config, strlen(image->config)) : 0;
}

/* The config came with the image, so it is believed as it is in the package. */
static int inspect_unpacked(const char *folder, const char *bzimage, struct kernel_info *info)
{
	auto_free char *config = xasprintf("%s/config", folder);

	if (kernel_inspect(bzimage, info))
		return failure();
	return info->config || !is_file(config) ? 0 : config_read(config, &info->config);
}

/* FORMAT_BZIMAGE only for a plain one. */
static int read_format(const char *file, enum format *format)
{
	auto_blob struct blob bytes = { 0 };

	if (blob_map(file, &bytes))
		return failure();
	*format = package_format(blob_bytes(&bytes));
	if (*format == FORMAT_OTHER)
		*format = format_identify(blob_bytes(&bytes)).format;
	return 0;
}

int unpack_image(const char *kernel, const char *cache, struct kernel_info *info, char **bzimage)
{
	auto_free char *file = tree_image(kernel), *folder = NULL;
	auto_split struct split split = { 0 };
	enum format format = FORMAT_OTHER;

	if (file && read_format(file, &format))
		return failure();
	if (!format_is_package(format) && kernel_inspect(kernel, info))
		return failure();
	if (format == FORMAT_BZIMAGE) {
		*bzimage = xstrdup(file);
		return 0;
	}
	split_find(file, &split);
	folder = cached_path(cache, &split.packages, "image");
	if (make_once(folder, &(struct origin){ .kernel = kernel }, fill_image))
		return failure();
	*bzimage = xasprintf("%s/bzImage", folder);
	return format_is_package(format) ? inspect_unpacked(folder, *bzimage, info) : 0;
}

static bool is_list(const char *name)
{
	for (size_t i = 0; i < ARRAY_SIZE(lists); i++)
		if (streq(name, lists[i]))
			return true;
	return false;
}

static int check_stays_inside(const char *kernel, const char *name)
{
	auto_free char *path = xasprintf("/%s/", name);

	if (strstr(path, "/../"))
		return fail("%s has a module whose path leads out of its folder, %s; check where "
			    "it came from",
			    kernel, name);
	return 0;
}

/* Only regular files are written, so no later name can lead through a link. */
static int unpack_package(const char *path, const char *release, const char *folder)
{
	auto_package struct package *package = package_open(path);
	int more = package ? 1 : failure();
	const char *name;

	while (more > 0 && (more = package_next(package, &name)) > 0) {
		const char *below = package_below_release(name, release);
		auto_blob struct blob file = { 0 };

		if (stop_asked())
			return -EINTR;
		if (!below && package_below_modules(name) && is_module_name(name))
			return fail("%s holds %s, but its kernel is %s; set modules to this "
				    "kernel's folder, or to none",
				    path, name, release);
		if (!below || !(is_module_name(below) || is_list(below)))
			continue;
		if (check_stays_inside(path, name) ||
		    package_read(package, LARGEST_MODULE, &file) ||
		    put_in(folder, below, file.data, file.size))
			return failure();
	}
	return more;
}

static char *release_folder(const char *root, const char *release)
{
	return xasprintf("%s/lib/modules/%s", root, release);
}

static int fill_from_packages(const struct origin *origin, const char *root)
{
	auto_free char *folder = release_folder(root, origin->release);
	int err = 0;

	progress("Unpacking the modules of %s", origin->release);
	for (size_t i = 0; i < origin->files->count && !err; i++)
		err = unpack_package(origin->files->items[i], origin->release, folder);
	return err || !is_folder(folder) ? err : modules_folder_index(root, origin->release);
}

static int link_module(const char *tree, const char *module, const char *folder)
{
	auto_free char *from = xasprintf("%s/%s", tree, module), *real = realpath(from, NULL);
	auto_free char *to = xasprintf("%s/kernel/%s", folder, module), *above = folder_of(to);

	if (check_stays_inside(tree, module))
		return failure();
	if (!real || !is_file(real))
		return fail("%s is not built; run \"make modules\" there, or set modules to none",
			    from);
	if (make_folders(above))
		return failure();
	if (symlink(real, to) && errno != EEXIST)
		return fail("can't make %s: %s", to, strerror(errno));
	return 0;
}

/* Lays the modules out as "make modules_install" would, but as links. */
static int fill_from_build(const struct origin *origin, const char *root)
{
	auto_free char *folder = release_folder(root, origin->release);
	int err = 0;

	for (size_t i = 0; i < origin->files->count && !err; i++)
		err = link_module(origin->kernel, origin->files->items[i], folder);
	for (size_t i = 0; i < ARRAY_SIZE(lists) && !err; i++) {
		auto_free char *from = xasprintf("%s/%s", origin->kernel, lists[i]);
		auto_free char *to = xasprintf("%s/%s", folder, lists[i]);

		err = is_file(from) ? copy_file(from, to) : 0;
	}
	return err ? err : modules_folder_index(root, origin->release);
}

static int modules_of_build(const char *tree, const char *cache, const struct kernel_info *info,
			    char **root)
{
	auto_strlist struct strlist modules = { 0 }, files = { 0 };
	auto_free char *image = tree_image(tree);

	if (!tree_list_modules(tree, info->config, &modules))
		return fail("the modules of %s are not built; run \"make modules\" there, or set "
			    "modules to none",
			    tree);
	if (!modules.count)
		return 0;
	xadd(&files, image ? image : tree);
	for (size_t i = 0; i < modules.count; i++)
		xaddf(&files, "%s/%s", tree, modules.items[i]);
	*root = cached_path(cache, &files, "modules");
	return make_once(*root, &(struct origin){ tree, info->release, &modules }, fill_from_build);
}

static int modules_of_package(const char *package, const char *cache, const char *release,
			      char **root)
{
	auto_split struct split split = { 0 };

	split_find(package, &split);
	if (split.missing)
		return fail("%s is one part of a kernel, and %s", package, split.missing);
	*root = cached_path(cache, &split.packages, "modules");
	return make_once(*root, &(struct origin){ package, release, &split.packages },
			 fill_from_packages);
}

int unpack_modules(const char *kernel, const char *cache, const struct kernel_info *info,
		   char **folder)
{
	auto_free char *file = tree_image(kernel), *root = NULL, *unpacked = NULL;
	enum format format;
	int err = 0;

	*folder = NULL;
	if (!file || read_format(file, &format))
		return failure();
	if (tree_is_build(kernel))
		err = modules_of_build(kernel, cache, info, &root);
	else if (format_is_package(format))
		err = modules_of_package(file, cache, info->release, &root);
	else
		*folder = modules_folder_near(file, info->release);
	unpacked = root && !err ? release_folder(root, info->release) : NULL;
	if (unpacked && is_folder(unpacked))
		*folder = xstrdup(unpacked);
	return err;
}
