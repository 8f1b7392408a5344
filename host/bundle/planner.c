#include "host/base/base.h"
#include "host/bundle/payload/private.h"
#include "host/bundle/private.h"
#include "host/sweep/sweep.h"
#include "probes/probe.h"

#define SLOTS_A_RECORD 500

/* A count repeats, so a second boot is only there to show that. */
#define COUNTED_BOOTS 2

static uint32_t boots_of(const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;

	return bundle->target->counts && !section_has(&sweep->section, "boots") ? COUNTED_BOOTS
										: sweep->keys.boots;
}

static uint32_t runs_of(const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;

	return bundle->target->counts && !section_has(&sweep->section, "runs") ? 1
									       : runs_for(bundle);
}

int planner_check_size(const struct sweep *sweep)
{
	size_t slots = order_length(sweep->variant_count - 1, sweep->keys.boots);

	if (slots <= PLAN_MAX_SLOTS)
		return 0;
	sweep_place(sweep, &sweep->section, "boots");
	fail("%u boots of %u variants make %zu slots, and a sweep may have %u; lower "
	     "boots, or split the sweep",
	     sweep->keys.boots, sweep->variant_count, slots, PLAN_MAX_SLOTS);
	message_place(NULL, 0);
	return -E2BIG;
}

/* The sweep's own, unless the pre-flight has rejected that one. */
static uint32_t choose_baseline(const struct sweep *sweep, const struct candidate *candidates)
{
	for (uint32_t i = 0; candidates[sweep->baseline].rejected && i < sweep->variant_count;
	     i++) {
		if (candidates[i].rejected)
			continue;
		warn("the baseline \"%s\" is rejected, so \"%s\" takes its place",
		     sweep->variants[sweep->baseline].name, sweep->variants[i].name);
		return i;
	}
	return sweep->baseline;
}

static uint32_t *make_order(const struct bundle *bundle, uint32_t baseline, size_t *slots)
{
	const struct sweep *sweep = bundle->sweep;
	const struct candidate *candidates = bundle->candidates;
	uint32_t others[PLAN_MAX_VARIANTS], *order;
	size_t count = 0;

	for (uint32_t i = 0; i < sweep->variant_count; i++)
		if (i != baseline && !candidates[i].rejected)
			others[count++] = i;
	*slots = order_length(count, boots_of(bundle));
	order = xcalloc(*slots, sizeof(*order));
	order_fill(baseline, others, count, boots_of(bundle), order);
	if (candidates[baseline].rejected)
		*slots = 0;
	return order;
}

static void write_outline(const struct bundle *bundle, struct strlist *records)
{
	const struct sweep *sweep = bundle->sweep;
	uint32_t baseline = choose_baseline(sweep, bundle->candidates);
	size_t slots = 0;
	auto_free uint32_t *order = make_order(bundle, baseline, &slots);
	struct record record;

	record_start(&record, "sweep");
	record_add(&record, "name", sweep->keys.name);
	record_add(&record, "loader", bundle->target->loader.name);
	record_add_u64(&record, "variants", sweep->variant_count);
	record_add_u64(&record, "slots", slots);
	record_add_u64(&record, "baseline", baseline);
	record_add_u64(&record, "boots", boots_of(bundle));
	record_add_u64(&record, "runs", runs_of(bundle));
	record_add_u64(&record, "timeout", sweep->keys.timeout);
	record_add(&record, "bootvet", BOOTVET_VERSION);
	xadd(records, record.text);

	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		const struct variant *variant = &sweep->variants[i];
		const struct candidate *candidate = &bundle->candidates[i];

		record_start(&record, "variant");
		record_add_u64(&record, "index", i);
		record_add(&record, "name", variant->name);
		record_add(&record, "release", candidate->release);
		record_add(&record, "from", *variant->keys.from ? variant->keys.from : NULL);
		record_add(&record, "rejected", candidate->rejected);
		xadd(records, record.text);
		for (size_t j = 0; j < candidate->records.count; j++)
			xadd(records, candidate->records.items[j]);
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

static void write_payload_step(const struct payload *payload, uint32_t timeout,
			       struct strlist *records)
{
	auto_strlist struct strlist names = { 0 };
	auto_free char *modules = NULL;

	payload_modules(payload, &names);
	modules = xjoin(&names, " ");
	write_step(payload->name, modules, false,
		   payload->keys.timeout ? payload->keys.timeout : timeout, records);
}

static bool is_asked_for(const struct bundle *bundle, const struct probe *probe)
{
	return !probe->key || section_has(&bundle->settings, probe->key) ||
	       strtod(section_get(&bundle->sweep->section, probe->key, "0"), NULL) > 0;
}

static void write_stage(const struct bundle *bundle, enum probe_stage stage, uint32_t timeout,
			struct strlist *records)
{
	for (size_t i = 0; i < probe_count(); i++)
		if (probe_at(i)->stage == stage && is_asked_for(bundle, probe_at(i)))
			write_step(probe_at(i)->name, probe_at(i)->modules, stage == PROBE_GATE,
				   timeout, records);
}

static void write_steps(const struct bundle *bundle, struct strlist *records)
{
	const struct sweep *sweep = bundle->sweep;
	uint32_t timeout =
		sweep->keys.load_timeout ? sweep->keys.load_timeout : sweep->keys.timeout;

	for (enum probe_stage stage = PROBE_GATE; stage < PROBE_LOAD; stage++)
		write_stage(bundle, stage, timeout, records);
	for (size_t i = 0; i < sweep->loads.count; i++) {
		const char *name = sweep->loads.items[i];
		const struct payload *payload = sweep_find_payload(sweep, name);

		if (payload)
			write_payload_step(payload, timeout, records);
		else
			write_step(name, probe_find(name)->modules, false, timeout, records);
	}
	write_stage(bundle, PROBE_LAST, timeout, records);
}

void planner_modules(const struct bundle *bundle, struct strlist *names)
{
	const struct sweep *sweep = bundle->sweep;

	for (size_t i = 0; i < probe_count(); i++) {
		const struct probe *probe = probe_at(i);

		if (probe->modules && is_asked_for(bundle, probe) &&
		    (probe->stage != PROBE_LOAD || strlist_has(&sweep->loads, probe->name)))
			xsplit(names, probe->modules, " ");
	}
	for (size_t i = 0; i < sweep->payload_count; i++)
		if (sweep_runs_payload(sweep, &sweep->payloads[i]))
			payload_modules(&sweep->payloads[i], names);
}

/* Whose settings are being written. */
struct owner {
	uint32_t variant;
	const char *prefix;
	const struct sweep_section *written; /* in the sweep file */
	const struct sweep_section *found;   /* by bootvet; these win */
};

static int write_setting(const struct sweep *sweep, const struct owner *owner,
			 const struct sweep_value *value, struct strlist *records)
{
	struct record record;

	record_start(&record, "setting");
	if (owner->variant != PLAN_WHOLE_SWEEP)
		record_add_u64(&record, "variant", owner->variant);
	record_addf(&record, "key", "%s%s", owner->prefix, value->key);
	record_add(&record, "value", value->value);
	if (record.cut) {
		sweep_place(sweep, owner->written, value->key);
		return fail("%.80s is too long for the plan, which takes about 3900 plain "
			    "characters; shorten it",
			    value->key);
	}
	xadd(records, record.text);
	return 0;
}

static int write_settings(const struct sweep *sweep, struct owner owner, struct strlist *records)
{
	int err = 0;

	for (size_t i = 0; i < owner.written->count && !err; i++) {
		const struct sweep_value *value = &owner.written->values[i];

		/* What [sweep] sets for every variant stands with each of them. */
		if (!value->host_only && !section_has(owner.found, value->key) &&
		    !(owner.written == &sweep->section && key_find(value->key, KEY_OF_VARIANT)))
			err = write_setting(sweep, &owner, value, records);
	}
	for (size_t i = 0; i < owner.found->count && !err; i++)
		err = write_setting(sweep, &owner, &owner.found->values[i], records);
	return err;
}

int planner_write(const struct bundle *bundle, struct strlist *records)
{
	const struct sweep *sweep = bundle->sweep;
	int err;

	write_outline(bundle, records);
	write_steps(bundle, records);
	xaddf(records, "setting key=store_wait value=%s",
	      key_find("store_wait", KEY_OF_VARIANT)->preset);
	err = write_settings(
		sweep, (struct owner){ PLAN_WHOLE_SWEEP, "", &sweep->section, &bundle->settings },
		records);
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		err = write_settings(sweep,
				     (struct owner){ i, "", &sweep->variants[i].section,
						     &bundle->candidates[i].settings },
				     records);
	for (size_t i = 0; i < sweep->payload_count && !err; i++) {
		auto_free char *prefix = xasprintf("load.%s.", sweep->payloads[i].name);

		/* A command may take minutes, so it does not share the built-in loads' runs. */
		if (!sweep->payloads[i].keys.runs && runs_for(bundle) != sweep->keys.runs)
			xaddf(records, "setting key=%sruns value=%u", prefix, sweep->keys.runs);
		err = write_settings(sweep,
				     (struct owner){ PLAN_WHOLE_SWEEP, prefix,
						     &sweep->payloads[i].section,
						     &bundle->payloads.loads[i].settings },
				     records);
	}
	message_place(NULL, 0);
	return err;
}
