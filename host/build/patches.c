#include "host/base/base.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#include <fnmatch.h>

#define LARGEST_PATCH (512 * MIB)

static int add_file(struct build *build, const char *path)
{
	auto_free void *data = NULL;
	auto_free char *text = NULL;
	size_t size = 0;

	if (!is_file(path))
		return fail(
			"the patch %s does not exist; correct the path, which is relative to the "
			"sweep file",
			path);
	if (decompress_file(path, LARGEST_PATCH, &data, &size))
		return failure();
	text = xasprintf("%.*s", (int)size, size ? (const char *)data : "");
	if (strlen(text) != size || (!strstr(text, "\n@@ ") && !strstr(text, "diff --git ")))
		return fail("%s is no patch; name what \"git diff\" or \"diff -u\" wrote", path);
	build_add_input(build, basename(path));
	build_add_patch(build, basename(path), text);
	return 0;
}

static int add_folder(struct build *build, const char *folder)
{
	auto_strlist struct strlist paths = { 0 };
	size_t before = build->patches.count;
	int err = list_tree(folder, &paths);

	for (size_t i = 0; i < paths.count && !err; i++) {
		const char *name = basename(paths.items[i]);

		if (!fnmatch("?(*.patch|*.diff)?(.gz|.xz|.zst|.bz2)", name, FNM_EXTMATCH) &&
		    !streq(name, "0000-cover-letter.patch"))
			err = add_file(build, paths.items[i]);
	}
	if (!err && build->patches.count == before)
		return fail("%s holds no *.patch or *.diff; name the files", folder);
	return err;
}

static int choose_patches(struct build *build, const char *value)
{
	auto_strlist struct strlist paths = { 0 };
	int err = 0;

	xsplit(&paths, value, "\n");
	for (size_t i = 0; i < paths.count && !err; i++)
		err = (is_folder(paths.items[i]) ? add_folder : add_file)(build, paths.items[i]);
	return err;
}

static const struct ingredient patches = { .key = "patches", .choose = choose_patches };
INGREDIENT_REGISTER(patches);

/* Hard links do, since patch writes a new file. They never lead into the user's own tree. */
static int make_private_tree(struct build *build)
{
	auto_free char *shared = source_tree(build->source, true, build->log);

	free(build->tree);
	build->tree = xasprintf("%s/tree", build->work);
	remove_tree(build->work);
	return shared ? tree_copy(shared, build->tree, true) : failure();
}

static int run_patch(const struct build *build, const char *option, const char *text,
		     char **problem)
{
	auto_free char *file = xasprintf("%s/patch", build->work);
	const char *const argv[] = {
		"patch", "-p1", "--batch", "--forward", "--no-backup-if-mismatch",
		"-i",	 file,	option,	   NULL
	};
	int err = put_text(file, text);

	return err ? err
		   : job_run(&(struct job){ argv, build->log, .folder = build->tree }, problem);
}

/* A tree that moves gets a patch whole or not at all, so that it can be undone. */
static int apply(struct build *build, const char *name, const char *text)
{
	const bool in_place = source_moves(build->source);
	auto_free char *problem = NULL;
	int err = in_place ? run_patch(build, "--dry-run", text, &problem) : 0;

	if (!err && in_place) {
		xadd(&build->to_undo, text);
		err = source_mark_tree(build->source, NULL);
	}
	if (!err)
		err = run_patch(build, NULL, text, &problem);
	if (problem)
		return build_fail(build, "the patch %s doesn't apply with -p1: %s", name, problem);
	return err;
}

/* That removes the files which they made. With no commit's mark, git then checks all the others. */
void patches_undo(struct build *build)
{
	int err = 0;

	if (!build->to_undo.count)
		return;
	for (size_t i = build->to_undo.count; i-- && !err;) {
		auto_free char *problem = NULL;

		err = run_patch(build, "--reverse", build->to_undo.items[i], &problem);
	}
	if (!err)
		source_mark_tree(build->source, "patched");
	remove_tree(build->work);
}

int patches_apply(struct build *build)
{
	auto_free char *names = xjoin(&build->patch_names, ", ");
	int err;

	if (!build->patches.count)
		return 0;
	err = build->patched || source_moves(build->source) ? 0 : make_private_tree(build);
	for (size_t i = 0; i < build->patches.count && !err; i++)
		err = apply(build, build->patch_names.items[i], build->patches.items[i]);
	xappend(&build->patched, "%s%s", build->patched ? ", " : "", names);
	strlist_free(&build->patch_names);
	strlist_free(&build->patches);
	kconfig_free(build->kconfig);
	build->kconfig = NULL;
	return err;
}
