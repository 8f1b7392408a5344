#include "host/report/report.h"
#include "host/base/base.h"
#include "host/report/model/private.h"

#include <inttypes.h>

/* A source that holds many machines gives each the same warning. */
static void add_warnings(struct report *report, struct index *seen, const struct strlist *warnings)
{
	for (size_t i = 0; i < warnings->count; i++) {
		if (index_find(seen, warnings->items[i]) != NOWHERE)
			continue;
		index_add(seen, warnings->items[i], 0);
		xadd(&report->warnings, warnings->items[i]);
	}
}

static char *name_on_machine(const struct outcome *outcome)
{
	return xasprintf("%zu %s", outcome->host, outcome->results->plan.name);
}

static void label_namesakes(struct report *report)
{
	struct index counts = { 0 };

	for (size_t i = 0; i < report->outcome_count; i++) {
		auto_free char *key = name_on_machine(&report->outcomes[i]);

		index_add(&counts, key, index_find(&counts, key) == NOWHERE ? 1 : 2);
	}
	for (size_t i = 0; i < report->outcome_count; i++) {
		struct outcome *outcome = &report->outcomes[i];
		auto_free char *key = name_on_machine(outcome);

		if (index_find(&counts, key) > 1)
			xappend(&outcome->label, "/%" PRIx64, outcome->results->id);
	}
	index_free(&counts);
}

static void read_outcomes(struct report *report, const struct results_list *list)
{
	struct index seen = { 0 };

	report->outcomes = xcalloc(list->count, sizeof(*report->outcomes));
	report->outcome_count = list->count;
	for (size_t i = 0; i < list->count; i++)
		outcome_read(&list->sweeps[i], &report->outcomes[i]);
	fleet_find_machines(&report->fleet, report->outcomes, list->count);
	label_namesakes(report);
	add_warnings(report, &seen, &list->warnings);
	for (size_t i = 0; i < list->count; i++) {
		auto_free char *microcode = outcome_microcode_warning(&report->outcomes[i]);

		add_warnings(report, &seen, &list->sweeps[i].warnings);
		if (microcode)
			xadd(&report->warnings, microcode);
	}
	index_free(&seen);
}

static uint32_t variant_named(const struct plan *plan, const char *name)
{
	for (uint32_t i = 0; name && i < plan->variant_count; i++)
		if (streq(plan->variants[i].name, name))
			return i;
	return NOWHERE;
}

static int check_baseline(const char *name, const struct results_list *list)
{
	struct suggestion suggestion = { .word = name };

	for (size_t i = 0; i < list->count; i++) {
		const struct plan *plan = &list->sweeps[i].plan;

		if (variant_named(plan, name) != NOWHERE)
			return 0;
		for (uint32_t j = 0; j < plan->variant_count; j++)
			suggest(&suggestion, plan->variants[j].name);
	}
	return fail("--baseline: there is no variant \"%s\"; %s", name,
		    suggestion_or(&suggestion, "a report without --baseline lists them"));
}

/* A study, and the sweeps that it began and ended with. */
struct pool {
	struct study study;
	const struct outcome *first;
	struct outcome *last;
};

static char *say_not_pooled(const struct pool *pool, const struct outcome *outcome)
{
	auto_free char *refusal = study_refusal(&pool->study, pool->first, outcome);

	return refusal ? xasprintf("%s is not pooled with %s: %s", outcome->label,
				   pool->first->label, refusal)
		       : NULL;
}

/* The machine's first pool that takes the sweep, or count. The nearest miss says why none does. */
static size_t find_pool(struct report *report, const struct pool *pools, size_t count,
			const struct outcome *outcome)
{
	const struct fleet_machine *machine = &report->fleet.machines[outcome->host];
	auto_free char *warning = NULL;

	/* Machines that give no name may well have been meant as one. */
	if (count && !machine->study_count && !outcome->results->machine)
		warning = say_not_pooled(&pools[0], outcome);
	for (size_t i = 0; i < machine->study_count; i++) {
		const struct pool *pool = &pools[machine->studies[i]];
		char *refusal = say_not_pooled(pool, outcome);

		if (!refusal)
			return machine->studies[i];
		if (warning && !(pool->first->machine && outcome->machine &&
				 streq(pool->first->machine, outcome->machine))) {
			free(refusal);
			continue;
		}
		free(warning);
		warning = refusal;
	}
	if (warning && has_many_machines(report))
		xaddf(&report->warnings, "%s: %s", machine->name, warning);
	else if (warning)
		xadd(&report->warnings, warning);
	return count;
}

static void compare(struct report *report, struct study *study)
{
	if (!isnan(report->options.margin))
		study->margin = report->options.margin;
	if (!isnan(report->options.drift_limit))
		study->drift_limit = report->options.drift_limit;
	study->machines = report->fleet.count;
	comparison_make(&report->comparisons[report->comparison_count++], study, &report->ranges);
	*study = (struct study){ 0 };
}

int report_add_sweeps(struct report *report, const struct results_list *list)
{
	auto_free struct pool *pools = xcalloc(list->count, sizeof(*pools));
	const char *wanted = report->options.baseline;
	size_t count = 0;

	if (wanted && check_baseline(wanted, list))
		return -EINVAL;
	read_outcomes(report, list);
	report->firsts = xcalloc(list->count, sizeof(struct outcome *));
	for (size_t i = 0; i < list->count; i++) {
		struct outcome *outcome = &report->outcomes[i];
		const struct plan *plan = &outcome->results->plan;
		uint32_t baseline = variant_named(plan, wanted);
		struct fleet_machine *machine = &report->fleet.machines[outcome->host];
		struct pool *pool;

		outcome->study = find_pool(report, pools, count, outcome);
		pool = &pools[outcome->study];
		if (outcome->study == count) {
			study_start(&pool->study, outcome,
				    baseline == NOWHERE ? plan->baseline : baseline);
			report->firsts[count] = pool->first = outcome;
			*APPEND(machine->studies, machine->study_count) = count++;
		} else {
			pool->last->next = outcome;
		}
		pool->last = outcome;
		outcome_find_lost_loads(outcome, baseline == NOWHERE ? plan->baseline : baseline);
		study_add_sweep(&pool->study, outcome);
	}
	report->comparisons = xcalloc(count, sizeof(*report->comparisons));
	for (size_t i = 0; i < count; i++) {
		if (has_many_machines(report))
			xappend(&pools[i].study.title, " on %s", machine_of(report, i)->name);
		compare(report, &pools[i].study);
	}
	if (fleet_fill(&report->fleet, report->outcomes, list->count, report->comparisons))
		return -EINVAL;
	if (has_many_machines(report))
		across_make(&report->across, &report->fleet, report->comparisons);
	if (list->lacks_plans)
		xadd(&report->unanswered, "a sweep could not be read, since its plan is lost");
	find_unanswered(report);
	return 0;
}

void report_add_study(struct report *report, struct study *study)
{
	for (size_t i = 0; i < study->warnings.count; i++)
		xadd(&report->warnings, study->warnings.items[i]);
	report->comparisons = xcalloc(1, sizeof(*report->comparisons));
	compare(report, study);
	find_unanswered(report);
}

void report_free(struct report *report)
{
	for (size_t i = 0; i < report->outcome_count; i++)
		outcome_free(&report->outcomes[i]);
	for (size_t i = 0; i < report->comparison_count; i++)
		comparison_free(&report->comparisons[i]);
	across_free(&report->across);
	fleet_free(&report->fleet);
	free(report->firsts);
	free(report->outcomes);
	free(report->comparisons);
	strlist_free(&report->warnings);
	strlist_free(&report->unanswered);
	range_cache_free(&report->ranges);
}

const struct fleet_machine *machine_of(const struct report *report, size_t comparison)
{
	return report->firsts ? &report->fleet.machines[report->firsts[comparison]->host] : NULL;
}

const struct analysis *analysis_at(const struct comparison *comparison, size_t index)
{
	if (comparison->overall && index-- == 0)
		return comparison->overall;
	return index < comparison->study.metric_count ? &comparison->analyses[index] : NULL;
}
