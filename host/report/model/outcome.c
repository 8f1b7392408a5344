#include "host/base/base.h"
#include "host/report/model/private.h"
#include "lib/count.h"
#include "lib/record.h"
#include "probes/probe.h"

#include <math.h>

char *field_of(const char *record, const char *key)
{
	char value[RECORD_MAX];

	return record && record_get(record, key, value, sizeof(value)) ? xstrdup(value) : NULL;
}

bool is_count(const char *record)
{
	return record_is(record, "metric") && record_has(record, "unit", COUNT_UNIT) &&
	       !record_has(record, "role", role_name(ROLE_COUNTER));
}

/* The step that a record names. A damaged log may have lost the record that opened it. */
static struct step_outcome *step_named(struct slot_outcome *slot, size_t at, const char *key)
{
	char *name = field_of(slot->slot->records.items[at], key);
	struct step_outcome *step = slot->step_count ? &slot->steps[slot->step_count - 1] : NULL;
	size_t first = step && step->result ? step->end : at;

	if (step && (!name || streq(step->name, name))) {
		free(name);
		return step;
	}
	if (step && !step->result)
		step->end = at;
	step = APPEND(slot->steps, slot->step_count);
	step->name = name ? name : xstrdup("?");
	step->seconds = NAN;
	step->first = record_is(slot->slot->records.items[at], "step") ? at : first;
	step->end = slot->slot->records.count;
	return step;
}

static void keep_first(char **text, const char *record, const char *key)
{
	if (!*text)
		*text = field_of(record, key);
}

static void read_record(struct slot_outcome *slot, size_t at)
{
	const char *record = slot->slot->records.items[at];

	if (record_is(record, "metric")) {
		struct step_outcome *step =
			slot->step_count ? &slot->steps[slot->step_count - 1] : NULL;

		if (step && !step->result && !step->measured)
			step->measured = step_is_load(step) &&
					 !record_has(record, "role", role_name(ROLE_CONTROL));
		return;
	}
	if (record_is(record, "step")) {
		step_named(slot, at, "name");
	} else if (record_is(record, "done")) {
		struct step_outcome *step = step_named(slot, at, "name");

		keep_first(&step->result, record, "result");
		keep_first(&step->reason, record, "reason");
		record_get_double(record, "seconds", &step->seconds);
		step->end = at + 1;
	} else if (record_is(record, "skip") || record_is(record, "fail") ||
		   record_is(record, "incompatible")) {
		keep_first(&step_named(slot, at, "step")->reason, record, "reason");
	} else if (record_is(record, "exclude")) {
		keep_first(&slot->excluded, record, "reason");
		if (!slot->excluded)
			slot->excluded = xstrdup("it is not what the sweep asked for");
	} else if (record_is(record, "begin")) {
		slot->begin = record;
	} else if (record_is(record, "cpu")) {
		slot->cpu = record;
	} else if (record_is(record, "idle")) {
		slot->idle = record;
	} else if (record_is(record, "taint")) {
		slot->taint = record;
	} else {
		*APPEND(slot->details, slot->detail_count) = record;
	}
}

/* Counts the slots that have each value of a field of the cpu record. */
static size_t *tally(const struct outcome *outcome, const char *key, struct strlist *values)
{
	size_t *counts = xcalloc(outcome->results->slot_count, sizeof(*counts));

	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		auto_free char *value = field_of(outcome->slots[i].cpu, key);
		size_t at = 0;

		if (!value)
			continue;
		while (at < values->count && !streq(values->items[at], value))
			at++;
		if (at == values->count)
			xadd(values, value);
		counts[at]++;
	}
	return counts;
}

static char *commonest(const struct outcome *outcome, const char *key)
{
	auto_strlist struct strlist values = { 0 };
	auto_free size_t *counts = tally(outcome, key, &values);
	size_t best = 0;

	for (size_t i = 1; i < values.count; i++)
		if (counts[i] > counts[best])
			best = i;
	return values.count ? xstrdup(values.items[best]) : NULL;
}

static void exclude_other_machines(struct outcome *outcome)
{
	for (size_t i = 0; outcome->machine && i < outcome->results->slot_count; i++) {
		struct slot_outcome *slot = &outcome->slots[i];
		auto_free char *machine = field_of(slot->cpu, "machine");

		if (machine && !streq(machine, outcome->machine) && !slot->excluded)
			slot->excluded = xstrdup("it ran on another machine than most slots");
	}
}

void outcome_read(const struct results *results, struct outcome *outcome)
{
	*outcome = (struct outcome){
		.results = results,
		.label = xstrdup(results->plan.name),
		.slots = xcalloc(results->slot_count, sizeof(*outcome->slots)),
	};
	for (size_t i = 0; i < results->slot_count; i++) {
		struct slot_outcome *slot = &outcome->slots[i];

		slot->slot = &results->slots[i];
		slot->variant = results->plan.variants[slot->slot->variant].name;
		for (size_t at = 0; at < slot->slot->records.count; at++) {
			const char *record = slot->slot->records.items[at];

			outcome->counted |= strstr(record, COUNT_UNIT) && is_count(record);
			read_record(slot, at);
		}
	}
	outcome->machine = commonest(outcome, "machine");
	outcome->cpu_model = commonest(outcome, "model");
	outcome->hypervisor = commonest(outcome, "hypervisor");
	if (results->accelerator)
		outcome->emulated = streq(results->accelerator, "tcg");
	else
		outcome->emulated = outcome->hypervisor && strcasestr(outcome->hypervisor, "tcg");
	exclude_other_machines(outcome);
	outcome_find_remarks(outcome);
}

void outcome_free(struct outcome *outcome)
{
	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		struct slot_outcome *slot = &outcome->slots[i];

		for (size_t j = 0; j < slot->step_count; j++) {
			free(slot->steps[j].name);
			free(slot->steps[j].result);
			free(slot->steps[j].reason);
		}
		free(slot->steps);
		free(slot->details);
		free(slot->excluded);
	}
	for (size_t i = 0; i < outcome->remark_count; i++) {
		free(outcome->remarks[i].subject);
		free(outcome->remarks[i].text);
		free(outcome->remarks[i].likeness);
	}
	free(outcome->label);
	free(outcome->slots);
	free(outcome->places);
	free(outcome->remarks);
	free(outcome->machine);
	free(outcome->cpu_model);
	free(outcome->hypervisor);
}

bool step_failed(const struct step_outcome *step)
{
	return step->result && (streq(step->result, "fail") || streq(step->result, "timeout") ||
				streq(step->result, "killed"));
}

bool step_skipped(const struct step_outcome *step)
{
	return step->result && streq(step->result, "skip");
}

bool step_is_load(const struct step_outcome *step)
{
	const struct probe *probe = probe_find(step->name);

	return !probe || probe->stage == PROBE_LOAD;
}

bool outcome_failed(const struct outcome *outcome)
{
	for (size_t i = 0; i < outcome->results->slot_count; i++)
		if (slot_status_failed(outcome->results->slots[i].status))
			return true;
	for (size_t i = 0; i < outcome->remark_count; i++)
		if (outcome->remarks[i].fails)
			return true;
	return false;
}

size_t outcome_count(const struct outcome *outcome, enum slot_status status)
{
	size_t count = 0;

	for (size_t i = 0; i < outcome->results->slot_count; i++)
		count += outcome->results->slots[i].status == status;
	return count;
}

char *outcome_platform(const struct outcome *outcome)
{
	const char *hypervisor = outcome->hypervisor;

	if (outcome->emulated)
		return xstrdup("under software emulation");
	if (outcome->results->accelerator || (hypervisor && strcasestr(hypervisor, "kvm")))
		return xstrdup("under KVM");
	if (hypervisor && *hypervisor && !streq(hypervisor, "none"))
		return xasprintf("under the hypervisor %s", hypervisor);
	return NULL;
}

char *outcome_microcode_warning(const struct outcome *outcome)
{
	auto_strlist struct strlist revisions = { 0 };
	auto_free size_t *counts = tally(outcome, "microcode", &revisions);
	char *text = NULL;

	if (revisions.count < 2)
		return NULL;
	xappend(&text, "microcode revisions differ between the slots of %s%s%s:", outcome->label,
		outcome->results->machine ? " on " : "",
		outcome->results->machine ? outcome->results->machine : "");
	for (size_t i = 0; i < revisions.count; i++)
		xappend(&text, "%s %s in %zu", i ? "," : "", revisions.items[i], counts[i]);
	xappend(&text, "; a change in speed or sleep may be the microcode's, not the kernel's");
	return text;
}
