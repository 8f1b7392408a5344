#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#include <sys/stat.h>

#define TUNE_PREFIX "tune."

/* What is known of one kernel file, which several variants may share. */
struct opened {
	const char *path; /* as the sweep names it */
	char *bzimage;
	struct kernel_info info;
	struct fingerprint fingerprint;
	/* Of the last modules folder that was checked against it. */
	char *surveyed;
	uint64_t module_bytes;
	struct fingerprint modules;
};

static char *cache_folder(void)
{
	auto_free char *tag = cache_path(CACHE_TAG);

	return folder_of(tag);
}

static int open_kernel(const char *path, struct opened *kernel)
{
	auto_free char *cache = cache_folder();
	int err;

	kernel->path = path;
	if (access(path, F_OK))
		return fail("the kernel %s does not exist; correct the path, which is relative to "
			    "the sweep file",
			    path);
	err = unpack_image(path, cache, &kernel->info, &kernel->bzimage);
	return err ? err : fingerprint_add_file(&kernel->fingerprint, kernel->bzimage);
}

static int add_named_file(struct fingerprint *fingerprint, const char *name, const char *path)
{
	struct fingerprint file = { 0 };
	int err = fingerprint_add_file(&file, path);

	fingerprint_add_text(fingerprint, name);
	fingerprint_add(fingerprint, &file, sizeof(file));
	return err;
}

static void stamp_files(struct fingerprint *stamp, const struct strlist *paths)
{
	for (size_t i = 0; i < paths->count; i++) {
		struct stat status = { 0 };

		stat(paths->items[i], &status);
		fingerprint_add(stamp, &status.st_ino, sizeof(status.st_ino));
		fingerprint_add(stamp, &status.st_size, sizeof(status.st_size));
		fingerprint_add(stamp, &status.st_mtim, sizeof(status.st_mtim));
	}
}

int candidate_confirm(const struct candidate *candidate, const char *kernel_copy)
{
	struct fingerprint kernel = { 0 }, stamp = { 0 };
	int err = fingerprint_add_file(&kernel, kernel_copy);
	auto_free char *id = fingerprint_text(&kernel);

	if (err)
		return err;
	stamp_files(&stamp, &candidate->module_files);
	stamp_files(&stamp, &candidate->firmware_files);
	if (streq(id, candidate->kernel_id) && stamp.hash == candidate->stamp.hash)
		return 0;
	return fail("the %s of variant %s changed while bootvet was packing; try again",
		    streq(id, candidate->kernel_id) ? "modules or firmware" : "kernel",
		    candidate->variant->name);
}

static int survey_modules(const struct candidate *candidate, struct opened *kernel)
{
	int err = modules_folder_survey(candidate->modules, candidate->release,
					&kernel->module_bytes);

	free(kernel->surveyed);
	kernel->surveyed = xstrdup(candidate->modules);
	kernel->modules = (struct fingerprint){ 0 };
	for (size_t i = 0; i < candidate->module_files.count && !err; i++) {
		const char *path = candidate->module_files.items[i];

		err = add_named_file(&kernel->modules, basename(path), path);
	}
	return err;
}

static int open_modules(struct candidate *candidate, const char *named, struct opened *kernel)
{
	auto_free char *cache = cache_folder();
	int err = 0;

	if (named && !*named)
		return 0;
	if (!candidate->release)
		return named ? fail("%s doesn't say which release it is, so it can't take modules; "
				    "remove this line",
				    kernel->path)
			     : 0;
	if (named)
		candidate->modules = modules_folder_at(named, candidate->release);
	else if (unpack_modules(kernel->path, cache, &kernel->info, &candidate->modules))
		return failure();
	if (!candidate->modules)
		return named ? -EINVAL : 0;

	candidate_list_modules(candidate);
	stamp_files(&candidate->stamp, &candidate->module_files);
	if (!kernel->surveyed || !streq(kernel->surveyed, candidate->modules))
		err = survey_modules(candidate, kernel);
	section_set_number(&candidate->settings, "module_bytes", kernel->module_bytes);
	return err;
}

static int take_id(struct candidate *candidate, const struct opened *kernel)
{
	const struct variant *variant = candidate->variant;
	const struct fingerprint none = { 0 };
	auto_strlist struct strlist tunes = { 0 };
	struct fingerprint id = { 0 };
	int err = 0;

	fingerprint_add_text(&id, candidate->kernel_id);
	fingerprint_add(&id, candidate->module_files.count ? &kernel->modules : &none,
			sizeof(none));
	for (size_t i = 0; i < candidate->firmware_files.count && !err; i++)
		err = add_named_file(&id, candidate->firmware_names.items[i],
				     candidate->firmware_files.items[i]);
	fingerprint_add_text(&id, variant->keys.cmdline);
	for (size_t i = 0; i < variant->keys.add_modules.count; i++)
		fingerprint_add_text(&id, variant->keys.add_modules.items[i]);
	for (size_t i = 0; i < variant->section.count; i++) {
		const struct sweep_value *value = &variant->section.values[i];

		if (starts_with(value->key, TUNE_PREFIX))
			xaddf(&tunes, "%s=%s", value->key, value->value);
	}
	strlist_sort(&tunes);
	for (size_t i = 0; i < tunes.count; i++)
		fingerprint_add_text(&id, tunes.items[i]);
	candidate->id = fingerprint_text(&id);
	section_set(&candidate->settings, "id", candidate->id);
	return err;
}

static int open_candidate(const struct sweep *sweep, const struct candidate_origin *origin,
			  struct candidate *candidate, struct opened *kernel)
{
	const struct sweep_section *section = &candidate->variant->section;
	const struct kernel_info *info = &kernel->info;
	int err = 0;

	sweep_place(sweep, section, "kernel");
	if (!kernel->path)
		err = open_kernel(origin->kernel, kernel);
	if (err)
		return err;
	if (info->release && (strchr(info->release, '/') || info->release[0] == '.'))
		return fail("%s has the release \"%s\", which can't name a folder; change "
			    "CONFIG_LOCALVERSION",
			    origin->kernel, info->release);
	candidate->kernel = xstrdup(kernel->bzimage);
	candidate->kernel_id = fingerprint_text(&kernel->fingerprint);
	candidate->release = info->release ? xstrdup(info->release) : NULL;
	candidate->config = info->config ? xstrdup(info->config) : NULL;
	candidate->cmdline_max = info->cmdline_max;
	candidate->efi_stub = info->efi_stub;
	section_set(&candidate->settings, "kernel_id", candidate->kernel_id);
	section_set_number(&candidate->settings, "kernel_bytes", kernel->fingerprint.bytes);

	if (section_has(section, "modules"))
		sweep_place(sweep, section, "modules");
	err = open_modules(candidate, origin->modules, kernel);
	sweep_place(sweep, section, "firmware");
	if (!err)
		err = candidate_list_firmware(candidate);
	stamp_files(&candidate->stamp, &candidate->firmware_files);
	return err ? err : take_id(candidate, kernel);
}

int candidates_read_files(const struct sweep *sweep, const struct candidate_origin *origins,
			  struct candidate *candidates)
{
	auto_free struct opened *kernels = xcalloc(sweep->variant_count, sizeof(*kernels));
	int err = 0;

	for (uint32_t i = 0; i < sweep->variant_count && !err; i++) {
		struct opened *kernel = kernels;

		if (!origins[i].kernel)
			continue;
		while (kernel->path && !streq(kernel->path, origins[i].kernel))
			kernel++;
		err = stop_asked() ? -EINTR
				   : open_candidate(sweep, &origins[i], &candidates[i], kernel);
	}
	message_place(NULL, 0);
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		kernel_info_free(&kernels[i].info);
		free(kernels[i].bzimage);
		free(kernels[i].surveyed);
	}
	return err;
}
