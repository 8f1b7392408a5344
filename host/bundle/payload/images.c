#include "host/base/base.h"
#include "host/bundle/payload/private.h"
#include "lib/cmdline.h"

#include <inttypes.h>

struct gathering {
	const struct sweep *sweep;
	const struct payload *load;
	struct sweep_section *settings;
	struct strlist excluded;
	char *packages; /* the folder in which they are unpacked, or NULL */
};

/* Fills one image. Errors of the writer's are left to it. */
typedef int filler(struct gathering *gathering, struct payload_writer *writer);

/* Messages then name that key's line. */
static const struct load_keys *keys_at(const struct gathering *gathering, const char *key)
{
	sweep_place(gathering->sweep, &gathering->load->section, key);
	return &gathering->load->keys;
}

static int add_root(struct gathering *gathering, struct payload_writer *writer)
{
	const char *root = keys_at(gathering, "root")->root;

	if (is_folder(root))
		payload_writer_add_path(writer, "", root);
	else if (is_file(root))
		payload_writer_add_archive(writer, "", root);
	else if (*root)
		return fail("the root %s does not exist; name a folder or a tar archive", root);
	return 0;
}

static int add_packages(struct gathering *gathering, struct payload_writer *writer)
{
	auto_strlist struct strlist argv = { 0 }, lines = { 0 };
	auto_free char *script = NULL, *output = NULL, *errors = NULL;
	const struct strlist *names = &keys_at(gathering, "packages")->packages;
	int err;

	if (!names->count)
		return 0;
	script = find_part("tools/debian-root.sh");
	if (!script)
		return -ENOENT;
	progress("Gathering Debian's packages for %s", gathering->load->name);
	xadd(&argv, script);
	for (size_t i = 0; i < names->count; i++)
		xadd(&argv, names->items[i]);
	err = tool_ask_with_errors((const char *const *)argv.items, &output, &errors);
	if (stop_asked())
		return -EINTR;
	xsplit(&lines, err || !*output ? errors : output, "\n");
	if (err || !*output || !lines.count) {
		auto_free char *said = xjoin(&lines, "\n  ");

		return fail("can't unpack the packages:\n  %s", said);
	}
	gathering->packages = xstrdup(lines.items[lines.count - 1]);
	payload_writer_add_path(writer, "", gathering->packages);
	return 0;
}

/*
 * The key tells the target where their libraries are, if the dynamic loader would not look there.
 */
static void write_programs(struct gathering *gathering, const struct payload_programs *programs,
			   struct payload_writer *writer, const char *key)
{
	auto_free char *folders = xjoin(&programs->folders, ":");

	payload_programs_write(programs, writer);
	if (*folders)
		section_set(gathering->settings, key, folders);
}

static int add_programs(struct gathering *gathering, struct payload_writer *writer)
{
	CLEANUP(payload_programs_free) struct payload_programs programs = { 0 };
	auto_strlist struct strlist names = { 0 };
	const struct strlist *files = &keys_at(gathering, "files")->files;
	auto_free char *folder = folder_of(gathering->sweep->path);
	int err = 0;

	/* With a root or packages, a program among the files is meant for their libraries. */
	for (size_t i = 0;
	     !gathering->packages && !*gathering->load->keys.root && i < files->count && !err; i++)
		err = payload_programs_add_needs(&programs, files->items[i]);
	cmdline_words(keys_at(gathering, "programs")->programs, &names);
	for (size_t i = 0; i < names.count && !err; i++)
		err = payload_programs_add(&programs, names.items[i], folder);
	if (err)
		return err;
	write_programs(gathering, &programs, writer, "library_path");
	return 0;
}

static int add_files(struct gathering *gathering, struct payload_writer *writer)
{
	const struct strlist *files = &keys_at(gathering, "files")->files;
	auto_strlist struct strlist names = { 0 };

	payload_writer_level_modes(writer);
	for (size_t i = 0; i < files->count; i++) {
		auto_free char *path = xstrdup(files->items[i]);
		auto_free char *name = NULL;

		for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--)
			path[end - 1] = '\0';
		if (!is_file(path) && !is_folder(path))
			return fail("there is no file or folder %s; correct the path", path);
		if (streq(basename(path), "..") || !*basename(path))
			return fail("%s has no name to go by in " PAYLOAD_WORK "; write one", path);
		name = streq(basename(path), ".") ? xstrdup(PAYLOAD_WORK)
						  : xasprintf(PAYLOAD_WORK "/%s", basename(path));
		if (strlist_has(&names, name))
			return fail("two of the files would be %s; rename one", name);
		xadd(&names, name);
		payload_writer_add_path(writer, name, path);
	}
	return 0;
}

static int add_archives(struct gathering *gathering, struct payload_writer *writer)
{
	const struct strlist *paths = &keys_at(gathering, "unpack")->unpack;

	for (size_t i = 0; i < paths->count; i++) {
		const char *path = paths->items[i];
		auto_free char *packaged = xasprintf(
			"%s%s", gathering->packages && *path == '/' ? gathering->packages : "",
			path);

		if (!is_file(packaged) && !is_file(path))
			return fail("there is no archive %s; correct the path", path);
		progress("Unpacking %s for %s", basename(path), gathering->load->name);
		payload_writer_add_archive(writer, PAYLOAD_WORK,
					   is_file(packaged) ? packaged : path);
	}
	return 0;
}

static int add_mkfs(struct gathering *gathering, struct payload_writer *writer)
{
	CLEANUP(payload_programs_free) struct payload_programs programs = { 0 };

	if (!streq(keys_at(gathering, "scratch")->scratch, "ext4"))
		return 0;
	if (payload_programs_add(&programs, "mke2fs", "/sbin"))
		return fail("scratch = ext4 needs mke2fs; install the package e2fsprogs");
	write_programs(gathering, &programs, writer, "mkfs_library_path");
	return 0;
}

/* Loads that bring the same bytes share them: the later copy is written over. */
static struct payload_image keep(struct payloads *payloads, struct payload_image image)
{
	for (size_t i = 0; i < payloads->image_count; i++)
		if (payloads->images[i].size == image.size &&
		    payloads->images[i].digest == image.digest)
			return payloads->images[i];
	*APPEND(payloads->images, payloads->image_count) = image;
	payloads->bytes += image.size;
	return image;
}

/* Names the image at the end of that key's value. */
static int write_image(struct payloads *payloads, int fd, struct gathering *gathering, filler *fill,
		       const char *key, struct payload_bulk *bulk)
{
	struct payload_writer *writer =
		payload_writer_open(fd, payloads->bytes, &gathering->excluded);
	const char *earlier = section_get(gathering->settings, key, "");
	struct payload_image image;
	int err = fill(gathering, writer), closed = payload_writer_close(writer, &image, bulk);
	auto_free char *value = NULL;

	if (err || closed || !image.size)
		return err ? err : closed;
	image = keep(payloads, image);
	value = xasprintf("%s%s%" PRIu64 ":%" PRIu64 ":0x%016" PRIx64, earlier, *earlier ? " " : "",
			  image.offset, image.size, image.digest);
	section_set(gathering->settings, key, value);
	return 0;
}

static void read_excluded(struct gathering *gathering)
{
	auto_strlist struct strlist patterns = { 0 };

	cmdline_words(keys_at(gathering, "exclude")->exclude, &patterns);
	for (size_t i = 0; i < patterns.count; i++) {
		const char *pattern = patterns.items[i];
		int length = (int)strlen(pattern);

		xaddf(&gathering->excluded, "%s%.*s", *pattern == '/' ? "" : PAYLOAD_WORK "/",
		      length && pattern[length - 1] == '/' ? length - 1 : length, pattern);
	}
}

int payload_images_write(struct payloads *payloads, int fd, const struct sweep *sweep, size_t index,
			 struct payload_bulk *bulk)
{
	/* Of two images that hold a path, the first wins: a root keeps its own C library. */
	static filler *const fillers[] = { add_root, add_packages, add_programs, add_files,
					   add_archives };
	struct gathering gathering = { sweep, &sweep->payloads[index],
				       .settings = &payloads->loads[index].settings };
	int err = write_image(payloads, fd, &gathering, add_mkfs, "mkfs_image",
			      &(struct payload_bulk){ 0 });

	read_excluded(&gathering);
	for (size_t i = 0; i < ARRAY_SIZE(fillers) && !err; i++)
		err = write_image(payloads, fd, &gathering, fillers[i], "images", bulk);
	strlist_free(&gathering.excluded);
	free(gathering.packages);
	return err;
}
