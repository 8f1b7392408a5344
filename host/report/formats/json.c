/* The report in JSON (docs/json.md). */
#include "host/base/base.h"
#include "host/report/formats/private.h"
#include "host/report/report.h"
#include "host/report/sections/private.h"

#include <inttypes.h>

static void put_sweep(struct stream *stream, const struct report *report,
		      const struct outcome *outcome)
{
	auto_free char *id = xasprintf("%016" PRIx64, outcome->results->id);

	stream_open_flat(stream, NULL, '{');
	stream_text(stream, "name", outcome->label);
	stream_text(stream, "id", id);
	stream_text(stream, "loader", outcome->results->plan.loader);
	stream_text(stream, "accelerator", outcome->results->accelerator);
	stream_bool(stream, "emulated", outcome->emulated);
	stream_bool(stream, "home", outcome->results->home);
	stream_text(stream, "machine", outcome->machine);
	stream_text(stream, "machine_name", report->fleet.machines[outcome->host].name);
	stream_text(stream, "cpu", outcome->cpu_model);
	stream_number(stream, "comparison", (double)outcome->study);
	stream_close(stream, '}');
}

static void put_variant(struct stream *stream, const struct study *study,
			const struct study_variant *variant)
{
	stream_open_flat(stream, NULL, '{');
	stream_text(stream, "name", variant->name);
	stream_text(stream, "from",
		    variant->from == NOWHERE ? NULL : study->variants[variant->from].name);
	stream_text(stream, "kernel_id", variant->kernel_id);
	stream_number(stream, "kernel_bytes", variant->kernel_bytes);
	stream_number(stream, "module_bytes", variant->module_bytes);
	stream_text(stream, "cmdline", variant->cmdline);
	stream_texts(stream, "settings", &variant->settings);
	stream_texts(stream, "config", &variant->config);
	json_build(stream, variant->build);
	stream_texts(stream, "cautions", &variant->cautions);
	stream_close(stream, '}');
}

static void put_comparison(struct stream *stream, const struct report *report, size_t index)
{
	const struct comparison *comparison = &report->comparisons[index];
	const struct study *study = &comparison->study;
	const struct fleet_machine *machine = machine_of(report, index);
	auto_strlist struct strlist notes = { 0 };

	collect_notes(comparison, &notes);
	stream_open(stream, NULL, '{');
	stream_texts(stream, "sweeps", &study->sweeps);
	stream_text(stream, "machine_name", machine ? machine->name : NULL);
	stream_text(stream, "baseline", study->variants[study->baseline].name);
	stream_number(stream, "margin", study->margin);
	stream_number(stream, "drift_limit", study->drift_limit);
	stream_number(stream, "corrected_for", comparison->tested);
	stream_texts(stream, "notes", &notes);
	stream_open(stream, "variants", '[');
	for (uint32_t i = 0; i < study->variant_count; i++)
		put_variant(stream, study, &study->variants[i]);
	stream_close(stream, ']');
	stream_texts(stream, "overall_of",
		     comparison->overall ? &comparison->overall_of : &(struct strlist){ 0 });
	if (comparison->overall)
		json_metric(stream, "overall", report, index, comparison->overall);
	else
		stream_text(stream, "overall", NULL);
	stream_close(stream, '}');
}

static void put_summary(struct stream *stream, const struct report *report)
{
	const struct results *first = report->outcome_count ? report->outcomes[0].results : NULL;
	bool home = first, emulated = false;

	for (size_t i = 0; i < report->outcome_count; i++) {
		home &= report->outcomes[i].results->home;
		emulated |= report->outcomes[i].emulated;
	}
	stream_text(stream, "sweep", first ? first->plan.name : NULL);
	stream_text(stream, "accelerator", first ? first->accelerator : NULL);
	stream_bool(stream, "emulated", emulated);
	stream_bool(stream, "home", home);
	stream_number(stream, "regressions",
		      isnan(report->options.gate) ? NAN : (double)count_regressions(report));
	stream_texts(stream, "warnings", &report->warnings);
	stream_texts(stream, "unanswered", &report->unanswered);
}

static void write_json(FILE *out, const struct report *report)
{
	struct stream stream = { .out = out };

	stream_open(&stream, NULL, '{');
	put_summary(&stream, report);
	json_fleet(&stream, report);
	json_factor_failures(&stream, report);
	stream_open(&stream, "sweeps", '[');
	for (size_t i = 0; i < report->outcome_count; i++)
		put_sweep(&stream, report, &report->outcomes[i]);
	stream_close(&stream, ']');
	stream_open(&stream, "slots", '[');
	for (size_t i = 0; i < report->outcome_count; i++)
		for (size_t j = 0; j < report->outcomes[i].results->slot_count; j++)
			json_slot(&stream, report, &report->outcomes[i],
				  &report->outcomes[i].slots[j]);
	stream_close(&stream, ']');
	stream_open(&stream, "metrics", '[');
	for (size_t i = 0; i < report->comparison_count; i++)
		for (uint32_t j = 0; j < report->comparisons[i].study.metric_count; j++)
			json_metric(&stream, NULL, report, i, &report->comparisons[i].analyses[j]);
	stream_close(&stream, ']');
	stream_open(&stream, "comparisons", '[');
	for (size_t i = 0; i < report->comparison_count; i++)
		put_comparison(&stream, report, i);
	stream_close(&stream, ']');
	stream_close(&stream, '}');
}

static const struct view json_view = { "json", write_json, .explains = false };
VIEW_REGISTER(json_view);
