#include "host/base/base.h"

#include <libgen.h>

char *find_part(const char *name)
{
	static const char *const folders[] = { "../lib/bootvet/", "" };
	auto_free char *self = realpath("/proc/self/exe", NULL);
	const char *home = self ? dirname(self) : ".";

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++) {
		char *path = xasprintf("%s/%s%s", home, folders[i], name);

		if (access(path, R_OK) == 0)
			return path;
		free(path);
	}
	fail("%s/%s is missing; run \"make\", and keep what it builds together", home, name);
	return NULL;
}
