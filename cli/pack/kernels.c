#include "cli/pack/kernels.h"

#include "cli/build/cache.h"
#include "cli/kernel/modules-folder.h"
#include "cli/kernel/unpack.h"
#include "cli/pack/boot-line.h"
#include "cli/pack/fingerprint.h"
#include "cli/util/files.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "cli/util/stop.h"
#include "lib/setting.h"

#include <inttypes.h>

SETTING(modules, .key = "modules", .scope = SETTING_VARIANT, .kind = SETTING_PATH,
	.choices = "none");

/* What is known of one kernel file, which several variants may share. */
struct opened {
	const char *path; /* as the sweep names it */
	char *bzimage;
	struct kernel_info info;
	struct fingerprint fingerprint;
	char *surveyed; /* the last modules folder that was checked against it */
	uint64_t module_bytes;
};

static void set_number(struct variant *variant, const char *key, uint64_t value)
{
	auto_free char *text = xasprintf("%" PRIu64, value);

	section_set(&variant->keys, key, text);
}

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

static int open_modules(struct variant *variant, struct opened *kernel)
{
	const char *named = section_get(&variant->keys, "modules", NULL);
	auto_free char *cache = cache_folder();

	if (named && !*named)
		return 0;
	if (!variant->release)
		return named ? fail("%s doesn't say which release it is, so it can't take modules; "
				    "remove this line",
				    variant->kernel)
			     : 0;
	if (named)
		variant->modules = modules_folder_at(named, variant->release);
	else if (unpack_modules(kernel->path, cache, &kernel->info, &variant->modules))
		return failure();
	if (!variant->modules)
		return named ? -EINVAL : 0;

	if (!kernel->surveyed || !streq(kernel->surveyed, variant->modules)) {
		int err = modules_folder_survey(variant->modules, variant->release,
						&kernel->module_bytes);

		if (err)
			return err;
		free(kernel->surveyed);
		kernel->surveyed = xstrdup(variant->modules);
	}
	set_number(variant, "module_bytes", kernel->module_bytes);
	return 0;
}

static int open_variant(const struct sweep *sweep, struct variant *variant, struct opened *kernel,
			const struct loader *loader)
{
	auto_free char *id = NULL;
	int err = 0;

	sweep_place(sweep, &variant->keys, "kernel");
	if (!kernel->path)
		err = open_kernel(variant->kernel, kernel);
	if (err)
		return err;
	variant->release = kernel->info.release ? xstrdup(kernel->info.release) : NULL;
	variant->config = kernel->info.config ? xstrdup(kernel->info.config) : NULL;
	if (variant->release && (strchr(variant->release, '/') || variant->release[0] == '.'))
		return fail("%s has the release \"%s\", which can't name a folder; change "
			    "CONFIG_LOCALVERSION",
			    variant->kernel, variant->release);
	id = fingerprint_text(&kernel->fingerprint);
	section_set(&variant->keys, "kernel_id", id);
	set_number(variant, "kernel_bytes", kernel->fingerprint.bytes);

	if (section_find(&variant->keys, "modules"))
		sweep_place(sweep, &variant->keys, "modules");
	err = open_modules(variant, kernel);
	if (!err)
		err = boot_line_check(sweep, variant, kernel->info.cmdline_max, loader);
	/* The key "kernel" stays as it was written, for the report. */
	section_set(&variant->keys, "bzimage", kernel->bzimage)->host_only = true;
	variant->kernel = section_get(&variant->keys, "bzimage", NULL);
	return err;
}

int kernels_open(struct sweep *sweep, const struct loader *loader)
{
	auto_free struct opened *kernels = xcalloc(sweep->variant_count, sizeof(*kernels));
	int err = 0;

	for (uint32_t i = 0; i < sweep->variant_count && !err; i++) {
		struct opened *kernel = kernels;

		if (!sweep->variants[i].kernel ||
		    section_find(&sweep->variants[i].keys, "kernel_id"))
			continue;
		while (kernel->path && !streq(kernel->path, sweep->variants[i].kernel))
			kernel++;
		err = stop_asked() ? -EINTR
				   : open_variant(sweep, &sweep->variants[i], kernel, loader);
	}
	message_place(NULL, 0);
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		kernel_info_free(&kernels[i].info);
		free(kernels[i].bzimage);
		free(kernels[i].surveyed);
	}
	return err;
}
