/* Folds what each slot reported into one remark a variant. */
#include "host/base/base.h"
#include "host/report/model/private.h"
#include "lib/image.h"
#include "lib/record.h"

#include <inttypes.h>

#define KERNEL_BUG "kernel-bug"
/* M, B, D and W in Documentation/admin-guide/tainted-kernels.rst */
#define TAINTS_OF_BUGS (1U << 4 | 1U << 5 | 1U << 7 | 1U << 9)

struct folder {
	struct outcome *outcome;
	struct index seen;
	size_t slot;
};

void drop_numbers(char *text)
{
	char *out = text;

	while (*text) {
		size_t length = strspn(text, "0123456789abcdefx.");
		bool number = strcspn(text, "0123456789") < length;

		if (!length)
			length = 1;
		if (!number) {
			memmove(out, text, length);
			out += length;
		}
		text += length;
	}
	*out = '\0';
}

/* Takes the text. */
static void add(struct folder *folder, enum remark_kind kind, bool fails, const char *subject,
		char *text)
{
	struct outcome *outcome = folder->outcome;
	uint32_t variant = outcome->results->slots[folder->slot].variant, place;
	auto_free char *likeness = xstrdup(text);
	auto_free char *key = NULL;
	struct remark *remark;

	drop_numbers(likeness);
	/* One cause shows across many calls. */
	if (subject && streq(subject, "vectors-clobbered"))
		*likeness = '\0';
	key = xasprintf("%u %d %s %s", variant, fails, subject ? subject : "", likeness);
	place = index_find(&folder->seen, key);
	if (place != NOWHERE) {
		remark = &outcome->remarks[place];
		remark->slots += remark->last_slot != folder->slot;
		remark->last_slot = folder->slot;
		free(text);
		return;
	}
	index_add(&folder->seen, key, outcome->remark_count);
	*APPEND(outcome->remarks, outcome->remark_count) = (struct remark){
		.variant = variant,
		.kind = kind,
		.fails = fails,
		.subject = subject ? xstrdup(subject) : NULL,
		.text = text,
		.likeness = xstrdup(likeness),
		.slots = 1,
		.last_slot = folder->slot,
	};
}

static void add_step(struct folder *folder, const struct step_outcome *step)
{
	bool fails = step_failed(step);
	const char *verb = "was skipped";

	if (!step->result || (!fails && !streq(step->result, "skip")))
		return;
	if (fails)
		verb = streq(step->result, "fail")	? "failed"
		       : streq(step->result, "timeout") ? "ran past its deadline"
							: "was killed";
	add(folder, fails ? REMARK_STEP_FAILED : REMARK_STEP_SKIPPED, fails, step->name,
	    xasprintf("step %s %s%s%s", step->name, verb, step->reason ? ": " : "",
		      step->reason ? step->reason : ""));
}

static void add_finding(struct folder *folder, const char *record)
{
	auto_free char *id = field_of(record, "id");
	auto_free char *severity = field_of(record, "severity");
	auto_free char *message = field_of(record, "message");

	add(folder, REMARK_FINDING, severity && streq(severity, "fail"), id ? id : "finding",
	    xasprintf("%s (%s): %s", id ? id : "finding", severity ? severity : "note",
		      message ? message : "no details"));
}

/* The init also tries modules of its own, which a kernel may well refuse. */
static bool refuses_added_module(const struct folder *folder, const char *text)
{
	const struct results *results = folder->outcome->results;
	const char *names =
		plan_setting(&results->plan, results->slots[folder->slot].variant, "add_modules");
	auto_strlist struct strlist modules = { 0 };

	xsplit(&modules, names ? names : "", MODULE_SEPARATORS);
	for (size_t i = 0; i < modules.count; i++) {
		auto_free char *start =
			xasprintf("the kernel refused the module %s:", modules.items[i]);

		if (starts_with(text, start))
			return true;
	}
	return false;
}

static void add_note(struct folder *folder, const char *record)
{
	auto_free char *text = field_of(record, "text");

	if (text && refuses_added_module(folder, text))
		add(folder, REMARK_FINDING, true, "module-refused", xstrdup(text));
	else if (text)
		add(folder, REMARK_NOTE, false, NULL, xasprintf("note: %s", text));
}

/* Returns whether it holds a WARN() or an oops. */
static bool add_kernel_log(struct folder *folder, const struct slot_outcome *slot)
{
	auto_strlist struct strlist texts = { 0 };
	bool any = false;

	fold_kernel_log(slot, &texts);
	for (size_t i = 0; i < texts.count; i++) {
		const char *text = texts.items[i];
		bool bug = starts_with(text, "WARNING: ") || starts_with(text, "BUG: ") ||
			   starts_with(text, "kernel BUG at ") || starts_with(text, "Oops: ");

		add(folder, REMARK_KERNEL_LOG, bug, bug ? KERNEL_BUG : NULL,
		    xasprintf("kernel: %s", text));
		any |= bug;
	}
	return any;
}

/* A kernel without printk, or a log that overflowed, shows a bug only here. */
static void add_taint(struct folder *folder, const char *record, bool logged)
{
	auto_free char *flags = field_of(record, "flags");
	uint64_t value = 0;
	bool bug;

	if (!record || !record_get_u64(record, "value", &value) || !value)
		return;
	bug = !logged && value & TAINTS_OF_BUGS;
	add(folder, REMARK_TAINT, bug, bug ? KERNEL_BUG : flags,
	    xasprintf("tainted: %s%s(%" PRIu64 ")%s", flags ? flags : "", flags ? " " : "", value,
		      bug ? ", so the kernel met a warning, an oops or a machine check" : ""));
}

static bool has_failed_tune(const struct slot_outcome *slot)
{
	for (size_t i = 0; i < slot->detail_count; i++)
		if (record_is(slot->details[i], "tune") &&
		    record_has(slot->details[i], "took", "0"))
			return true;
	return false;
}

static void add_slot(struct folder *folder, const struct slot_outcome *slot)
{
	for (size_t i = 0; i < slot->step_count; i++)
		add_step(folder, &slot->steps[i]);
	if (slot->excluded)
		add(folder, REMARK_EXCLUDED, has_failed_tune(slot), "tune-failed",
		    xasprintf("left out of the comparison: %s", slot->excluded));
	add_taint(folder, slot->taint, add_kernel_log(folder, slot));
	for (size_t i = 0; i < slot->detail_count; i++) {
		const char *record = slot->details[i];

		if (record_is(record, "finding") && !finding_is_of_machine(record))
			add_finding(folder, record);
		else if (record_is(record, "note"))
			add_note(folder, record);
	}
}

void outcome_find_remarks(struct outcome *outcome)
{
	struct folder folder = { .outcome = outcome };

	for (; folder.slot < outcome->results->slot_count; folder.slot++)
		add_slot(&folder, &outcome->slots[folder.slot]);
	index_free(&folder.seen);
}

static bool ran_whole(const struct outcome *outcome, uint32_t variant, const char *load)
{
	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		const struct slot_outcome *slot = &outcome->slots[i];

		for (size_t j = 0; slot->slot->variant == variant && j < slot->step_count; j++)
			if (slot->steps[j].measured && !step_skipped(&slot->steps[j]) &&
			    streq(slot->steps[j].name, load))
				return true;
	}
	return false;
}

void outcome_find_lost_loads(struct outcome *outcome, uint32_t baseline)
{
	for (size_t i = 0; i < outcome->remark_count; i++) {
		struct remark *remark = &outcome->remarks[i];

		if (remark->kind != REMARK_STEP_SKIPPED || remark->variant == baseline ||
		    !ran_whole(outcome, baseline, remark->subject))
			continue;
		remark->kind = REMARK_LOST_LOAD;
		remark->fails = true;
		xappend(&remark->text, "; the baseline %s ran it",
			outcome->results->plan.variants[baseline].name);
	}
}
