#include "probes/idle/idle.h"

#include <math.h>

#define MOST_DEVICES 12
#define MOST_PACKAGES 8

static void add_text(struct record *record, const char *key, const char *text)
{
	record_add(record, key, text[0] ? text : NULL);
}

static void add_hint(struct record *record, const char *key, const struct idle_state *state)
{
	if (state && state->hint != NO_HINT)
		record_addf(record, key, "0x%02x", (unsigned int)state->hint);
}

/* To five digits, which keeps the records short. */
static void add_number(struct record *record, const char *key, double value)
{
	if (isfinite(value))
		record_addf(record, key, value < 1e4 ? "%.5g" : "%.0f", value);
}

static void add_residencies(struct record *record, const double *residency, enum idle_counter first,
			    enum idle_counter last)
{
	for (enum idle_counter counter = first; counter <= last; counter++) {
		char key[16];

		snprintf(key, sizeof(key), "c%d", idle_counter_kinds[counter].level);
		add_number(record, key, residency[counter]);
	}
}

static void emit_summary(struct probe_context *context, const struct idle_study *study,
			 const struct quiet *quiet)
{
	struct record record;

	record_start(&record, "idle");
	add_text(&record, "driver", study->setup.driver);
	add_text(&record, "governor", study->setup.governor);
	record_add(&record, "table", table_name(study->setup.table));
	add_hint(&record, "deepest_hint", setup_deepest(&study->setup));
	record_add(&record, "verdict", idle_verdict_name(study->verdict));
	record_add(&record, "core_verdict", idle_verdict_name(study->core_verdict));
	record_add(&record, "package_verdict", idle_verdict_name(study->package_verdict));
	add_number(&record, "seconds", study->window.seconds);
	add_number(&record, "smis", study->window.smis);
	if (study->window.kind == WINDOW_MEASURED) {
		record_add_u64(&record, "runtime_pm", quiet->devices);
		record_add_u64(&record, "blanked", quiet->displays);
		record_add_u64(&record, "driverless", study->setup.driverless.count);
	}
	context->emit(context, &record);
}

static void emit_state(struct probe_context *context, const struct idle_study *study, size_t s)
{
	const struct idle_state *state = &study->setup.states[s];
	const struct core_group *groups = study->window.groups;
	struct record record;

	record_start(&record, "idle_state");
	record_add(&record, "name", state->name);
	add_hint(&record, "hint", state);
	add_number(&record, "share", groups[CORE_ANY].idle_share[s]);
	for (enum core_kind kind = CORE_PERFORMANCE; study->setup.hybrid && kind < CORE_KINDS;
	     kind++)
		add_number(&record, core_kind_name(kind), groups[kind].idle_share[s]);
	add_number(&record, "latency_us", state->latency < 0 ? NAN : (double)state->latency);
	add_number(&record, "residency_us", state->residency < 0 ? NAN : (double)state->residency);
	record_add(&record, "disabled_by", disabler_name(state->disabled_by));
	add_number(&record, "usage", groups[CORE_ANY].counts[s][STATE_USAGE]);
	add_number(&record, "above", groups[CORE_ANY].counts[s][STATE_ABOVE]);
	add_number(&record, "below", groups[CORE_ANY].counts[s][STATE_BELOW]);
	if (study->timers.count)
		record_add_u64(&record, "timer_entries", timers_entries(&study->timers, s));
	context->emit(context, &record);
}

static void emit_silicon(struct probe_context *context, const struct idle_study *study)
{
	struct record record;

	for (enum core_kind kind = 0; kind < (study->setup.hybrid ? CORE_KINDS : 1); kind++) {
		const struct core_group *group = &study->window.groups[kind];

		record_start(&record, "idle_cores");
		record_add(&record, "kind", core_kind_name(kind));
		record_add_u64(&record, "cpus", group->cpu_count);
		add_number(&record, "busy", group->busy);
		add_number(&record, "busy_mhz", group->busy_mhz);
		add_residencies(&record, group->residency, COUNTER_CC1, COUNTER_CC7);
		context->emit(context, &record);
	}
	for (size_t i = 0; i < study->setup.package_count && i < MOST_PACKAGES; i++) {
		const struct package_window *package = &study->window.packages[i];

		if (isnan(package->deep) && isnan(package->watts[ENERGY_PACKAGE]))
			continue;
		record_start(&record, "idle_package");
		record_add_u64(&record, "id", study->setup.packages[i].id);
		add_residencies(&record, package->residency, COUNTER_PC2, COUNTER_PC10);
		add_number(&record, "watts", package->watts[ENERGY_PACKAGE]);
		context->emit(context, &record);
	}
}

static void emit_timers(struct probe_context *context, const struct idle_study *study,
			const struct timer_sweep *sweep)
{
	for (size_t i = 0; i < sweep->step_count; i++) {
		const struct timer_step *step = &sweep->steps[i];
		const struct idle_state *state = timer_step_state(&study->setup, step);
		struct record record;

		record_start(&record, "idle_timer");
		record_add_u64(&record, "cpu", sweep->cpu);
		record_add_u64(&record, "sleep_us", step->sleep_us);
		record_add(&record, "state", state ? state->name : NULL);
		add_number(&record, "median_us", step->median_us);
		add_number(&record, "worst_us", step->worst_us);
		context->emit(context, &record);
	}
}

static void emit_causes(struct probe_context *context, const struct idle_study *study)
{
	struct idle_absence absences[IDLE_MAX_ABSENCES];
	size_t count = study_absences(study, absences);
	struct record record;

	for (size_t i = 0; i < study->window.interrupt_count; i++) {
		const struct interrupt *interrupt = &study->window.interrupts[i];

		record_start(&record, "idle_interrupt");
		record_add(&record, "id", interrupt->id);
		add_text(&record, "name", interrupt->name);
		add_number(&record, "rate", interrupt->count / study->window.seconds);
		context->emit(context, &record);
	}
	for (size_t i = 0; i < study->setup.driverless.count && i < MOST_DEVICES; i++) {
		record_start(&record, "idle_driverless");
		record_add(&record, "device", study->setup.driverless.items[i]);
		context->emit(context, &record);
	}
	for (size_t i = 0; i < count; i++) {
		record_start(&record, "idle_absent");
		record_add(&record, "what", absences[i].what);
		record_add(&record, "reason", absences[i].reason);
		context->emit(context, &record);
	}
}

static void emit_metric(struct probe_context *context, const char *name, const char *unit,
			double value)
{
	struct record record;

	if (!isfinite(value))
		return;
	probe_metric_start(&record, name, unit, streq(unit, "%") ? BETTER_HIGHER : BETTER_LOWER,
			   value);
	record_add(&record, "role", "idle");
	context->emit(context, &record);
}

static void emit_metrics(struct probe_context *context, const struct idle_study *study)
{
	const struct idle_window *window = &study->window;
	const struct core_group *groups = window->groups;
	const struct timer_sweep *sweep = &study->timers.sweeps[0];

	emit_metric(context, "idle-asked-deep", "%", 100 * groups[CORE_ANY].asked_deep);
	emit_metric(context, "idle-core-deep", "%", 100 * groups[CORE_ANY].deep);
	if (study->setup.hybrid) {
		emit_metric(context, "idle-p-core-deep", "%", 100 * groups[CORE_PERFORMANCE].deep);
		emit_metric(context, "idle-e-core-deep", "%", 100 * groups[CORE_EFFICIENT].deep);
	}
	emit_metric(context, "idle-package-deep", "%", 100 * window->package_deep);
	emit_metric(context, "idle-power", "W", window->watts[ENERGY_PACKAGE]);
	emit_metric(context, "idle-dram-power", "W", window->watts[ENERGY_DRAM]);
	emit_metric(context, "idle-platform-power", "W", window->watts[ENERGY_PLATFORM]);
	emit_metric(context, "idle-wakeups", "1/s", groups[CORE_ANY].wakeups);
	for (size_t i = 0; study->timers.count && i < sweep->step_count; i++)
		if (sweep->steps[i].sleep_us == TIMER_TYPICAL_US)
			emit_metric(context, "idle-wake-latency", "us", sweep->steps[i].median_us);
}

static void emit_finding(struct probe_context *context, const struct idle_finding *finding)
{
	struct record record;

	record_start(&record, "finding");
	record_add(&record, "id", finding->id);
	record_add(&record, "severity", idle_severity_name(finding->severity));
	record_add(&record, "step", context->step);
	record_add(&record, "of", finding->of_machine ? "machine" : NULL);
	record_add(&record, "message", finding->message);
	context->emit(context, &record);
}

void study_emit(struct probe_context *context, const struct idle_study *study,
		const struct quiet *quiet)
{
	emit_summary(context, study, quiet);
	for (size_t i = 0; i < study->finding_count; i++)
		emit_finding(context, &study->findings[i]);
	emit_metrics(context, study);
	for (size_t s = 0; s < study->setup.state_count; s++)
		emit_state(context, study, s);
	if (study->window.kind != WINDOW_MEASURED)
		return;
	emit_silicon(context, study);
	emit_causes(context, study);
	for (size_t i = 0; i < study->timers.count; i++)
		emit_timers(context, study, &study->timers.sweeps[i]);
}
