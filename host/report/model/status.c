/* The regression gate, what the data leaves unanswered, and the exit status that follows. */
#include "host/report/model/private.h"

#define MAX_NAMES 4

bool stands_out(const struct analysis *analysis, uint32_t variant)
{
	return metric_is_headline(analysis->metric) && analysis->groups[variant].versus.pair.sure;
}

bool is_regression(const struct report *report, const struct analysis *analysis, uint32_t variant)
{
	const struct pair *pair = &analysis->groups[variant].versus.pair;

	return stands_out(analysis, variant) && pair->verdict == VERDICT_SLOWER &&
	       fabs(pair->estimate.change) > report->options.gate;
}

bool is_regression_across(const struct report *report, const struct across_pair *pair)
{
	return pair->verdict == VERDICT_SLOWER &&
	       fabs(pair->estimate.change) > report->options.gate;
}

size_t count_regressions(const struct report *report)
{
	size_t count = 0;

	for (size_t i = 0; i < report->comparison_count; i++) {
		const struct analysis *analysis;

		for (size_t j = 0; (analysis = analysis_at(&report->comparisons[i], j)); j++)
			for (uint32_t k = 0; k < analysis->study->variant_count; k++)
				count += is_regression(report, analysis, k);
	}
	for (size_t i = 0; i < report->across.metric_count; i++)
		for (size_t j = 0; j < report->fleet.variants.count; j++)
			count += is_regression_across(report, &report->across.metrics[i].pairs[j]);
	return count;
}

static bool is_within(const struct metric *metric, const struct estimate *estimate, double gate)
{
	return (metric->higher_is_better ? -estimate->low : estimate->high) <= gate;
}

/* One boot on each of many machines tells as much as many boots on one. */
static bool is_cleared_across(const struct report *report, const struct analysis *analysis,
			      uint32_t variant)
{
	const struct across *across = &report->across;
	const struct study *study = analysis->study;

	for (size_t i = 0; i < across->metric_count && across_takes(across, study); i++) {
		const struct metric *metric = across->metrics[i].metric;
		uint32_t column =
			index_find(&report->fleet.variant_index, study->variants[variant].name);
		const struct across_pair *pair = &across->metrics[i].pairs[column];

		if (streq(metric->name, analysis->metric->name) &&
		    metric->counted == analysis->metric->counted)
			return !pair->withheld &&
			       is_within(metric, &pair->estimate, report->options.gate);
	}
	return false;
}

/* Whether the variant ran in a sweep in which the baseline has this metric. */
static bool should_have(const struct analysis *analysis, uint32_t variant)
{
	const struct study *study = analysis->study;

	for (uint32_t i = 0; i < study->boot_count; i++)
		if (study->boots[i].variant == variant &&
		    cell_at(analysis, study->baseline, study->boots[i].sweep)->count)
			return true;
	return false;
}

bool may_hide_regression(const struct report *report, const struct analysis *analysis,
			 uint32_t variant)
{
	const struct group *group = &analysis->groups[variant];
	const struct pair *pair = &group->versus.pair;
	const double gate = report->options.gate;

	/* Beside counts, QEMU's timings are only a by-product. */
	if (isnan(gate) || !metric_is_headline(analysis->metric) ||
	    variant == analysis->study->baseline ||
	    (analysis->study->counted && !analysis->metric->counted))
		return false;
	if (!group->compared)
		return should_have(analysis, variant);
	if (is_regression(report, analysis, variant) || pair->verdict == VERDICT_FASTER ||
	    (pair->verdict == VERDICT_SAME && isnan(pair->estimate.change)))
		return false;
	/* Trimming must not hide a variant's one dreadful boot. */
	if (!analysis_is_emulated(analysis) && is_within(analysis->metric, &pair->estimate, gate) &&
	    (pair->method != METHOD_TRIMMED || -gain_of(analysis, pair->mean_change) <= gate))
		return false;
	return !is_cleared_across(report, analysis, variant);
}

/* Takes the text. */
static void leave_open(struct report *report, const char *where, char *text)
{
	xaddf(&report->unanswered, "%s%s%s", where ? where : "", where ? ": " : "", text);
	free(text);
}

static const char *advice_for(const struct analysis *analysis, uint32_t variant)
{
	const struct group *group = &analysis->groups[variant];

	if (analysis_is_emulated(analysis))
		return "emulated timings say nothing about a CPU, so count instructions or use KVM";
	if (!group->compared)
		return "it has no value there that can be compared";
	if (group->versus.pair.sweeps_differ)
		return "the sweeps contradict each other";
	if (group->versus.pair.withheld == WITHHELD_ONE_BOOT)
		return "that takes two boots or more";
	return "more boots would narrow the interval";
}

static void check_gate_for(struct report *report, const struct comparison *comparison,
			   uint32_t variant, const char *where)
{
	const struct analysis *analysis, *first = NULL;
	auto_free char *names = NULL;
	bool compared = false;
	size_t count = 0;

	for (size_t i = 0; (analysis = analysis_at(comparison, i)); i++) {
		compared |=
			metric_is_headline(analysis->metric) && analysis->groups[variant].compared;
		if (!may_hide_regression(report, analysis, variant))
			continue;
		if (count++ < MAX_NAMES)
			xappend(&names, "%s%s", first ? ", " : "", analysis->metric->name);
		first = first ? first : analysis;
	}
	if (count > MAX_NAMES)
		xappend(&names, " and %zu more", count - MAX_NAMES);
	if (!compared)
		leave_open(
			report, where,
			xasprintf("%s shares no measurement with the baseline, so the gate can't "
				  "judge it",
				  comparison->study.variants[variant].name));
	else if (first)
		leave_open(report, where,
			   xasprintf("%s may hide a loss of more than %g%% in %s; %s",
				     comparison->study.variants[variant].name, report->options.gate,
				     names, advice_for(first, variant)));
}

static void check_gate(struct report *report, const struct comparison *comparison)
{
	const struct study *study = &comparison->study;
	const char *where = report->comparison_count > 1 ? study->title : NULL;

	if (study->variant_count < 2)
		leave_open(report, where, xstrdup("the gate needs a variant besides the baseline"));
	for (uint32_t i = 0; i < study->variant_count; i++)
		if (i != study->baseline)
			check_gate_for(report, comparison, i, where);
}

/* What became of one variant's slots. */
struct harvest {
	uint32_t slots, interrupted, ok, excluded;
	bool skipped_load, ran_load;
};

static void reap(const struct slot_outcome *slot, struct harvest *harvest)
{
	harvest->slots++;
	harvest->interrupted += slot->slot->status == SLOT_INTERRUPTED;
	harvest->ok += slot->slot->status == SLOT_OK;
	harvest->excluded += slot->slot->status == SLOT_OK && slot->excluded;
	for (size_t i = 0; i < slot->step_count; i++) {
		const struct step_outcome *step = &slot->steps[i];

		harvest->ran_load |= step->measured;
		harvest->skipped_load |= step_skipped(step) && step_is_load(step);
	}
}

static void check_sweep(struct report *report, const struct outcome *outcome)
{
	const struct results *results = outcome->results;
	const struct plan *plan = &results->plan;
	auto_free struct harvest *harvests = xcalloc(plan->variant_count, sizeof(*harvests));
	const char *where = has_many_machines(report)	? report->fleet.machines[outcome->host].name
			    : report->outcome_count > 1 ? outcome->label
							: NULL;

	for (size_t i = 0; i < results->slot_count; i++)
		reap(&outcome->slots[i], &harvests[results->slots[i].variant]);
	for (uint32_t i = 0; i < plan->variant_count; i++) {
		const struct harvest *harvest = &harvests[i];
		const char *name = plan->variants[i].name;

		if (harvest->slots && harvest->interrupted == harvest->slots)
			leave_open(
				report, where,
				xasprintf("every slot of %s was interrupted; run it again", name));
		else if (harvest->ok && harvest->excluded == harvest->ok)
			leave_open(
				report, where,
				xasprintf("every slot of %s is left out of the comparison", name));
		else if (harvest->skipped_load && !harvest->ran_load)
			leave_open(report, where, xasprintf("%s skipped every load", name));
	}
	for (size_t i = 0; i < outcome->remark_count; i++) {
		const struct remark *remark = &outcome->remarks[i];

		if (remark->kind == REMARK_FINDING && streq(remark->subject, "demand-unknown"))
			leave_open(report, where,
				   xasprintf("%s: %s", plan->variants[remark->variant].name,
					     remark->text));
	}
	if (results->lacks_records)
		leave_open(report, where,
			   xstrdup("records are lost, and may have held a failure; add another "
				   "source, such as the store or the console log"));
}

void find_unanswered(struct report *report)
{
	for (size_t i = 0; i < report->outcome_count; i++)
		check_sweep(report, &report->outcomes[i]);
	for (size_t i = 0; i < report->comparison_count && !isnan(report->options.gate); i++)
		check_gate(report, &report->comparisons[i]);
}

enum exit_status report_status(const struct report *report)
{
	size_t open = report->unanswered.count;

	for (size_t i = 0; i < report->outcome_count; i++) {
		if (outcome_failed(&report->outcomes[i]))
			return EXIT_PROBLEM;
		open += outcome_count(&report->outcomes[i], SLOT_PENDING);
	}
	if (count_regressions(report))
		return EXIT_PROBLEM;
	return open ? EXIT_UNKNOWN : EXIT_WELL;
}
