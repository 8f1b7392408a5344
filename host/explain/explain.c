#include "host/counts/counts.h"
#include "host/explain/private.h"
#include "host/report/report.h"
#include "lib/count.h"

#include <math.h>

double metric_total(const struct metric_costs *metric, enum side side, const char *figure)
{
	return json_number_value(json_object_get(metric->costs[side], figure));
}

double metric_figure(const struct metric_costs *metric, enum side side, const char *figure)
{
	return metric_total(metric, side, figure) /
	       fmax(1, metric_total(metric, side, "operations"));
}

double function_difference(const struct function_cost *function)
{
	return function->cost[SIDE_VARIANT] - function->cost[SIDE_BASELINE];
}

const char *function_fate(const struct function_cost *function)
{
	if ((function->bytes[SIDE_BASELINE] < 0) == (function->bytes[SIDE_VARIANT] < 0))
		return NULL;
	return function->bytes[SIDE_VARIANT] < 0 ? "inlined or removed"
						 : "new or no longer inlined";
}

static struct function_cost *function_named(const struct explanation *explanation,
					    struct metric_costs *metric, struct index *places,
					    const char *name)
{
	uint32_t place = index_find(places, name);
	struct function_cost *function;

	if (place != NOWHERE)
		return &metric->functions[place];
	index_add(places, name, metric->function_count);
	function = APPEND(metric->functions, metric->function_count);
	function->name = name;
	for (enum side side = 0; side < SIDES; side++) {
		json_t *size =
			json_object_get(json_object_get(explanation->costs[side], "sizes"), name);

		function->bytes[side] = size ? json_integer_value(size) : -1;
	}
	return function;
}

static int by_difference(const void *left, const void *right)
{
	const struct function_cost *a = left, *b = right;
	double first = fabs(function_difference(a)), second = fabs(function_difference(b));

	return first != second ? (first < second ? 1 : -1) : strcmp(a->name, b->name);
}

static void compare_functions(const struct explanation *explanation, struct metric_costs *metric)
{
	struct index places = { 0 };

	for (enum side side = 0; side < SIDES; side++) {
		const char *stack;
		json_t *count;

		json_object_foreach(json_object_get(metric->costs[side], "stacks"), stack, count)
		{
			const char *leaf = strrchr(stack, ';');

			function_named(explanation, metric, &places, leaf ? leaf + 1 : stack)
				->cost[side] += json_number_value(count);
		}
		for (size_t i = 0; i < metric->function_count; i++)
			metric->functions[i].cost[side] /=
				fmax(1, metric_total(metric, side, "operations"));
	}
	for (size_t i = 0; explanation->sampled && i < metric->function_count; i++)
		metric->functions[i].margin = sampled_margin(metric, metric->functions[i].name);
	if (metric->function_count)
		qsort(metric->functions, metric->function_count, sizeof(*metric->functions),
		      by_difference);
	index_free(&places);
}

static int compare_metrics(struct explanation *explanation, const char *wanted)
{
	json_t *base = json_object_get(explanation->costs[SIDE_BASELINE], "metrics"), *own;
	struct suggestion suggestion = { .word = wanted ? wanted : "" };
	const char *name;

	json_object_foreach(json_object_get(explanation->costs[SIDE_VARIANT], "metrics"), name, own)
	{
		struct metric_costs *metric;

		if (!json_object_get(base, name))
			continue;
		suggest(&suggestion, name);
		if (wanted && strcasecmp(wanted, name) != 0)
			continue;
		metric = APPEND(explanation->metrics, explanation->metric_count);
		*metric = (struct metric_costs){ name,
						 .costs = { json_object_get(base, name), own } };
		compare_functions(explanation, metric);
	}
	if (wanted && !explanation->metric_count)
		return fail("the two variants share no metric \"%s\"; %s", wanted,
			    suggestion_or(&suggestion, "leave --metric out to see them all"));
	return 0;
}

static int find_variant(const struct plan *plan, const char *name, uint32_t *index)
{
	struct suggestion suggestion = { .word = name };

	for (*index = 0; *index < plan->variant_count; ++*index) {
		if (strcasecmp(plan->variants[*index].name, name) == 0)
			return 0;
		suggest(&suggestion, plan->variants[*index].name);
	}
	return fail("the sweep has no variant \"%s\"; %s", name,
		    suggestion_or(&suggestion, "\"bootvet report\" lists them"));
}

static int choose_sides(const struct plan *plan, const struct explain_request *request,
			uint32_t variants[SIDES])
{
	variants[SIDE_BASELINE] = plan->baseline;
	if (request->baseline && find_variant(plan, request->baseline, &variants[SIDE_BASELINE]))
		return failure();
	if (!request->variant && plan->variant_count != 2)
		return fail(
			"explain needs --variant NAME, the variant to compare with the baseline");
	variants[SIDE_VARIANT] = !variants[SIDE_BASELINE];
	if (request->variant && find_variant(plan, request->variant, &variants[SIDE_VARIANT]))
		return failure();
	if (variants[SIDE_VARIANT] == variants[SIDE_BASELINE])
		return fail("%s is the baseline; name another --variant, or another --baseline",
			    request->variant);
	return 0;
}

static char *why_no_costs(const struct explanation *explanation, const char *folder, enum side side)
{
	if (explanation->sampled)
		return xasprintf(
			"the results hold no samples of %s; they need a kernel with "
			"CONFIG_KALLSYMS that booted, and under emulation \"samples = on\" "
			"or --measure count",
			explanation->names[side]);
	return xasprintf("%s/" COSTS_FOLDER
			 " holds no counts of %s; see in the report whether it booted",
			 folder, explanation->names[side]);
}

static void read_costs(const struct results *results, const char *folder,
		       const uint32_t variants[SIDES], struct explanation *explanation)
{
	const char *units[SIDES] = { COUNT_UNIT, COUNT_UNIT };

	explanation->sampled = !plan_setting(&results->plan, PLAN_WHOLE_SWEEP, MEASURE_KEY);
	for (enum side side = 0; side < SIDES && !explanation->unknown; side++) {
		explanation->names[side] = results->plan.variants[variants[side]].name;
		explanation->costs[side] =
			explanation->sampled ? sampled_costs(results, variants[side])
					     : costs_read(folder, results->id, variants[side]);
		if (!explanation->costs[side])
			explanation->unknown = why_no_costs(explanation, folder, side);
		else if (explanation->sampled)
			units[side] = json_string_value(
				json_object_get(explanation->costs[side], "unit"));
	}
	if (!explanation->unknown && !streq(units[SIDE_BASELINE], units[SIDE_VARIANT]))
		explanation->unknown = xstrdup("only one of the two kernels could sample the CPU's "
					       "cycles, so their samples can't be compared");
	explanation->unit = units[SIDE_BASELINE];
}

/* Of a folder of rounds, the last that has the variant. */
static const struct results *choose_round(const struct results_list *list, const char *variant)
{
	for (size_t round = list->count; variant && round--;)
		for (uint32_t i = 0; i < list->sweeps[round].plan.variant_count; i++)
			if (strcasecmp(list->sweeps[round].plan.variants[i].name, variant) == 0)
				return &list->sweeps[round];
	return &list->sweeps[list->count - 1];
}

int explain(const struct results_list *list, const struct explain_request *request,
	    struct explanation *explanation)
{
	const struct results *results = choose_round(list, request->variant);
	auto_free char *folder = folder_of(results->source);
	uint32_t variants[SIDES] = { 0 };

	*explanation = (struct explanation){ .all = request->all };
	if (list->count > 1)
		progress("%s holds %zu sweeps. This explains the one in %s.", request->source,
			 list->count, results->source);
	if (choose_sides(&results->plan, request, variants))
		return failure();
	read_costs(results, folder, variants, explanation);
	if (explanation->unknown)
		return 0;
	variant_differences(results, variants[SIDE_BASELINE], variants[SIDE_VARIANT],
			    &explanation->changes);
	return compare_metrics(explanation, request->metric);
}

void explanation_free(struct explanation *explanation)
{
	for (size_t i = 0; i < explanation->metric_count; i++)
		free(explanation->metrics[i].functions);
	free(explanation->metrics);
	free(explanation->unknown);
	strlist_free(&explanation->changes);
	for (enum side side = 0; side < SIDES; side++)
		json_decref(explanation->costs[side]);
}
