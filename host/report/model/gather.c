#include "host/base/base.h"
#include "host/report/model/private.h"
#include "host/sweep/sweep.h"
#include "lib/number.h"
#include "lib/record.h"

static double plan_number(const struct plan *plan, const char *key, double fallback)
{
	const char *text = plan_setting(plan, PLAN_WHOLE_SWEEP, key);

	if (text)
		parse_double(text, &fallback);
	return fallback;
}

static uint32_t add_variant(struct study *study, const char *name, struct study_variant *variant)
{
	uint32_t place = study_variant(study, name);

	free(variant->name);
	variant->name = study->variants[place].name;
	variant->sweep = (uint32_t)study->sweeps.count;
	study->variants[place] = *variant;
	return place;
}

/* The variant that this one is a further layout of, or NULL. */
static const char *original_of(const struct plan *plan, uint32_t index, uint32_t *layout)
{
	return layout_parse(plan_setting(plan, index, LAYOUT_KEY), layout);
}

void study_start(struct study *study, const struct outcome *outcome, uint32_t baseline)
{
	const struct plan *plan = &outcome->results->plan;

	*study = (struct study){
		.title = xstrdup(outcome->label),
		.emulated = outcome->emulated,
		.counted = outcome->counted,
		.in_order = true,
		.baseline = baseline,
		.margin = plan_number(plan, "report.margin", DEFAULT_MARGIN),
		.drift_limit = plan_number(plan, "report.drift_limit", DEFAULT_DRIFT_LIMIT),
	};
	for (uint32_t i = 0; i < plan->variant_count; i++) {
		struct study_variant variant;

		if (i > baseline && original_of(plan, i, NULL))
			continue;
		describe_variant(outcome->results, i, &variant);
		add_exposure(outcome->results, i, &variant);
		add_variant(study, plan->variants[i].name, &variant);
	}
}

/* The sweep's variant that is the study's baseline, under any name; or NOWHERE. */
static uint32_t find_baseline(const struct study *study, const struct results *results)
{
	const struct study_variant *baseline = &study->variants[study->baseline];
	uint32_t found = NOWHERE;

	for (uint32_t i = 0; i < results->plan.variant_count; i++) {
		struct study_variant variant;

		describe_variant(results, i, &variant);
		if (same_variant(&variant, baseline) &&
		    (found == NOWHERE || streq(variant.name, baseline->name)))
			found = i;
		study_variant_free(&variant);
	}
	return found;
}

char *study_refusal(const struct study *study, const struct outcome *first,
		    const struct outcome *outcome)
{
	if (!first->machine || !outcome->machine)
		return xstrdup("nothing shows that they ran on one machine");
	if (!streq(first->machine, outcome->machine))
		return xasprintf("they ran on different machines (%s and %s)",
				 outcome->cpu_model ? outcome->cpu_model : outcome->machine,
				 first->cpu_model ? first->cpu_model : first->machine);
	if (first->emulated != outcome->emulated)
		return xstrdup("only one of them ran under software emulation");
	if (first->counted != outcome->counted)
		return xstrdup("one of them counted instructions, and the other measured time");
	if (find_baseline(study, outcome->results) == NOWHERE)
		return xasprintf(
			"it has no variant with the kernel, command line and settings of the "
			"baseline %s",
			study->variants[study->baseline].name);
	return NULL;
}

/* A name that an earlier sweep used for something else gets the sweep's name added. */
static uint32_t place_variant(struct study *study, const struct outcome *outcome, uint32_t index)
{
	auto_free char *name = NULL;
	struct study_variant variant;

	describe_variant(outcome->results, index, &variant);
	name = xstrdup(variant.name);
	for (;;) {
		uint32_t place = index_find(&study->variant_index, name);

		if (place == NOWHERE) {
			add_exposure(outcome->results, index, &variant);
			return add_variant(study, name, &variant);
		}
		if (same_variant(&variant, &study->variants[place])) {
			study_variant_free(&variant);
			return place;
		}
		xappend(&name, " [%s]", outcome->label);
	}
}

/* A further layout has the place of its variant, which comes before it or in an earlier sweep. */
static uint32_t place_layout(const struct study *study, const struct plan *plan, uint32_t index,
			     const uint32_t *places)
{
	const char *original = original_of(plan, index, NULL);

	for (uint32_t i = 0; original && i < index; i++)
		if (streq(plan->variants[i].name, original))
			return places[i];
	return original ? index_find(&study->variant_index, original) : NOWHERE;
}

/* For each of the plan's variants, its place in the study. */
static uint32_t *place_variants(struct study *study, const struct outcome *outcome)
{
	const struct plan *plan = &outcome->results->plan;
	uint32_t *places = xcalloc(plan->variant_count, sizeof(*places));
	uint32_t baseline =
		study->sweeps.count ? find_baseline(study, outcome->results) : study->baseline;

	study->baselines =
		array_grow(study->baselines, study->sweeps.count, sizeof(*study->baselines));
	describe_variant(outcome->results, baseline, &study->baselines[study->sweeps.count]);
	for (uint32_t i = 0; i < plan->variant_count; i++) {
		places[i] = i == baseline ? study->baseline : place_layout(study, plan, i, places);
		if (places[i] == NOWHERE)
			places[i] = place_variant(study, outcome, i);
	}
	for (uint32_t i = 0; i < plan->variant_count; i++)
		for (uint32_t j = 0; plan->variants[i].from && j < plan->variant_count; j++)
			if (streq(plan->variants[i].from, plan->variants[j].name))
				study->variants[places[i]].from = places[j];
	return places;
}

/* Kernels that sample CPU time at the tick and kernels that clock it split it differently. */
static bool depends_on_accounting(const struct metric *metric)
{
	return metric->role == ROLE_COUNTER && strstr(metric->name, "system-time");
}

static const char *terms_of(struct study *study, const struct metric *metric, const char *record,
			    const char *cpu)
{
	static const char *const keys[] = { "unit", "jobs", "work", "accounting" };
	char terms[512] = "", value[100], *end = terms;

	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const char *found = record_get(record, keys[i], value, sizeof(value));

		if (!found && cpu && streq(keys[i], "accounting") && depends_on_accounting(metric))
			found = record_get(cpu, keys[i], value, sizeof(value));
		if (!found ||
		    (streq(keys[i], "unit") && metric->unit && streq(found, metric->unit)))
			continue;
		end = stpcpy(stpcpy(stpcpy(stpcpy(end, *terms ? " " : ""), keys[i]), "="), found);
	}
	return study_intern(study, terms);
}

static void add_run(struct study *study, const struct slot_outcome *slot, const char *record,
		    struct run run)
{
	char name[RECORD_MAX], role[32];
	struct metric *metric;
	bool is_new;

	if (!record_get(record, "name", name, sizeof(name)) ||
	    !record_get_double(record, "value", &run.value))
		return;
	metric = study_metric(study, name, &is_new);
	if (is_new) {
		metric->unit = field_of(record, "unit");
		metric->higher_is_better = record_has(record, "better", "higher");
		metric->role = role_from_name(record_get(record, "role", role, sizeof(role)));
		if (metric->role == ROLE_SPEED && streq(name, "boot"))
			metric->role = ROLE_BOOT;
		metric->counted = is_count(record);
		record_get_double(record, "bytes", &metric->bytes);
	}
	run.terms = terms_of(study, metric, record, slot->cpu);
	run.throttled = record_has(record, "throttled", "1");
	metric_add_run(metric, run);
}

static void add_slot(struct study *study, const struct slot_outcome *slot, struct study_boot boot)
{
	const struct strlist *records = &slot->slot->records;
	const struct step_outcome *step = slot->steps;
	const struct step_outcome *end = step ? step + slot->step_count : NULL;
	struct run run = { .boot = study_add_boot(study, boot) };

	for (size_t at = 0; at < records->count; at++) {
		if (!record_is(records->items[at], "metric"))
			continue;
		while (step < end && step->end <= at)
			step++;
		run.left_out = study_intern(study, slot->excluded);
		if (!run.left_out && step < end && step->first <= at && step_failed(step))
			run.left_out = study_intern(study, "its step did not end well");
		add_run(study, slot, records->items[at], run);
	}
}

static bool has_finished_step(const struct slot_outcome *slot)
{
	for (size_t i = 0; i < slot->step_count; i++)
		if (slot->steps[i].result && streq(slot->steps[i].result, "ok"))
			return true;
	return false;
}

void study_add_sweep(struct study *study, struct outcome *outcome)
{
	double looks = fmin(plan_number(&outcome->results->plan, LOOKS_KEY, 1), PLAN_MAX_SLOTS);
	size_t unfinished = 0;

	study->extra_looks = (uint32_t)fmax(study->extra_looks, looks - 1);
	outcome->places = place_variants(study, outcome);
	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		const struct slot_outcome *slot = &outcome->slots[i];
		uint32_t layout = 1;

		if (!slot->slot->records.count)
			continue;
		original_of(&outcome->results->plan, slot->slot->variant, &layout);
		unfinished +=
			slot->slot->status != SLOT_OK && !slot->excluded && has_finished_step(slot);
		add_slot(study, slot,
			 (struct study_boot){ .variant = outcome->places[slot->slot->variant],
					      .sweep = (uint32_t)study->sweeps.count,
					      .slot = slot->slot->number,
					      .layout = layout - 1 });
	}
	if (unfinished)
		xaddf(&study->notes,
		      "%zu slot%s of %s did not end well. The measurements of the steps that "
		      "had finished there count like any other.",
		      unfinished, unfinished == 1 ? "" : "s", outcome->label);
	if (study->sweeps.count)
		xappend(&study->title, ", %s", outcome->label);
	xadd(&study->sweeps, outcome->label);
}
