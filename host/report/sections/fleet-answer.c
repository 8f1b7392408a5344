/* The top of a report on several machines. */
#include "host/base/base.h"
#include "host/report/page/private.h"
#include "host/report/sections/private.h"

#define MAX_SWEEP_NAMES 3
#define MAX_WARNINGS 10

static void describe_fleet(const struct section_context *context)
{
	const struct report *report = context->report;
	const struct fleet *fleet = &report->fleet;
	auto_strlist struct strlist names = { 0 };
	auto_free char *title = NULL;
	size_t ok = 0, slots = 0, home = 0, emulated = 0;
	struct index seen = { 0 };

	for (size_t i = 0; i < report->outcome_count; i++) {
		const struct plan *plan = &report->outcomes[i].results->plan;

		ok += outcome_count(&report->outcomes[i], SLOT_OK);
		slots += plan->slot_count;
		if (index_find(&seen, plan->name) == NOWHERE)
			xadd(&names, plan->name);
		index_add(&seen, plan->name, i);
	}
	index_free(&seen);
	for (size_t i = 0; i < fleet->count; i++) {
		home += fleet->machines[i].home;
		emulated += fleet->machines[i].emulated;
	}
	title = say_names(&names, MAX_SWEEP_NAMES);
	page_heading(context->page, 1, "Sweep%s %s on %zu machines", PLURAL(names.count), title,
		     fleet->count);
	free(title);
	title = emulated ? xasprintf(" On %zu, timings are emulated: they show how fast QEMU runs "
				     "each kernel, not how fast a CPU would.",
				     emulated)
			 : NULL;
	page_paragraph(context->page,
		       "%zu variant%s, %zu of %zu slots ok. %zu machine%s reached home.%s",
		       fleet->variants.count, PLURAL(fleet->variants.count), ok, slots, home,
		       PLURAL(home), title ? title : "");
}

static void add_failed_cell(struct verdict_tally *tally, const struct fleet_machine *machine,
			    const char *variant, const struct fleet_cell *cell)
{
	const char *status = slot_status_name(cell->worst->status), *reason = cell->worst->reason;
	auto_free char *name = printable(variant), *key = NULL;
	auto_free char *cause = cell->missing && cell->worst->number
					? xasprintf("the CPU lacks %s", cell->missing)
					: xstrdup(reason ? reason : "");
	char *text = xasprintf("%s: %s\n%s%s", name, status, *cause ? ": " : "", cause);

	if (!cell->missing)
		drop_numbers(cause);
	key = xasprintf("%s %s %s", name, status, cause);
	tally_add(tally, machine, key, TONE_BAD, text);
}

static void add_failed_remarks(struct verdict_tally *tally, const struct fleet_machine *machine,
			       const struct outcome *outcome)
{
	for (size_t i = 0; i < outcome->remark_count; i++) {
		const struct remark *remark = &outcome->remarks[i];
		auto_free char *name = NULL, *key = NULL;

		if (!remark->fails)
			continue;
		name = printable(outcome->results->plan.variants[remark->variant].name);
		key = xasprintf("%s %s %s", name, remark->subject, remark->likeness);
		tally_add(tally, machine, key, TONE_BAD, xasprintf("%s\n: %s", name, remark->text));
	}
}

static size_t answer_fleet_failures(const struct section_context *context)
{
	const struct report *report = context->report;
	auto_tally struct verdict_tally tally = { 0 };

	for (size_t i = 0; i < report->fleet.count; i++) {
		const struct fleet_machine *machine = &report->fleet.machines[i];

		for (size_t j = 0; j < report->fleet.variants.count; j++)
			if (machine->cells[j].worst &&
			    slot_status_failed(machine->cells[j].worst->status))
				add_failed_cell(&tally, machine, report->fleet.variants.items[j],
						&machine->cells[j]);
		for (size_t j = 0; j < machine->study_count; j++)
			for (const struct outcome *outcome = report->firsts[machine->studies[j]];
			     outcome; outcome = outcome->next)
				add_failed_remarks(&tally, machine, outcome);
	}
	return answer_groups(context, TONE_BAD, "failed", &tally);
}

static size_t answer_sleepers(const struct section_context *context)
{
	const struct report *report = context->report;
	const struct fleet *fleet = &report->fleet;
	uint32_t baseline = index_find(&fleet->variant_index, report->across.baseline);
	auto_tally struct verdict_tally tally = { 0 };

	for (size_t i = 0; i < fleet->count; i++) {
		const struct fleet_cell *cells = fleet->machines[i].cells;

		for (size_t j = 0; j < fleet->variants.count; j++) {
			auto_free char *name = NULL, *key = NULL;

			if (cells[baseline].idle < SLEEP_PASS ||
			    cells[j].idle <= cells[baseline].idle)
				continue;
			name = printable(fleet->variants.items[j]);
			key = xasprintf("%s\n: idle check %s against %s", name,
					sleep_verdict_name(cells[j].idle),
					sleep_verdict_name(cells[baseline].idle));
			tally_add(&tally, &fleet->machines[i], key, TONE_BAD, xstrdup(key));
		}
	}
	return answer_groups(context, TONE_BAD, "sleeps worse", &tally);
}

static size_t answer_status(const struct section_context *context, enum slot_status status)
{
	const struct report *report = context->report;
	auto_tally struct verdict_tally tally = { 0 };
	size_t slots = 0;

	for (size_t i = 0; i < report->outcome_count; i++) {
		size_t count = outcome_count(&report->outcomes[i], status);

		slots += count;
		if (count)
			tally_add(&tally, &report->fleet.machines[report->outcomes[i].host], "",
				  TONE_CAUTION, NULL);
	}
	if (slots)
		tally.groups[0].text = xasprintf("%zu slot%s\n", slots, PLURAL(slots));
	return answer_groups(context, TONE_CAUTION, slot_status_name(status), &tally);
}

void section_fleet_answer(const struct section_context *context)
{
	const struct strlist *warnings = &context->report->warnings;
	size_t items, shown = context->all || warnings->count <= MAX_WARNINGS + 1 ? warnings->count
										  : MAX_WARNINGS;

	describe_fleet(context);
	items = answer_fleet_failures(context);
	items += answer_unanswered(context);
	items += answer_fleet_speed(context);
	items += answer_sleepers(context);
	items += answer_status(context, SLOT_PENDING);
	items += answer_status(context, SLOT_INTERRUPTED);
	if (!items)
		page_item(context->page, TONE_GOOD, "ok",
			  "nothing failed, and there is no speed to compare");
	answer_cautions(context);
	for (size_t i = 0; i < shown; i++)
		page_item(context->page, TONE_CAUTION, "warning", "%s", warnings->items[i]);
	if (shown < warnings->count)
		page_item(context->page, TONE_CAUTION, "warning", "--all shows %zu more",
			  warnings->count - shown);
}
