/* What was left out, what was assumed, and how to read a verdict. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

#define MAX_NAMES 6

/* The runs that were left out for one reason. */
struct omission {
	const char *reason;
	struct strlist variants, metrics;
	size_t runs;
};

static void add_once(struct strlist *names, const char *name)
{
	if (!strlist_has(names, name))
		xadd(names, name);
}

static void note_left_out(const struct comparison *comparison, struct strlist *notes)
{
	auto_free struct omission *omissions = NULL;
	const struct analysis *analysis;
	size_t count = 0;

	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		for (size_t j = 0; j < analysis->left_out_count; j++) {
			const struct left_out *entry = &analysis->left_out[j];
			size_t place = 0;

			while (place < count && omissions[place].reason != entry->reason)
				place++;
			if (place == count)
				APPEND(omissions, count)->reason = entry->reason;
			add_once(&omissions[place].variants,
				 analysis->study->variants[entry->variant].name);
			add_once(&omissions[place].metrics, analysis->metric->name);
			omissions[place].runs += entry->runs;
		}
	}
	for (size_t i = 0; i < count; i++) {
		auto_free char *variants = say_names(&omissions[i].variants, MAX_NAMES);
		auto_free char *metrics = say_names(&omissions[i].metrics, MAX_NAMES);

		xaddf(notes, "Left out: %zu value%s of %s (%s): %s.", omissions[i].runs,
		      PLURAL(omissions[i].runs), variants, metrics, omissions[i].reason);
		strlist_free(&omissions[i].variants);
		strlist_free(&omissions[i].metrics);
	}
}

static void note_throttling(const struct comparison *comparison, struct strlist *notes)
{
	auto_strlist struct strlist names = { 0 };
	auto_free char *text = NULL;

	for (uint32_t i = 0; i < comparison->study.metric_count; i++)
		if (comparison->analyses[i].throttled_runs)
			xaddf(&names, "%zu of %s", comparison->analyses[i].throttled_runs,
			      comparison->analyses[i].metric->name);
	text = say_names(&names, MAX_NAMES);
	if (names.count)
		xaddf(notes, "The CPU was throttled during some runs, which are kept in: %s.",
		      text);
}

static void note_control(const struct analysis *analysis, struct strlist *notes)
{
	auto_strlist struct strlist names = { 0 };
	auto_free char *text = NULL;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++)
		if (is_difference(analysis->groups[i].versus.pair.verdict))
			xadd(&names, analysis->study->variants[i].name);
	text = say_names(&names, MAX_NAMES);
	if (names.count)
		xaddf(notes,
		      "The control %s never enters the kernel, yet differs under %s. Look for a "
		      "change in CPU frequency, mitigations or timer interrupts.",
		      analysis->metric->name, text);
	if (analysis->drift.past_limit)
		xaddf(notes, "The control %s drifted past the limit: the machine itself changed.",
		      analysis->metric->name);
}

static void note_verdicts(const struct comparison *comparison, struct strlist *notes)
{
	const struct study *study = &comparison->study;
	const struct analysis *analysis;
	bool layout = false, small = false, trimmed = false, layouts = false;

	if (!comparison->tested)
		return;
	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		for (uint32_t j = 0; j < study->variant_count; j++) {
			const struct pair *pair = &analysis->groups[j].versus.pair;

			layout |= pair->layout;
			layouts |= pair->method == METHOD_LAYOUTS;
			trimmed |= analysis->groups[j].has_outlier &&
				   pair->method == METHOD_TRIMMED &&
				   pair->verdict != VERDICT_INCONCLUSIVE;
			small |= is_difference(pair->verdict) &&
				 fabs(pair->estimate.change) <= LAYOUT_PERCENT;
		}
		if (analysis->metric->role == ROLE_CONTROL)
			note_control(analysis, notes);
	}
	if (layout || (small && study->from_csv))
		xaddf(notes,
		      "A verdict is about these two binaries. Between separate builds, the luck of "
		      "code layout alone can make a change of up to %g%%.",
		      LAYOUT_PERCENT);
	if (layouts)
		xadd(notes,
		     "Built variants were linked in several orders, and their intervals include "
		     "the luck of those. More layouts narrow them more than more boots do.");
	if (trimmed)
		xadd(notes,
		     "Some changes leave out each variant's highest and lowest boots, because "
		     "of an outlier. They can differ from what the means suggest.");
	if (comparison->tested > 1 && !study->counted)
		xaddf(notes,
		      "Verdicts are corrected for %u metrics; intervals and p values are not. So "
		      "an interval can miss 0 and still show no difference. \"same\" is within "
		      "%g%%.",
		      comparison->tested, study->margin);
	else
		xaddf(notes, "\"same\" is within %g%%.", study->margin);
}

void collect_notes(const struct comparison *comparison, struct strlist *notes)
{
	const struct study *study = &comparison->study;

	for (size_t i = 0; i < study->notes.count; i++)
		xadd(notes, study->notes.items[i]);
	if (study->sweeps.count > 1)
		xaddf(notes,
		      "The sweeps are compared through their shared baseline %s, and later ones "
		      "are scaled to its level in the first. Variants that share no sweep have "
		      "wider intervals.",
		      study->variants[study->baseline].name);
	note_left_out(comparison, notes);
	note_throttling(comparison, notes);
	note_verdicts(comparison, notes);
}

void section_notes(const struct section_context *context)
{
	auto_strlist struct strlist notes = { 0 };

	collect_notes(context->comparison, &notes);
	if (notes.count)
		page_heading(context->page, 2, "Notes");
	for (size_t i = 0; i < notes.count; i++)
		page_item(context->page, TONE_PLAIN, NULL, "%s", notes.items[i]);
}
