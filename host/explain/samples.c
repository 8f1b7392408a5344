/* The costs of a timed variant, from the records "samples" of its boots. */
#include "host/explain/private.h"
#include "host/stats/stats.h"
#include "lib/number.h"
#include "lib/record.h"

#include <math.h>

/* Those that were too rare for a boot's record. */
#define THE_REST "[rarer functions]"

static void add_real(json_t *object, const char *key, double value)
{
	json_object_set_new(object, key,
			    json_real(json_number_value(json_object_get(object, key)) + value));
}

static void add_function(json_t *metric, const char *name, double count, double weight)
{
	add_real(json_object_get(metric, "stacks"), name, count * weight);
	add_real(json_object_get(metric, "squares"), name, pow(count * weight, 2));
	add_real(json_object_get(metric, "chance"), name, count * weight * weight);
	add_real(metric, "total", count * weight);
}

/* A boot counts as one operation, since its weight is that of a sample in one operation. */
static void add_boot(json_t *costs, const char *record)
{
	auto_free char *name = record_dup(record, "name"), *unit = record_dup(record, "unit");
	auto_free char *list = record_dup(record, "list"), *text = record_dup(record, "weight");
	json_t *metrics = json_object_get(costs, "metrics"), *metric;
	auto_strlist struct strlist entries = { 0 };
	double weight = 0;
	uint64_t rest = 0;

	record_get_u64(record, "total", &rest);
	if (!name || !unit || !list || !text || parse_double(text, &weight) || weight <= 0 ||
	    weight > 1e18)
		return;
	if (!json_object_get(costs, "unit"))
		json_object_set_new(costs, "unit", json_text(unit));
	if (!streq(unit, json_string_value(json_object_get(costs, "unit"))))
		return;
	if (!json_object_get(metrics, name))
		json_object_set_new(metrics, name,
				    json_pack("{s{} s{} s{}}", "stacks", "squares", "chance"));
	metric = json_object_get(metrics, name);
	add_real(metric, "operations", 1);
	xsplit(&entries, list, ",");
	for (size_t i = 0; i < entries.count; i++) {
		char *colon = strrchr(entries.items[i], ':');
		uint64_t count = 0;

		if (!colon || parse_u64(colon + 1, &count) || count > rest)
			continue;
		*colon = '\0';
		add_function(metric, entries.items[i], (double)count, weight);
		rest -= count;
	}
	if (rest)
		add_function(metric, THE_REST, (double)rest, weight);
}

json_t *sampled_costs(const struct results *results, uint32_t variant)
{
	json_t *costs = json_pack("{s{}}", "metrics");

	for (const struct slot *slot = results->slots; slot < results->slots + results->slot_count;
	     slot++) {
		const bool wanted =
			slot->variant == variant && !find_record(&slot->records, "exclude");

		for (size_t i = 0; wanted && i < slot->records.count; i++)
			if (record_is(slot->records.items[i], "samples"))
				add_boot(costs, slot->records.items[i]);
	}
	if (json_object_get(costs, "unit"))
		return costs;
	json_decref(costs);
	return NULL;
}

static double figure_of(json_t *metric, const char *figure, const char *function)
{
	return json_number_value(json_object_get(json_object_get(metric, figure), function));
}

double sampled_margin(const struct metric_costs *metric, const char *function)
{
	double variance = 0, welch = 0;

	for (enum side side = 0; side < SIDES; side++) {
		const double boots = metric_total(metric, side, "operations");
		const double sum = figure_of(metric->costs[side], "stacks", function);
		const double squares = figure_of(metric->costs[side], "squares", function);
		const double seen =
			boots > 1 ? (squares - sum * sum / boots) / (boots - 1) / boots : 0;
		/* Counting samples is a Poisson process, and boots can't agree better than that. */
		const double least =
			figure_of(metric->costs[side], "chance", function) / boots / boots;

		variance += fmax(seen, least);
		welch += seen > least ? seen * seen / (boots - 1) : 0;
	}
	return t_critical(0.05, welch > 0 ? fmin(variance * variance / welch, 1e4) : 1e4) *
	       sqrt(variance);
}
