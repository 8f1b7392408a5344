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
		auto_free char *change = say_size(versus->pair.estimate.change);

		xaddf(&parts, "%s %s%s", findings[i].analysis->metric->name, i ? "" : "by ",
		      change);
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

/* Whether it skipped a load that the baseline ran. */
static bool lost_a_load(const struct section_context *context, uint32_t variant)
{
	const struct outcome *outcome = NULL;

	while ((outcome = next_outcome(context, outcome)))
		for (size_t i = 0; i < outcome->remark_count; i++)
			if (outcome->remarks[i].kind == REMARK_LOST_LOAD &&
			    outcome->places[outcome->remarks[i].variant] == variant)
				return true;
	return false;
}

static size_t answer_differences(const struct section_context *context, const uint32_t *order,
				 enum verdict verdict, bool regressions_only)
{
	const struct study *study = &context->comparison->study;
	auto_strlist struct strlist lines = { 0 }, partial = { 0 };
	size_t items;

	for (uint32_t i = 0; i < study->variant_count; i++) {
		uint32_t variant =
			order[verdict == VERDICT_FASTER ? i : study->variant_count - 1 - i];
		auto_free char *text = say_differences(context, variant, verdict, regressions_only);

		if (!text)
			continue;
		if (regressions_only)
			xaddf(&lines, "%s, by more than %g%%: %s", study->variants[variant].name,
			      context->report->options.gate, text);
		else if (verdict == VERDICT_FASTER && lost_a_load(context, variant))
			xaddf(&partial,
			      "%s does not run every load of %s; of the rest, it gains in %s",
			      study->variants[variant].name, study->variants[study->baseline].name,
			      text);
		else
			xaddf(&lines, "%s than %s: %s", study->variants[variant].name,
			      study->variants[study->baseline].name, text);
	}
	items = answer_lines(context, verdict_tone(verdict),
			     regressions_only ? "regression" : verdict_name(verdict), &lines);
	return items + answer_lines(context, TONE_CAUTION, "incomplete", &partial);
}

static void add_open_case(const struct analysis *leading, uint32_t variant, struct strlist *lines)
{
	const struct versus *versus = &leading->groups[variant].versus;
	auto_free char *estimate = say_range(leading->metric, &versus->pair.estimate);
	auto_free char *text = xasprintf("%s: %s is %s", leading->study->variants[variant].name,
					 leading->metric->name, estimate);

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
	auto_strlist struct strlist emulated = { 0 };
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
		else if (group->versus.pair.withheld == WITHHELD_EMULATED)
			xadd(&emulated, name);
		else if (group->versus.pair.withheld == WITHHELD_DRIFT)
			xadd(&drifting, name);
		else if (group->versus.pair.withheld)
			continue;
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
	items += answer_names(context, "no verdict", &emulated,
			      "emulated timings say nothing about a CPU; count instructions, or "
			      "use KVM or a real machine");
	return items + answer_names(context, "no verdict", &drifting,
				    "the machine drifted by more than the change");
}

static size_t answer_contradictions(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	auto_strlist struct strlist lines = { 0 };
	const struct analysis *analysis;

	for (uint32_t variant = 0; variant < study->variant_count; variant++) {
		for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++) {
			const struct pair *pair = &analysis->groups[variant].versus.pair;
			auto_free char *range = NULL;

			if (!pair->sweeps_differ || !metric_is_headline(analysis->metric) ||
			    analysis_is_emulated(analysis))
				continue;
			range = say_range(analysis->metric, &pair->estimate);
			xaddf(&lines, "the sweeps disagree on %s: %s is %s; report on each alone",
			      study->variants[variant].name, analysis->metric->name, range);
			break;
		}
	}
	return answer_lines(context, TONE_CAUTION, "conflict", &lines);
}

static size_t answer_unsteady_counts(const struct section_context *context)
{
	const struct comparison *comparison = context->comparison;
	auto_strlist struct strlist names = { 0 };

	for (uint32_t i = 0; i < comparison->study.metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];
		auto_free char *spread = say_percent(analysis_spread(analysis));

		if (analysis->metric->counted && analysis_spread(analysis) > COUNT_FLOOR)
			xaddf(&names, "%s (%s)", analysis->metric->name, spread);
	}
	return answer_names(
		context, "unsteady", &names,
		"these counts did not repeat between boots, so their intervals are wider");
}

static size_t answer_drift(const struct section_context *context)
{
	auto_strlist struct strlist names = { 0 };
	auto_free char *text = NULL;
	const struct analysis *analysis;

	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++)
		if (analysis->drift.past_limit && metric_is_headline(analysis->metric) &&
		    !analysis_is_emulated(analysis))
			xadd(&names, analysis->metric->name);
	text = say_names(&names, MAX_NAMES);
	if (names.count)
		page_item(context->page, TONE_CAUTION, "drift",
			  "the baseline moved by more than %g%% during the sweep, so small "
			  "changes get no verdict in %s",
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
	items += answer_contradictions(context);
	items += answer_unsteady_counts(context);
	return items + answer_drift(context);
}
