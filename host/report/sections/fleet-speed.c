/* The answer on several machines: what is faster across them, and what only on some. */
#include "host/base/base.h"
#include "host/report/page/private.h"
#include "host/report/sections/private.h"

#define MAX_METRICS_A_LINE 4

static size_t answer_across(const struct section_context *context, enum verdict verdict,
			    bool regressions_only)
{
	const struct report *report = context->report;
	const struct across *across = &report->across;
	auto_strlist struct strlist lines = { 0 };

	for (size_t i = 0; i < report->fleet.variants.count; i++) {
		auto_strlist struct strlist parts = { 0 };
		auto_free char *text = NULL;
		bool layout = !regressions_only;

		for (size_t j = 0; j < across->metric_count; j++) {
			const struct across_pair *pair = &across->metrics[j].pairs[i];
			auto_free char *change = say_size(pair->estimate.change);

			if (pair->verdict != verdict ||
			    (regressions_only && !is_regression_across(report, pair)))
				continue;
			xaddf(&parts, "%s %s%s", across->metrics[j].metric->name,
			      parts.count ? "" : "by ", change);
			layout &= pair->layout;
		}
		text = say_names(&parts, context->all ? 0 : MAX_METRICS_A_LINE);
		if (parts.count)
			xaddf(&lines, "%s %s %s, across machines: %s%s",
			      report->fleet.variants.items[i],
			      regressions_only ? "against" : "than", across->baseline, text,
			      layout ? "; small enough to be code layout" : "");
	}
	return answer_lines(context, verdict_tone(verdict),
			    regressions_only ? "regression" : verdict_name(verdict), &lines);
}

/* The overall figure, else the first load, else the boot time. */
static const struct across_metric *leading_metric(const struct across *across)
{
	for (size_t i = 0; i < across->metric_count; i++)
		if (across->metrics[i].metric->role == ROLE_SPEED)
			return &across->metrics[i];
	return across->metrics;
}

static size_t answer_open(const struct section_context *context, enum verdict verdict)
{
	const struct report *report = context->report;
	const struct across_metric *leading = leading_metric(&report->across);
	auto_strlist struct strlist lines = { 0 };

	for (size_t i = 0; leading && i < report->fleet.variants.count; i++) {
		const struct across_pair *pair = &leading->pairs[i];
		auto_free char *estimate = say_range(leading->metric, &pair->estimate);
		const char *name = report->fleet.variants.items[i];

		if (pair->machines && pair->withheld && pair->verdict == verdict)
			xaddf(&lines, "%s: emulated timings get no verdict", name);
		else if (pair->machines == 1 && pair->verdict == verdict)
			xaddf(&lines, "%s: only one machine measured %s", name,
			      leading->metric->name);
		else if (pair->machines && pair->verdict == verdict)
			xaddf(&lines, "%s: %s is %s than %s, across %u machine%s", name,
			      leading->metric->name, estimate, report->across.baseline,
			      pair->machines, PLURAL(pair->machines));
	}
	return answer_lines(context, TONE_PLAIN, verdict_name(verdict), &lines);
}

static enum verdict verdict_across(const struct report *report, const struct analysis *analysis,
				   const char *variant)
{
	for (size_t i = 0; i < report->across.metric_count; i++)
		if (streq(report->across.metrics[i].metric->name, analysis->metric->name))
			return report->across.metrics[i]
				.pairs[index_find(&report->fleet.variant_index, variant)]
				.verdict;
	return VERDICT_INCONCLUSIVE;
}

/* What is certain on some machines, and lost in the mean of all. */
static void add_exceptions(const struct report *report, size_t index, enum verdict verdict,
			   bool regressions_only, struct verdict_tally *tally)
{
	const struct comparison *comparison = &report->comparisons[index];
	const struct study *study = &comparison->study;
	const struct analysis *analysis;

	for (uint32_t i = 0; i < study->variant_count; i++) {
		auto_free char *name = printable(study->variants[i].name);

		for (size_t j = 0; (analysis = analysis_at(comparison, j)); j++) {
			const struct pair *pair = &analysis->groups[i].versus.pair;
			auto_free char *key = NULL;

			if (pair->verdict != verdict || !stands_out(analysis, i) ||
			    (regressions_only ? !is_regression(report, analysis, i)
					      : verdict_across(report, analysis,
							       study->variants[i].name) == verdict))
				continue;
			key = xasprintf("%s\n: %s", name, analysis->metric->name);
			tally_add(tally, machine_of(report, index), key, TONE_PLAIN, xstrdup(key));
			break;
		}
	}
}

static size_t answer_verdict(const struct section_context *context, enum verdict verdict,
			     bool regressions_only)
{
	const struct report *report = context->report;
	size_t items = answer_across(context, verdict, regressions_only);
	auto_tally struct verdict_tally tally = { 0 };

	for (size_t i = 0; i < report->fleet.count; i++)
		for (size_t j = 0; j < report->fleet.machines[i].study_count; j++)
			add_exceptions(report, report->fleet.machines[i].studies[j], verdict,
				       regressions_only, &tally);
	return items + answer_groups(context, verdict_tone(verdict),
				     regressions_only ? "regression" : verdict_name(verdict),
				     &tally);
}

size_t answer_fleet_speed(const struct section_context *context)
{
	size_t items = 0;

	items += answer_verdict(context, VERDICT_SLOWER, true);
	items += answer_verdict(context, VERDICT_FASTER, false);
	items += answer_verdict(context, VERDICT_SLOWER, false);
	items += answer_open(context, VERDICT_SAME);
	items += answer_open(context, VERDICT_INCONCLUSIVE);
	return items;
}
