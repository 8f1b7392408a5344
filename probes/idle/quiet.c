#include "lib/clock.h"
#include "lib/io.h"
#include "lib/number.h"
#include "probes/idle/idle.h"

#include <glob.h>
#include <limits.h>

/* FB_BLANK_POWERDOWN and FB_BLANK_UNBLANK */
#define BLANK "4"
#define UNBLANK "0"
#define POLL_NS (250 * NS_PER_MS)

static bool change(struct quiet *quiet, const char *path, const char *value, const char *old)
{
	size_t count = quiet->undo.count;

	/* Noted first, so that nothing is changed that could not be put back. */
	if (!strlist_add(&quiet->undo, path) && !strlist_add(&quiet->undo, old) &&
	    !write_value(path, value))
		return true;
	/*
	 * efifb and vesafb can't blank and refuse the write, but store_blank() has cleared the
	 * console by then, and it stays black until this.
	 */
	write_value(path, old);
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
	/*
	 * Disks and SATA links keep their settings: the store is on one, and the user's data too.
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

static bool will_suspend(const char *status_path, double waited)
{
	char path[PATH_MAX], text[16];
	uint32_t delay = 0;

	snprintf(path, sizeof(path), "%.*s/autosuspend_delay_ms",
		 (int)(strrchr(status_path, '/') - status_path), status_path);
	return !read_value(status_path, text, sizeof(text)) && streq(text, "active") &&
	       !read_value(path, text, sizeof(text)) && !parse_u32(text, &delay) &&
	       waited < delay / 1e3;
}

void quiet_wait(const char *sysfs, double seconds)
{
	uint64_t start = now_ns();
	char pattern[PATH_MAX];
	glob_t paths;

	snprintf(pattern, sizeof(pattern), "%s/bus/pci/devices/*/power/runtime_status", sysfs);
	if (glob(pattern, 0, NULL, &paths))
		return;
	for (size_t i = 0; i < paths.gl_pathc; i++)
		while (seconds_since(start) < seconds &&
		       will_suspend(paths.gl_pathv[i], seconds_since(start)))
			sleep_ns(POLL_NS);
	globfree(&paths);
}

void quiet_end(struct quiet *quiet)
{
	for (size_t i = quiet->undo.count; i >= 2; i -= 2)
		write_value(quiet->undo.items[i - 2], quiet->undo.items[i - 1]);
	strlist_free(&quiet->undo);
}
