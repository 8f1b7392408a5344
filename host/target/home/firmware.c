/*
 * Which firmware home's drivers use. A module declares the files of every chip that it knows, which
 * may be over 100 MiB, and some declare none. So the kernel's log decides where it names any.
 */
#include "host/target/home/private.h"
#include "lib/io.h"

#include <ctype.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <sys/stat.h>

#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./+"

struct shelf {
	struct strlist files;	 /* below /lib/firmware */
	struct strlist names;	 /* as a driver asks for each */
	struct strlist families; /* of each */
	struct index logged;	 /* the families that the log names */
	struct index chosen;	 /* those that are taken though it does not */
	struct index owners;	 /* the place of the module that declares each */
};

static void cut_suffix(char *name, const char *suffix)
{
	size_t length = strlen(name), cut = strlen(suffix);

	if (length > cut && streq(name + length - cut, suffix))
		name[length - cut] = '\0';
}

static void cut_version(char *name, const char *mark)
{
	for (char *at = name + strlen(name); at > name && *at != '/'; at--) {
		const char *number = at + 1;

		if (*at != '-' && *at != '_')
			continue;
		number += starts_with(number, mark) ? strlen(mark) : 0;
		if (isdigit((unsigned char)*number) && !number[strspn(number, "0123456789.")])
			*at = '\0';
		return;
	}
}

/*
 * The name without its type and version, since another kernel may ask for another version:
 * i915/tgl_dmc_ver2_12.bin is of i915/tgl_dmc, and iwlwifi-bz-b0-fm-c0-c99.ucode has that of its
 * .pnvm file.
 */
static char *family_of(const char *name)
{
	char *family = xstrdup(name), *dot = strrchr(basename(family), '.');

	if (dot)
		*dot = '\0';
	cut_version(family, strstr(name, ".ucode") ? "c" : "");
	if (strstr(family, "_ver"))
		cut_version(family, "ver");
	return family;
}

static void shelf_read(struct shelf *shelf, const char *folder)
{
	auto_strlist struct strlist paths = { 0 };

	if (is_folder(folder))
		list_tree(folder, &paths);
	/* Some folders are links, such as intel/sof-tplg. */
	for (size_t i = 0, count = paths.count; i < count; i++) {
		struct stat status;

		if (!lstat(paths.items[i], &status) && S_ISLNK(status.st_mode) &&
		    is_folder(paths.items[i]))
			list_tree(paths.items[i], &paths);
	}
	for (size_t i = 0; i < paths.count; i++) {
		const char *file = paths.items[i] + strlen(folder) + 1;
		auto_free char *name = home_firmware_name(file), *family = family_of(name);

		if (!is_file(paths.items[i]))
			continue;
		xadd(&shelf->files, file);
		xadd(&shelf->names, name);
		xadd(&shelf->families, family);
	}
}

char *home_firmware_name(const char *file)
{
	char *name = xstrdup(starts_with(file, "updates/") ? file + strlen("updates/") : file);

	cut_suffix(name, ".xz");
	cut_suffix(name, ".zst");
	return name;
}

static void shelf_free(struct shelf *shelf)
{
	strlist_free(&shelf->files);
	strlist_free(&shelf->names);
	strlist_free(&shelf->families);
	index_free(&shelf->logged);
	index_free(&shelf->chosen);
	index_free(&shelf->owners);
}

/* NULL if its start is gone, since it might then name only a part of a driver's files. */
static char *read_log(const char *root)
{
	auto_free char *path = xasprintf("%s/dev/kmsg", root);
	auto_close int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	const char *first;
	char line[8192], *log = NULL;
	size_t size = 0;
	FILE *out = xmemstream(&log, &size);

	for (ssize_t got; (got = read(fd, line, sizeof(line))) > 0;)
		fwrite(line, 1, (size_t)got, out);
	fclose(out);
	/* Documentation/ABI/testing/dev-kmsg: "PRIORITY,SEQUENCE,..." */
	first = strchr(log, ',');
	if (first && starts_with(first, ",0,"))
		return log;
	free(log);
	return NULL;
}

static void note_logged(struct shelf *shelf, const struct index *names, char *word)
{
	/* iwlwifi leaves its own name off. */
	auto_free char *whole = xasprintf("iwlwifi-%s", word);
	uint32_t place;

	cut_suffix(word, ".");
	place = index_find(names, index_find(names, word) == NOWHERE ? whole : word);
	if (place != NOWHERE)
		index_add(&shelf->logged, shelf->families.items[place], place);
}

static void find_logged(struct shelf *shelf, const char *root)
{
	CLEANUP(index_free) struct index names = { 0 };
	auto_free char *log = read_log(root);

	for (size_t i = 0; i < shelf->names.count; i++)
		index_add(&names, shelf->names.items[i], i);
	for (const char *at = log; at && *at;) {
		size_t length = strspn(at, NAME_LETTERS);

		if (memchr(at, '.', length)) {
			auto_free char *word = xasprintf("%.*s", (int)length, at);

			note_logged(shelf, &names, word);
		}
		at += length ? length : 1;
	}
}

static void list_declared(struct kmod_ctx *kmod, const char *name, struct strlist *files)
{
	struct kmod_module *module = NULL;
	struct kmod_list *facts = NULL;

	if (kmod_module_new_from_name(kmod, name, &module) < 0)
		return;
	kmod_module_get_info(module, &facts);
	for (struct kmod_list *fact = facts; fact; fact = kmod_list_next(facts, fact))
		if (streq(kmod_module_info_get_key(fact), "firmware"))
			xadd(files, kmod_module_info_get_value(fact));
	kmod_module_info_free_list(facts);
	kmod_module_unref(module);
}

static void choose_declared(struct shelf *shelf, struct kmod_ctx *kmod, const char *module,
			    size_t place)
{
	auto_strlist struct strlist files = { 0 }, families = { 0 };

	list_declared(kmod, module, &files);
	for (size_t i = 0; i < files.count; i++) {
		auto_free char *family = family_of(files.items[i]);

		xadd(&families, family);
		/* Some are patterns, such as brcm/brcmfmac*-pcie.*.txt. */
		for (size_t j = 0; strchr(family, '*') && j < shelf->names.count; j++)
			if (!fnmatch(files.items[i], shelf->names.items[j], 0))
				xadd(&families, shelf->families.items[j]);
	}
	for (size_t i = 0; i < families.count; i++)
		index_add(&shelf->owners, families.items[i], place);
	for (size_t i = 0; i < families.count; i++)
		if (index_find(&shelf->logged, families.items[i]) != NOWHERE)
			return;
	for (size_t i = 0; i < families.count; i++)
		index_add(&shelf->chosen, families.items[i], 0);
}

/* A helper may be what declares them: btintel for btusb, and mt792x_lib for mt7921e. */
static void list_with_helpers(const struct home *home, const char *root, struct strlist *modules)
{
	auto_free char *path = xasprintf("%s/proc/modules", root), *text = NULL;
	auto_strlist struct strlist drivers = { 0 }, lines = { 0 };

	home_list(home, "module", "name", &drivers);
	home_list(home, "module", "name", modules);
	if (!read_file(path, 16 * MIB, &text, NULL))
		xsplit(&lines, text, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		auto_strlist struct strlist fields = { 0 };

		/* NAME SIZE USES USER,USER, STATE ADDRESS */
		xsplit(&fields, lines.items[i], " ,");
		for (size_t j = 3; j < fields.count; j++)
			if (strlist_has(&drivers, fields.items[j]) &&
			    !strlist_has(modules, fields.items[0]))
				xadd(modules, fields.items[0]);
	}
}

void home_read_firmware(struct home *home, const char *root, struct kmod_ctx *kmod)
{
	CLEANUP(shelf_free) struct shelf shelf = { 0 };
	auto_strlist struct strlist modules = { 0 };

	shelf_read(&shelf, home->firmware);
	find_logged(&shelf, root);
	list_with_helpers(home, root, &modules);
	for (size_t i = 0; shelf.files.count && i < modules.count; i++)
		choose_declared(&shelf, kmod, modules.items[i], i);
	for (size_t i = 0; i < shelf.files.count; i++) {
		const char *family = shelf.families.items[i];
		uint32_t owner = index_find(&shelf.owners, family);
		struct record record;

		if (index_find(&shelf.logged, family) == NOWHERE &&
		    index_find(&shelf.chosen, family) == NOWHERE)
			continue;
		record_start(&record, "firmware");
		record_add(&record, "file", shelf.files.items[i]);
		record_add(&record, "module", owner < modules.count ? modules.items[owner] : NULL);
		xadd(&home->records, record.text);
	}
}
