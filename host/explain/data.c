/* An explanation for other programs: JSON, and folded stacks. */
#include "host/explain/explain.h"

#include <math.h>

#define FOLDED_OPERATIONS 1000

static json_t *bytes_json(int64_t bytes)
{
	return bytes < 0 ? json_null() : json_integer(bytes);
}

static json_t *function_json(const struct function_cost *function)
{
	return json_pack("{so sf sf sf sf sf so so so}", "name", json_text(function->name),
			 "baseline", function->cost[SIDE_BASELINE], "variant",
			 function->cost[SIDE_VARIANT], "difference", function_difference(function),
			 "low", function_difference(function) - function->margin, "high",
			 function_difference(function) + function->margin, "baseline_bytes",
			 bytes_json(function->bytes[SIDE_BASELINE]), "variant_bytes",
			 bytes_json(function->bytes[SIDE_VARIANT]), "fate",
			 json_text(function_fate(function)));
}

static json_t *pair_json(const struct metric_costs *metric, const char *figure,
			 double (*read)(const struct metric_costs *metric, enum side side,
					const char *figure))
{
	return json_pack("{sf sf}", "baseline", read(metric, SIDE_BASELINE, figure), "variant",
			 read(metric, SIDE_VARIANT, figure));
}

static json_t *metric_json(const struct metric_costs *metric, bool sampled)
{
	static const char *const loads_only[] = { "cache_misses", "tlb_misses", "apart" };
	double base = metric_figure(metric, SIDE_BASELINE, "total");
	double own = metric_figure(metric, SIDE_VARIANT, "total");
	json_t *functions = json_array();
	json_t *json =
		json_pack("{so sf sf sf so so}", "name", json_text(metric->name), "baseline", base,
			  "variant", own, "difference", own - base, "lines",
			  sampled ? json_null() : pair_json(metric, "lines", metric_total), "pages",
			  sampled ? json_null() : pair_json(metric, "pages", metric_total));

	for (size_t i = 0; i < ARRAY_SIZE(loads_only); i++)
		json_object_set_new(json, loads_only[i],
				    sampled || streq(metric->name, "boot")
					    ? json_null()
					    : pair_json(metric, loads_only[i], metric_figure));
	for (size_t i = 0; i < metric->function_count; i++)
		json_array_append_new(functions, function_json(&metric->functions[i]));
	json_object_set_new(json, "functions", functions);
	return json;
}

void explanation_write_json(FILE *out, const struct explanation *explanation)
{
	json_t *metrics = json_array();

	for (size_t i = 0; i < explanation->metric_count; i++)
		json_array_append_new(metrics,
				      metric_json(&explanation->metrics[i], explanation->sampled));
	json_print(out, json_pack("{so so so so so}", "baseline",
				  json_text(explanation->names[SIDE_BASELINE]), "variant",
				  json_text(explanation->names[SIDE_VARIANT]), "unit",
				  json_text(explanation->unit), "changes",
				  json_texts(&explanation->changes), "metrics", metrics));
}

static double folded_count(const struct metric_costs *metric, enum side side, const char *stack)
{
	json_t *count = json_object_get(json_object_get(metric->costs[side], "stacks"), stack);

	return json_number_value(count) * FOLDED_OPERATIONS /
	       fmax(1, metric_total(metric, side, "operations"));
}

void explanation_write_folded(FILE *out, const struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->metric_count; i++) {
		const struct metric_costs *metric = &explanation->metrics[i];
		json_t *all = json_object(), *unused;
		const char *stack;

		for (enum side side = 0; side < SIDES; side++)
			json_object_update(all, json_object_get(metric->costs[side], "stacks"));
		json_object_foreach(all, stack, unused)
			fprintf(out, "%s;%s %.0f %.0f\n", metric->name, stack,
				folded_count(metric, SIDE_BASELINE, stack),
				folded_count(metric, SIDE_VARIANT, stack));
		json_decref(all);
	}
}
