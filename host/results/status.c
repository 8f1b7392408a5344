#include "host/base/base.h"
#include "host/results/results.h"
#include "lib/skip.h"
#include "lib/slot-variables.h"

#include <sys/param.h>

static const char *const names[] = {
	[SLOT_OK] = "ok",
	[SLOT_NO_BOOT] = "no-boot",
	[SLOT_REFUSED] = "refused",
	[SLOT_CRASHED] = "crashed",
	[SLOT_TIMEOUT] = "timeout",
	[SLOT_INTERRUPTED] = "interrupted",
	[SLOT_INCOMPATIBLE] = "incompatible",
	[SLOT_REJECTED] = "rejected",
	[SLOT_SKIPPED] = "skipped",
	[SLOT_PENDING] = "pending",
};

/* What is known of the sweep as a whole. */
struct context {
	const struct history *history;
	bool watched; /* "bootvet run" saw the boots, and left an outcome for each */
	bool home;
	uint32_t reached; /* the last slot that the loader is known to have come to */
	uint32_t last_stored;
	uint32_t stopped_in; /* the slot in which a person stopped the sweep, or 0 */
};

const char *slot_status_name(enum slot_status status)
{
	return names[status];
}

bool slot_status_failed(enum slot_status status)
{
	return status != SLOT_OK && status != SLOT_INTERRUPTED && status != SLOT_PENDING;
}

const char *find_record(const struct strlist *records, const char *type)
{
	for (size_t i = 0; i < records->count; i++)
		if (record_is(records->items[i], type))
			return records->items[i];
	return NULL;
}

static char *field_of(const struct slot *slot, const char *type, const char *key)
{
	const char *record = find_record(&slot->records, type);

	return record ? record_dup(record, key) : NULL;
}

/* Takes the reason over. */
static void settle(struct slot *slot, enum slot_status status, char *reason)
{
	slot->status = status;
	slot->reason = reason;
}

static enum slot_status status_in(const char *record)
{
	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		if (record_has(record, "status", names[i]))
			return (enum slot_status)i;
	return SLOT_CRASHED;
}

/* "during fork", or "after fork" if that step had finished. */
static char *whereabouts(const struct slot *slot)
{
	for (size_t i = slot->records.count; i-- > 0;) {
		const char *record = slot->records.items[i];
		char name[RECORD_MAX];

		if ((record_is(record, "step") || record_is(record, "done")) &&
		    record_get(record, "name", name, sizeof(name)))
			return xasprintf("%s %s", record_is(record, "step") ? "during" : "after",
					 name);
	}
	return xstrdup("before its first step");
}

static void judge_ended(struct slot *slot, const char *end)
{
	auto_free char *unstored = field_of(slot, "unstored", "reason");

	settle(slot, status_in(end), record_dup(end, "reason"));
	if (unstored)
		xappend(&slot->reason, "%sits records are only on the console: %s",
			slot->reason ? "; " : "", unstored);
}

enum slot_status status_of_outcome(const char *outcome, bool began)
{
	char reason[RECORD_MAX];

	if (record_has(outcome, "event", "stopped"))
		return SLOT_INTERRUPTED;
	/* A store that fails in mid-slot is no fault of the variant. */
	if (record_get(outcome, "unstored", reason, sizeof(reason)))
		return began ? SLOT_INTERRUPTED : SLOT_NO_BOOT;
	if (record_has(outcome, "event", "ended"))
		return status_in(outcome);
	if (!began)
		return SLOT_NO_BOOT;
	return record_has(outcome, "event", "hang") ? SLOT_TIMEOUT : SLOT_CRASHED;
}

/* What "bootvet run" saw of a slot whose own "end" is not among the records. */
static void judge_watched(struct slot *slot, const char *outcome, bool began)
{
	auto_free char *unstored = record_dup(outcome, "unstored");
	auto_free char *detail = record_dup(outcome, "detail");
	auto_free char *where = whereabouts(slot);

	slot->status = status_of_outcome(outcome, began);
	if (unstored)
		slot->reason = xasprintf("it booted and failed to reach the store: %s; the console "
					 "log has its records",
					 unstored);
	else if (detail && began && !record_has(outcome, "event", "ended"))
		slot->reason = xasprintf("%s: %s", where, detail);
	else if (detail)
		slot->reason = xstrdup(detail);
}

enum watchdog_proof slot_rehearsal(const struct slot *slot)
{
	if (!find_record(&slot->records, "rehearsal"))
		return PROOF_NONE;
	if (find_record(&slot->records, "end"))
		return find_record(&slot->records, "no_reset") ? PROOF_NO_RESET : PROOF_NONE;
	return slot->status == SLOT_OK ? PROOF_RESETS : PROOF_NONE;
}

static void judge_unfinished(struct slot *slot, const struct context *context)
{
	auto_free char *death = field_of(slot, "death", "text");
	auto_free char *where = whereabouts(slot);
	const struct history *history = context->history;
	bool went_on = context->home || context->reached > slot->number;

	if (death)
		settle(slot, SLOT_CRASHED, xasprintf("%s: %s", where, death));
	else if (went_on && find_record(&slot->records, "rehearsal"))
		settle(slot, SLOT_OK, xstrdup("the watchdog reset the machine, as rehearsed"));
	else if (history->store_full && slot->number == context->last_stored)
		settle(slot, SLOT_INTERRUPTED, xasprintf("the store ran full %s", where));
	else if (!went_on && (history->cursor || !history->from_store))
		settle(slot, SLOT_INTERRUPTED,
		       xasprintf("its records stop %s, and the machine has not been back to the "
				 "loader: it was stopped, hangs or is still at work",
				 where));
	else
		settle(slot, SLOT_CRASHED,
		       xasprintf("its records stop %s: a panic, a hang or a power cut", where));
}

static void judge_silent(struct slot *slot, const struct context *context)
{
	const struct history *history = context->history;
	char *death = field_of(slot, "death", "text");
	bool tried = find_record(&slot->records, "try");

	if (death)
		settle(slot, SLOT_NO_BOOT, death);
	else if (history->store_full && slot->number > context->last_stored)
		settle(slot, SLOT_NO_BOOT,
		       xstrdup("it may have booted, but the store was full; raise store_size"));
	else if (tried)
		settle(slot, SLOT_NO_BOOT,
		       xstrdup("the loader started it, and its init wrote nothing to the console"));
	else if (history->from_store)
		settle(slot, SLOT_NO_BOOT,
		       xstrdup("it left no record: it died before the init, or booted and failed "
			       "to reach the store (no driver for the disk?)"));
	else
		settle(slot, SLOT_NO_BOOT,
		       xstrdup("it left no record: it died before the init, or the log does not "
			       "cover its boot"));
}

static bool was_skipped(const struct slot *slot, const struct context *context)
{
	const struct store_block *table = context->history->skip_table;

	if (slot->records.count)
		return find_record(&slot->records, "pass") && !find_record(&slot->records, "try");
	return table && slot->number > skip_table_get(table, slot->variant);
}

static void judge_slot(struct slot *slot, const struct context *context)
{
	const char *end = find_record(&slot->records, "end");
	const char *outcome = find_record(&slot->records, "outcome");
	bool began = false;

	for (size_t i = 0; i < slot->records.count; i++)
		began |= record_is(slot->records.items[i], "begin") ||
			 record_is(slot->records.items[i], "step");

	free(slot->reason);
	slot->reason = NULL;
	if (context->stopped_in && slot->number > context->stopped_in)
		settle(slot, SLOT_PENDING,
		       xasprintf("the sweep was stopped at the keyboard in slot %u",
				 context->stopped_in));
	else if (end)
		judge_ended(slot, end);
	else if (outcome)
		judge_watched(slot, outcome, began);
	else if (slot->number > context->reached)
		settle(slot, SLOT_PENDING, NULL);
	else if (was_skipped(slot, context))
		settle(slot, SLOT_SKIPPED,
		       xstrdup("two boots of this variant failed, and none has reached the store"));
	else if (context->watched && slot->number == context->reached && !context->home)
		settle(slot, SLOT_INTERRUPTED,
		       xstrdup("\"bootvet run\" was killed during this boot, or is still at it"));
	else if (began)
		judge_unfinished(slot, context);
	else
		judge_silent(slot, context);
}

/* A slot that left nothing says nothing of a kernel that the loader would not start. */
static void judge_refusal(struct slot *slot, const struct history *history)
{
	static const char *const reasons[REFUSALS] = {
		[REFUSAL_FIRMWARE] =
			"the firmware " REFUSAL_WORDS ": a file is missing or damaged, or "
			"memory is short",
		[REFUSAL_KERNEL] =
			"its kernel is missing or has been changed since it was signed for",
		[REFUSAL_ARCHIVE] =
			"its archive is missing or has been changed since it was signed for",
		[REFUSAL_GRUB] =
			"GRUB " REFUSAL_WORDS ": Secure Boot does not trust its signature, or "
			"a file is missing or damaged",
	};
	const uint8_t cause = history->refusals.causes[slot->variant];

	if (slot->status != SLOT_NO_BOOT)
		return;
	if (slot->reason && strstr(slot->reason, REFUSAL_WORDS) && !cause) {
		slot->status = SLOT_REFUSED;
	} else if (cause && cause < REFUSALS) {
		free(slot->reason);
		settle(slot, SLOT_REFUSED, xstrdup(reasons[cause]));
	}
}

void judge_slots(struct results *results, const struct history *history)
{
	const uint32_t slots = results->plan.slot_count;
	struct context context = {
		.history = history,
		.watched = find_record(&results->records, "host"),
		.home = find_record(&results->records, "home") || history->cursor > slots + 1,
		.reached = history->cursor ? history->cursor - 1 : 0,
	};

	if (history->skip_table) {
		uint32_t resume = slot_variable_get(history->skip_table, RESUME_VARIABLE);

		context.reached = MAX(context.reached + 1, resume) - 1;
		context.stopped_in = slot_variable_get(history->skip_table, STOP_VARIABLE);
	}
	for (uint32_t i = 0; i < slots; i++) {
		if (results->slots[i].records.count)
			context.last_stored = i + 1;
		if (find_record(&results->slots[i].records, "stop"))
			context.stopped_in = i + 1;
	}
	context.reached = context.home ? slots : MAX(context.reached, context.last_stored);
	results->home = context.home;
	for (uint32_t i = 0; i < slots; i++) {
		judge_slot(&results->slots[i], &context);
		judge_refusal(&results->slots[i], history);
	}
}
