/* The answer's second part: which variants are faster, and where the data can't say. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

#define MAX_METRICS_A_LINE 4
#define MAX_NAMES 12

/* The figure that sums a variant up: the overall one, else the first that stands for speed. */
static const struct analysis *leading_analysis(const struct comparison *comparison)
{
	const struct analysis *analysis = comparison_summary(comparison), *boot = NULL;

	if (analysis && analysis->measured > 1)
		return analysis;
	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		if (!metric_is_headline(analysis->metric) || analysis->measured < 2)
			continue;
		if (analysis->metric->role == ROLE_SPEED)
			return analysis;
		boot = analysis;
	}
	return boot;
}

struct finding {
	const struct analysis *analysis;
	double size;
};

static int compare_findings(const void *left, const void *right)
{
	double a = ((const struct finding *)left)->size, b = ((const struct finding *)right)->size;

	return (a < b) - (a > b);
}

/* The metrics in which a variant has that verdict, the overall figure and the largest first. */
static char *say_differences(const struct section_context *context, uint32_t variant,
			     enum verdict verdict, bool regressions_only)
{
	const struct comparison *comparison = context->comparison;
	auto_free struct finding *findings = NULL;
	auto_strlist struct strlist parts = { 0 };
	const struct analysis *analysis;
	bool all_layout = true;
	size_t count = 0;
	char *text;

	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		const struct pair *pair = &analysis->groups[variant].versus.pair;

		if (metric_is_headline(analysis->metric) && pair->verdict == verdict &&
		    (!regressions_only || is_regression(context->report, analysis, variant)))
			*APPEND(findings, count) =
				(struct finding){ analysis, analysis == comparison->overall
								    ? INFINITY
								    : fabs(pair->estimate.change) };
	}
	if (!count)
		return NULL;
	qsort(findings, count, sizeof(*findings), compare_findings);
	for (size_t i = 0; i < count; i++) {
		const struct versus *versus = &findings[i].analysis->groups[variant].versus;
		auto_free char *change = say_change(versus->pair.estimate.change);

		xaddf(&parts, "%s %s", findings[i].analysis->metric->name, change);
		all_layout &= versus->pair.layout;
	}
	text = say_names(&parts, context->report->options.all ? 0 : MAX_METRICS_A_LINE);
	if (all_layout && !regressions_only)
		xappend(&text, "; small enough to be code layout");
	return text;
}

/* All variants, best first; those with no leading figure last. */
static uint32_t *answer_order(const struct analysis *leading)
{
	uint32_t *order = xreallocarray(rank_variants(leading), leading->study->variant_count,
					sizeof(*order));
	uint32_t count = leading->measured;

	for (uint32_t i = 0; i < leading->study->variant_count; i++)
		if (!leading->groups[i].count)
			order[count++] = i;
	return order;
}

static size_t answer_differences(const struct section_context *context, const uint32_t *order,
				 enum verdict verdict, bool regressions_only)
{
	const struct study *study = &context->comparison->study;
	auto_strlist struct strlist lines = { 0 };

	for (uint32_t i = 0; i < study->variant_count; i++) {
		uint32_t variant =
			order[verdict == VERDICT_FASTER ? i : study->variant_count - 1 - i];
		auto_free char *text = say_differences(context, variant, verdict, regressions_only);

		if (!text)
			continue;
		if (regressions_only)
			xaddf(&lines, "%s, by more than %g%%: %s", study->variants[variant].name,
			      context->report->options.gate, text);
		else
			xaddf(&lines, "%s than %s: %s", study->variants[variant].name,
			      study->variants[study->baseline].name, text);
	}
	return answer_lines(context, verdict_tone(verdict),
			    regressions_only ? "regression" : verdict_name(verdict), &lines);
}

static void add_open_case(const struct analysis *leading, uint32_t variant, struct strlist *lines)
{
	const struct versus *versus = &leading->groups[variant].versus;
	auto_free char *estimate = say_estimate(&versus->pair.estimate);
	auto_free char *detectable = say_percent(versus->detectable);
	auto_free char *text = xasprintf("%s: %s %s", leading->study->variants[variant].name,
					 leading->metric->name, estimate);

	if (*detectable)
		xappend(&text, "; the data could show %s", detectable);
	if (!isnan(versus->more_boots))
		xappend(&text, "; about %.0f more boot%s of each would settle it",
			versus->more_boots, PLURAL(versus->more_boots));
	xadd(lines, text);
}

static size_t answer_names(const struct section_context *context, const char *label,
			   const struct strlist *names, const char *what)
{
	auto_free char *text = say_names(names, context->report->options.all ? 0 : MAX_NAMES);

	if (names->count)
		page_item(context->page, TONE_PLAIN, label, "%s: %s", text, what);
	return names->count;
}

/* The variants whose leading figure is neither faster nor slower. */
static size_t answer_rest(const struct section_context *context, const struct analysis *leading,
			  const uint32_t *order)
{
	const struct study *study = leading->study;
	auto_strlist struct strlist same = { 0 }, open = { 0 }, single = { 0 }, drifting = { 0 };
	auto_free char *margin = xasprintf("%s within %g%% of %s", leading->metric->name,
					   study->margin, study->variants[study->baseline].name);
	size_t items;

	for (uint32_t i = 0; i < study->variant_count; i++) {
		const struct group *group = &leading->groups[order[i]];
		const char *name = study->variants[order[i]].name;

		if (!group->compared || is_difference(group->versus.pair.verdict))
			continue;
		if (group->versus.pair.withheld == WITHHELD_ONE_BOOT)
			xadd(&single, name);
		else if (group->versus.pair.withheld)
			xadd(&drifting, name);
		else if (group->versus.pair.verdict == VERDICT_SAME)
			xadd(&same, name);
		else
			add_open_case(leading, order[i], &open);
	}
	items = answer_names(context, "same", &same, margin);
	items += answer_lines(context, TONE_PLAIN, "inconclusive", &open);
	items += answer_names(context, "no verdict", &single,
			      "one boot can't tell a change from noise; a verdict needs two or "
			      "more of the variant and of the baseline");
	return items + answer_names(context, "no verdict", &drifting, "the machine drifted");
}

static size_t answer_drift(const struct section_context *context)
{
	auto_strlist struct strlist names = { 0 };
	auto_free char *text = NULL;
	const struct analysis *analysis;

	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++)
		if (analysis->drift.past_limit && metric_is_headline(analysis->metric))
			xadd(&names, analysis->metric->name);
	text = say_names(&names, MAX_NAMES);
	if (names.count)
		page_item(context->page, TONE_CAUTION, "drift",
			  "the baseline moved by more than %g%% during the sweep, so there is no "
			  "verdict on %s",
			  context->comparison->study.drift_limit, text);
	return names.count;
}

size_t answer_speed(const struct section_context *context)
{
	const struct analysis *leading = leading_analysis(context->comparison);
	const struct study *study = &context->comparison->study;
	auto_free uint32_t *order = NULL;
	size_t items;

	if (!leading)
		return 0;
	if (!leading->groups[study->baseline].count) {
		page_item(context->page, TONE_CAUTION, "no verdict",
			  "the baseline %s has no measurements; name another with --baseline",
			  study->variants[study->baseline].name);
		return 1;
	}
	order = answer_order(leading);
	items = answer_differences(context, order, VERDICT_SLOWER, true);
	items += answer_differences(context, order, VERDICT_FASTER, false);
	items += answer_differences(context, order, VERDICT_SLOWER, false);
	items += answer_rest(context, leading, order);
	return items + answer_drift(context);
}
