/* Slots that ran under other conditions than the rest, though their variant did not ask for it. */
#include "host/base/base.h"
#include "host/results/private.h"
#include "lib/record.h"

#define MOST_NAMED 4

static const struct condition {
	const char *key, *name;
	const char *askers; /* parts of the tunes, words and options that set it */
} conditions[] = {
	{ "supply", "the supply", "" },
	{ "pl1_watts", "the long power limit in watts", "powercap" },
	{ "pl2_watts", "the short power limit in watts", "powercap" },
	{ "cpufreq", "the cpufreq driver", "pstate cpufreq cpu_freq" },
	{ "governor", "the cpufreq governor", "tune.governor pstate cpufreq cpu_freq" },
	{ "epp", "the EPP", "tune.epp tune.governor pstate cpufreq cpu_freq" },
	{ "turbo", "turbo", "tune.turbo pstate cpufreq" },
	{ "clocksource", "the clocksource", "clocksource tsc" },
};

static char *value_in(const struct slot *slot, const struct condition *condition)
{
	const char *record = find_record(&slot->records, "conditions");

	return record ? record_dup(record, condition->key) : NULL;
}

/* What most of the variant's slots had, in new memory; or NULL. */
static char *usual_value(const struct results *results, uint32_t variant,
			 const struct condition *condition)
{
	json_t *counts = json_object();
	json_int_t most = 0;
	char *usual = NULL;

	for (uint32_t i = 0; i < results->plan.slot_count; i++) {
		auto_free char *value = results->slots[i].variant == variant
						? value_in(&results->slots[i], condition)
						: NULL;

		if (!value)
			continue;
		json_add_to(counts, value, 1);
		if (json_integer_value(json_object_get(counts, value)) > most) {
			most++;
			free(usual);
			usual = xstrdup(value);
		}
	}
	json_decref(counts);
	return usual;
}

static void add_if_asking(char **text, const struct strlist *askers, const char *word)
{
	for (size_t i = 0; i < askers->count; i++)
		if (strcasestr(word, askers->items[i]))
			xappend(text, " %s", word);
}

/* All that the variant says about the condition, in new memory. */
static char *wishes_of(const struct results *results, uint32_t variant,
		       const struct condition *condition)
{
	auto_strlist struct strlist askers = { 0 }, words = { 0 };
	const struct plan *plan = &results->plan;
	char *text = xstrdup(""), set[RECORD_MAX];

	xsplit(&askers, condition->askers, " ");
	for (size_t i = 0; i < plan->setting_count; i++) {
		const struct plan_setting *setting = &plan->settings[i];

		if (setting->variant == variant && starts_with(setting->key, "tune."))
			xaddf(&words, "%s=%s", setting->key, setting->value);
		else if (setting->variant == variant &&
			 (streq(setting->key, "cmdline") || streq(setting->key, "home.without")))
			xsplit(&words, setting->value, " ");
	}
	for (size_t i = 0; i < results->records.count; i++) {
		const char *record = results->records.items[i];
		uint32_t owner = NOWHERE;

		if (record_is(record, "config") && record_get_u32(record, "variant", &owner) &&
		    owner == variant && record_get(record, "set", set, sizeof(set)))
			xsplit(&words, set, " ");
	}
	for (size_t i = 0; i < words.count; i++)
		add_if_asking(&text, &askers, words.items[i]);
	return text;
}

/* The baseline's, unless the variant asks for something else: then that of its own other slots. */
static char *expected_value(const struct results *results, uint32_t variant,
			    const struct condition *condition)
{
	auto_free char *own = wishes_of(results, variant, condition);
	auto_free char *base = wishes_of(results, results->plan.baseline, condition);

	return usual_value(results, streq(own, base) ? results->plan.baseline : variant, condition);
}

static void check_condition(struct results *results, const struct condition *condition)
{
	const struct plan *plan = &results->plan;
	auto_free char *text = NULL;
	char *expected[PLAN_MAX_VARIANTS] = { 0 };
	size_t count = 0;

	for (uint32_t i = 0; i < plan->slot_count; i++) {
		const struct slot *slot = &results->slots[i];
		auto_free char *value = value_in(slot, condition);
		char **usual = &expected[slot->variant];

		if (value && !*usual)
			*usual = expected_value(results, slot->variant, condition);
		if (value && *usual && !streq(value, *usual) && count++ < MOST_NAMED)
			xappend(&text, "%s%s, not %s, in slot %u (%s)", text ? "; " : "", value,
				*usual, slot->number, plan->variants[slot->variant].name);
	}
	if (count > MOST_NAMED)
		xappend(&text, "; and so in %zu more", count - MOST_NAMED);
	if (count)
		xaddf(&results->warnings,
		      "%s was %s. No variant asked for that, and it may be what a change measures",
		      condition->name, text);
	for (uint32_t i = 0; i < plan->variant_count; i++)
		free(expected[i]);
}

void conditions_check(struct results *results)
{
	for (size_t i = 0; i < ARRAY_SIZE(conditions); i++)
		check_condition(results, &conditions[i]);
}
