/* Each slot's status with its reason, and what the slots of each variant reported. */
#include "host/base/base.h"
#include "host/report/sections/private.h"

/* With more variants than this, those whose slots are all ok share one row. */
#define MAX_HEALTHY_ROWS 12
#define MAX_SLOT_NUMBERS 16
#define MAX_NAMES 8
#define MAX_KERNEL_LINES 10

static bool alike(const struct slot *a, const struct slot *b)
{
	return a->variant == b->variant && a->status == b->status &&
	       streq(a->reason ? a->reason : "", b->reason ? b->reason : "");
}

/* One row for this slot and all later ones like it. */
static void add_row(const struct section_context *context, const struct results *results,
		    size_t first, bool *listed, struct table *table)
{
	const struct slot *slot = &results->slots[first];
	auto_strlist struct strlist numbers = { 0 };

	for (size_t i = first; i < results->slot_count; i++) {
		if (!alike(slot, &results->slots[i]))
			continue;
		listed[i] = true;
		if (results->slots[i].number)
			xaddf(&numbers, "%u", results->slots[i].number);
	}
	table_add(table, status_tone(slot->status), slot_status_name(slot->status));
	table_take(table, TONE_PLAIN, say_names(&numbers, context->all ? 0 : MAX_SLOT_NUMBERS));
	table_add(table, TONE_PLAIN, slot->reason);
}

static bool is_healthy(const struct results *results, uint32_t variant)
{
	for (size_t i = 0; i < results->slot_count; i++)
		if (results->slots[i].variant == variant && results->slots[i].status != SLOT_OK)
			return false;
	return true;
}

static void list_slots(const struct section_context *context, const struct outcome *outcome)
{
	static const struct column columns[] = {
		{ "variant", false }, { "status", false }, { "slots", false }, { "reason", false }
	};
	const struct results *results = outcome->results;
	bool fold = !context->report->options.all && results->plan.variant_count > MAX_HEALTHY_ROWS;
	auto_free bool *listed = xcalloc(results->slot_count, sizeof(*listed));
	struct table table = TABLE_OF(columns);
	size_t healthy = 0;

	for (uint32_t variant = 0; variant < results->plan.variant_count; variant++) {
		const char *name = results->plan.variants[variant].name;

		if (fold && is_healthy(results, variant)) {
			healthy++;
			continue;
		}
		for (size_t i = 0; i < results->slot_count; i++) {
			if (results->slots[i].variant != variant || listed[i])
				continue;
			table_add(&table, TONE_PLAIN, name);
			add_row(context, results, i, listed, &table);
			name = NULL;
		}
	}
	if (healthy) {
		table_take(&table, TONE_PLAIN,
			   xasprintf("%zu%s variant%s", healthy, table.cell_count ? " other" : "",
				     PLURAL(healthy)));
		table_add(&table, TONE_GOOD, "ok");
		table_add(&table, TONE_PLAIN, "all");
		table_end_row(&table);
	}
	page_table(context->page, &table);
}

static void head(const struct section_context *context, const struct outcome *outcome,
		 const char *title)
{
	if (context->comparison->study.sweeps.count > 1)
		page_heading(context->page, 2, "%s of %s", title, outcome->label);
	else
		page_heading(context->page, 2, "%s", title);
}

void section_slots(const struct section_context *context)
{
	const struct outcome *outcome = NULL;

	while ((outcome = next_outcome(context, outcome))) {
		head(context, outcome, "Slots");
		list_slots(context, outcome);
	}
}

/* A remark's text, and the variants that share it. In a kernel's log, numbers may differ. */
struct shared_remark {
	const struct remark *remark;
	struct strlist variants;
};

static struct shared_remark *share_remarks(const struct outcome *outcome, size_t *count)
{
	const struct plan *plan = &outcome->results->plan;
	struct shared_remark *shared = xcalloc(outcome->remark_count, sizeof(*shared));
	struct index texts = { 0 };

	*count = 0;
	for (size_t i = 0; i < outcome->remark_count; i++) {
		const struct remark *remark = &outcome->remarks[i];
		const char *key =
			remark->kind == REMARK_KERNEL_LOG ? remark->likeness : remark->text;
		size_t place = index_find(&texts, key);

		if (place == NOWHERE) {
			place = (*count)++;
			index_add(&texts, key, place);
			shared[place].remark = remark;
		}
		xadd(&shared[place].variants, plan->variants[remark->variant].name);
	}
	index_free(&texts);
	return shared;
}

static char *say_sharers(const struct section_context *context, const struct outcome *outcome,
			 const struct shared_remark *shared)
{
	size_t count = shared->variants.count;

	if (count > 2 && count == outcome->results->plan.variant_count)
		return xstrdup("every variant");
	if (count == 1)
		return xasprintf("%s (%u slot%s)", shared->variants.items[0], shared->remark->slots,
				 PLURAL(shared->remark->slots));
	return say_names(&shared->variants, context->report->options.all ? 0 : MAX_NAMES);
}

static void list_remarks(const struct section_context *context, const struct outcome *outcome)
{
	static const struct column columns[] = { { "variant", false }, { "remark", false } };
	auto_free size_t *kernel_lines =
		xcalloc(outcome->results->plan.variant_count, sizeof(*kernel_lines));
	struct table table = TABLE_OF(columns);
	size_t count, hidden = 0;
	auto_free struct shared_remark *shared = share_remarks(outcome, &count);

	for (enum remark_kind kind = REMARK_STEP_FAILED; kind <= REMARK_NOTE; kind++) {
		for (size_t i = 0; i < count; i++) {
			const struct remark *remark = shared[i].remark;

			if (remark->kind != kind)
				continue;
			if (kind == REMARK_KERNEL_LOG && !context->all &&
			    ++kernel_lines[remark->variant] > MAX_KERNEL_LINES) {
				hidden++;
				continue;
			}
			table_take(&table, TONE_PLAIN, say_sharers(context, outcome, &shared[i]));
			table_add(&table, remark->fails ? TONE_BAD : TONE_PLAIN, remark->text);
		}
	}
	page_table(context->page, &table);
	if (hidden)
		page_paragraph(context->page, "--all shows %zu more line%s of the kernels' logs.",
			       hidden, PLURAL(hidden));
	for (size_t i = 0; i < count; i++)
		strlist_free(&shared[i].variants);
}

void section_remarks(const struct section_context *context)
{
	const struct outcome *outcome = NULL;

	while ((outcome = next_outcome(context, outcome))) {
		if (!outcome->remark_count)
			continue;
		head(context, outcome, "Findings and warnings");
		list_remarks(context, outcome);
	}
}
