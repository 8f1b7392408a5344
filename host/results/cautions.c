#include "host/base/base.h"
#include "host/results/private.h"
#include "host/results/results.h"
#include "lib/number.h"
#include "lib/record.h"
#include "lib/recovery.h"

static uint32_t count_slots(const struct results *results, const char *type, const char *key,
			    const char *value)
{
	uint32_t count = 0;

	for (uint32_t i = 0; i < results->plan.slot_count; i++) {
		const char *record = find_record(&results->slots[i].records, type);

		count += record && record_has(record, key, value);
	}
	return count;
}

static void check_unfed_watchdog(struct results *results)
{
	for (uint32_t i = 0; i < results->plan.slot_count; i++) {
		const struct slot *slot = &results->slots[i];
		const char *record = find_record(&slot->records, "watchdog");
		char name[64];

		if (!record || slot->status != SLOT_CRASHED || !record_has(record, "armed", "1") ||
		    record_get(record, "hardware", name, sizeof(name)))
			continue;
		xaddf(&results->warnings,
		      "the loader armed the watchdog for %s, whose driver did not find it, so it "
		      "may have cut slot %u short; set watchdog = init",
		      results->plan.variants[slot->variant].name, slot->number);
		return;
	}
}

static void check_microcode(struct results *results)
{
	const char *home = plan_setting(&results->plan, PLAN_WHOLE_SWEEP, HOME_MICROCODE_KEY);
	uint64_t at_home = 0, in_slot = 0;

	if (!home || parse_u64(home, &at_home))
		return;
	for (uint32_t i = 0; i < results->plan.slot_count; i++) {
		const char *cpu = find_record(&results->slots[i].records, "cpu");

		if (!cpu || !record_get_u64(cpu, "microcode", &in_slot) || in_slot == at_home)
			continue;
		xaddf(&results->warnings,
		      "slot %u (%s) ran microcode 0x%llx and home runs %s, so its results may not "
		      "hold at home; check microcode = and CONFIG_MICROCODE",
		      i + 1, results->plan.variants[results->slots[i].variant].name,
		      (unsigned long long)in_slot, home);
		return;
	}
}

/* No variant is to blame for them, so each is said once. */
static void add_machine_findings(struct results *results)
{
	auto_strlist struct strlist said = { 0 };

	for (uint32_t i = 0; i < results->plan.slot_count; i++) {
		const struct strlist *records = &results->slots[i].records;

		for (size_t j = 0; j < records->count; j++) {
			char id[64], message[RECORD_MAX];

			if (!finding_is_of_machine(records->items[j]) ||
			    !record_get(records->items[j], "id", id, sizeof(id)) ||
			    !record_get(records->items[j], "message", message, sizeof(message)) ||
			    strlist_has(&said, id))
				continue;
			xadd(&said, id);
			xaddf(&results->warnings, "%s, which is the machine's and no variant's: %s",
			      id, message);
		}
	}
}

bool finding_is_of_machine(const char *record)
{
	return record_is(record, "finding") && record_has(record, "of", "machine");
}

static void check_rehearsal(struct results *results)
{
	for (uint32_t i = 0; i < results->plan.slot_count; i++)
		if (slot_rehearsal(&results->slots[i]) == PROOF_NO_RESET)
			xadd(&results->warnings,
			     "in the rehearsal, no hardware watchdog reset the machine, so a hard "
			     "hang needs the power button; look for a watchdog in the firmware's "
			     "setup");
}

void cautions_add(struct results *results)
{
	uint32_t by_kexec = count_slots(results, "begin", "kexec", "1");

	if (by_kexec)
		xaddf(&results->warnings,
		      "kexec started %u of the slots, so hardware state carried over from the slot "
		      "before; confirm idle states and small differences through the firmware",
		      by_kexec);
	if (count_slots(results, "watchdog", "counts", "no"))
		xadd(&results->warnings,
		     "the hardware watchdog does not count, so a hard hang needs the power button");
	check_unfed_watchdog(results);
	check_rehearsal(results);
	check_microcode(results);
	conditions_check(results);
	add_machine_findings(results);
}
