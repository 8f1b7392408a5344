/* What a candidate's modules folder holds. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/kernel/kernel.h"
#include "lib/io.h"

#include <fts.h>

void candidate_list_modules(struct candidate *candidate)
{
	char *const roots[] = { candidate->modules, NULL };
	FTS *walk = roots[0] ? fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL) : NULL;

	if (!walk)
		return;
	for (FTSENT *entry; (entry = fts_read(walk));) {
		/* These two lead to the kernel's source tree. */
		if (entry->fts_level == 1 &&
		    (streq(entry->fts_name, "build") || streq(entry->fts_name, "source")))
			fts_set(walk, entry, FTS_SKIP);
		else if (entry->fts_info == FTS_F && is_module_name(entry->fts_name))
			xadd(&candidate->module_files, entry->fts_path);
	}
	fts_close(walk);
	strlist_sort(&candidate->module_files);
}

static bool is_file_of(const char *path, const char *name)
{
	const char *slash = strrchr(path, '/'), *file = slash ? slash + 1 : path;

	for (; *name; file++, name++)
		if (*file != *name && !(*file && strchr("-_", *file) && strchr("-_", *name)))
			return false;
	return streq(file, ".ko") || starts_with(file, ".ko.");
}

static const char *find_file_of(const struct strlist *paths, const char *name)
{
	for (size_t i = 0; i < paths->count; i++)
		if (is_file_of(paths->items[i], name))
			return paths->items[i];
	return NULL;
}

const char *candidate_module_file(const struct candidate *candidate, const char *name)
{
	return find_file_of(&candidate->module_files, name);
}

int candidate_has_built_in(const struct candidate *candidate, const char *name)
{
	const char *folder = candidate->modules;
	auto_free char *path = folder ? xasprintf("%s/modules.builtin", folder) : NULL;
	auto_strlist struct strlist paths = { 0 };
	auto_free char *text = NULL;

	if (!path || read_file(path, 16 * MIB, &text, NULL))
		return -1;
	xsplit(&paths, text, "\n");
	return find_file_of(&paths, name) != NULL;
}
