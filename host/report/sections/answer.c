/* The top of the report: what ran where, and what came of it. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

#define MAX_ANSWER_LINES 6

const struct outcome *next_outcome(const struct section_context *context,
				   const struct outcome *previous)
{
	if (previous)
		return previous->next;
	return context->report->firsts ? context->report->firsts[context->index] : NULL;
}

char *say_variant(const struct section_context *context, const struct outcome *outcome,
		  uint32_t variant)
{
	const char *name = outcome->results->plan.variants[variant].name;

	if (context->comparison->study.sweeps.count == 1)
		return xstrdup(name);
	return xasprintf("%s in %s", name, outcome->label);
}

size_t answer_lines(const struct section_context *context, enum tone tone, const char *label,
		    const struct strlist *lines)
{
	size_t shown = context->report->options.all || lines->count <= MAX_ANSWER_LINES + 1
			       ? lines->count
			       : MAX_ANSWER_LINES;

	for (size_t i = 0; i < shown; i++)
		page_item(context->page, tone, label, "%s", lines->items[i]);
	if (shown < lines->count)
		page_item(context->page, tone, label, "and %zu more, below", lines->count - shown);
	return lines->count;
}

size_t answer_unanswered(const struct section_context *context)
{
	const struct strlist *lines = &context->report->unanswered;
	size_t shown = context->report->options.all || lines->count <= MAX_ANSWER_LINES + 1
			       ? lines->count
			       : MAX_ANSWER_LINES;

	/* They are the whole report's, so they stand in its first part. */
	if (context->comparison && (context->index || has_many_machines(context->report)))
		return 0;
	for (size_t i = 0; i < shown; i++)
		page_item(context->page, TONE_CAUTION, "can't tell", "%s", lines->items[i]);
	if (shown < lines->count)
		page_item(context->page, TONE_CAUTION, "can't tell", "--all shows %zu more",
			  lines->count - shown);
	return lines->count;
}

static void describe_sweep(const struct section_context *context, const struct outcome *outcome)
{
	const struct plan *plan = &outcome->results->plan;
	auto_free char *platform = outcome_platform(outcome);
	auto_free char *text = NULL;

	if (context->comparison->study.sweeps.count > 1)
		xappend(&text, "%s: ", outcome->label);
	xappend(&text, "%u variant%s, %zu of %u slots ok", plan->variant_count,
		PLURAL(plan->variant_count), outcome_count(outcome, SLOT_OK), plan->slot_count);
	if (outcome->cpu_model)
		xappend(&text, ", on %s", outcome->cpu_model);
	if (platform)
		xappend(&text, ", %s", platform);
	page_paragraph(
		context->page, "%s.%s%s", text,
		outcome->results->home ? " The machine reached home." : "",
		outcome->counted
			? " The figures are the kernel's instructions for one operation, not "
			  "time: a barrier or a cache miss costs more than it counts."
		: outcome->emulated ? " Timings are emulated: they show how fast QEMU runs "
				      "each kernel, not how fast a CPU would."
				    : "");
}

static void describe_csv(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;

	page_paragraph(context->page, "%u variant%s and %u metric%s, from imported measurements.",
		       study->variant_count, PLURAL(study->variant_count), study->metric_count,
		       PLURAL(study->metric_count));
}

static size_t answer_unfinished(const struct section_context *context)
{
	const struct outcome *outcome = NULL;
	size_t pending = 0, interrupted = 0;

	while ((outcome = next_outcome(context, outcome))) {
		pending += outcome_count(outcome, SLOT_PENDING);
		interrupted += outcome_count(outcome, SLOT_INTERRUPTED);
	}
	if (pending)
		page_item(context->page, TONE_CAUTION, "pending", "%zu slot%s not run yet", pending,
			  pending == 1 ? " has" : "s have");
	if (interrupted)
		page_item(context->page, TONE_CAUTION, "interrupted",
			  "%zu slot%s stopped from outside, which counts against no variant",
			  interrupted, interrupted == 1 ? " was" : "s were");
	return pending + interrupted;
}

void section_answer(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	const struct outcome *outcome = NULL;
	size_t items;

	page_heading(context->page, 1, "%s%s",
		     study->from_csv	       ? ""
		     : study->sweeps.count > 1 ? "Sweeps "
					       : "Sweep ",
		     study->title);
	while ((outcome = next_outcome(context, outcome)))
		describe_sweep(context, outcome);
	if (study->from_csv)
		describe_csv(context);
	items = answer_failures(context);
	items += answer_factors(context);
	items += answer_unanswered(context);
	items += answer_speed(context);
	items += answer_energy(context);
	items += answer_sleep(context);
	items += answer_unfinished(context);
	if (!items)
		page_item(context->page, TONE_GOOD, "ok",
			  "nothing failed, and there is no speed to compare");
	answer_cautions(context);
	if (context->index || has_many_machines(context->report))
		return;
	for (size_t i = 0; i < context->report->warnings.count; i++)
		page_item(context->page, TONE_CAUTION, "warning", "%s",
			  context->report->warnings.items[i]);
}
