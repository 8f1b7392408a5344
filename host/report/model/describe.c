/* What a variant is made of, as the plan tells it. */
#include "host/base/base.h"
#include "host/report/model/private.h"
#include "host/sweep/sweep.h"
#include "lib/number.h"
#include "lib/record.h"

#include <math.h>

static void take_setting(struct study_variant *variant, const struct plan_setting *setting)
{
	if (streq(setting->key, "kernel_bytes")) {
		parse_double(setting->value, &variant->kernel_bytes);
	} else if (streq(setting->key, "module_bytes")) {
		parse_double(setting->value, &variant->module_bytes);
	} else if (streq(setting->key, "kernel_id")) {
		free(variant->kernel_id);
		variant->kernel_id = xstrdup(setting->value);
	} else if (streq(setting->key, "id")) {
		free(variant->id);
		variant->id = xstrdup(setting->value);
	} else if (streq(setting->key, "cmdline")) {
		free(variant->cmdline);
		variant->cmdline = xstrdup(setting->value);
	} else if (streq(setting->key, FACTORS_KEY)) {
		free(variant->factors);
		variant->factors = xstrdup(setting->value);
	} else if (!streq(setting->key, "from") && key_find(setting->key, KEY_OF_VARIANT)) {
		/* Keys that no sweep file can hold are what packing found out about the kernel. */
		xaddf(&variant->settings, "%s=%s", setting->key, setting->value);
	}
}

/* A value in quotes, such as that of CONFIG_CMDLINE, may hold spaces. */
static void split_config(struct strlist *config, char *set)
{
	while (*set) {
		char *next = strstr(set, " CONFIG_");

		if (next)
			*next = '\0';
		xadd(config, set);
		if (!next)
			break;
		set = next + 1;
	}
}

static void take_record(struct study_variant *variant, const char *record)
{
	char value[RECORD_MAX];

	if (record_is(record, "config") && record_get(record, "set", value, sizeof(value))) {
		variant->has_config = true;
		split_config(&variant->config, value);
	} else if (record_is(record, "caution") &&
		   record_get(record, "text", value, sizeof(value))) {
		xadd(&variant->cautions, value);
	} else if (record_is(record, "build") && !variant->build) {
		variant->build = xstrdup(record);
	}
}

static bool was_already_set(const struct results *results, uint32_t index, const char *setting)
{
	auto_free char *key = xasprintf("%.*s", (int)strcspn(setting, "="), setting);
	bool seen = false;

	for (size_t i = 0; i < results->slot_count; i++) {
		const struct strlist *records = &results->slots[i].records;

		for (size_t j = 0; results->slots[i].variant == index && j < records->count; j++) {
			if (!record_is(records->items[j], "tune") ||
			    !record_has(records->items[j], "key", key))
				continue;
			if (!record_has(records->items[j], "already", "1"))
				return false;
			seen = true;
		}
	}
	return seen;
}

void describe_variant(const struct results *results, uint32_t index, struct study_variant *variant)
{
	const struct plan *plan = &results->plan;

	*variant = (struct study_variant){
		.name = xstrdup(plan->variants[index].name),
		.from = NOWHERE,
		.kernel_bytes = NAN,
		.module_bytes = NAN,
	};
	for (size_t i = 0; i < plan->setting_count; i++) {
		const struct plan_setting *setting = &plan->settings[i];

		if (setting->variant == index ||
		    (setting->variant == PLAN_WHOLE_SWEEP &&
		     plan_setting(plan, index, setting->key) == setting->value))
			take_setting(variant, setting);
	}
	for (size_t i = 0; i < results->records.count; i++) {
		const char *record = results->records.items[i];
		uint32_t owner = NOWHERE;

		if (!record_is(record, "setting") && record_get_u32(record, "variant", &owner) &&
		    owner == index)
			take_record(variant, record);
	}
	strlist_sort(&variant->settings);
	strlist_sort(&variant->config);
	for (size_t i = 0; i < variant->settings.count; i++)
		if (starts_with(variant->settings.items[i], "tune.") &&
		    was_already_set(results, index, variant->settings.items[i]))
			xadd(&variant->needless, variant->settings.items[i]);
}

static bool same_text(const char *a, const char *b)
{
	return streq(a ? a : "", b ? b : "");
}

/* The others say how long to wait, and how to judge idle states. */
static bool changes_the_machine(const char *setting)
{
	return !starts_with(setting, "store_wait=") && !starts_with(setting, "idle.");
}

static bool has_settings_of(const struct study_variant *a, const struct study_variant *b)
{
	for (size_t i = 0; i < b->settings.count; i++)
		if (changes_the_machine(b->settings.items[i]) &&
		    !strlist_has(&a->settings, b->settings.items[i]))
			return false;
	return true;
}

bool same_variant(const struct study_variant *a, const struct study_variant *b)
{
	if (a->id && b->id && !streq(a->id, b->id))
		return false;
	if (!same_text(a->kernel_id, b->kernel_id) || !same_text(a->cmdline, b->cmdline) ||
	    (!a->kernel_id && !streq(a->name, b->name)))
		return false;
	return has_settings_of(a, b) && has_settings_of(b, a);
}
