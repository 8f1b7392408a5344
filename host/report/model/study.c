#include "host/base/base.h"
#include "host/report/report.h"

#include <math.h>

static const char *const role_names[] = {
	[ROLE_SPEED] = "speed", [ROLE_BOOT] = "boot",	    [ROLE_CONTROL] = "control",
	[ROLE_IDLE] = "idle",	[ROLE_COUNTER] = "counter", [ROLE_OTHER] = "other",
};

bool metric_is_energy(const struct metric *metric)
{
	const char *suffix = strrchr(metric->name, '.');

	return metric->role == ROLE_COUNTER && suffix && streq(suffix, ENERGY_SUFFIX);
}

const char *role_name(enum role role)
{
	return role_names[role];
}

enum role role_from_name(const char *name)
{
	if (!name)
		return ROLE_SPEED;
	for (enum role role = ROLE_SPEED; role < ROLE_OTHER; role++)
		if (streq(name, role_names[role]))
			return role;
	return ROLE_OTHER;
}

bool metric_is_timed(const struct metric *metric)
{
	return metric->role == ROLE_SPEED || metric->role == ROLE_BOOT ||
	       metric->role == ROLE_CONTROL;
}

bool metric_is_headline(const struct metric *metric)
{
	return (metric->role == ROLE_SPEED && metric->bytes == 0) || metric->role == ROLE_BOOT;
}

uint32_t study_variant(struct study *study, const char *name)
{
	uint32_t place = index_find(&study->variant_index, name);

	if (place != NOWHERE)
		return place;
	index_add(&study->variant_index, name, study->variant_count);
	*APPEND(study->variants, study->variant_count) = (struct study_variant){
		.name = xstrdup(name),
		.from = NOWHERE,
		.kernel_bytes = NAN,
		.module_bytes = NAN,
	};
	return study->variant_count - 1;
}

struct metric *study_metric(struct study *study, const char *name, bool *is_new)
{
	uint32_t place = index_find(&study->metric_index, name);
	struct metric *metric;

	*is_new = place == NOWHERE;
	if (place != NOWHERE)
		return &study->metrics[place];
	index_add(&study->metric_index, name, study->metric_count);
	metric = APPEND(study->metrics, study->metric_count);
	metric->name = xstrdup(name);
	return metric;
}

uint32_t study_add_boot(struct study *study, struct study_boot boot)
{
	*APPEND(study->boots, study->boot_count) = boot;
	return study->boot_count - 1;
}

void metric_add_run(struct metric *metric, struct run run)
{
	*APPEND(metric->runs, metric->run_count) = run;
}

const char *study_intern(struct study *study, const char *text)
{
	uint32_t place;

	if (!text)
		return NULL;
	place = index_find(&study->interned_index, text);
	if (place != NOWHERE)
		return study->interned.items[place];
	index_add(&study->interned_index, text, study->interned.count);
	xadd(&study->interned, text);
	return study->interned.items[study->interned.count - 1];
}

void study_variant_free(struct study_variant *variant)
{
	free(variant->name);
	free(variant->id);
	free(variant->kernel_id);
	free(variant->cmdline);
	free(variant->build);
	free(variant->factors);
	strlist_free(&variant->cautions);
	strlist_free(&variant->config);
	strlist_free(&variant->settings);
	strlist_free(&variant->needless);
}

void study_release(struct study *study)
{
	for (uint32_t i = 0; i < study->variant_count; i++)
		study_variant_free(&study->variants[i]);
	for (uint32_t i = 0; i < study->metric_count; i++) {
		free(study->metrics[i].name);
		free(study->metrics[i].unit);
		free(study->metrics[i].runs);
	}
	for (size_t i = 0; study->baselines && i < study->sweeps.count; i++)
		study_variant_free(&study->baselines[i]);
	free(study->baselines);
	free(study->title);
	free(study->variants);
	free(study->boots);
	free(study->metrics);
	strlist_free(&study->sweeps);
	strlist_free(&study->notes);
	strlist_free(&study->warnings);
	strlist_free(&study->interned);
	index_free(&study->variant_index);
	index_free(&study->metric_index);
	index_free(&study->interned_index);
	*study = (struct study){ 0 };
}
