#include "host/search/bisect/private.h"
#include "lib/record.h"

int faults_set_pattern(struct faults *faults, const char *pattern)
{
	int code = regcomp(&faults->pattern, pattern, REG_EXTENDED | REG_NOSUB);
	char reason[100];

	faults->has_pattern = !code;
	if (!code)
		return 0;
	regerror(code, &faults->pattern, reason, sizeof(reason));
	return fail("--pattern is no extended regular expression: %s", reason);
}

/* Why the slot did not get through its steps, in new memory; or NULL. */
static char *death_of(const struct slot *slot)
{
	if (slot->status == SLOT_OK)
		return NULL;
	return xasprintf("%s%s%s", slot_status_name(slot->status), slot->reason ? ": " : "",
			 slot->reason ? slot->reason : "");
}

static bool heads_a_dump(const char *text)
{
	return starts_with(text, "WARNING:") || starts_with(text, "BUG:") ||
	       starts_with(text, "Oops") || starts_with(text, "kernel BUG");
}

/* What went wrong in a slot that may have gone on. A pattern may match any line of the kernel's. */
static void list_complaints(const struct faults *faults, const struct slot_outcome *slot,
			    struct strlist *texts)
{
	for (size_t i = 0; i < slot->step_count; i++) {
		const struct step_outcome *step = &slot->steps[i];

		if (step_failed(step))
			xaddf(texts, "step %s: %s%s%s", step->name, step->result,
			      step->reason ? ": " : "", step->reason ? step->reason : "");
	}
	for (size_t i = 0; i < slot->detail_count; i++) {
		const char *record = slot->details[i];
		bool finding =
			record_is(record, "finding") && record_has(record, "severity", "fail");
		auto_free char *text = record_dup(record, finding ? "message" : "text");

		if (text && (finding || (record_is(record, "klog") &&
					 (faults->has_pattern || heads_a_dump(text)))))
			xadd(texts, text);
	}
}

/* A bad end that dies in more than one way shows nothing to go by, so any death counts then. */
static bool is_sought(struct faults *faults, const char *text, bool death, enum lesson lesson)
{
	auto_free char *likeness = xstrdup(text);

	if (faults->has_pattern)
		return !regexec(&faults->pattern, text, 0, NULL, 0);
	/* A warning that the bad end prints as well may have come with another commit. */
	if (faults->deaths && !death)
		return false;
	drop_numbers(likeness);
	if (lesson == LESSON_GOOD && !death)
		xadd(&faults->usual, likeness);
	if (lesson == LESSON_BAD && !strlist_has(&faults->usual, likeness) &&
	    !strlist_has(&faults->sought, likeness)) {
		xadd(&faults->sought, likeness);
		faults->deaths += death;
	}
	return strlist_has(&faults->sought, likeness) || (death && faults->deaths > 1);
}

void faults_take(struct faults *faults, const struct slot_outcome *slot, enum lesson lesson,
		 struct trial *trial)
{
	const enum slot_status status = slot->slot->status;
	auto_strlist struct strlist texts = { 0 };
	auto_free char *death = death_of(slot->slot);
	bool found = false;

	if (status == SLOT_SKIPPED || status == SLOT_REFUSED || status == SLOT_INTERRUPTED ||
	    status == SLOT_PENDING)
		return;
	if (death && status != SLOT_REJECTED)
		xadd(&texts, death);
	list_complaints(faults, slot, &texts);
	for (size_t i = 0; i < texts.count; i++) {
		if (!is_sought(faults, texts.items[i], death && !i, lesson))
			continue;
		found = true;
		if (!faults->example || (death && !i && lesson)) {
			free(faults->example);
			faults->example = xstrdup(texts.items[i]);
		}
	}
	if (found)
		trial->faults++;
	else if (!death)
		trial->clean++;
	else if (!trial->obstacle)
		trial->obstacle = xasprintf(
			"%s%s",
			lesson || status == SLOT_REJECTED ? "" : "it fails in another way, ",
			death);
}

void faults_free(struct faults *faults)
{
	if (faults->has_pattern)
		regfree(&faults->pattern);
	strlist_free(&faults->usual);
	strlist_free(&faults->sought);
	free(faults->example);
}
