#include "host/base/base.h"
#include "host/bundle/private.h"
#include "host/kernel/kernel.h"
#include "lib/home.h"
#include "lib/record.h"

#include <libkmod.h>

struct picker {
	const struct module_request *request;
	struct kmod_ctx *kmod;
	struct strlist names; /* to look up; grows as dependencies turn up */
	struct strlist paths;
	size_t early; /* how many of the paths a slot may load before it has opened the store */
};

static void add_names(struct picker *picker, struct kmod_list *modules)
{
	for (struct kmod_list *item = modules; item; item = kmod_list_next(modules, item)) {
		struct kmod_module *module = kmod_module_get_module(item);

		if (!strlist_has(&picker->names, kmod_module_get_name(module)))
			xadd(&picker->names, kmod_module_get_name(module));
		kmod_module_unref(module);
	}
	kmod_module_unref_list(modules);
}

/* Returns whether the kernel has anything of that name. */
static bool pick(struct picker *picker, const char *name)
{
	struct kmod_list *matches = NULL;

	if (kmod_module_new_from_lookup(picker->kmod, name, &matches) < 0 || !matches)
		return false;
	for (struct kmod_list *item = matches; item; item = kmod_list_next(matches, item)) {
		struct kmod_module *module = kmod_module_get_module(item);
		const char *path = kmod_module_get_path(module);
		struct kmod_list *before = NULL, *after = NULL;

		if (path && !strlist_has(&picker->paths, path)) {
			xadd(&picker->paths, path);
			add_names(picker, kmod_module_get_dependencies(module));
			kmod_module_get_softdeps(module, &before, &after);
			add_names(picker, before);
			add_names(picker, after);
		}
		kmod_module_unref(module);
	}
	kmod_module_unref_list(matches);
	return true;
}

static void pick_dependencies(struct picker *picker)
{
	for (size_t i = 0; i < picker->names.count; i++)
		pick(picker, picker->names.items[i]);
}

/* Returns whether the kernel has anything of that name or alias. */
static bool add_drivers(struct picker *picker, const char *name, const struct strlist *barred)
{
	struct strlist *drivers = picker->request->drivers;
	struct kmod_list *matches = NULL;

	if (kmod_module_new_from_lookup(picker->kmod, name, &matches) < 0 || !matches)
		return false;
	for (struct kmod_list *item = matches; item; item = kmod_list_next(matches, item)) {
		struct kmod_module *module = kmod_module_get_module(item);
		const char *found = kmod_module_get_name(module);

		if (kmod_module_get_path(module) && !strlist_has(drivers, found) &&
		    !strlist_has(barred, found))
			xadd(drivers, found);
		kmod_module_unref(module);
	}
	kmod_module_unref_list(matches);
	return true;
}

/* By home's own names. Where this kernel has no such module, by the device, as udev would. */
static void pick_for_home(struct picker *picker, const struct home *home)
{
	auto_strlist struct strlist names = { 0 }, found = { 0 }, barred = { 0 };
	const struct strlist *drivers = picker->request->drivers;

	home_list(home, "module", "name", &names);
	for (size_t i = 0; i < names.count; i++)
		if (add_drivers(picker, names.items[i], &barred))
			xadd(&found, names.items[i]);
	home_list(home, "blacklist", "name", &barred);
	for (size_t i = 0; i < home->records.count; i++) {
		auto_free char *alias = record_dup(home->records.items[i], "alias");
		auto_free char *module = record_dup(home->records.items[i], "module");

		if (alias && !(module && strlist_has(&found, module)))
			add_drivers(picker, alias, &barred);
	}
	for (size_t i = 0; i < drivers->count; i++)
		pick(picker, drivers->items[i]);
	pick_dependencies(picker);
}

static int pick_all(struct picker *picker)
{
	const struct module_request *request = picker->request;

	for (size_t i = 0; i < request->required->count; i++)
		if (!pick(picker, request->required->items[i]))
			return fail("%s has no module \"%s\"; correct add_modules", request->folder,
				    request->required->items[i]);
	for (size_t i = 0; i < request->wanted->count; i++)
		pick(picker, request->wanted->items[i]);
	pick_dependencies(picker);
	picker->early = picker->paths.count;
	pick_for_home(picker, request->home);
	return 0;
}

static int hold_back_late_ones(const struct picker *picker, const char *root)
{
	auto_free char *path = xasprintf("%s" LATE_MODULES_PATH, root), *text = NULL;

	for (size_t i = picker->early; i < picker->paths.count; i++) {
		const char *name = basename(picker->paths.items[i]);

		xappend(&text, "blacklist %.*s\n", (int)strcspn(name, "."), name);
	}
	return text ? put_text(path, text) : 0;
}

/* Unpacked, since the init has no decompressor and the kernel's own is choosy. */
static int stage_module(const char *path, const char *release, const char *destination)
{
	const char *name = strrchr(path, '/') + 1;
	auto_free char *copy = xasprintf("%s/%.*s.ko", destination, (int)strcspn(name, "."), name);
	auto_free void *data = NULL;
	size_t size = 0;
	int err;

	if (!is_file(path))
		return fail("%s is in its folder's index but missing; install the modules again",
			    path);
	err = decompress_file(path, LARGEST_MODULE, &data, &size);
	if (!err)
		err = module_check_release(path, data, size, release);
	return err ? err : put_file(copy, data, size);
}

/* A package that was only unpacked has no indexes. They are made aside, among links. */
static int index_aside(const struct module_request *request, const char *root, const char *aside)
{
	auto_free char *source = realpath(request->folder, NULL);
	auto_closedir DIR *entries = opendir(request->folder);
	const struct dirent *entry;
	int err = source && entries ? make_folders(aside) : fail("can't read %s", request->folder);

	while (!err && entries && (entry = readdir(entries))) {
		auto_free char *from = xasprintf("%s/%s", source, entry->d_name);
		auto_free char *to = xasprintf("%s/%s", aside, entry->d_name);

		/* The lists are copied, so that depmod can't write through a link. */
		if (starts_with(entry->d_name, "modules."))
			err = is_file(from) ? copy_file(from, to) : 0;
		else if (entry->d_name[0] != '.' && symlink(from, to))
			err = fail("can't make %s: %s", to, strerror(errno));
	}
	return err ? err : modules_folder_index(root, request->release);
}

static int open_index(struct picker *picker, const char *root)
{
	static const char *const no_configuration[] = { NULL };
	const struct module_request *request = picker->request;
	auto_free char *index = xasprintf("%s/modules.dep.bin", request->folder);
	auto_free char *aside_root = xasprintf("%s.index", root);
	auto_free char *aside = xasprintf("%s/lib/modules/%s", aside_root, request->release);
	int err = is_file(index) ? 0 : index_aside(request, aside_root, aside);

	if (err)
		return err;
	picker->kmod = kmod_new(is_file(index) ? request->folder : aside, no_configuration);
	return picker->kmod ? 0 : fail("can't read the indexes in %s", request->folder);
}

/* With these, the init's libkmod knows that a built-in module needs no loading. */
static int stage_lists(const char *folder, const char *destination)
{
	static const char *const lists[] = { "modules.builtin", "modules.builtin.modinfo" };
	auto_free char *order = xasprintf("%s/modules.order", destination);
	int err = put_text(order, "");

	for (size_t i = 0; i < ARRAY_SIZE(lists) && !err; i++) {
		auto_free char *from = xasprintf("%s/%s", folder, lists[i]);
		auto_free char *to = xasprintf("%s/%s", destination, lists[i]);

		err = is_file(from) ? copy_file(from, to) : put_text(to, "");
	}
	return err;
}

/* libkmod reads the binary indexes; these are their sources, or for other tools. */
static void drop_text_indexes(const char *destination)
{
	static const char *const unused[] = { "alias",	 "builtin", "builtin.modinfo",
					      "devname", "order",   "symbols" };

	for (size_t i = 0; i < ARRAY_SIZE(unused); i++) {
		auto_free char *path = xasprintf("%s/modules.%s", destination, unused[i]);

		unlink(path);
	}
}

int modules_stage(const struct module_request *request, const char *root)
{
	auto_free char *destination = xasprintf("%s/lib/modules/%s", root, request->release);
	struct picker picker = { .request = request };
	int err = open_index(&picker, root);

	if (!err)
		err = pick_all(&picker);
	if (!err)
		err = hold_back_late_ones(&picker, root);
	if (!err)
		err = stage_lists(request->folder, destination);
	for (size_t i = 0; i < picker.paths.count && !err; i++)
		err = stage_module(picker.paths.items[i], request->release, destination);
	if (!err)
		err = modules_folder_index(root, request->release);
	drop_text_indexes(destination);

	kmod_unref(picker.kmod);
	strlist_free(&picker.names);
	strlist_free(&picker.paths);
	return err;
}
