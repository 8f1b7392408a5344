/* tune.scratch: the options of the file system in which loads keep their files. */
#include "lib/machine.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <sys/mount.h>

/* The options that are not the file system's own. */
static const struct {
	const char *name;
	unsigned long flag;
} flags[] = {
	{ "defaults", 0 },
	{ "rw", 0 },
	{ "atime", 0 },
	{ "noatime", MS_NOATIME },
	{ "nodiratime", MS_NODIRATIME },
	{ "relatime", MS_RELATIME },
	{ "strictatime", MS_STRICTATIME },
	{ "lazytime", MS_LAZYTIME },
	{ "sync", MS_SYNCHRONOUS },
	{ "dirsync", MS_DIRSYNC },
	{ "nodev", MS_NODEV },
	{ "noexec", MS_NOEXEC },
	{ "nosuid", MS_NOSUID },
};

int scratch_mount(const char *source, const char *type, const char *folder, const char *options)
{
	auto_strlist struct strlist list = { 0 };
	auto_free char *data = calloc(1, strlen(options) + 1);
	unsigned long bits = 0;
	char *end = data;

	if (!data || strlist_split(&list, options, ", "))
		return -ENOMEM;
	for (size_t i = 0; i < list.count; i++) {
		size_t known = 0;

		while (known < ARRAY_SIZE(flags) && !streq(flags[known].name, list.items[i]))
			known++;
		if (known < ARRAY_SIZE(flags))
			bits |= flags[known].flag;
		else
			end = stpcpy(stpcpy(end, end == data ? "" : ","), list.items[i]);
	}
	return mount(source, folder, type, bits, data) < 0 ? -errno : 0;
}

static void apply(const struct tune *tune, const char *key, const char *wanted,
		  struct tune_result *result)
{
	int err = scratch_mount("tmpfs", "tmpfs", SCRATCH_ROOT, wanted);

	(void)key;
	if (err)
		snprintf(result->why, sizeof(result->why), "mounting a tmpfs: %s; it needs %s",
			 strerror(-err), tune->needs);
}

static void verify(const struct tune *tune, const char *key, const char *wanted,
		   struct tune_result *result)
{
	static const char mark[] = " " SCRATCH_ROOT " tmpfs ";
	auto_free char *mounts = NULL;

	(void)tune;
	(void)key;
	if (result->why[0])
		return;
	machine_text(machine_live(), &mounts, "/proc/mounts");
	/* The last mount on the folder hides the others. */
	for (const char *at = mounts; at && (at = strstr(at, mark));) {
		at += strlen(mark);
		snprintf(result->actual, sizeof(result->actual), "%.*s", (int)strcspn(at, " "), at);
	}
	result->took = result->actual[0] && tune_mount_shows(result->actual, wanted);
	snprintf(result->why, sizeof(result->why), "/proc/mounts shows \"%s\"", result->actual);
}

const struct tune_kind tune_of_scratch = { apply, verify };
