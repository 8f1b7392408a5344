/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/kernel/kernel.h"
#include "lib/macro.h"
#include "lib/strlist.h"

/*
 * bzimage.c
 *
 * The bzImage format: Documentation/arch/x86/boot.rst in the kernel's source.
 */

/* Checks it, unpacks its payload, and fills in what its header says. Errors carry the name. */
int bzimage_read(const char *name, struct bytes file, struct kernel_image *image);

/*
 * label.c
 *
 * What a .deb or an .rpm says of itself.
 */

struct label {
	char *name;
	char *version;		 /* of an RPM: VERSION-RELEASE.ARCH */
	struct strlist requires; /* the names of packages */
};

/* False if the file has none that can be read. Prints nothing. Free it either way. */
bool label_read(struct bytes file, struct label *label);
void label_free(struct label *label);

/*
 * package.c
 *
 * The files in a .deb, an .rpm or a tar archive, one after another. Nothing is written.
 */

struct package;

/* Which kind of package the file is, or FORMAT_OTHER. Unpacks only its start. */
enum format package_format(struct bytes file);

/* Each of these says what is wrong. This one returns NULL then. */
struct package *package_open(const char *path);
/*
 * Moves to the next regular file, and names it until the next call. 1, or 0 at the end. Links are
 * passed over. The name is the archive's own, and may hold "..".
 */
int package_next(struct package *package, const char **name);
/* Reads the file that package_next() named. A NUL follows its bytes. */
int package_read(struct package *package, size_t limit, struct blob *blob);
void package_close(struct package *const *package);

#define auto_package CLEANUP(package_close)

/* The text of a .deb's control file in new memory, or NULL. Prints nothing. */
char *package_control(struct bytes deb);
/* What follows lib/modules/ or usr/lib/modules/ at the start of a name; else NULL. */
const char *package_below_modules(const char *name);
/* What follows that and RELEASE/; else NULL. */
const char *package_below_release(const char *name, const char *release);

/*
 * split.c
 *
 * Distributions split a kernel over several packages. These are found from any one of them.
 */

struct split {
	struct strlist packages; /* their paths, the likeliest to hold the image first */
	char *missing; /* a sentence on those that are required and not in the folder; or NULL */
};

/*
 * Looks in the package's own folder for those of the same release, flavour and version, by their
 * labels. A package that is not split is its own only part. Prints nothing.
 */
void split_find(const char *package, struct split *split);
void split_free(struct split *split);

#define auto_split CLEANUP(split_free)

/*
 * tree.c
 *
 * A folder that is named as a kernel: that of a build, or one with an image and its modules.
 */

/* The image in a folder, or NULL if it has none. Any other path stands for itself. New memory. */
char *tree_image(const char *path);
/* Whether it is a folder in which Kbuild has built. */
bool tree_is_build(const char *path);
/*
 * Adds the modules of the last build, as paths from its folder; older ones may still lie about.
 * False if the config, which may be NULL, has modules and "make modules" has not listed them.
 */
bool tree_list_modules(const char *folder, const char *config, struct strlist *modules);
