/* The checks that the counted sweep answers. */
#include "host/gate/private.h"
#include "lib/number.h"
#include "lib/record.h"

#include <math.h>

/* Of one metric, over a variant's boots. Both are NAN if there is none. */
struct range {
	double low, high;
};

static bool is_load_metric(const char *record)
{
	auto_free char *role = record_dup(record, "role");

	return record_is(record, "metric") && !role;
}

static struct range range_of(const struct results *results, uint32_t variant, const char *name)
{
	struct range range = { NAN, NAN };

	for (size_t i = 0; i < results->slot_count; i++) {
		const struct slot *slot = &results->slots[i];

		for (size_t j = 0; slot->variant == variant && j < slot->records.count; j++) {
			const char *record = slot->records.items[j];
			auto_free char *text = record_dup(record, "value");
			double value = 0;

			if (is_load_metric(record) && record_has(record, "name", name) && text &&
			    !parse_double(text, &value))
				range = (struct range){ fmin(range.low, value),
							fmax(range.high, value) };
		}
	}
	return range;
}

/* What went wrong in the variant's first bad slot, in new memory; or NULL. */
static char *trouble_of(const struct results *results, uint32_t variant)
{
	for (size_t i = 0; i < results->slot_count; i++) {
		const struct slot *slot = &results->slots[i];

		if (slot->variant != variant)
			continue;
		if (slot->status != SLOT_OK)
			return xasprintf("slot %u ended as %s: %s", slot->number,
					 slot_status_name(slot->status),
					 slot->reason ? slot->reason : "no reason is known");
		for (size_t j = 0; j < slot->records.count; j++) {
			const char *record = slot->records.items[j];
			auto_free char *text = record_dup(record, "text");

			if (text &&
			    ((record_is(record, "note") && strstr(text, "refused the module")) ||
			     (record_is(record, "klog") &&
			      (starts_with(text, "WARNING:") || starts_with(text, "BUG:")))))
				return xasprintf("in slot %u, %s", slot->number, text);
		}
	}
	return NULL;
}

static void check_boot(struct gate *gate, const struct results *results, const char *module)
{
	auto_free char *trouble = trouble_of(results, GATE_NEW);

	if (trouble)
		gate_answer(gate, GATE_BOOT, GATE_FAIL, "%s", trouble);
	else
		gate_answer(gate, GATE_BOOT, GATE_PASS, "it boots on QEMU's model of %s%s%s",
			    gate->request->cpu, module ? ", and loads its module " : "",
			    module ? module : "");
}

static void list_loads(struct gate *gate, const struct results *results)
{
	auto_strlist struct strlist names = { 0 };

	for (size_t i = 0; i < results->slot_count; i++) {
		const struct slot *slot = &results->slots[i];

		for (size_t j = 0; slot->variant == GATE_OLD && j < slot->records.count; j++) {
			auto_free char *name = record_dup(slot->records.items[j], "name");

			if (!name || !is_load_metric(slot->records.items[j]) ||
			    strlist_has(&names, name))
				continue;
			xadd(&names, name);
			*APPEND(gate->loads, gate->load_count) =
				(struct gate_load){ xstrdup(name),
						    range_of(results, GATE_OLD, name).low,
						    range_of(results, GATE_NEW, name).low };
		}
	}
}

static void check_loads(struct gate *gate)
{
	auto_free char *lost = NULL;

	for (size_t i = 0; i < gate->load_count; i++)
		if (isnan(gate->loads[i].new))
			xappend(&lost, "%s%s", lost ? ", " : "", gate->loads[i].name);
	if (lost)
		gate_answer(gate, GATE_LOADS, GATE_FAIL, "the old kernel ran %s, and it does not",
			    lost);
	else
		gate_answer(gate, GATE_LOADS, GATE_PASS,
			    "it runs all %zu loads that the old kernel ran", gate->load_count);
}

static void check_cost(struct gate *gate, const struct results *results)
{
	const double percent = gate->request->percent;
	auto_free char *over = NULL, *open = NULL;
	size_t compared = 0;

	for (size_t i = 0; i < gate->load_count; i++) {
		const char *name = gate->loads[i].name;
		struct range old = range_of(results, GATE_OLD, name),
			     new = range_of(results, GATE_NEW, name);
		double least = 100 * (new.low / old.high - 1),
		       most = 100 * (new.high / old.low - 1);

		compared += isnan(new.low) ? 0U : 1U;
		if (least > percent)
			xappend(&over, "%s%s +%.2f%%", over ? ", " : "", name, least);
		else if (most > percent)
			xappend(&open, "%s%s (%+.2f%% to %+.2f%%)", open ? ", " : "", name, least,
				most);
	}
	if (over)
		gate_answer(gate, GATE_COST, GATE_FAIL,
			    "it runs over %g%% more instructions: %s; \"bootvet explain %s\" shows "
			    "where",
			    percent, over, gate->request->folder);
	else if (open)
		gate_answer(gate, GATE_COST, GATE_UNKNOWN,
			    "the counts vary too much between boots to rule out %g%%: %s", percent,
			    open);
	else if (!compared)
		gate_answer(gate, GATE_COST, GATE_UNKNOWN, "no load ran on both kernels");
	else
		gate_answer(gate, GATE_COST, GATE_PASS, "no load runs over %g%% more instructions",
			    percent);
}

void gate_judge_sweep(struct gate *gate, const struct results *results, const char *module)
{
	auto_free char *trouble = trouble_of(results, GATE_OLD);

	check_boot(gate, results, module);
	list_loads(gate, results);
	if (gate->load_count) {
		check_loads(gate);
		check_cost(gate, results);
		return;
	}
	for (enum gate_check check = GATE_LOADS; check <= GATE_COST; check++)
		gate_answer(gate, check, GATE_UNKNOWN,
			    "the old kernel ran no load to compare with%s%s", trouble ? ": " : "",
			    trouble ? trouble : "");
}
