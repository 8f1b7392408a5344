/* The answer's first part: what failed. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

static char *say_failed_slots(const struct results *results, uint32_t variant)
{
	size_t counts[SLOT_PENDING + 1] = { 0 }, total = 0;
	const char *reason = NULL;
	char *text = NULL;

	for (size_t i = 0; i < results->slot_count; i++) {
		const struct slot *slot = &results->slots[i];

		if (slot->variant != variant)
			continue;
		total++;
		counts[slot->status]++;
		if (!reason && slot_status_failed(slot->status))
			reason = slot->reason;
	}
	for (enum slot_status status = SLOT_OK; status <= SLOT_PENDING; status++) {
		if (!counts[status] || !slot_status_failed(status))
			continue;
		xappend(&text, "%s%s", text ? ", " : "", slot_status_name(status));
		if (status != SLOT_REJECTED)
			xappend(&text, " in %zu of %zu slot%s", counts[status], total,
				PLURAL(total));
	}
	if (text && reason)
		xappend(&text, ": %s", reason);
	return text;
}

static void add_variant(const struct section_context *context, const struct outcome *outcome,
			uint32_t variant, struct strlist *lines)
{
	auto_free char *name = say_variant(context, outcome, variant);
	auto_free char *slots = say_failed_slots(outcome->results, variant);

	if (slots)
		xaddf(lines, "%s: %s", name, slots);
	for (size_t i = 0; i < outcome->remark_count; i++)
		if (outcome->remarks[i].variant == variant && outcome->remarks[i].fails)
			xaddf(lines, "%s: %s", name, outcome->remarks[i].text);
}

size_t answer_failures(const struct section_context *context)
{
	auto_strlist struct strlist lines = { 0 };
	const struct outcome *outcome = NULL;

	while ((outcome = next_outcome(context, outcome)))
		for (uint32_t i = 0; i < outcome->results->plan.variant_count; i++)
			add_variant(context, outcome, i, &lines);
	return answer_lines(context, TONE_BAD, "failed", &lines);
}
