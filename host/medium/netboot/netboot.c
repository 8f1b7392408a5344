#include "host/medium/netboot/netboot.h"
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "host/medium/loaders/private.h"
#include "lib/io.h"
#include "lib/netboot.h"

#include <fcntl.h>
#include <fnmatch.h>
#include <sys/file.h>
#include <sys/stat.h>

/* The new files are made here, on the folder's own file system, and then renamed. */
#define STAGE ".bootvet-stage"
#define FILES_FOLDER "bootvet"

struct netboot {
	struct packed packed;
	const char *machine;
};

/* Adds the entries of a folder below the medium whose names match, as paths from the medium. */
static void list_matches(const struct packed *packed, const char *below, const char *pattern,
			 struct strlist *paths)
{
	auto_free char *folder = xasprintf("%s/%s", packed->path, below);
	auto_closedir DIR *entries = opendir(folder);
	const struct dirent *entry;

	while (entries && (entry = readdir(entries)))
		if (!streq(entry->d_name, ".") && !streq(entry->d_name, "..") &&
		    !fnmatch(pattern, entry->d_name, FNM_EXTMATCH))
			xaddf(paths, "%s/%s", below, entry->d_name);
}

static bool is_empty(const struct packed *packed)
{
	auto_strlist struct strlist paths = { 0 };

	list_matches(packed, ".", "!(" STAGE "|lost+found)", &paths);
	return !paths.count;
}

static bool is_ours(const struct packed *packed)
{
	auto_free char *path = xasprintf("%s/" NETBOOT_ENTRY, packed->path);
	char start[2 * sizeof(IPXE_ENTRY_HEADING)] = "";

	return is_file(path) && !read_value(path, start, sizeof(start)) &&
	       starts_with(start, IPXE_ENTRY_HEADING);
}

/* Returns -ENOENT quietly if no sweep is there yet. */
static int folder_open(struct packed *packed)
{
	struct stat status;

	if (lstat(packed->path, &status) && errno == ENOENT)
		return -ENOENT;
	packed->fd = open(packed->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (packed->fd < 0 && errno != ENOTDIR && errno != ENOENT)
		return fail("can't open %s: %s", packed->path, strerror(errno));
	if (packed->fd >= 0 && flock(packed->fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail("another bootvet is using %s; wait for it, or choose another -o",
			    packed->path);
	if (packed->fd >= 0 && is_empty(packed))
		return -ENOENT;
	if (packed->fd < 0 || !is_ours(packed))
		return fail("%s exists and is not a netboot folder that bootvet made, so it stays "
			    "as it is; name a new or empty folder with -o",
			    packed->path);
	return 0;
}

static bool folder_is_used(struct packed *packed)
{
	auto_strlist struct strlist logs = { 0 };

	list_matches(packed, NETBOOT_STATE, "*.log", &logs);
	/* Logs that can't be seen may be there. */
	return logs.count || (faccessat(packed->fd, NETBOOT_STATE, R_OK, 0) && errno != ENOENT);
}

/* The logs first, which may be beyond our rights. Without the plan, no slot is handed out. */
static int remove_old(const struct packed *packed)
{
	auto_strlist struct strlist paths = { 0 };

	list_matches(packed, NETBOOT_STATE, "*.log", &paths);
	xadd(&paths, DISKLESS_PLAN_LOG);
	list_matches(packed, FILES_FOLDER, "[kav]+([0-9]).@(efi|img|ipxe)", &paths);
	for (size_t i = 0; i < paths.count; i++)
		if (unlinkat(packed->fd, paths.items[i], 0) && errno != ENOENT)
			return fail("can't remove %s/%s: %s", packed->path, paths.items[i],
				    strerror(errno));
	return 0;
}

static int move_in(const struct packed *packed, const char *name)
{
	auto_free char *from = xasprintf("%s/" STAGE "/%s", packed->path, name);
	auto_free char *to = xasprintf("%s/%s", packed->path, name), *folder = folder_of(to);
	int err = make_folders(folder);

	if (!err && rename(from, to))
		return fail("can't write %s: %s", to, strerror(errno));
	return err;
}

/* The entry first, which marks the folder as ours, and the plan last. */
static int move_all_in(const struct packed *packed)
{
	auto_free char *state = xasprintf("%s/" NETBOOT_STATE, packed->path);
	auto_strlist struct strlist files = { 0 };
	int err = move_in(packed, NETBOOT_ENTRY);

	list_matches(packed, STAGE "/" FILES_FOLDER, "*", &files);
	for (size_t i = 0; i < files.count && !err; i++)
		err = move_in(packed, files.items[i] + strlen(STAGE "/"));
	if (!err)
		err = move_in(packed, NETBOOT_CGI);
	if (!err)
		err = make_folders(state);
	return err ? err : move_in(packed, DISKLESS_PLAN_LOG);
}

/* Makes and locks the folder, unless that is done. Another run may have got there first. */
static int take_folder(struct packed *packed)
{
	int err;

	if (packed->fd >= 0)
		return 0;
	if (mkdir(packed->path, 0777))
		return fail("can't make the folder %s: %s", packed->path, strerror(errno));
	err = folder_open(packed);
	return err == -ENOENT ? 0 : err;
}

static int netboot_arm(struct medium *medium, struct bundle *bundle)
{
	struct packed *packed = (struct packed *)medium;
	auto_free char *stage = xasprintf("%s/" STAGE, packed->path);
	bool is_new = packed->fd < 0;
	int err = take_folder(packed);

	if (err)
		return err;
	remove_tree(stage);
	err = diskless_stage(bundle, stage);
	if (!err)
		err = packed->loader->stage(&(struct loader_job){ bundle, stage, false, NULL });
	if (!err && stop_asked())
		err = -EINTR;
	if (!err)
		err = remove_old(packed);
	if (!err)
		err = move_all_in(packed);
	remove_tree(stage);
	if (err && is_new)
		rmdir(packed->path);
	return err;
}

static int netboot_open(struct medium *medium, const struct sweep *sweep)
{
	struct packed *packed = (struct packed *)medium;
	int err = folder_open(packed);

	(void)sweep;
	if (err)
		return err == -ENOENT ? 0 : err;
	return packed_claim(packed);
}

/* A folder whose plan is damaged is still ours to replace, and its id stays 0. */
static void read_plan(const struct packed *packed, struct progress *progress)
{
	auto_free char *path = xasprintf("%s/" DISKLESS_PLAN_LOG, packed->path), *text = NULL;
	auto_strlist struct strlist records = { 0 };
	CLEANUP(plan_free) struct plan plan = { 0 };
	size_t size = 0;

	if (read_file(path, NETBOOT_LARGEST_FILE, &text, &size) ||
	    netboot_read_plan(text, size, &progress->sweep, &records) ||
	    plan_parse(&records, &plan))
		progress->sweep = 0;
	progress->slots = plan.slot_count;
}

static int read_cursor(const struct netboot *netboot, struct progress *progress)
{
	auto_free char *path = xasprintf("%s/" NETBOOT_LOG, netboot->packed.path, netboot->machine);
	auto_free char *text = NULL;
	size_t size = 0;
	int err = read_file(path, NETBOOT_LARGEST_FILE, &text, &size);

	if (err && err != -ENOENT)
		return fail("can't read the cursor in %s: %s", path, strerror(-err));
	progress->cursor =
		netboot_read_walk(err ? "" : text, size, progress->sweep, progress->slots).cursor;
	return 0;
}

static int netboot_progress(struct medium *medium, struct progress *progress)
{
	struct netboot *netboot = (struct netboot *)medium;
	int err;

	*progress = (struct progress){ .stage = PROGRESS_NONE };
	if (netboot->packed.fd < 0 || is_empty(&netboot->packed))
		return 0;
	read_plan(&netboot->packed, progress);
	err = netboot->machine ? read_cursor(netboot, progress) : 0;
	progress->used = folder_is_used(&netboot->packed);
	progress->goes_on = true;
	progress->stage = progress_stage_at(progress);
	return err;
}

/* The plan alone: the slots' records leave by each machine's console. */
static int netboot_collect(struct medium *medium, struct results_list *results)
{
	auto_free char *path = xasprintf("%s/" DISKLESS_PLAN_LOG, ((struct packed *)medium)->path);

	return results_read_one(path, results);
}

struct medium *netboot_medium(const struct loader *loader, const struct pack_options *options,
			      const char *machine)
{
	static const struct medium_kind kind = {
		.open = netboot_open,
		.arm = netboot_arm,
		.progress = netboot_progress,
		.collect = netboot_collect,
		.close = packed_close,
	};
	struct medium *medium = packed_new(&kind, sizeof(struct netboot), loader, options);

	((struct netboot *)medium)->machine = machine;
	return medium;
}
