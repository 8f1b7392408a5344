/* The answer's third part: which variants sleep worse than the baseline, or better. */
#include "host/base/base.h"
#include "host/report/sections/private.h"
#include "lib/record.h"

#define MAX_SIGNS 4

static const char *idle_record(const struct outcome *outcome, uint32_t variant)
{
	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		const struct slot_outcome *slot = &outcome->slots[i];

		if (slot->slot->variant == variant && slot->idle && !slot->excluded)
			return slot->idle;
	}
	return NULL;
}

/* The idle record of the first slot that ran one of the study's variants. */
static const char *first_idle_record(const struct section_context *context, uint32_t variant)
{
	const struct outcome *outcome = NULL;

	while ((outcome = next_outcome(context, outcome))) {
		for (uint32_t i = 0; i < outcome->results->plan.variant_count; i++) {
			const char *record =
				outcome->places[i] == variant ? idle_record(outcome, i) : NULL;

			if (record)
				return record;
		}
	}
	return NULL;
}

static int verdict_rank(const char *record)
{
	return record_has(record, "verdict", "pass")   ? 3
	       : record_has(record, "verdict", "warn") ? 2
						       : record_has(record, "verdict", "fail");
}

/* What the kernel offers needs no statistics. A greater MWAIT hint is a deeper state. */
static void add_states(const char *own, const char *base, bool worse, struct strlist *signs)
{
	auto_free char *verdict = field_of(own, "verdict"), *usual = field_of(base, "verdict");
	uint32_t hint = 0, base_hint = 0;

	if (!own || !base)
		return;
	if (record_get_u32(own, "deepest_hint", &hint) &&
	    record_get_u32(base, "deepest_hint", &base_hint) && hint != base_hint &&
	    (hint < base_hint) == worse)
		xaddf(signs, "deepest MWAIT hint 0x%02x against 0x%02x", hint, base_hint);
	if (verdict_rank(own) && verdict_rank(base) && verdict_rank(own) != verdict_rank(base) &&
	    (verdict_rank(own) < verdict_rank(base)) == worse)
		xaddf(signs, "idle check %s against %s", verdict, usual);
}

static void add_metrics(const struct comparison *comparison, uint32_t variant, bool worse,
			struct strlist *signs)
{
	for (uint32_t i = 0; i < comparison->study.metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];
		const struct group *group = &analysis->groups[variant];
		auto_free char *name = NULL, *own = NULL, *base = NULL;

		if (analysis->metric->role != ROLE_IDLE ||
		    group->versus.pair.verdict != (worse ? VERDICT_SLOWER : VERDICT_FASTER))
			continue;
		name = say_metric(analysis->metric);
		own = say_value(group->mean);
		base = say_value(analysis->groups[comparison->study.baseline].mean);
		xaddf(signs, "%s %s against %s", name, own, base);
	}
}

static size_t answer_side(const struct section_context *context, bool worse)
{
	const struct study *study = &context->comparison->study;
	const char *base = first_idle_record(context, study->baseline);
	auto_strlist struct strlist lines = { 0 };

	for (uint32_t i = 0; i < study->variant_count; i++) {
		auto_strlist struct strlist signs = { 0 };
		auto_free char *text = NULL;

		add_states(first_idle_record(context, i), base, worse, &signs);
		add_metrics(context->comparison, i, worse, &signs);
		text = say_names(&signs, context->report->options.all ? 0 : MAX_SIGNS);
		if (signs.count)
			xaddf(&lines, "%s than %s: %s", study->variants[i].name,
			      study->variants[study->baseline].name, text);
	}
	return answer_lines(context, worse ? TONE_BAD : TONE_GOOD,
			    worse ? "sleeps worse" : "sleeps better", &lines);
}

size_t answer_sleep(const struct section_context *context)
{
	size_t items = answer_side(context, true);

	return items + answer_side(context, false);
}
