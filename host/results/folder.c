#include "host/base/base.h"
#include "host/results/private.h"

#define MOST_NAMED 5

static bool ends_in(const char *path, const char *const *endings, size_t count)
{
	const char *ending = strrchr(path, '.');

	for (size_t i = 0; ending && i < count; i++)
		if (strcasecmp(ending + 1, endings[i]) == 0)
			return true;
	return false;
}

/* A loader's script holds frames for slots that have yet to be tried, and a report quotes some. */
static bool may_be_source(const char *path, const char *below)
{
	static const char *const others[] = { "cfg", "conf", "csv", "efi", "html",
					      "ini", "ipxe", "md",  "xml" };

	return below[0] != '.' && !strstr(below, "/.") &&
	       !ends_in(path, others, ARRAY_SIZE(others)) && is_file(path);
}

/* job-9.log comes before job-10.log. */
static int compare_paths(const void *left, const void *right)
{
	return strverscmp(*(char *const *)left, *(char *const *)right);
}

static void warn_of_silent(const char *folder, const struct strlist *silent,
			   struct collection *collection)
{
	const struct strlist first = { silent->items,
				       silent->count < MOST_NAMED ? silent->count : MOST_NAMED, 0 };
	auto_free char *names = xjoin(&first, ", ");

	if (first.count < silent->count)
		xappend(&names, " and %zu more", silent->count - first.count);
	if (silent->count)
		xaddf(&collection->warnings, "%s: no record stands in %s", folder, names);
}

int folder_read(const char *folder, struct strlist *paths, struct collection *collection)
{
	static const char *const logs[] = { "log" };
	auto_strlist struct strlist silent = { 0 };
	size_t first = paths->count, sources = 0;
	int err = list_tree(folder, paths);

	if (paths->count > first)
		qsort(paths->items + first, paths->count - first, sizeof(char *), compare_paths);
	for (size_t i = first; !err && i < paths->count; i++) {
		const char *path = paths->items[i], *below = path + strlen(folder);

		below += *below == '/';
		if (!may_be_source(path, below))
			continue;
		err = source_try(path, collection);
		sources += !err;
		if (err == -ENOMSG && ends_in(path, logs, ARRAY_SIZE(logs)))
			xadd(&silent, below);
		if (err == -ENOMSG)
			err = 0;
	}
	if (!err && !sources)
		return fail("the folder %s holds no store, and no log with a bootvet record",
			    folder);
	warn_of_silent(folder, &silent, collection);
	return err;
}
