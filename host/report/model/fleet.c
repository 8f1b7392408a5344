/* Fills in the matrix of machine by variant. */
#include "host/base/base.h"
#include "host/report/report.h"
#include "lib/feature.h"
#include "lib/record.h"
#include "probes/cpu/cpu.h"

/* The most passes, each with a full plan of the same variants. */
#define MOST_CELLS 2560000

const char *isa_verdict_name(enum isa_verdict verdict)
{
	static const char *const names[] = {
		[ISA_UNKNOWN] = "unknown", [ISA_RUNS] = "runs", [ISA_INCOMPATIBLE] = "incompatible"
	};

	return names[verdict];
}

const char *sleep_verdict_name(enum sleep_verdict verdict)
{
	static const char *const names[] = { [SLEEP_UNKNOWN] = "unknown",
					     [SLEEP_PASS] = "pass",
					     [SLEEP_WARN] = "warn",
					     [SLEEP_FAIL] = "fail" };

	return names[verdict];
}

/* A slot is skipped only because others failed, and those say more. */
static int badness(enum slot_status status)
{
	if (slot_status_failed(status))
		return status == SLOT_SKIPPED ? 3 : 4;
	return status == SLOT_PENDING ? 2 : status == SLOT_INTERRUPTED;
}

static void add_boot(struct fleet_cell *cell, const struct slot *slot)
{
	if (!cell->worst || badness(slot->status) > badness(cell->worst->status)) {
		cell->worst = slot;
		cell->as_worst = 0;
	}
	cell->slots += slot->number != 0;
	cell->ok += slot->status == SLOT_OK;
	cell->as_worst += slot->number && slot->status == cell->worst->status;
}

static void add_idle(struct fleet_cell *cell, const char *record)
{
	enum sleep_verdict verdict = SLEEP_FAIL;

	while (verdict > SLEEP_UNKNOWN &&
	       !record_has(record, "verdict", sleep_verdict_name(verdict)))
		verdict--;
	if (verdict <= cell->idle)
		return;
	cell->idle = verdict;
	free(cell->deepest_hint);
	cell->deepest_hint = field_of(record, "deepest_hint");
}

static void add_slot(struct fleet_cell *cell, const struct slot_outcome *slot)
{
	add_boot(cell, slot->slot);
	if (slot->slot->status == SLOT_INCOMPATIBLE)
		cell->isa = ISA_INCOMPATIBLE;
	else if (slot->cpu && cell->isa == ISA_UNKNOWN)
		cell->isa = ISA_RUNS;
	if (slot->idle && !slot->excluded)
		add_idle(cell, slot->idle);
}

/* A command line can hide a feature, so all that any kernel saw. */
static struct feature_set features_of(const struct outcome *outcome)
{
	struct feature_set features = { 0 };
	char names[RECORD_MAX];

	for (size_t i = 0; i < outcome->results->slot_count; i++)
		if (outcome->slots[i].cpu &&
		    record_get(outcome->slots[i].cpu, "features", names, sizeof(names)))
			feature_set_parse(&features, names);
	return features;
}

/* A kernel that is built too new mostly dies without a word. The other kernels show the CPU. */
static void find_missing(struct fleet_cell *cell, const struct outcome *outcome, uint32_t variant)
{
	const char *names = plan_setting(&outcome->results->plan, variant, CPU_NEEDS_KEY);
	struct feature_set needs = { 0 }, has;
	struct feature_text text;

	if (cell->isa == ISA_RUNS || cell->missing || !names)
		return;
	has = features_of(outcome);
	feature_set_parse(&needs, names);
	if (feature_set_is_empty(has) || feature_set_covers(has, needs))
		return;
	cell->isa = ISA_INCOMPATIBLE;
	cell->missing = xstrdup(feature_set_format(feature_set_minus(needs, has), &text));
}

static void add_outcome(struct fleet *fleet, const struct outcome *outcome,
			const struct study *study)
{
	const struct results *results = outcome->results;
	struct fleet_cell *cells = fleet->machines[outcome->host].cells;
	auto_free uint32_t *columns = xcalloc(results->plan.variant_count, sizeof(*columns));

	for (uint32_t i = 0; i < results->plan.variant_count; i++)
		columns[i] =
			index_find(&fleet->variant_index, study->variants[outcome->places[i]].name);
	for (size_t i = 0; i < results->slot_count; i++)
		add_slot(&cells[columns[results->slots[i].variant]], &outcome->slots[i]);
	for (uint32_t i = 0; i < results->plan.variant_count; i++)
		find_missing(&cells[columns[i]], outcome, i);
}

static void add_variants(struct fleet *fleet, const struct study *study)
{
	for (uint32_t i = 0; i < study->variant_count; i++) {
		const char *name = study->variants[i].name;

		if (index_find(&fleet->variant_index, name) != NOWHERE)
			continue;
		index_add(&fleet->variant_index, name, fleet->variants.count);
		xadd(&fleet->variants, name);
	}
}

int fleet_fill(struct fleet *fleet, const struct outcome *outcomes, size_t count,
	       const struct comparison *comparisons)
{
	for (size_t i = 0; i < count; i++)
		add_variants(fleet, &comparisons[outcomes[i].study].study);
	if (fleet->count * fleet->variants.count > MOST_CELLS)
		return fail("%zu machines by %zu variants are more than the %d cells that a matrix "
			    "may have; report on fewer sweeps at a time",
			    fleet->count, fleet->variants.count, MOST_CELLS);
	for (size_t i = 0; i < fleet->count; i++)
		fleet->machines[i].cells =
			xcalloc(fleet->variants.count, sizeof(struct fleet_cell));
	for (size_t i = 0; i < count; i++)
		add_outcome(fleet, &outcomes[i], &comparisons[outcomes[i].study].study);
	return 0;
}

void fleet_free(struct fleet *fleet)
{
	for (size_t i = 0; i < fleet->count; i++) {
		struct fleet_machine *machine = &fleet->machines[i];

		for (size_t j = 0; machine->cells && j < fleet->variants.count; j++) {
			free(machine->cells[j].missing);
			free(machine->cells[j].deepest_hint);
		}
		free(machine->name);
		free(machine->studies);
		free(machine->cells);
	}
	free(fleet->machines);
	strlist_free(&fleet->variants);
	index_free(&fleet->variant_index);
}
