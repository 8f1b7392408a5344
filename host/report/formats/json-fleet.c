/* The machines in JSON: the matrix, and speed across them. */
#include "host/base/base.h"
#include "host/report/formats/private.h"
#include "host/report/sections/private.h"

static void put_cell(struct stream *stream, const char *variant, const struct fleet_cell *cell)
{
	auto_strlist struct strlist missing = { 0 };

	xsplit(&missing, cell->missing ? cell->missing : "", " ");
	stream_open_flat(stream, NULL, '{');
	stream_text(stream, "name", variant);
	stream_text(stream, "boot", slot_status_name(cell->worst->status));
	stream_text(stream, "reason", cell->worst->reason);
	stream_number(stream, "slots", cell->slots);
	stream_number(stream, "ok", cell->ok);
	stream_text(stream, "isa", isa_verdict_name(cell->isa));
	stream_texts(stream, "missing", &missing);
	stream_text(stream, "idle", sleep_verdict_name(cell->idle));
	stream_text(stream, "deepest_hint", cell->deepest_hint);
	stream_close(stream, '}');
}

static void put_machine(struct stream *stream, const struct fleet *fleet,
			const struct fleet_machine *machine)
{
	stream_open(stream, NULL, '{');
	stream_text(stream, "name", machine->name);
	stream_text(stream, "cpu", machine->cpu_model);
	stream_bool(stream, "emulated", machine->emulated);
	stream_bool(stream, "home", machine->home);
	stream_open(stream, "variants", '[');
	for (size_t i = 0; i < fleet->variants.count; i++)
		if (machine->cells[i].worst)
			put_cell(stream, fleet->variants.items[i], &machine->cells[i]);
	stream_close(stream, ']');
	stream_close(stream, '}');
}

static void put_pair(struct stream *stream, const struct report *report, const char *variant,
		     const struct across_pair *pair)
{
	stream_open_flat(stream, NULL, '{');
	stream_text(stream, "a", report->across.baseline);
	stream_text(stream, "b", variant);
	stream_number(stream, "machines", pair->machines);
	stream_number(stream, "drifting", pair->drifting);
	stream_number(stream, "p", pair->p);
	stream_number(stream, "change", pair->estimate.change);
	stream_number(stream, "low", pair->estimate.low);
	stream_number(stream, "high", pair->estimate.high);
	stream_text(stream, "verdict", verdict_name(pair->verdict));
	stream_bool(stream, "layout", pair->layout);
	stream_bool(stream, "regression", is_regression_across(report, pair));
	stream_number(stream, "least", pair->least);
	stream_number(stream, "most", pair->most);
	stream_number(stream, "faster_on", pair->faster);
	stream_number(stream, "slower_on", pair->slower);
	stream_close(stream, '}');
}

static void put_metric(struct stream *stream, const struct report *report,
		       const struct across_metric *metric)
{
	const struct strlist *variants = &report->fleet.variants;

	stream_open(stream, NULL, '{');
	stream_text(stream, "name", metric->metric->name);
	stream_text(stream, "better", metric->metric->higher_is_better ? "higher" : "lower");
	stream_open(stream, "pairs", '[');
	for (size_t i = 0; i < variants->count; i++)
		if (metric->pairs[i].machines || metric->pairs[i].drifting)
			put_pair(stream, report, variants->items[i], &metric->pairs[i]);
	stream_close(stream, ']');
	stream_close(stream, '}');
}

static void put_across(struct stream *stream, const struct report *report)
{
	const struct across *across = &report->across;
	auto_strlist struct strlist notes = { 0 };

	collect_fleet_notes(report, &notes);
	stream_open(stream, "across", '{');
	stream_text(stream, "baseline", across->baseline);
	stream_number(stream, "margin", across->margin);
	stream_bool(stream, "emulated", across->emulated);
	stream_number(stream, "corrected_for", across->tested);
	stream_texts(stream, "notes", &notes);
	stream_open(stream, "metrics", '[');
	for (size_t i = 0; i < across->metric_count; i++)
		put_metric(stream, report, &across->metrics[i]);
	stream_close(stream, ']');
	stream_close(stream, '}');
}

void json_fleet(struct stream *stream, const struct report *report)
{
	stream_open(stream, "machines", '[');
	for (size_t i = 0; i < report->fleet.count; i++)
		put_machine(stream, &report->fleet, &report->fleet.machines[i]);
	stream_close(stream, ']');
	if (has_many_machines(report))
		put_across(stream, report);
	else
		stream_text(stream, "across", NULL);
}
