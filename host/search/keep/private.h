/* What the files of "bootvet keep" share. */
#pragma once

#include "host/search/private.h"

/*
 * package.c
 *
 * A kernel with its config and its modules, for a distribution's package manager.
 */

struct packing {
	const struct candidate *candidate;
	const char *release;
	char *name, *version;
	char *work, *root; /* a scratch folder, and the package's files in that */
	const char *path;  /* of the package */
};

struct package_kind {
	const char *name, *ending;
	const char *families; /* the distributions that take it, as os-release(5) names them */
	const char *modules;  /* the folder of all releases */
	bool kernel_in_boot;  /* and not among its modules */
	const char *install;  /* the command, before the file's name */
	int (*write)(const struct packing *packing);
};

/* NULL names this system's kind. Says what the choices are if there is no such kind. */
const struct package_kind *package_kind_find(const char *name);
int package_write(const struct package_kind *kind, const struct candidate *candidate,
		  const char *path);

/*
 * package-kinds.c
 */

/* Ends with the one that no distribution takes. */
extern const struct package_kind package_kinds[];

/* tunes.c: the variant's tunes as tmpfiles.d(5) takes them, in new memory; NULL if it has none. */
char *tunes_as_tmpfiles(const struct variant *variant);
