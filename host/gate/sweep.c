/* The checks that the counted sweep answers, from what the report makes of it. */
#include "host/gate/private.h"
#include "host/report/report.h"

/* What went wrong in the variant's boots, in new memory; or NULL. */
static char *trouble_of(const struct outcome *outcome, uint32_t variant)
{
	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		const struct slot *slot = outcome->slots[i].slot;

		if (slot->variant == variant && slot->status != SLOT_OK)
			return xasprintf("slot %u ended as %s: %s", slot->number,
					 slot_status_name(slot->status),
					 slot->reason ? slot->reason : "no reason is known");
	}
	for (size_t i = 0; i < outcome->remark_count; i++) {
		const struct remark *remark = &outcome->remarks[i];

		if (remark->variant == variant && remark->fails && remark->kind != REMARK_LOST_LOAD)
			return xstrdup(remark->text);
	}
	return NULL;
}

static void check_boot(struct gate *gate, const struct outcome *outcome, const char *module)
{
	auto_free char *trouble = trouble_of(outcome, GATE_NEW);

	if (trouble)
		gate_answer(gate, GATE_BOOT, GATE_FAIL, "%s", trouble);
	else
		gate_answer(gate, GATE_BOOT, GATE_PASS, "it boots on QEMU's model of %s%s%s",
			    gate->request->cpu, module ? ", and loads its module " : "",
			    module ? module : "");
}

static bool is_load_of_old(const struct analysis *analysis)
{
	return analysis->metric->counted && analysis->metric->role == ROLE_SPEED &&
	       analysis->groups[GATE_OLD].count;
}

static void list_loads(struct gate *gate, const struct comparison *comparison)
{
	for (uint32_t i = 0; i < comparison->study.metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];
		const struct group *new = &analysis->groups[GATE_NEW];

		if (is_load_of_old(analysis))
			*APPEND(gate->loads, gate->load_count) =
				(struct gate_load){ xstrdup(analysis->metric->name),
						    analysis->groups[GATE_OLD].mean,
						    new->count ? new->mean : NAN };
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

static void check_cost(struct gate *gate, const struct report *report)
{
	const struct comparison *comparison = report->comparisons;
	const double percent = gate->request->percent;
	auto_free char *over = NULL, *open = NULL;
	size_t compared = 0;

	for (uint32_t i = 0; i < comparison->study.metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];
		const struct group *new = &analysis->groups[GATE_NEW];
		const char *name = analysis->metric->name;
		auto_free char *change = NULL;

		if (!is_load_of_old(analysis) || !new->count)
			continue;
		compared++;
		change = say_estimate(&new->versus.pair.estimate);
		if (is_regression(report, analysis, GATE_NEW))
			xappend(&over, "%s%s %+.2f%%", over ? ", " : "", name,
				new->versus.pair.estimate.change);
		else if (may_hide_regression(report, analysis, GATE_NEW))
			xappend(&open, "%s%s %s", open ? ", " : "", name, change);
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

static void judge(struct gate *gate, const struct report *report, const char *module)
{
	auto_free char *trouble = trouble_of(report->outcomes, GATE_OLD);

	check_boot(gate, report->outcomes, module);
	list_loads(gate, report->comparisons);
	if (gate->load_count) {
		check_loads(gate);
		check_cost(gate, report);
		return;
	}
	for (enum gate_check check = GATE_LOADS; check <= GATE_COST; check++)
		gate_answer(gate, check, GATE_UNKNOWN,
			    "the old kernel ran no load to compare with%s%s", trouble ? ": " : "",
			    trouble ? trouble : "");
}

int gate_judge_sweep(struct gate *gate, const struct results_list *results, const char *module)
{
	struct report report = { .options = REPORT_DEFAULTS };
	int err;

	report.options.gate = gate->request->percent;
	err = report_add_sweeps(&report, results);
	if (!err)
		judge(gate, &report, module);
	report_free(&report);
	return err;
}
