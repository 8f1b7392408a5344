#include "lib/io.h"
#include "probes/idle/idle.h"

#include <glob.h>
#include <limits.h>

/* FB_BLANK_POWERDOWN and FB_BLANK_UNBLANK */
#define BLANK "4"
#define UNBLANK "0"

static bool change(struct quiet *quiet, const char *path, const char *value, const char *old)
{
	size_t count = quiet->undo.count;

	/* Noted first, so that nothing is changed that could not be put back. */
	if (!strlist_add(&quiet->undo, path) && !strlist_add(&quiet->undo, old) &&
	    !write_value(path, value))
		return true;
	while (quiet->undo.count > count) {
		free(quiet->undo.items[--quiet->undo.count]);
		quiet->undo.items[quiet->undo.count] = NULL;
	}
	return false;
}

/* Returns how many files it changed. old is for files that can't be read back. */
static size_t change_all(struct quiet *quiet, const char *sysfs, const char *pattern,
			 const char *value, const char *old)
{
	char whole[PATH_MAX];
	size_t changed = 0;
	glob_t paths;

	snprintf(whole, sizeof(whole), "%s/%s", sysfs, pattern);
	if (glob(whole, 0, NULL, &paths))
		return 0;
	for (size_t i = 0; i < paths.gl_pathc; i++) {
		char now[16] = "";

		if (old || (!read_value(paths.gl_pathv[i], now, sizeof(now)) && !streq(now, value)))
			changed += change(quiet, paths.gl_pathv[i], value, old ? old : now);
	}
	globfree(&paths);
	return changed;
}

void quiet_begin(const char *sysfs, struct quiet *quiet)
{
	/* Disks and SATA links keep their settings: the store is on one, and the user's data too.
	 */
	static const char *const controls[] = {
		"bus/pci/devices/*/power/control",
		"bus/usb/devices/*/power/control",
		"bus/i2c/devices/*/power/control",
	};

	*quiet = (struct quiet){ 0 };
	for (size_t i = 0; i < ARRAY_SIZE(controls); i++)
		quiet->devices += change_all(quiet, sysfs, controls[i], "auto", NULL);
	/* The cursor's timer alone wakes a CPU five times a second. */
	change_all(quiet, sysfs, "class/graphics/fbcon/cursor_blink", "0", NULL);
	quiet->displays = change_all(quiet, sysfs, "class/graphics/fb[0-9]*/blank", BLANK, UNBLANK);
}

void quiet_end(struct quiet *quiet)
{
	for (size_t i = quiet->undo.count; i >= 2; i -= 2)
		write_value(quiet->undo.items[i - 2], quiet->undo.items[i - 1]);
	strlist_free(&quiet->undo);
}
