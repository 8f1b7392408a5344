#include "host/base/base.h"
#include "host/report/formats/private.h"
#include "host/report/sections/private.h"

size_t suite_count(const struct suite *suite, enum case_result result)
{
	size_t count = 0;

	for (size_t i = 0; i < suite->count; i++)
		count += suite->cases[i].result == result;
	return count;
}

/* Takes the name. A case that comes again, as a step does in each slot, keeps its worst result. */
static void add_case(struct suite *suite, struct index *names, char *name, enum case_result result,
		     const char *message)
{
	uint32_t place = index_find(names, name);
	struct test_case *test;

	if (place >= suite->count) {
		index_add(names, name, suite->count);
		test = APPEND(suite->cases, suite->count);
		test->name = name;
	} else {
		free(name);
		test = &suite->cases[place];
		if (result <= test->result)
			return;
	}
	free(test->message);
	test->result = result;
	test->message = message ? xstrdup(message) : NULL;
}

static void add_slot(struct suite *suite, struct index *names, const char *prefix,
		     const struct slot *slot)
{
	enum case_result result = slot_status_failed(slot->status) ? CASE_FAIL : CASE_SKIP;
	auto_free char *message = xstrdup(slot_status_name(slot->status));

	if (slot->reason)
		xappend(&message, ": %s", slot->reason);
	add_case(suite, names,
		 slot->number ? xasprintf("%sslot %u", prefix, slot->number)
			      : xasprintf("%spre-flight", prefix),
		 slot->status == SLOT_OK ? CASE_PASS : result,
		 slot->status == SLOT_OK ? NULL : message);
}

static void add_remark(struct suite *suite, struct index *names, const char *prefix,
		       const struct remark *remark)
{
	bool is_step = remark->kind == REMARK_STEP_FAILED || remark->kind == REMARK_STEP_SKIPPED ||
		       remark->kind == REMARK_LOST_LOAD;

	if (is_step || remark->fails)
		add_case(
			suite, names,
			xasprintf("%s%s %s", prefix, is_step ? "step" : "finding", remark->subject),
			remark->fails ? CASE_FAIL : CASE_SKIP, remark->text);
	else
		xaddf(&suite->log, "%s%s", prefix, remark->text);
}

static void add_sweep(struct suite *suite, struct index *names, const struct outcome *outcome,
		      uint32_t variant, bool one_of_several)
{
	auto_free char *prefix = one_of_several ? xasprintf("%s: ", outcome->label) : xstrdup("");
	const struct results *results = outcome->results;

	for (size_t i = 0; i < results->slot_count; i++)
		if (outcome->places[results->slots[i].variant] == variant)
			add_slot(suite, names, prefix, &results->slots[i]);
	for (size_t i = 0; i < results->slot_count; i++) {
		const struct slot_outcome *slot = &outcome->slots[i];

		if (outcome->places[slot->slot->variant] != variant)
			continue;
		for (size_t j = 0; j < slot->step_count; j++)
			if (slot->steps[j].result && streq(slot->steps[j].result, "ok"))
				add_case(suite, names,
					 xasprintf("%sstep %s", prefix, slot->steps[j].name),
					 CASE_PASS, NULL);
	}
	for (size_t i = 0; i < outcome->remark_count; i++)
		if (outcome->places[outcome->remarks[i].variant] == variant)
			add_remark(suite, names, prefix, &outcome->remarks[i]);
}

static void add_speed(struct suite *suite, struct index *names, const struct report *report,
		      const struct analysis *analysis, uint32_t variant)
{
	const struct study *study = analysis->study;
	const struct versus *versus = &analysis->groups[variant].versus;
	auto_free char *message = say_verdict(analysis, versus);
	auto_free char *estimate = say_estimate(&versus->pair.estimate);
	enum case_result result = CASE_PASS;

	xappend(&message, ": %s against %s%s", estimate, study->variants[study->baseline].name,
		analysis->metric->counted ? ", in instructions"
		: study->emulated	  ? ", emulated"
					  : "");
	if (versus->pair.verdict == VERDICT_INCONCLUSIVE ||
	    may_hide_regression(report, analysis, variant))
		result = CASE_SKIP;
	if (is_regression(report, analysis, variant)) {
		result = CASE_FAIL;
		xappend(&message, "; the limit is %g%%", report->options.gate);
	}
	add_case(suite, names, xasprintf("speed %s", analysis->metric->name), result, message);
}

static void add_cell_case(struct suite *suite, struct index *names, const char *name,
			  enum case_result result, struct cell_words words)
{
	if (words.text)
		add_case(suite, names, xstrdup(name), result, words.text);
	free(words.text);
}

/* The variant's cell of the matrix. Its machine's slots and findings fail wherever this does. */
static void add_cell(struct suite *suite, struct index *names, const struct report *report,
		     const struct fleet_machine *machine, const char *variant)
{
	const struct fleet_cell *cell =
		&machine->cells[index_find(&report->fleet.variant_index, variant)];
	const bool fails = suite_count(suite, CASE_FAIL);
	const enum case_result bad = fails ? CASE_FAIL : CASE_SKIP;

	if (!cell->worst)
		return;
	add_cell_case(suite, names, "boot",
		      cell->worst->status == SLOT_OK		? CASE_PASS
		      : slot_status_failed(cell->worst->status) ? bad
								: CASE_SKIP,
		      say_boot_cell(cell));
	add_cell_case(suite, names, "isa",
		      cell->isa == ISA_RUNS	      ? CASE_PASS
		      : cell->isa == ISA_INCOMPATIBLE ? bad
						      : CASE_SKIP,
		      say_isa_cell(cell));
	add_cell_case(suite, names, "idle",
		      cell->idle == SLEEP_FAIL	    ? bad
		      : cell->idle == SLEEP_UNKNOWN ? CASE_SKIP
						    : CASE_PASS,
		      say_idle_cell(cell));
}

static void log_build(struct suite *suite, const struct study_variant *variant)
{
	auto_free char *build = say_build(variant->build);

	if (build)
		xaddf(&suite->log, "build: %s", build);
	for (size_t i = 0; i < variant->cautions.count; i++)
		xaddf(&suite->log, "caution: %s", variant->cautions.items[i]);
}

static struct suite suite_of(const struct section_context *context, uint32_t variant)
{
	const struct study *study = &context->comparison->study;
	struct suite suite = { 0 };
	const struct outcome *outcome = NULL;
	const struct analysis *analysis;
	struct index names = { 0 };

	if (context->report->comparison_count > 1)
		xappend(&suite.name, "%s: ", study->title);
	xappend(&suite.name, "%s", study->variants[variant].name);
	log_build(&suite, &study->variants[variant]);
	while ((outcome = next_outcome(context, outcome)))
		add_sweep(&suite, &names, outcome, variant, study->sweeps.count > 1);
	if (has_many_machines(context->report))
		add_cell(&suite, &names, context->report,
			 machine_of(context->report, context->index),
			 study->variants[variant].name);
	for (size_t i = 0; (analysis = analysis_at(context->comparison, i)); i++)
		if (metric_is_headline(analysis->metric) && analysis->groups[variant].compared)
			add_speed(&suite, &names, context->report, analysis, variant);
	/* KTAP takes a suite with no case for an error. */
	if (!suite.count)
		add_case(&suite, &names, xstrdup("speed"), CASE_SKIP,
			 variant == study->baseline ? "this is the baseline"
						    : "it shares no metric with the baseline");
	index_free(&names);
	return suite;
}

static void add_across(struct suites *suites, const struct report *report, size_t variant)
{
	const struct across *across = &report->across;
	struct suite suite = { 0 };
	struct index names = { 0 };

	for (size_t i = 0; i < across->metric_count; i++) {
		const struct across_pair *pair = &across->metrics[i].pairs[variant];
		auto_free char *message = say_across_verdict(pair);
		auto_free char *estimate = say_estimate(&pair->estimate);
		enum case_result result = pair->verdict ? CASE_PASS : CASE_SKIP;

		if (!pair->machines)
			continue;
		xappend(&message, ": %s against %s on %u machine%s%s", estimate, across->baseline,
			pair->machines, PLURAL(pair->machines),
			across->emulated ? ", emulated" : "");
		if (is_regression_across(report, pair)) {
			result = CASE_FAIL;
			xappend(&message, "; the limit is %g%%", report->options.gate);
		}
		add_case(&suite, &names, xasprintf("speed %s", across->metrics[i].metric->name),
			 result, message);
	}
	index_free(&names);
	if (!suite.count)
		return;
	suite.name = xasprintf("across machines: %s", report->fleet.variants.items[variant]);
	*APPEND(suites->items, suites->count) = suite;
}

static void log_notes(struct suites *suites, const struct report *report, size_t index)
{
	auto_strlist struct strlist notes = { 0 };

	collect_notes(&report->comparisons[index], &notes);
	for (size_t i = 0; i < notes.count; i++)
		if (has_many_machines(report))
			xaddf(&suites->log, "%s: %s", machine_of(report, index)->name,
			      notes.items[i]);
		else
			xadd(&suites->log, notes.items[i]);
}

struct suites suites_of(const struct report *report)
{
	struct suites suites = { 0 };

	for (size_t i = 0; i < report->warnings.count; i++)
		xaddf(&suites.log, "warning: %s", report->warnings.items[i]);
	for (size_t i = 0; i < report->unanswered.count; i++)
		xaddf(&suites.log, "can't tell: %s", report->unanswered.items[i]);
	collect_fleet_notes(report, &suites.log);
	for (size_t i = 0; i < report->fleet.variants.count; i++)
		add_across(&suites, report, i);
	for (size_t i = 0; i < report->comparison_count; i++) {
		const struct section_context context = { .report = report,
							 .comparison = &report->comparisons[i],
							 .index = i };

		log_notes(&suites, report, i);
		for (uint32_t j = 0; j < context.comparison->study.variant_count; j++)
			*APPEND(suites.items, suites.count) = suite_of(&context, j);
	}
	return suites;
}

void suites_free(struct suites *suites)
{
	for (size_t i = 0; i < suites->count; i++) {
		struct suite *suite = &suites->items[i];

		for (size_t j = 0; j < suite->count; j++) {
			free(suite->cases[j].name);
			free(suite->cases[j].message);
		}
		free(suite->name);
		free(suite->cases);
		strlist_free(&suite->log);
	}
	free(suites->items);
	strlist_free(&suites->log);
}
