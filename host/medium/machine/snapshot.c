#include "host/base/base.h"
#include "host/medium/machine/private.h"
#include "lib/io.h"
#include "lib/slot-variables.h"

#include <fcntl.h>
#include <stdarg.h>
#include <sys/mman.h>

struct block_counts {
	uint32_t foreign, unreadable, copied, logged;
	uint32_t free, passed_over; /* free blocks; and those of them before a written one */
};

/* Free and foreign blocks become holes. The second may hold anyone's data. */
static int copy_blocks(const struct store *store, int out, struct block_counts *counts)
{
	struct store_block block, blank;
	int err = 0;

	for (uint32_t i = 0; i < store->blocks && !err; i++) {
		int state = store_read_block(store, i, &block);

		store_blank_block(store, i, &blank);
		if (state && state != -ESTALE && state != -ENODATA) {
			counts->unreadable++;
		} else if (!state && memcmp(block.bytes, blank.bytes, STORE_BLOCK) == 0) {
			counts->free++;
		} else if (state || (!block.bytes[STORE_STAMP_SIZE] && i >= store->log)) {
			counts->foreign++;
		} else {
			counts->passed_over = counts->free;
			counts->copied++;
			counts->logged += i >= store->log;
			err = pwrite_all(out, &block, STORE_BLOCK, (uint64_t)i * STORE_BLOCK);
		}
	}
	return err;
}

PRINTF(2, 3) static void add_warning(char **trailer, const char *format, ...)
{
	struct record record;
	va_list arguments;
	char text[400];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	record_start(&record, "warning");
	record_add(&record, "text", text);
	xappend(trailer, "%s\n", record.text);
}

static void tell_of_blocks(char **trailer, const struct block_counts *counts, bool tried)
{
	if (tried && !counts->logged)
		add_warning(trailer, "no slot has reached the store: the kernels died early or "
				     "lack the disk's driver, or the disk takes no writes");
	if (counts->foreign)
		add_warning(trailer,
			    "something else has written over %u of the store's blocks, or a power "
			    "cut has torn them; no slot touched them since",
			    counts->foreign);
	else if (counts->passed_over)
		add_warning(trailer,
			    "the disk failed to write %u of the store's blocks, so the records "
			    "went into the next ones",
			    counts->passed_over);
	if (counts->unreadable)
		add_warning(trailer, "%u of the store's blocks can't be read", counts->unreadable);
}

static bool file_has_moved(const struct ledger *ledger, const struct store *store)
{
	auto_free char *folder = folder_of(ledger->store);
	auto_free struct store_map *now = xcalloc(1, sizeof(*now));
	const struct store_map *then = &ledger->place.map;
	auto_volume struct volume volume = { 0 };

	return ledger->store_uuid && then->count && !volume_open(folder, &volume) && volume.uuid &&
	       !volume_map_file(&volume, store->fd, store_map_bytes(then), now) &&
	       memcmp(now->extents, then->extents, sizeof(now->extents)) != 0;
}

/* These need root rights, and find nothing without. */
static void tell_of_disks(char **trailer, const struct ledger *ledger, const struct store *store)
{
	auto_strlist struct strlist disks = { 0 };
	auto_free char *names = NULL;

	drives_with_store(&ledger->place, ledger->sweep, &disks);
	names = xjoin(&disks, " and ");
	if (disks.count > 1)
		add_warning(trailer,
			    "%s are clones with the same store, and a slot that sees both writes "
			    "to neither; detach one, and install again",
			    names);
	if (file_has_moved(ledger, store))
		add_warning(trailer,
			    "%s has been copied or moved since install, and slots can't reach its "
			    "new place; install again",
			    ledger->store);
}

static const char *stop_reason(enum walk_stop stop)
{
	switch (stop) {
	case STOP_HIBERNATED:
		return "a system on it was hibernated";
	case STOP_SCHEDULE:
		return "the walker's schedule was missing, or had been changed since it was signed";
	case STOP_VARIABLES:
		return "the firmware took no more variables";
	default:
		return NULL;
	}
}

static void tell_of_stage(char **trailer, const struct hook *hook, const struct snapshot *snapshot)
{
	const char *reason = stop_reason(snapshot->hook.stopped);

	if (snapshot->progress.stage == PROGRESS_STALLED)
		add_warning(trailer, "the machine has rebooted and started no slot: %s",
			    reason ? reason : hook->stall);
	else if (snapshot->hook.stopped == STOP_PERSON)
		add_warning(trailer, "the sweep was stopped at the loader, before slot %u",
			    snapshot->hook.cursor);
	else if (snapshot->progress.stage == PROGRESS_PAUSED)
		add_warning(trailer, "the machine came home before slot %u: %s",
			    snapshot->hook.cursor,
			    reason ? reason
				   : "someone chose so, the power failed, or the loader could not "
				     "write the cursor");
}

static void tell_of_refusals(char **trailer, const struct walk_refusals *refusals)
{
	size_t count = ARRAY_SIZE(refusals->causes);

	while (count && !refusals->causes[count - 1])
		count--;
	for (size_t i = 0; i < count; i++)
		xappend(trailer, "%s%d%s", i ? "" : "refusals causes=", refusals->causes[i] % 10,
			i + 1 < count ? "" : "\n");
}

static enum progress_stage stage_of(const struct ledger *ledger, const struct store *store,
				    const struct snapshot *snapshot)
{
	auto_free char *boot_id = ledger_boot_id();
	const struct hook_state *hook = &snapshot->hook;

	if (!hook->present || !hook->cursor)
		return PROGRESS_INCOMPLETE;
	if (hook->stopped == STOP_PERSON || slot_variable_read(store, STOP_VARIABLE))
		return PROGRESS_STOPPED;
	if (hook->cursor > snapshot->progress.slots)
		return PROGRESS_FINISHED;
	if (hook->cursor > 1 || hook->stopped == STOP_HIBERNATED)
		return PROGRESS_PAUSED;
	return streq(boot_id, ledger->boot_id) ? PROGRESS_ARMED : PROGRESS_STALLED;
}

static int copy_store(const struct ledger *ledger, struct store *store, struct snapshot *snapshot)
{
	auto_free char *trailer = xstrdup(SNAPSHOT_TRAILER);
	uint32_t cursor = snapshot->hook.cursor;
	struct block_counts counts = { 0 };
	int err;

	snapshot->fd = memfd_create("snapshot", MFD_CLOEXEC);
	err = snapshot->fd < 0 ? -errno : copy_blocks(store, snapshot->fd, &counts);
	if (!err && !counts.copied && !counts.unreadable) {
		snapshot_close(snapshot);
		return 0;
	}
	snapshot->progress.stage = stage_of(ledger, store, snapshot);
	snapshot->progress.used = cursor > 1 || counts.logged;
	/* Two past the last slot means that the machine has come home, as it has. */
	xappend(&trailer, "cursor next=%u\n", cursor + (cursor > snapshot->progress.slots));
	tell_of_refusals(&trailer, &snapshot->hook.refusals);
	tell_of_stage(&trailer, hook_find(ledger->loader), snapshot);
	tell_of_blocks(&trailer, &counts, cursor > 1);
	tell_of_disks(&trailer, ledger, store);
	if (!err)
		err = pwrite_all(snapshot->fd, trailer, strlen(trailer),
				 (uint64_t)store->blocks * STORE_BLOCK);
	return err ? fail("can't copy the store: %s", strerror(-err)) : 0;
}

int snapshot_take(const struct ledger *ledger, struct snapshot *snapshot)
{
	const struct hook *hook = hook_find(ledger->loader);
	auto_free char *saved = ledger_saved_path(ledger);
	struct store store;
	int err;

	*snapshot = (struct snapshot){ .fd = -1,
				       .progress = { PROGRESS_INCOMPLETE, ledger->sweep,
						     ledger->name, ledger->loader, ledger->store,
						     .slots = ledger->slots } };
	if (!hook)
		return -EINVAL;
	hook->read_state(ledger, &snapshot->hook);
	snapshot->progress.cursor = snapshot->hook.cursor;
	snapshot->progress.goes_on = snapshot->hook.armed;
	/* Once uninstall has saved the results, the sweep is over and its store may be half gone.
	 */
	snapshot->fd = open(saved, O_RDONLY | O_CLOEXEC);
	if (snapshot->fd >= 0)
		return 0;
	err = own_store_open(ledger, &store);
	if (err)
		return err == -ENOENT ? 0 : err;
	err = copy_store(ledger, &store, snapshot);
	close(store.fd);
	return err;
}

void snapshot_close(struct snapshot *snapshot)
{
	close_fd(&snapshot->fd);
	snapshot->fd = -1;
}

int snapshot_open_installed(void)
{
	auto_ledger struct ledger ledger = { 0 };
	auto_snapshot struct snapshot snapshot = { .fd = -1 };
	int err = ledger_read(&ledger);

	if (err)
		return err == -ENOENT ? fail("no sweep is installed") : err;
	err = snapshot_take(&ledger, &snapshot);
	if (!err && snapshot.fd < 0)
		return fail("the store %s is missing or empty; mount its file system, or run "
			    "\"bootvet uninstall\"",
			    ledger.store);
	return err ? err : fcntl(snapshot.fd, F_DUPFD_CLOEXEC, 0);
}
