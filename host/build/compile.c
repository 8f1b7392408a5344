/* From the final .config to a kernel in the cache. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#include <fnmatch.h>
#include <sys/stat.h>

/* Kbuild keeps each object's command line. This object is in every kernel, with ordinary flags. */
#define SAMPLE_COMMAND "kernel/.fork.o.cmd"
#define RUST_SAMPLE_COMMAND "rust/.kernel.o.cmd"

static int make_image(struct build *build)
{
	static const char *const linked[] = { "vmlinux", POST_LINK_UNSTRIPPED, "vmlinux.o",
					      ".version" };
	const char *modules =
		config_is_built_in(build->config, "CONFIG_MODULES") ? "modules" : NULL;
	auto_free char *settled = NULL;
	int err = make_folders(build->objects);

	/* An earlier build may have left them rewritten or in another order, with its number. */
	for (size_t i = 0; i < ARRAY_SIZE(linked); i++) {
		auto_free char *path = xasprintf("%s/%s", build->objects, linked[i]);

		unlink(path);
	}
	settled = err || layout_prepare(build) ? NULL : make_settle(build, build->config);
	if (!settled)
		return failure();
	if (*build->variant->keys.post_link)
		return post_link_make_image(build, modules);
	return make_run(build, "the build", (const char *[]){ "bzImage", modules, NULL });
}

/* Kbuild follows the config, the compiler and its flags, but not a profile that a flag names. */
static bool shares_objects(const struct build *build)
{
	return (!build->patched || source_moves(build->source)) && !build->files.count;
}

/* A kill or a power cut may have left half an object, which make would take for whole. */
static int make_image_shared(struct build *build)
{
	auto_free char *mark = NULL;
	int err;

	build->objects = source_objects(build->source);
	mark = xasprintf("%s.busy", build->objects);
	if (is_file(mark))
		remove_tree(build->objects);
	err = make_folders(build->objects) ? failure() : put_text(mark, "");
	if (!err && build->source->lasting)
		err = durable_flush(build->objects);
	if (!err)
		err = make_image(build);
	if (!build->source->lasting || !durable_flush(build->objects))
		unlink(mark);
	return err;
}

/* What was checked must be what was built, and Kconfig has run again since. */
static int confirm_config(struct build *build)
{
	auto_free char *config = make_read(build, ".config");

	for (size_t i = 0; i < build->layer_count; i++) {
		const struct strlist *options = &build->layers[i].options;

		for (size_t j = 0; j < options->count; j++)
			if (option_holds(options->items[j], build->config) &&
			    !option_holds(options->items[j], config ? config : ""))
				return build_fail(build, "%s was lost during the build; see %s",
						  options->items[j], build->log);
	}
	return 0;
}

static const char *last_match(const struct strlist *words, const char *pattern)
{
	const char *found = NULL;

	for (size_t i = 0; i < words->count; i++)
		if (!fnmatch(pattern, words->items[i], 0))
			found = words->items[i];
	return found;
}

static int confirm_flags(struct build *build, const struct strlist *words)
{
	const char *level = build->variant->keys.optimize, *used = last_match(words, "-O*");

	for (size_t i = 0; i < build->cflags.count; i++)
		if (!strlist_has(words, build->cflags.items[i]))
			return build_fail(build,
					  "%s did not reach the compiler; see %s/" SAMPLE_COMMAND,
					  build->cflags.items[i], build->objects);
	if (*level && (!used || !streq(used + strlen("-O"), level)))
		return build_fail(build, "optimize = %s did not take effect: the compiler got %s",
				  level, used ? used : "no -O");
	return 0;
}

static int confirm_rust_flags(struct build *build)
{
	auto_free char *command = make_read(build, RUST_SAMPLE_COMMAND);
	auto_strlist struct strlist words = { 0 };

	if (!config_is_built_in(build->config, "CONFIG_RUST"))
		return 0;
	xsplit(&words, command ? command : "", " \n");
	for (size_t i = 0; i < build->rustflags.count; i++)
		if (!strlist_has(&words, build->rustflags.items[i]))
			return build_fail(build,
					  "%s did not reach rustc; see %s/" RUST_SAMPLE_COMMAND,
					  build->rustflags.items[i], build->objects);
	return 0;
}

/*
 * The flags that the report shows: those that the compiler got, and obeyed as the last of a kind.
 */
static int read_flags(struct build *build, char **flags)
{
	static const char *const kinds[] = { "-O*",    "-march=*",	   "-mtune=*",
					     "-flto*", "-fprofile-*use=*", "-fbasic-block-*" };
	auto_free char *command = make_read(build, SAMPLE_COMMAND);
	auto_strlist struct strlist words = { 0 };

	*flags = xstrdup("");
	if (!command)
		return build_fail(build,
				  "the build left no %s/" SAMPLE_COMMAND
				  ", so its flags can't be checked",
				  build->objects);
	command[strcspn(command, "\n")] = '\0';
	xsplit(&words, command, " ");
	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		const char *flag = last_match(&words, kinds[i]);
		const char *path = flag ? strchr(flag, '/') : NULL;

		if (flag)
			xappend(flags, "%s%.*s%s", **flags ? " " : "", (int)strcspn(flag, "/"),
				flag, path ? basename(path) : "");
	}
	return confirm_flags(build, &words);
}

static int move_object(const struct build *build, const char *object, const char *result,
		       const char *name)
{
	auto_free char *from = xasprintf("%s/%s", build->objects, object);
	auto_free char *to = xasprintf("%s/%s", result, name);

	return rename(from, to) ? fail("can't move %s to %s: %s", from, to, strerror(errno)) : 0;
}

static int gather(struct build *build, const char *result)
{
	auto_free char *root = xasprintf("INSTALL_MOD_PATH=%s", result);
	int err;

	remove_tree(result);
	err = make_folders(result);
	if (!err && config_is_built_in(build->config, "CONFIG_MODULES"))
		err = make_run(
			build, "installing the modules",
			(const char *[]){ root, "INSTALL_MOD_STRIP=1", "modules_install", NULL });
	if (!err)
		err = move_object(build, "arch/x86/boot/bzImage", result, "bzImage");
	if (!err)
		err = move_object(build, "vmlinux", result, "vmlinux");
	return err ? err : move_object(build, ".config", result, "config");
}

/* Also removes the links to the objects and the tree, which are about to go. */
static int measure(const char *result, struct build_sizes *sizes)
{
	auto_strlist struct strlist paths = { 0 };
	int err = list_tree(result, &paths);

	for (size_t i = 0; i < paths.count; i++) {
		const char *name = paths.items[i] + strlen(result);
		struct stat status;

		if (lstat(paths.items[i], &status) || S_ISLNK(status.st_mode))
			unlink(paths.items[i]);
		else if (streq(name, "/bzImage"))
			sizes->image = (uint64_t)status.st_size;
		else if (streq(name, "/vmlinux"))
			sizes->text = code_size(paths.items[i]);
		else if (!fnmatch("*.ko?(.*)", basename(name), FNM_EXTMATCH))
			sizes->modules += (uint64_t)status.st_size;
	}
	return err;
}

static int confirm_and_keep(struct build *build, const char *result, const char *flags)
{
	auto_free char *kernel = xasprintf("%s/bzImage", result);
	auto_free char *modules = xasprintf("%s/lib/modules", result);
	struct build_sizes sizes = { .flags = flags };
	int err = measure(result, &sizes);

	if (!err)
		err = isa_confirm(build, kernel, sizes.modules ? modules : NULL);
	if (err)
		return err;
	facts_describe(build, &sizes);
	err = facts_save(build, result);
	if (!err && build->source->lasting)
		err = durable_flush(result);
	if (err)
		return err;
	remove_tree(build->folder);
	if (rename(result, build->folder))
		return fail("can't make %s: %s", build->folder, strerror(errno));
	return 0;
}

int build_compile(struct build *build)
{
	auto_free char *result = xasprintf("%s/result", build->work), *flags = NULL;
	int err;

	free(build->objects);
	if (shares_objects(build)) {
		err = make_image_shared(build);
	} else {
		bool own_tree = build->patched && !source_moves(build->source);

		/* Just below its tree, Kbuild uses relative paths, so ccache knows the files. */
		build->objects = xasprintf("%s/objects", own_tree ? build->tree : build->work);
		err = make_image(build);
	}
	if (!err)
		err = confirm_config(build);
	if (!err)
		err = layout_confirm(build);
	if (!err)
		err = read_flags(build, &flags);
	if (!err)
		err = confirm_rust_flags(build);
	if (!err)
		err = gather(build, result);
	/* A copy in the cache can't change, but the user's own tree can. */
	if (!err && streq(build->tree, build->source->path) && source_has_changed(build->source))
		err = build_fail(build,
				 "%s was edited during the build, so the kernel is not kept; build "
				 "again",
				 build->source->named);
	return err ? err : confirm_and_keep(build, result, flags);
}
