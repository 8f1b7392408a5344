#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"

/* Or else an empty mount point would pass for a file system that is clean already. */
static int check_mounted(const char *path, const char *uuid)
{
	auto_free char *folder = folder_of(path);

	if (volume_is_at(folder, uuid))
		return 0;
	return fail("%s is not on the file system UUID=%s, as it was; mount that, and try again",
		    folder, uuid);
}

static bool store_is_apart(const struct ledger *ledger)
{
	auto_free char *folder = folder_of(ledger->store);

	return ledger->store_uuid && !streq(folder, ledger->folder);
}

static int write_results(const struct snapshot *snapshot, const char *path)
{
	auto_free char *data = NULL;
	size_t size = 0;
	int err = read_stream(snapshot->fd, STORE_MAX_BYTES + MIB, &data, &size);

	if (err)
		return fail("can't read the results: %s", strerror(-err));
	err = make_folders(SAVED_RESULTS);
	return err ? err : durable_put(path, data, size);
}

int machine_set_last(const char *path)
{
	unlink(LEDGER_LAST);
	if (symlink(path, LEDGER_LAST))
		return fail("can't make " LEDGER_LAST ": %s", strerror(errno));
	return 0;
}

static int save(const struct ledger *ledger, const struct snapshot *snapshot, char **saved)
{
	auto_free char *path = ledger_saved_path(ledger);
	/* One that is there is from an uninstall that was killed, and had more to read. */
	int err = !is_file(path) && snapshot->progress.used ? write_results(snapshot, path) : 0;

	if (err || !is_file(path))
		return err;
	*saved = xstrdup(path);
	err = machine_set_last(basename(path));
	return err ? err : durable_flush(SAVED_RESULTS);
}

/* Ours holds only files. A folder in it is someone else's, and stays. */
static int remove_folder(const char *folder)
{
	auto_closedir DIR *files = opendir(folder);
	auto_free char *above = folder_of(folder);
	const struct dirent *file;

	if (!files && errno == ENOENT)
		return 0;
	while (files && (file = readdir(files)))
		unlinkat(dirfd(files), file->d_name, 0);
	if (rmdir(folder))
		return fail("can't remove %s: %s", folder, strerror(errno));
	return durable_flush(above);
}

static int remove_all(const struct ledger *ledger, const struct hook *hook)
{
	int err = hibernation_check_file(ledger->folder);

	if (!err && store_is_apart(ledger))
		err = hibernation_check_file(ledger->store);
	/* First, so that a sweep whose files are half gone never counts as whole. */
	if (!err && hook->remove_cursor)
		err = hook->remove_cursor();
	if (!err)
		err = own_store_remove(ledger);
	if (!err)
		err = remove_folder(ledger->folder);
	if (!err)
		err = durable_remove(LEDGER_PATH);
	return err ? err : ledger_tidy();
}

int removal_run(const struct ledger *ledger, char **saved)
{
	auto_snapshot struct snapshot snapshot = { .fd = -1 };
	const struct hook *hook = hook_find(ledger->loader);
	int unread, err;

	*saved = NULL;
	if (!hook)
		return -EINVAL;
	/* Whatever is wrong with the store, the machine must stop booting slots. */
	unread = snapshot_take(ledger, &snapshot);
	if (snapshot.progress.stage == PROGRESS_STALLED && !snapshot.hook.stopped &&
	    hook->remember_stall)
		hook->remember_stall();
	err = hook->disarm(ledger);
	if (!err)
		err = hibernation_allow(ledger);
	if (!err)
		err = unread;
	if (!err)
		err = check_mounted(ledger->folder, ledger->folder_uuid);
	if (!err && store_is_apart(ledger))
		err = check_mounted(ledger->store, ledger->store_uuid);
	if (!err)
		err = save(ledger, &snapshot, saved);
	return err ? err : remove_all(ledger, hook);
}
