#include "host/base/base.h"
#include "host/report/analysis/private.h"
#include "host/report/report.h"

struct gatherer {
	struct across *across;
	const struct fleet *fleet;
	const struct fleet_machine *machine;
	struct index metrics;
};

static double percent_of(double logarithm)
{
	return 100 * expm1(logarithm);
}

static struct across_metric *metric_for(struct gatherer *gatherer, const struct analysis *analysis,
					bool is_overall)
{
	struct across *across = gatherer->across;
	const struct metric *metric = analysis->metric;
	auto_free char *key = xasprintf("%d%d%d%s", is_overall, metric->higher_is_better,
					metric->counted, metric->name);
	uint32_t place = index_find(&gatherer->metrics, key);

	if (place != NOWHERE)
		return &across->metrics[place];
	index_add(&gatherer->metrics, key, across->metric_count);
	*APPEND(across->metrics, across->metric_count) =
		(struct across_metric){ metric, xcalloc(gatherer->fleet->variants.count,
							sizeof(struct across_pair)) };
	return &across->metrics[across->metric_count - 1];
}

static void add_machine(struct across_pair *pair, const struct analysis *analysis, uint32_t variant)
{
	const struct study *study = analysis->study;
	enum verdict verdict = analysis->groups[variant].versus.pair.verdict;
	double ratio = anchored_log_ratio(analysis, variant), step = ratio - pair->mean;

	if (!isfinite(ratio))
		return;
	pair->drifting += analysis->drift.past_limit;
	pair->least = pair->machines ? fmin(pair->least, percent_of(ratio)) : percent_of(ratio);
	pair->most = pair->machines ? fmax(pair->most, percent_of(ratio)) : percent_of(ratio);
	pair->mean += step / ++pair->machines;
	pair->squares += step * (ratio - pair->mean);
	pair->faster += verdict == VERDICT_FASTER;
	pair->slower += verdict == VERDICT_SLOWER;
	pair->other_build |= separate_builds(study, study->baseline, variant);
}

/* A machine counts once, however many of its sweeps could not be pooled. */
static void add_analysis(struct gatherer *gatherer, const struct analysis *analysis,
			 bool is_overall)
{
	const struct study *study = analysis->study;

	for (uint32_t i = 0; i < study->variant_count; i++) {
		uint32_t column =
			index_find(&gatherer->fleet->variant_index, study->variants[i].name);
		struct across_pair *pair;

		if (!analysis->groups[i].compared)
			continue;
		pair = &metric_for(gatherer, analysis, is_overall)->pairs[column];
		if (pair->last != gatherer->machine)
			add_machine(pair, analysis, i);
		pair->last = gatherer->machine;
	}
}

bool across_takes(const struct across *across, const struct study *study)
{
	return study->emulated == across->emulated &&
	       streq(study->variants[study->baseline].name, across->baseline);
}

static void gather(struct gatherer *gatherer, const struct comparison *comparisons, bool overall)
{
	for (size_t i = 0; i < gatherer->fleet->count; i++) {
		gatherer->machine = &gatherer->fleet->machines[i];
		for (size_t j = 0; j < gatherer->machine->study_count; j++) {
			const struct comparison *own = &comparisons[gatherer->machine->studies[j]];

			if (!across_takes(gatherer->across, &own->study))
				continue;
			if (overall && own->overall)
				add_analysis(gatherer, own->overall, true);
			for (uint32_t k = 0; !overall && k < own->study.metric_count; k++)
				if (metric_is_headline(own->analyses[k].metric))
					add_analysis(gatherer, &own->analyses[k], false);
		}
	}
}

/* Student's t on the machines' logarithms. The interval is shared among the metric's variants. */
static void judge(const struct across *across, const struct metric *metric,
		  struct across_pair *pair, uint32_t variants)
{
	double df = pair->machines - 1.0, error, reach, alpha;
	double floor = metric->counted ? COUNT_FLOOR / 100 : 0;

	pair->estimate = NO_ESTIMATE;
	pair->p = NAN;
	if (!pair->machines)
		pair->least = pair->most = NAN;
	else
		pair->estimate.change = percent_of(pair->mean);
	if (across->emulated && !metric->counted)
		pair->withheld = WITHHELD_EMULATED;
	if (pair->machines < 2)
		return;
	error = sqrt(pair->squares / df / pair->machines);
	reach = fmax(floor, t_critical(ALPHA / variants, df) * error);
	pair->estimate.low = percent_of(pair->mean - reach);
	pair->estimate.high = percent_of(pair->mean + reach);
	pair->p = pair->mean == 0 ? 1 : t_two_sided(pair->mean / error, df);
	if (pair->withheld)
		return;

	alpha = ALPHA / across->tested;
	reach = fmax(floor, t_critical(alpha, df) * error);
	if (fabs(pair->mean) > reach) {
		pair->verdict = (pair->mean > 0) == metric->higher_is_better ? VERDICT_FASTER
									     : VERDICT_SLOWER;
		pair->layout = pair->other_build && !metric->counted &&
			       fabs(pair->estimate.change) <= LAYOUT_PERCENT;
	} else if (percent_of(pair->mean - reach) >= -across->margin &&
		   percent_of(pair->mean + reach) <= across->margin) {
		pair->verdict = VERDICT_SAME;
	}
}

static uint32_t count_testable(const struct across_metric *metric, size_t variants)
{
	uint32_t count = 0;

	for (size_t i = 0; i < variants; i++)
		count += metric->pairs[i].machines > 1;
	return count;
}

/* The baseline that most machines have. Emulated timings count only where there are no others. */
static void choose_terms(struct across *across, const struct fleet *fleet,
			 const struct comparison *comparisons)
{
	auto_free size_t *votes = xcalloc(fleet->variants.count, sizeof(*votes));
	size_t most = 0;
	bool real = false;

	for (size_t i = 0; i < fleet->count; i++) {
		const struct study *study = &comparisons[fleet->machines[i].studies[0]].study;
		const char *name = study->variants[study->baseline].name;
		size_t count = ++votes[index_find(&fleet->variant_index, name)];

		across->emulated |= study->emulated;
		real |= !study->emulated && study->metric_count;
		if (count > most) {
			most = count;
			across->baseline = name;
			across->margin = study->margin;
		}
	}
	across->emulated &= !real;
}

static void note_left_out(struct across *across, const struct fleet *fleet,
			  const struct comparison *comparisons)
{
	size_t emulated = 0, others = 0;

	for (size_t i = 0; i < fleet->count; i++) {
		const struct fleet_machine *machine = &fleet->machines[i];
		bool counts = false;

		for (size_t j = 0; j < machine->study_count; j++) {
			const struct study *study = &comparisons[machine->studies[j]].study;

			counts |= !study->metric_count || across_takes(across, study);
		}
		if (!counts && machine->emulated && !across->emulated)
			emulated++;
		else if (!counts)
			others++;
	}
	if (emulated)
		xaddf(&across->notes,
		      "Speed across machines leaves out the %zu that ran under software emulation.",
		      emulated);
	if (others)
		xaddf(&across->notes,
		      "Speed across machines leaves out the %zu whose baseline is not %s; "
		      "--baseline sets one for all.",
		      others, across->baseline);
}

void across_make(struct across *across, const struct fleet *fleet,
		 const struct comparison *comparisons)
{
	struct gatherer gatherer = { .across = across, .fleet = fleet };
	const size_t variants = fleet->variants.count;

	choose_terms(across, fleet, comparisons);
	gather(&gatherer, comparisons, true);
	gather(&gatherer, comparisons, false);
	index_free(&gatherer.metrics);
	note_left_out(across, fleet, comparisons);
	for (size_t i = 0; i < across->metric_count; i++)
		across->tested += count_testable(&across->metrics[i], variants);
	for (size_t i = 0; i < across->metric_count; i++) {
		const struct across_metric *metric = &across->metrics[i];
		uint32_t testable = count_testable(metric, variants);

		for (size_t j = 0; j < variants; j++)
			judge(across, metric->metric, &metric->pairs[j], testable);
	}
}

void across_free(struct across *across)
{
	for (size_t i = 0; i < across->metric_count; i++)
		free(across->metrics[i].pairs);
	free(across->metrics);
	strlist_free(&across->notes);
}
