#include "host/search/keep/private.h"
#include "lib/io.h"

#include <ctype.h>
#include <sys/stat.h>
#include <time.h>

/* Those that are safe in a script, and in the name of a package. */
#define RELEASE_CHARACTERS KCONFIG_NAME_CHARACTERS ".+-~"

static void list_own_families(struct strlist *families)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *text = NULL;

	if (!read_file("/etc/os-release", MIB, &text, NULL))
		xsplit(&lines, text, "\n");
	for (size_t i = 0; i < lines.count; i++)
		if (starts_with(lines.items[i], "ID=") || starts_with(lines.items[i], "ID_LIKE="))
			xsplit(families, strchr(lines.items[i], '='), "=\"' ");
}

const struct package_kind *package_kind_find(const char *name)
{
	auto_strlist struct strlist own = { 0 };
	const struct package_kind *kind = package_kinds;

	list_own_families(&own);
	for (; kind->families; kind++) {
		auto_strlist struct strlist families = { 0 };

		xsplit(&families, kind->families, " ");
		for (size_t i = 0; i < families.count; i++)
			if (name ? streq(name, kind->name) : strlist_has(&own, families.items[i]))
				return kind;
	}
	if (!name || streq(name, kind->name))
		return kind;
	fail("--package is \"%s\"; choose deb, rpm, arch or tar", name);
	return NULL;
}

static int copy_module_file(const struct candidate *candidate, const char *path, const char *folder)
{
	auto_free char *copy = xasprintf("%s/%s", folder, path + strlen(candidate->modules));

	return copy_file(path, copy);
}

/* With the lists from which depmod makes its indexes. */
static int copy_modules(const struct candidate *candidate, const char *folder)
{
	static const char *const lists[] = { "modules.order", "modules.builtin",
					     "modules.builtin.modinfo" };
	int err = make_folders(folder);

	for (size_t i = 0; i < candidate->module_files.count && !err; i++)
		err = copy_module_file(candidate, candidate->module_files.items[i], folder);
	for (size_t i = 0; candidate->modules && i < ARRAY_SIZE(lists) && !err; i++) {
		auto_free char *path = xasprintf("%s/%s", candidate->modules, lists[i]);

		if (is_file(path))
			err = copy_module_file(candidate, path, folder);
	}
	return err;
}

static char *place_of(const struct package_kind *kind, const struct packing *packing,
		      const char *file)
{
	if (kind->kernel_in_boot)
		return xasprintf("%s/boot/%s-%s", packing->root, file, packing->release);
	return xasprintf("%s/%s/%s/%s", packing->root, kind->modules, packing->release, file);
}

static int lay_out(const struct package_kind *kind, const struct packing *packing)
{
	const struct candidate *candidate = packing->candidate;
	auto_free char *modules =
		xasprintf("%s/%s/%s", packing->root, kind->modules, packing->release);
	auto_free char *kernel = place_of(kind, packing, "vmlinuz");
	auto_free char *config = place_of(kind, packing, "config");

	if (copy_modules(candidate, modules) || copy_file(candidate->kernel, kernel))
		return failure();
	return candidate->config ? put_text(config, candidate->config) : 0;
}

/*
 * No distribution's kernel has such a name, so it replaces none. A later one has a higher version.
 */
static void name_package(struct packing *packing)
{
	const time_t now = time(NULL);
	char version[32];

	packing->name = xasprintf("linux-bootvet-%s", packing->release);
	for (char *letter = packing->name; *letter; letter++)
		*letter = (char)(strchr("_~", *letter) ? '-' : tolower((unsigned char)*letter));
	strftime(version, sizeof(version), "%Y%m%d.%H%M%S", gmtime(&now));
	packing->version = xstrdup(version);
}

int package_write(const struct package_kind *kind, const struct candidate *candidate,
		  const char *path)
{
	const char *release = candidate->release;
	auto_temporary char *work = temporary_create();
	struct packing packing = { candidate, release ? release : "bootvet", .work = work,
				   .path = path };
	mode_t mask;
	int err;

	if (kind->families && (!release || release[strspn(release, RELEASE_CHARACTERS)]))
		return fail("the kernel's release can't name a package; use --package tar");
	if (!work)
		return failure();
	name_package(&packing);
	packing.root = xasprintf("%s/root", work);
	mask = umask(022);
	err = lay_out(kind, &packing);
	if (!err)
		err = kind->write(&packing);
	umask(mask);
	free(packing.name);
	free(packing.version);
	free(packing.root);
	return err;
}
