/* The files in a .deb, an .rpm or a tar archive, one after another. Nothing is written. */
#pragma once

#include "cli/kernel/format.h"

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
