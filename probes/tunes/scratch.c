#include "lib/macro.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <ftw.h>

#define OPEN_FOLDERS 16

int scratch_make(const char *parent, char path[PATH_MAX])
{
	if (snprintf(path, PATH_MAX, "%s/bootvet-XXXXXX", parent) >= PATH_MAX)
		return -ENAMETOOLONG;
	return mkdtemp(path) ? 0 : -errno;
}

/* Goes on after an error, which the removal of the top folder then shows. */
static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status;
	(void)type;
	return remove(path) < 0 && place->level == 0 ? -1 : 0;
}

int scratch_remove(const char *path)
{
	return nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT) ? -errno
											: 0;
}
