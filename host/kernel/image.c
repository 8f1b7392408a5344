#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"

#include <ctype.h>
#include <fnmatch.h>
#include <sys/stat.h>

/* A vmlinux with its debug information is larger than any kernel. */
#define FILE_SIZE_MAX (8 * GIB)
/* Closed images are kept up to this: about ten of a distribution's kernels. */
#define KEPT_BYTES_MAX (640 * MIB)

struct kept_image {
	struct kernel_image image;
	struct stat status;
	unsigned int users;
	struct kept_image *next;
};

static struct kept_image *kept;

static int read_inner_bzimage(const char *path, struct bytes file, struct kernel_image *image)
{
	struct file_identity identity = format_identify(file);

	if (identity.format != FORMAT_BZIMAGE)
		return fail("the kernel in %s is %s, not an x86-64 bzImage; %s", path,
			    identity.what, identity.advice);
	image->bzimage =
		(struct blob){ .data = xreallocarray(NULL, file.size, 1), .size = file.size };
	memcpy(image->bzimage.data, file.data, file.size);
	return bzimage_read(path, file, image);
}

static int read_uki(const char *path, struct bytes file, struct kernel_image *image)
{
	struct bytes kernel;

	if (pe_section(file, ".linux", &kernel))
		return fail("%s is truncated: it ends inside its kernel; copy or build it again",
			    path);
	return read_inner_bzimage(path, kernel, image);
}

static bool matches(const char *name, const char *in_boot, const char *in_modules)
{
	const char *below = package_below_modules(name);

	return fnmatch(below ? in_modules : in_boot, below ? below : name, FNM_PATHNAME) == 0;
}

static bool names_image(const char *name)
{
	return matches(name, "boot/vmlinuz*", "*/vmlinuz*") && fnmatch("*.hmac", name, 0) != 0 &&
	       fnmatch("*.sig", name, 0) != 0;
}

/* Reads whichever of the two is still empty. */
static int search_package(const char *path, struct blob *kernel, struct blob *config)
{
	auto_package struct package *package = package_open(path);
	int more = package ? 1 : failure();
	const char *name;

	while (more > 0 && !(kernel->size && config->size) &&
	       (more = package_next(package, &name)) > 0) {
		if (!kernel->size && names_image(name) &&
		    package_read(package, KERNEL_SIZE_MAX, kernel))
			return failure();
		if (!config->size && matches(name, "boot/config-*", "*/config") &&
		    package_read(package, CONFIG_SIZE_MAX, config))
			return failure();
	}
	return more < 0 ? more : 0;
}

static int read_package(const char *path, struct kernel_image *image)
{
	auto_blob struct blob kernel = { 0 }, config = { 0 };
	auto_split struct split split = { 0 };

	split_find(path, &split);
	for (size_t i = 0; i < split.packages.count; i++)
		if (search_package(split.packages.items[i], &kernel, &config))
			return failure();
	if (!kernel.size && split.missing)
		return fail("%s holds no kernel, and %s", path, split.missing);
	if (!kernel.size)
		return fail("%s holds no boot/vmlinuz-* or lib/modules/*/vmlinuz; name the package "
			    "that has the kernel in it, or put that one in the same folder",
			    path);
	if (config.size)
		image->config = xstrdup((const char *)config.data);
	if (decompress_blob(path, KERNEL_SIZE_MAX, &kernel))
		return failure();
	if (format_identify(blob_bytes(&kernel)).format == FORMAT_UKI)
		return read_uki(path, blob_bytes(&kernel), image);
	return read_inner_bzimage(path, blob_bytes(&kernel), image);
}

/* Since Linux 6.1 there are two banners, and the first lacks the build's number and date. */
static void read_banner(struct kernel_image *image)
{
	static const char start[] = "Linux version ";
	struct bytes rest = blob_bytes(&image->elf);

	for (; (rest = bytes_find(rest, start)).data; rest = bytes_from(rest, 1)) {
		struct bytes release = bytes_from(rest, strlen(start));
		const char *number;

		if (!isdigit((int)bytes_number(release, 0, 1)))
			continue;
		free(image->banner);
		image->banner = bytes_text(rest, "");
		if (!image->release)
			image->release = bytes_text(release, " /");
		number = strstr(image->banner, ") #");
		if (number && isdigit((unsigned char)number[3]))
			return;
	}
}

static int unwrap(const char *path, struct blob *file, struct kernel_image *image)
{
	struct file_identity identity;

	image->format = package_format(blob_bytes(file));
	if (image->format != FORMAT_OTHER)
		return read_package(path, image);
	if (decompress_blob(path, FILE_SIZE_MAX, file))
		return failure();
	identity = format_identify(blob_bytes(file));
	image->format = identity.format;
	switch (identity.format) {
	case FORMAT_BZIMAGE:
		blob_move(&image->bzimage, file);
		return bzimage_read(path, blob_bytes(&image->bzimage), image);
	case FORMAT_UKI:
		return read_uki(path, blob_bytes(file), image);
	case FORMAT_VMLINUX:
	case FORMAT_MODULE:
		blob_move(&image->elf, file);
		return 0;
	default:
		return fail("%s is %s; %s", path, identity.what, identity.advice);
	}
}

static int load(const char *path, struct kernel_image *image)
{
	auto_blob struct blob file = { 0 };

	if (blob_map(path, &file) || unwrap(path, &file, image))
		return failure();
	if (image->format == FORMAT_MODULE)
		return 0;
	read_banner(image);
	if (!image->config)
		image->config = config_inside(blob_bytes(&image->elf));
	return 0;
}

static void drop(struct kept_image *entry)
{
	blob_free(&entry->image.elf);
	blob_free(&entry->image.bzimage);
	free(entry->image.release);
	free(entry->image.banner);
	free(entry->image.config);
	free(entry);
}

static bool same_time(struct timespec a, struct timespec b)
{
	return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino && a->st_size == b->st_size &&
	       same_time(a->st_ctim, b->st_ctim);
}

static const struct kernel_image *open_file(const char *path)
{
	struct kept_image *entry = kept;
	struct stat status = { 0 };
	bool exists = stat(path, &status) == 0;

	while (entry && !(exists && same_file(&entry->status, &status)))
		entry = entry->next;
	if (!entry) {
		entry = xcalloc(1, sizeof(*entry));
		if (load(path, &entry->image)) {
			drop(entry);
			return NULL;
		}
		entry->status = status;
		entry->next = kept;
		kept = entry;
	}
	entry->users++;
	return &entry->image;
}

const struct kernel_image *image_open(const char *path)
{
	auto_free char *file = tree_image(path);

	if (!file)
		fail("%s is a folder with no arch/x86/boot/bzImage; build the kernel there, or "
		     "name its image or its package",
		     path);
	return file ? open_file(file) : NULL;
}

/* A sweep goes through its kernels in the same order each time, so the first ones stay. */
void image_close(const struct kernel_image *const *image)
{
	struct kept_image **link = NULL;
	size_t total = 0;

	for (struct kept_image **at = &kept; *at; at = &(*at)->next) {
		total += (*at)->image.elf.size + (*at)->image.bzimage.size;
		if (&(*at)->image == *image)
			link = at;
	}
	if (link && --(*link)->users == 0 && total > KEPT_BYTES_MAX) {
		struct kept_image *entry = *link;

		*link = entry->next;
		drop(entry);
	}
}

void image_drop_closed(void)
{
	for (struct kept_image **at = &kept, *entry; (entry = *at);) {
		if (entry->users) {
			at = &entry->next;
			continue;
		}
		*at = entry->next;
		drop(entry);
	}
}
