/* A metric and its analysis in JSON. */
#include "host/report/analysis/private.h"
#include "host/report/formats/private.h"

/* The pairs without the baseline grow with the square of the variants. */
#define MOST_FOR_ALL_PAIRS 32

static const char *name_of(const struct analysis *analysis, uint32_t variant)
{
	return analysis->study->variants[variant].name;
}

static void put_estimate(struct stream *stream, const struct estimate *estimate)
{
	stream_number(stream, "change", estimate->change);
	stream_number(stream, "low", estimate->low);
	stream_number(stream, "high", estimate->high);
}

static void put_named_estimate(struct stream *stream, const char *key,
			       const struct estimate *estimate)
{
	stream_open_flat(stream, key, '{');
	put_estimate(stream, estimate);
	stream_close(stream, '}');
}

static void put_group(struct stream *stream, const struct analysis *analysis, uint32_t variant)
{
	const struct group *group = &analysis->groups[variant];

	stream_open_flat(stream, NULL, '{');
	stream_text(stream, "name", name_of(analysis, variant));
	stream_number(stream, "boots", group->count);
	stream_number(stream, "mean", group->mean);
	stream_number(stream, "deviation", group->deviation);
	stream_number(stream, "median", group->median);
	stream_number(stream, "factor", group->factor);
	stream_open(stream, "values", '[');
	for (uint32_t i = 0; i < group->count; i++)
		stream_number(stream, NULL, group->samples[i].value);
	stream_close(stream, ']');
	stream_open(stream, "outliers", '[');
	for (uint32_t i = 0; i < group->count; i++)
		if (group->samples[i].outlier)
			stream_number(stream, NULL, group->samples[i].value);
	stream_close(stream, ']');
	stream_close(stream, '}');
}

static void put_pair(struct stream *stream, const struct analysis *analysis,
		     const struct pair *pair)
{
	stream_text(stream, "a", name_of(analysis, pair->a));
	stream_text(stream, "b", name_of(analysis, pair->b));
	stream_number(stream, "q", pair->q);
	stream_number(stream, "p", pair->p);
	put_estimate(stream, &pair->estimate);
	stream_text(stream, "verdict", verdict_name(pair->verdict));
	stream_text(stream, "method",
		    pair->withheld == WITHHELD_ONE_BOOT ? NULL : method_name(pair->method));
	stream_text(stream, "withheld", withheld_name(pair->withheld));
	stream_bool(stream, "layout", pair->layout);
}

static void put_versus(struct stream *stream, const struct report *report,
		       const struct analysis *analysis, uint32_t variant)
{
	const struct versus *versus = &analysis->groups[variant].versus;

	stream_open_flat(stream, NULL, '{');
	put_pair(stream, analysis, &versus->pair);
	stream_number(stream, "detectable", versus->detectable);
	stream_number(stream, "more_boots", versus->more_boots);
	stream_bool(stream, "regression", is_regression(report, analysis, variant));
	put_named_estimate(stream, "anchored", &versus->anchored);
	stream_open(stream, "robust", '{');
	stream_number(stream, "p", versus->robust_p);
	put_estimate(stream, &versus->robust);
	stream_text(stream, "verdict", verdict_name(versus->robust_verdict));
	stream_close(stream, '}');
	stream_close(stream, '}');
}

static void put_pairs(struct stream *stream, const struct report *report,
		      const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	const bool all_pairs = report->options.all || analysis->measured <= MOST_FOR_ALL_PAIRS;

	stream_open(stream, "pairs", '[');
	for (uint32_t i = 0; i < study->variant_count; i++)
		if (analysis->groups[i].compared)
			put_versus(stream, report, analysis, i);
	for (uint32_t a = 0; all_pairs && a < study->variant_count; a++) {
		if (a == study->baseline || !analysis->groups[a].count)
			continue;
		for (uint32_t b = a + 1; b < study->variant_count; b++) {
			struct pair pair;

			if (b == study->baseline || !analysis->groups[b].count)
				continue;
			pair = pair_compare(analysis, a, b);
			stream_open_flat(stream, NULL, '{');
			put_pair(stream, analysis, &pair);
			stream_close(stream, '}');
		}
	}
	stream_close(stream, ']');
}

static void put_checks(struct stream *stream, const struct analysis *analysis)
{
	stream_open_flat(stream, "anova", '{');
	stream_number(stream, "f", analysis->f);
	stream_number(stream, "p", analysis->p);
	stream_number(stream, "df_between", analysis->df_between);
	stream_number(stream, "df_within", analysis->df);
	stream_close(stream, '}');
	stream_open_flat(stream, "noise", '{');
	stream_number(stream, "within_boot", analysis->within_noise);
	stream_number(stream, "between_boots", analysis->between_noise);
	stream_close(stream, '}');
	stream_open_flat(stream, "drift", '{');
	put_estimate(stream, &analysis->drift.trend);
	stream_number(stream, "midway", analysis->drift.bow.change);
	stream_bool(stream, "past_limit", analysis->drift.past_limit);
	stream_close(stream, '}');
	stream_open_flat(stream, "doubts", '[');
	if (analysis->unequal_variances)
		stream_text(stream, NULL, "variances");
	if (analysis->outliers)
		stream_text(stream, NULL, "outliers");
	stream_close(stream, ']');
	stream_number(stream, "throttled_runs", (double)analysis->throttled_runs);
}

static void put_left_out(struct stream *stream, const struct analysis *analysis)
{
	stream_open(stream, "left_out", '[');
	for (size_t i = 0; i < analysis->left_out_count; i++) {
		const struct left_out *entry = &analysis->left_out[i];

		stream_open_flat(stream, NULL, '{');
		stream_text(stream, "variant", name_of(analysis, entry->variant));
		stream_text(stream, "reason", entry->reason);
		stream_number(stream, "boots", entry->boots);
		stream_number(stream, "runs", entry->runs);
		stream_number(stream, "mean", entry->mean);
		stream_close(stream, '}');
	}
	stream_close(stream, ']');
}

static void put_steps(struct stream *stream, const struct analysis *analysis)
{
	struct ablation_step step;

	stream_open(stream, "ablation", '[');
	for (uint32_t i = 0; i < analysis->study->variant_count; i++) {
		if (!ablation_step(analysis, i, &step))
			continue;
		stream_open_flat(stream, NULL, '{');
		stream_text(stream, "variant", name_of(analysis, i));
		stream_text(stream, "from", name_of(analysis, step.own.a));
		put_estimate(stream, &step.own.estimate);
		stream_text(stream, "verdict", verdict_name(step.own.verdict));
		stream_text(stream, "root", name_of(analysis, step.total.a));
		put_named_estimate(stream, "total", &step.total.estimate);
		stream_close(stream, '}');
	}
	stream_close(stream, ']');
}

static void put_combinations(struct stream *stream, const struct comparison *comparison,
			     const struct analysis *analysis)
{
	stream_open(stream, "combinations", '[');
	for (size_t i = 0; i < comparison->combination_count; i++) {
		const struct combination *combination = &comparison->combinations[i];
		struct sum_of_parts sum;

		if (!add_up(analysis, combination, &sum))
			continue;
		stream_open_flat(stream, NULL, '{');
		stream_text(stream, "variant", name_of(analysis, combination->variant));
		stream_open(stream, "parts", '[');
		for (size_t j = 0; j < combination->part_count; j++)
			stream_text(stream, NULL, name_of(analysis, combination->parts[j]));
		stream_close(stream, ']');
		stream_number(stream, "separate", sum.separate);
		stream_number(stream, "combined", sum.combined);
		put_named_estimate(stream, "difference", &sum.difference);
		stream_text(stream, "verdict", addition_name(sum.verdict));
		stream_close(stream, '}');
	}
	stream_close(stream, ']');
}

void json_metric(struct stream *stream, const char *key, const struct report *report, size_t index,
		 const struct analysis *analysis)
{
	const struct metric *metric = analysis->metric;

	stream_open(stream, key, '{');
	stream_text(stream, "name", metric->name);
	stream_text(stream, "unit", metric->unit);
	stream_text(stream, "better", metric->higher_is_better ? "higher" : "lower");
	stream_text(stream, "role", role_name(metric->role));
	stream_number(stream, "bytes", metric->bytes > 0 ? metric->bytes : NAN);
	stream_number(stream, "comparison", (double)index);
	stream_bool(stream, "emulated", analysis->study->emulated);
	stream_open(stream, "variants", '[');
	for (uint32_t i = 0; i < analysis->study->variant_count; i++)
		if (analysis->groups[i].count)
			put_group(stream, analysis, i);
	stream_close(stream, ']');
	put_left_out(stream, analysis);
	put_checks(stream, analysis);
	put_pairs(stream, report, analysis);
	put_steps(stream, analysis);
	json_factors(stream, analysis);
	put_combinations(stream, &report->comparisons[index], analysis);
	stream_close(stream, '}');
}
