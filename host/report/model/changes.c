#include "host/base/base.h"
#include "host/report/model/private.h"

static char *key_of(const char *item)
{
	return xasprintf("%.*s=", (int)strcspn(item, "="), item);
}

/* An item that only changed its value is listed once, with the new value. */
static void list_changes(const struct strlist *base, const struct strlist *own,
			 struct strlist *changes)
{
	struct index items = { 0 }, keys = { 0 };

	for (size_t i = 0; i < base->count; i++)
		index_add(&items, base->items[i], i);
	for (size_t i = 0; i < own->count; i++) {
		auto_free char *key = key_of(own->items[i]);

		index_add(&keys, key, i);
		if (index_find(&items, own->items[i]) == NOWHERE)
			xadd(changes, own->items[i]);
	}
	for (size_t i = 0; i < base->count; i++) {
		auto_free char *key = key_of(base->items[i]);

		if (index_find(&keys, key) == NOWHERE)
			xaddf(changes, "-%s", base->items[i]);
	}
	index_free(&items);
	index_free(&keys);
}

/* A tune that set what was already set makes a difference only where the other sets it too. */
static void list_settings(const struct study_variant *variant, const struct study_variant *other,
			  struct strlist *settings)
{
	for (size_t i = 0; i < variant->settings.count; i++) {
		auto_free char *key = key_of(variant->settings.items[i]);
		bool counts = !strlist_has(&variant->needless, variant->settings.items[i]);

		for (size_t j = 0; !counts && j < other->settings.count; j++)
			counts = starts_with(other->settings.items[j], key);
		if (counts)
			xadd(settings, variant->settings.items[i]);
	}
}

struct changes changes_between(const struct study *study, uint32_t from, uint32_t to)
{
	const struct study_variant *base = &study->variants[from], *variant = &study->variants[to];
	auto_strlist struct strlist base_words = { 0 }, words = { 0 };
	auto_strlist struct strlist base_settings = { 0 }, settings = { 0 };
	struct changes changes = { 0 };

	changes.other_build = base->kernel_id && variant->kernel_id &&
			      !streq(base->kernel_id, variant->kernel_id);
	xsplit(&base_words, base->cmdline ? base->cmdline : "", " \t");
	xsplit(&words, variant->cmdline ? variant->cmdline : "", " \t");
	list_changes(&base_words, &words, &changes.cmdline);
	list_settings(base, variant, &base_settings);
	list_settings(variant, base, &settings);
	list_changes(&base_settings, &settings, &changes.settings);
	/* A plan lists the symbols that differ within its own sweep, so two sweeps' lists don't
	 * match. */
	if (from == study->baseline && study->baselines)
		base = &study->baselines[variant->sweep];
	else if (base->sweep != variant->sweep)
		return changes;
	if (base->has_config && variant->has_config)
		list_changes(&base->config, &variant->config, &changes.config);
	return changes;
}

void changes_free(struct changes *changes)
{
	strlist_free(&changes->cmdline);
	strlist_free(&changes->settings);
	strlist_free(&changes->config);
}
