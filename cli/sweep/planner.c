#include "cli/sweep/planner.h"

#include "cli/payload/needs.h"
#include "cli/sweep/keys.h"
#include "cli/sweep/loads.h"
#include "cli/sweep/order.h"
#include "cli/util/memory.h"
#include "cli/util/message.h"
#include "probes/probe.h"

#define SLOTS_A_RECORD 500
#define DEFAULT_STORE_WAIT "30"

SETTING(load_timeout, .key = "load_timeout", .kind = SETTING_INTEGER, .min = 1, .max = 86400,
	.host_only = true);
SETTING(payload_timeout, .key = "timeout", .scope = SETTING_LOAD, .kind = SETTING_INTEGER, .min = 1,
	.max = 86400, .host_only = true);
SETTING(store_wait, .key = "store_wait", .scope = SETTING_VARIANT, .kind = SETTING_INTEGER,
	.min = 0, .max = 3600);

int planner_check_size(const struct sweep *sweep)
{
	size_t slots = order_length(sweep->variant_count - 1, sweep->boots);

	if (slots <= PLAN_MAX_SLOTS)
		return 0;
	sweep_place(sweep, &sweep->keys, "boots");
	fail("%u boots of %u variants make %zu slots, and a sweep may have %u; lower "
	     "boots, or split the sweep",
	     sweep->boots, sweep->variant_count, slots, PLAN_MAX_SLOTS);
	message_place(NULL, 0);
	return -E2BIG;
}

/* The sweep's own, unless the pre-flight has rejected that one. */
static uint32_t choose_baseline(const struct sweep *sweep)
{
	for (uint32_t i = 0; sweep->variants[sweep->baseline].rejected && i < sweep->variant_count;
	     i++) {
		if (sweep->variants[i].rejected)
			continue;
		warn("the baseline \"%s\" is rejected, so \"%s\" takes its place",
		     sweep->variants[sweep->baseline].keys.name, sweep->variants[i].keys.name);
		return i;
	}
	return sweep->baseline;
}

static uint32_t *make_order(const struct sweep *sweep, uint32_t baseline, size_t *slots)
{
	uint32_t others[PLAN_MAX_VARIANTS], *order;
	size_t count = 0;

	for (uint32_t i = 0; i < sweep->variant_count; i++)
		if (i != baseline && !sweep->variants[i].rejected)
			others[count++] = i;
	*slots = order_length(count, sweep->boots);
	order = xcalloc(*slots, sizeof(*order));
	order_fill(baseline, others, count, sweep->boots, order);
	if (sweep->variants[baseline].rejected)
		*slots = 0;
	return order;
}

static void write_outline(const struct sweep *sweep, const char *loader, struct strlist *records)
{
	uint32_t baseline = choose_baseline(sweep);
	size_t slots = 0;
	auto_free uint32_t *order = make_order(sweep, baseline, &slots);
	struct record record;

	record_start(&record, "sweep");
	record_add(&record, "name", sweep->name);
	record_add(&record, "loader", loader);
	record_add_u64(&record, "variants", sweep->variant_count);
	record_add_u64(&record, "slots", slots);
	record_add_u64(&record, "baseline", baseline);
	record_add_u64(&record, "boots", sweep->boots);
	record_add_u64(&record, "runs", sweep->runs);
	record_add_u64(&record, "timeout", sweep->timeout);
	record_add(&record, "bootvet", BOOTVET_VERSION);
	xadd(records, record.text);

	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		const struct variant *variant = &sweep->variants[i];

		record_start(&record, "variant");
		record_add_u64(&record, "index", i);
		record_add(&record, "name", variant->keys.name);
		record_add(&record, "release", variant->release);
		record_add(&record, "from", section_get(&variant->keys, "from", NULL));
		record_add(&record, "rejected", variant->rejected);
		xadd(records, record.text);
		for (size_t j = 0; j < variant->records.count; j++)
			xadd(records, variant->records.items[j]);
	}

	for (size_t first = 0; first < slots; first += SLOTS_A_RECORD) {
		auto_free char *list = NULL;

		for (size_t i = first; i < slots && i < first + SLOTS_A_RECORD; i++)
			xappend(&list, "%s%u", list ? "," : "", order[i]);
		record_start(&record, "order");
		record_add_u64(&record, "first", first + 1);
		record_add(&record, "variants", list);
		xadd(records, record.text);
	}
}

static void write_step(const char *name, const char *modules, bool gate, uint32_t timeout,
		       struct strlist *records)
{
	struct record record;

	record_start(&record, "step");
	record_add(&record, "name", name);
	record_add_u64(&record, "timeout", timeout);
	record_add(&record, "modules", modules && *modules ? modules : NULL);
	record_add(&record, "gate", gate ? "1" : NULL);
	xadd(records, record.text);
}

static void write_payload_step(const struct sweep_section *payload, uint32_t timeout,
			       struct strlist *records)
{
	auto_strlist struct strlist names = { 0 };
	auto_free char *modules = NULL;

	payload_modules(payload, &names);
	modules = xjoin(&names, " ");
	write_step(payload->name, modules, false, section_get_u32(payload, "timeout", timeout),
		   records);
}

static void write_steps(const struct sweep *sweep, struct strlist *records)
{
	uint32_t timeout = section_get_u32(&sweep->keys, "load_timeout", sweep->timeout);

	for (enum probe_stage stage = PROBE_GATE; stage < PROBE_LOAD; stage++)
		for (size_t i = 0; i < probe_count(); i++)
			if (probe_at(i)->stage == stage)
				write_step(probe_at(i)->name, probe_at(i)->modules,
					   stage == PROBE_GATE, timeout, records);
	for (size_t i = 0; i < sweep->loads.count; i++) {
		const char *name = sweep->loads.items[i];
		const struct sweep_section *payload = sweep_find_payload(sweep, name);

		if (payload)
			write_payload_step(payload, timeout, records);
		else
			write_step(name, probe_find(name)->modules, false, timeout, records);
	}
}

void planner_modules(const struct sweep *sweep, struct strlist *names)
{
	for (size_t i = 0; i < probe_count(); i++) {
		const struct probe *probe = probe_at(i);

		if (probe->modules &&
		    (probe->stage != PROBE_LOAD || strlist_has(&sweep->loads, probe->name)))
			xsplit(names, probe->modules, " ");
	}
	for (size_t i = 0; i < sweep->payload_count; i++)
		if (strlist_has(&sweep->loads, sweep->payloads[i].name))
			payload_modules(&sweep->payloads[i], names);
}

static int write_settings(const struct sweep *sweep, const struct sweep_section *section,
			  const char *prefix, uint32_t variant, struct strlist *records)
{
	for (size_t i = 0; i < section->count; i++) {
		const struct sweep_value *value = &section->values[i];
		struct record record;

		/* What [sweep] sets for every variant stands with each of them. */
		if (value->host_only ||
		    (section == &sweep->keys && setting_find(value->key, SETTING_VARIANT)))
			continue;
		record_start(&record, "setting");
		if (variant != PLAN_WHOLE_SWEEP)
			record_add_u64(&record, "variant", variant);
		record_addf(&record, "key", "%s%s", prefix, value->key);
		record_add(&record, "value", value->value);
		if (record.cut) {
			sweep_place(sweep, section, value->key);
			return fail("%.80s is too long for the plan, which takes about 3900 plain "
				    "characters; shorten it",
				    value->key);
		}
		xadd(records, record.text);
	}
	return 0;
}

int planner_write(const struct sweep *sweep, const char *loader, struct strlist *records)
{
	int err;

	write_outline(sweep, loader, records);
	write_steps(sweep, records);
	xadd(records, "setting key=store_wait value=" DEFAULT_STORE_WAIT);
	err = write_settings(sweep, &sweep->keys, "", PLAN_WHOLE_SWEEP, records);
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		err = write_settings(sweep, &sweep->variants[i].keys, "", i, records);
	for (size_t i = 0; i < sweep->payload_count && !err; i++) {
		auto_free char *prefix = xasprintf("load.%s.", sweep->payloads[i].name);

		err = write_settings(sweep, &sweep->payloads[i], prefix, PLAN_WHOLE_SWEEP, records);
	}
	message_place(NULL, 0);
	return err;
}
