#include "host/base/base.h"
#include "host/kernel/private.h"

#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <sys/stat.h>

/* A kernel has at most one package of each. */
enum role {
	ROLE_BINARY,
	ROLE_IMAGE, /* holds all, or the kernel alone, or nothing but requirements */
	ROLE_BASE,
	ROLE_CORE_MODULES,
	ROLE_MODULES,
	ROLE_EXTRA_MODULES,
	ROLE_COUNT,
};

/* What stands at the '*' is the release, or an RPM's flavour. The first match counts. */
static const struct {
	const char *pattern;
	enum role role;
} names[] = {
	{ "linux-binary-unsigned-*", ROLE_BINARY },
	{ "linux-binary-*-unsigned", ROLE_BINARY },
	{ "linux-binary-*", ROLE_BINARY },
	{ "linux-image-unsigned-*", ROLE_IMAGE },
	{ "linux-image-*-unsigned", ROLE_IMAGE },
	{ "linux-image-*", ROLE_IMAGE },
	{ "linux-base-*", ROLE_BASE },
	{ "linux-modules-extra-*", ROLE_EXTRA_MODULES },
	{ "linux-modules-*", ROLE_MODULES },
	{ "kernel*-modules-core", ROLE_CORE_MODULES },
	{ "kernel*-modules-extra", ROLE_EXTRA_MODULES },
	{ "kernel*-modules", ROLE_MODULES },
	{ "kernel*-core", ROLE_BINARY },
	{ "kernel*-uki-virt", ROLE_BINARY },
	{ "kernel*", ROLE_IMAGE },
};

struct part {
	char *path;
	struct label label;
	char *family; /* the same for all the parts of a kernel */
	enum role role;
};

struct parts {
	struct part *items; /* the named one first */
	size_t count;
};

/* NULL for a package that is no part of a kernel. */
static char *family_of(const char *name, enum role *role)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		const char *pattern = names[i].pattern;

		if (fnmatch(pattern, name, 0) != 0)
			continue;
		*role = names[i].role;
		return xasprintf("%.*s", (int)(strlen(name) - strlen(pattern) + 1),
				 name + strcspn(pattern, "*"));
	}
	return NULL;
}

static void add_part(struct parts *parts, const char *path)
{
	auto_blob struct blob file = { 0 };
	struct part part = { 0 };
	struct stat status;

	if (stat(path, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    access(path, R_OK) || blob_map(path, &file))
		return;
	if (label_read(blob_bytes(&file), &part.label))
		part.family = family_of(part.label.name, &part.role);
	if (!part.family) {
		label_free(&part.label);
		return;
	}
	part.path = xstrdup(path);
	*APPEND(parts->items, parts->count) = part;
}

static void add_neighbours(struct parts *parts, const char *folder)
{
	auto_strlist struct strlist paths = { 0 };
	auto_closedir DIR *entries = opendir(folder);

	for (const struct dirent *entry; entries && (entry = readdir(entries));)
		if (!fnmatch("*.deb", entry->d_name, 0) || !fnmatch("*.rpm", entry->d_name, 0))
			xaddf(&paths, "%s/%s", folder, entry->d_name);
	strlist_sort(&paths);
	for (size_t i = 0; i < paths.count; i++)
		add_part(parts, paths.items[i]);
}

/* Ubuntu adds "+1" to the version of an image that it signs again. */
static size_t version_length(const char *version)
{
	const char *plus = strrchr(version, '+');

	return plus && !plus[1 + strspn(plus + 1, "0123456789")] ? (size_t)(plus - version)
								 : strlen(version);
}

static bool same_version(const char *a, const char *b)
{
	return streq(a, b) || (version_length(a) == strlen(b) && starts_with(a, b)) ||
	       (version_length(b) == strlen(a) && starts_with(b, a));
}

/* linux-image-amd64 stands for the linux-image-RELEASE that it requires. */
static char *family_meant(const struct part *named)
{
	for (size_t i = 0; i < named->label.requires.count && isalpha((uint8_t)*named->family);
	     i++) {
		enum role role;
		auto_free char *family = family_of(named->label.requires.items[i], &role);

		if (family && isdigit((uint8_t)*family))
			return xstrdup(family);
	}
	return xstrdup(named->family);
}

static void list_missing(const struct part *part, const char *family,
			 const struct part *const *chosen, struct strlist *missing)
{
	auto_strlist struct strlist required = { 0 };

	for (size_t i = 0; i < part->label.requires.count; i++)
		xadd(&required, part->label.requires.items[i]);
	/* Debian's package of the bare image doesn't ask for its modules. */
	if (starts_with(part->label.name, "linux-binary-"))
		xaddf(&required, "linux-modules-%s", family);
	for (size_t i = 0; i < required.count; i++) {
		enum role role;
		auto_free char *other = family_of(required.items[i], &role);

		/* In an RPM's requirements, a plain "kernel" is whichever part has the image. */
		if (other && streq(other, family) && !chosen[role] &&
		    !(role == ROLE_IMAGE && chosen[ROLE_BINARY]) &&
		    !strlist_has(missing, required.items[i]))
			xadd(missing, required.items[i]);
	}
}

static void choose(const struct parts *parts, const char *folder, struct split *split)
{
	const struct part *named = parts->items, *chosen[ROLE_COUNT] = { 0 };
	auto_free char *family = family_meant(named), *list = NULL;
	auto_strlist struct strlist missing = { 0 };

	for (const struct part *part = named; part < named + parts->count; part++)
		if (!chosen[part->role] && streq(part->family, family) &&
		    same_version(part->label.version, named->label.version))
			chosen[part->role] = part;
	list_missing(named, family, chosen, &missing);
	for (size_t role = 0; role < ROLE_COUNT; role++) {
		if (!chosen[role])
			continue;
		xadd(&split->packages, chosen[role]->path);
		list_missing(chosen[role], family, chosen, &missing);
	}
	list = xjoin(&missing, " and ");
	if (missing.count)
		split->missing = xasprintf("the folder %s lacks %s of version %s; put %s there",
					   folder, list, named->label.version,
					   missing.count > 1 ? "those packages" : "that package");
}

void split_find(const char *package, struct split *split)
{
	auto_free char *folder = folder_of(package), *target = realpath(package, NULL);
	auto_free char *target_folder = folder_of(target ? target : package);
	struct parts parts = { 0 };

	*split = (struct split){ 0 };
	add_part(&parts, package);
	if (parts.count) {
		add_neighbours(&parts, folder);
		/* A link, such as "latest.deb", may lie far from the package's other parts. */
		if (!streq(folder, target_folder))
			add_neighbours(&parts, target_folder);
		choose(&parts, folder, split);
	}
	if (!split->packages.count)
		xadd(&split->packages, package);
	for (size_t i = 0; i < parts.count; i++) {
		free(parts.items[i].path);
		free(parts.items[i].family);
		label_free(&parts.items[i].label);
	}
	free(parts.items);
}

void split_free(struct split *split)
{
	strlist_free(&split->packages);
	free(split->missing);
	*split = (struct split){ 0 };
}
