#include "host/base/base.h"
#include "host/medium/qemu/private.h"
#include "host/results/results.h"
#include "lib/io.h"
#include "lib/skip.h"

/* The firmware may reset once by itself, and the last boot only goes home. */
#define MOST_BOOTS_WITHOUT_A_SLOT 2

static int log_frame(const struct runner *runner, const struct frame *frame)
{
	char line[FRAME_MAX];
	int err = write_all(runner->session->log, line, frame_format(frame, line));

	return err ? fail("can't write the console log: %s", strerror(-err)) : 0;
}

static int store_failed(int err)
{
	return fail("can't write to the store of the disk image: %s", strerror(-err));
}

/* Only while no guest runs: the store has one writer at a time. */
static int keep_record(struct runner *runner, uint32_t slot, const char *record)
{
	const struct frame frame = { runner->sweep, slot, SEQUENCE_HOST, record };
	struct store *store = runner->session->store;
	size_t written = 0;
	int err = store ? store_append(store, &frame, 1, &written) : 0;

	/* The report tells of a full store. */
	if (err && err != -ENOSPC)
		return store_failed(err);
	err = write_all(runner->session->log, "\n", 1);
	return err ? fail("can't write the console log: %s", strerror(-err))
		   : log_frame(runner, &frame);
}

static int read_cursor(struct runner *runner)
{
	struct medium *medium = runner->session->medium;
	struct progress progress;
	int err = medium->kind->progress(medium, &progress);

	runner->sweep = progress.sweep;
	runner->cursor = progress.cursor;
	if (!err && !progress.cursor)
		return fail("can't read the loader's cursor in %s; install mtools, or start again "
			    "with --force",
			    progress.store);
	return err;
}

static const char *describe_silence(const struct boot_events *seen)
{
	switch (seen->end) {
	case GUEST_RESET:
		return seen->began ? "the machine reset with no message"
				   : "the machine reset before the init, with no message: a "
				     "triple fault, as from an illegal instruction";
	case GUEST_POWER_OFF:
		return "the machine turned itself off";
	case GUEST_HALTED:
		return seen->began ? "the kernel halted with interrupts off"
				   : "the kernel halted before the init, with no message";
	case GUEST_HUNG:
		return seen->began ? "the machine hung, and was reset at the timeout"
				   : "it hung before the init, and was reset at the timeout";
	case GUEST_STOPPED:
		return "stopped from outside";
	default:
		return "QEMU failed";
	}
}

static void write_outcome(const struct boot_events *seen, struct record *outcome)
{
	static const char *const events[] = {
		[GUEST_RESET] = "reset",     [GUEST_POWER_OFF] = "power-off",
		[GUEST_HALTED] = "halt",     [GUEST_HUNG] = "hang",
		[GUEST_STOPPED] = "stopped", [GUEST_FAILED] = "stopped",
	};
	bool stopped = seen->end == GUEST_STOPPED || seen->end == GUEST_FAILED;
	char value[RECORD_MAX];

	record_start(outcome, "outcome");
	if (seen->end_record[0]) {
		record_add(outcome, "event", "ended");
		record_add(outcome, "status",
			   record_get(seen->end_record, "status", value, sizeof(value)));
		record_add(outcome, "unstored", seen->unstored[0] ? seen->unstored : NULL);
		record_add(outcome, "detail",
			   record_get(seen->end_record, "reason", value, sizeof(value)));
	} else if (seen->death[0]) {
		record_add(outcome, "event", stopped ? "halt" : events[seen->end]);
		record_add(outcome, "detail", seen->death);
	} else {
		record_add(outcome, "event", events[seen->end]);
		record_add(outcome, "detail", describe_silence(seen));
	}
}

static int close_slot(struct runner *runner, uint32_t slot, const char *outcome)
{
	bool stopped = record_has(outcome, "event", "stopped") ||
		       record_has(outcome, "status", "interrupted");
	struct store *store = runner->session->store;
	/* A slot that was stopped from outside does not count against its variant. */
	int err = stopped && store ? skip_table_excuse(store, runner->plan, slot) : 0;

	return err ? store_failed(err) : keep_record(runner, slot, outcome);
}

/* Tries the last slot again, or closes it: a run that was killed could not do that itself. */
static int close_abandoned_slot(struct runner *runner)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	struct medium *medium = runner->session->medium;
	uint32_t last = runner->cursor - 1;
	const struct slot *slot;
	struct record retry;

	if (last < 1 || last > runner->plan->slot_count)
		return 0;
	if (medium->kind->collect(medium, &list))
		return -EINVAL;
	if (retry_is_due(runner->session->store, list.sweeps, last, &retry)) {
		int err = keep_record(runner, 0, retry.text);

		progress("Slot %u was interrupted, so it boots again.", last);
		runner->cursor = last;
		return err ? err : retry_rewind(runner->session->store, last);
	}
	slot = &list.sweeps[0].slots[last - 1];
	/* A log alone shows a slot as pending until the loader has printed its try. */
	if ((slot->status != SLOT_INTERRUPTED && slot->status != SLOT_PENDING) ||
	    find_record(&slot->records, "outcome") || find_record(&slot->records, "end"))
		return 0;
	return close_slot(runner, last, "outcome event=stopped detail=stopped+from+outside");
}

/* With the plan in it, the log gives a report even if no kernel boots. */
static int open_log(struct runner *runner)
{
	const struct strlist *records = &runner->session->bundle->records;
	int err = 0;

	if (lseek(runner->session->log, 0, SEEK_END) > 0)
		return 0;
	if (write_all(runner->session->log, CONSOLE_LOG_HEADING, strlen(CONSOLE_LOG_HEADING)))
		return fail("can't write the console log: %s", strerror(errno));
	for (size_t i = 0; i < records->count && !err; i++)
		err = log_frame(runner, &(struct frame){ runner->sweep, 0, (uint32_t)i + 1,
							 records->items[i] });
	return err;
}

static void show_progress(void *data, uint32_t slot, const char *step)
{
	struct runner *runner = data;

	progress_line_update(&runner->progress_line, slot ? slot : runner->cursor, step);
}

/* Its own "end" is in the store, so it needs no outcome. */
static void show_handover(void *data, const struct boot_events *ended)
{
	struct runner *runner = data;

	progress_line_end_slot(&runner->progress_line, ended->slot, slot_status_name(SLOT_OK));
	progress_line_start_boot(&runner->progress_line);
}

static bool is_skipped(const struct runner *runner, uint32_t slot)
{
	const struct store *store = runner->session->store;
	struct store_block table;

	return store && !store_read_block(store, STORE_SKIP_BLOCK, &table) &&
	       slot > skip_table_get(&table, runner->plan->order[slot - 1]);
}

/* The slot that a boot tried: only the cursor tells, under a loader that prints no record. */
static uint32_t slot_tried(const struct runner *runner, const struct boot_events *seen,
			   uint32_t cursor_before)
{
	uint32_t slot = seen->slot;

	if (seen->stuck)
		return 0;
	if (!slot && runner->cursor > cursor_before) {
		slot = runner->cursor - 1;
		if (slot <= runner->plan->slot_count && is_skipped(runner, slot))
			return 0;
	}
	return slot <= runner->plan->slot_count ? slot : 0;
}

int session_end_slot(struct runner *runner, uint32_t slot, const struct boot_events *seen)
{
	struct record outcome;
	int err;

	write_outcome(seen, &outcome);
	err = close_slot(runner, slot, outcome.text);
	progress_line_end_slot(&runner->progress_line, slot,
			       slot_status_name(status_of_outcome(
				       outcome.text, seen->began && !seen->unstored[0])));
	return err;
}

/* Returns 1 if the boot tried a slot, 0 if it did not, or an error. */
static int boot_once(struct runner *runner, struct boot_events *seen)
{
	const struct watch watch = { .guest = runner->session->guest,
				     .sweep = runner->sweep,
				     .timeout = runner->plan->timeout,
				     .log = runner->session->log,
				     .on_progress = show_progress,
				     .on_handover = show_handover,
				     .data = runner };
	uint32_t cursor_before = runner->cursor, slot;
	int err;

	progress_line_start_boot(&runner->progress_line);
	watch_boot(&watch, seen);
	progress_line_clear(&runner->progress_line);
	err = read_cursor(runner);
	slot = err ? 0 : slot_tried(runner, seen, cursor_before);
	if (!slot)
		return err;
	err = session_end_slot(runner, slot, seen);
	return err ? err : 1;
}

static int boot_until_home(struct runner *runner)
{
	auto_free struct boot_events *seen = xcalloc(1, sizeof(*seen));
	unsigned int idle_boots = 0;

	while (runner->cursor <= runner->plan->slot_count + 1) {
		int tried = stop_asked() ? -EINTR : boot_once(runner, seen);

		if (tried < 0)
			return tried;
		if (seen->end == GUEST_STOPPED || seen->end == GUEST_FAILED)
			return seen->end == GUEST_STOPPED ? -EINTR : -EIO;
		if (seen->stuck)
			return fail("the loader could not move its cursor, so it went home");
		idle_boots = tried ? 0 : idle_boots + 1;
		if (idle_boots > MOST_BOOTS_WITHOUT_A_SLOT ||
		    (!tried && seen->end == GUEST_HUNG && !seen->home))
			return fail("the machine does not get through the loader; see the console "
				    "log, and try another --cpu, --disk or --memory");
	}
	return 0;
}

int session_run(const struct session *session)
{
	auto_free struct runner *runner = xcalloc(1, sizeof(*runner));
	const bool counts = session->bundle->target->counts;
	struct record host;
	int err;

	runner->session = session;
	runner->plan = runner->progress_line.plan = &session->bundle->plan;
	err = read_cursor(runner);
	if (!err)
		err = open_log(runner);
	if (err || runner->cursor > runner->plan->slot_count + 1)
		return err;

	progress("%s \"%s\": %u slot%s%s%s, on QEMU with %s",
		 runner->cursor > 1 ? "Resuming" : "Running", runner->plan->name,
		 runner->plan->slot_count, runner->plan->slot_count == 1 ? "" : "s",
		 counts ? ", counting instructions" : " under ", counts ? "" : runner->plan->loader,
		 session->guest->vm.kvm ? "KVM" : "software emulation");
	record_start(&host, "host");
	record_add(&host, "accelerator", session->guest->vm.kvm ? "kvm" : "tcg");
	err = counts ? 0 : close_abandoned_slot(runner);
	if (!err)
		err = keep_record(runner, 0, host.text);
	if (err)
		return err;
	return counts ? counted_run(runner) : boot_until_home(runner);
}
