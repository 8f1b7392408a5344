/* The part of a report that is about all of its machines. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

/* With more machines, each has a part of its own only on request. */
#define MAX_PARTS 4
#define MAX_REMARKS 20
/* What a curve under the drift limit can leave between neighbouring anchors. */
#define SLIGHT_PERCENT 0.2

static void add_pair(struct table *table, const struct across_pair *pair)
{
	table_take(table, TONE_PLAIN, xasprintf("%u", pair->machines));
	table_take(table, TONE_PLAIN, say_change(pair->estimate.change));
	table_take(table, TONE_PLAIN, say_interval(&pair->estimate));
	table_take(table, verdict_tone(pair->verdict), say_across_verdict(pair));
	table_take(table, TONE_PLAIN,
		   say_interval(&(struct estimate){ .low = pair->least, .high = pair->most }));
	table_take(table, TONE_PLAIN, xasprintf("%u/%u", pair->faster, pair->slower));
}

static void section_across(const struct section_context *context)
{
	static const struct column columns[] = {
		{ "metric", false }, { "variant", false },     { "n", true },
		{ "change", true },  { "95% interval", true }, { "verdict", false },
		{ "range", true },   { "own", true },
	};
	const struct across *across = &context->report->across;
	const struct strlist *variants = &context->report->fleet.variants;
	struct table table = TABLE_OF(columns);

	for (size_t i = 0; i < across->metric_count; i++) {
		const struct metric *metric = across->metrics[i].metric;
		char *title = xasprintf("%s%s", metric->name, metric->higher_is_better ? " ^" : "");

		for (size_t j = 0; j < variants->count; j++) {
			const struct across_pair *pair = &across->metrics[i].pairs[j];

			if (!pair->machines && !pair->drifting)
				continue;
			table_take(&table, TONE_PLAIN, title);
			table_add(&table, TONE_PLAIN, variants->items[j]);
			add_pair(&table, pair);
			title = NULL;
		}
		free(title);
	}
	if (!table.cell_count)
		return;
	page_heading(context->page, 2, "Speed across machines%s",
		     across->emulated ? " (emulated)" : "");
	page_paragraph(
		context->page,
		"Changes are from %s, within each of n machines. Lower is better, unless a "
		"metric has ^. \"range\" spans the machines' changes, and \"own\" counts those "
		"whose own verdict is faster/slower.",
		across->baseline);
	page_table(context->page, &table);
}

static void add_remarks(struct verdict_tally *tally, const struct fleet_machine *machine,
			const struct outcome *outcome)
{
	for (size_t i = 0; i < outcome->remark_count; i++) {
		const struct remark *remark = &outcome->remarks[i];
		const char *name = outcome->results->plan.variants[remark->variant].name;
		auto_free char *key = xasprintf(
			"%s %s %s", name, remark->subject ? remark->subject : "", remark->likeness);

		tally_add(tally, machine, key, remark->fails ? TONE_BAD : TONE_PLAIN,
			  xasprintf("%s: %s", name, remark->text));
	}
}

/* Failures first, then what is rare: what all machines say is seldom news. */
static int compare_remarks(const void *left, const void *right)
{
	const struct tally_group *a = left, *b = right;

	if (a->tone != b->tone)
		return a->tone == TONE_BAD ? -1 : 1;
	if (a->machines.count != b->machines.count)
		return a->machines.count < b->machines.count ? -1 : 1;
	return strcmp(a->text, b->text);
}

static void section_fleet_remarks(const struct section_context *context)
{
	static const struct column columns[] = { { "machine", false }, { "remark", false } };
	const struct report *report = context->report;
	struct table table = TABLE_OF(columns);
	auto_tally struct verdict_tally tally = { 0 };
	size_t shown = 0;

	for (size_t i = 0; i < report->fleet.count; i++) {
		const struct fleet_machine *machine = &report->fleet.machines[i];

		for (size_t j = 0; j < machine->study_count; j++)
			for (const struct outcome *outcome = report->firsts[machine->studies[j]];
			     outcome; outcome = outcome->next)
				add_remarks(&tally, machine, outcome);
	}
	if (!tally.count)
		return;
	qsort(tally.groups, tally.count, sizeof(*tally.groups), compare_remarks);
	for (; shown < tally.count && (context->all || shown < MAX_REMARKS); shown++) {
		table_take(&table, TONE_PLAIN, say_machines(context, &tally.groups[shown]));
		table_add(&table, tally.groups[shown].tone, tally.groups[shown].text);
	}
	page_heading(context->page, 2, "Findings and warnings");
	page_table(context->page, &table);
	if (shown < tally.count)
		page_paragraph(context->page, "--all shows %zu more.", tally.count - shown);
}

void collect_fleet_notes(const struct report *report, struct strlist *notes)
{
	const struct across *across = &report->across;
	uint32_t drifting = 0;
	bool slight = false;

	for (size_t i = 0; i < across->notes.count; i++)
		xadd(notes, across->notes.items[i]);
	for (size_t i = 0; i < across->metric_count; i++) {
		for (size_t j = 0; j < report->fleet.variants.count; j++) {
			const struct across_pair *pair = &across->metrics[i].pairs[j];

			if (pair->drifting > drifting)
				drifting = pair->drifting;
			slight |= is_difference(pair->verdict) &&
				  fabs(pair->estimate.change) < SLIGHT_PERCENT;
		}
	}
	if (slight)
		xaddf(notes,
		      "The machines boot in one order, so a change under %g%% may come from how "
		      "they all warm up. Sweep again with the variants in another order.",
		      SLIGHT_PERCENT);
	if (drifting)
		xaddf(notes,
		      "A metric's speed across machines leaves out those on which it drifted: up "
		      "to %u.",
		      drifting);
	if (across->tested)
		xaddf(notes,
		      "Across machines, the machine is the sample, and verdicts are corrected for "
		      "%u comparison%s. \"same\" is within %g%%.",
		      across->tested, PLURAL(across->tested), across->margin);
}

bool shows_each_machine(const struct report *report)
{
	return report->options.all || report->fleet.count <= MAX_PARTS;
}

void sections_fleet(struct page *page, const struct report *report, bool whole_tables)
{
	const struct section_context context = { page, report, .all = report->options.all };
	const struct section_context tables = { page, report, .all = context.all || whole_tables };
	auto_strlist struct strlist notes = { 0 };

	if (!has_many_machines(report))
		return;
	section_fleet_answer(&context);
	section_matrices(&tables);
	section_across(&context);
	section_fleet_remarks(&context);
	section_builds(&context);
	collect_fleet_notes(report, &notes);
	if (!shows_each_machine(report))
		xadd(&notes,
		     "--machine NAME gives one machine's own report, and --all each one's.");
	if (notes.count)
		page_heading(page, 2, "Notes");
	for (size_t i = 0; i < notes.count; i++)
		page_item(page, TONE_PLAIN, NULL, "%s", notes.items[i]);
	page_flush(page);
}
