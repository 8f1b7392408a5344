/* A design's factors in JSON. */
#include "host/report/formats/private.h"

static void put_result(struct stream *stream, const struct factor_result *result, bool pair)
{
	stream_open_flat(stream, NULL, '{');
	stream_text(stream, "name", result->name);
	stream_number(stream, "change", result->estimate.change);
	stream_number(stream, "low", result->estimate.low);
	stream_number(stream, "high", result->estimate.high);
	stream_text(stream, "verdict", verdict_name(result->verdict));
	if (pair)
		stream_texts(stream, "aliases", &result->aliases);
	stream_close(stream, '}');
}

void json_factors(struct stream *stream, const struct analysis *analysis)
{
	CLEANUP(factor_results_free) struct factor_results results = { 0 };

	factors_analyse(analysis, &results);
	stream_open(stream, "factors", '[');
	for (size_t i = 0; i < results.factors.count; i++)
		put_result(stream, &results.factors.items[i], false);
	stream_close(stream, ']');
	stream_open(stream, "interactions", '[');
	for (size_t i = 0; i < results.interactions.count; i++)
		put_result(stream, &results.interactions.items[i], true);
	stream_close(stream, ']');
}

json_t *json_of_blame(const struct strlist *names, const struct blame *blame)
{
	auto_strlist struct strlist factors = { 0 };

	mix_names(names, blame->factors, &factors);
	return json_pack("{sosbso}", "factors", json_texts(&factors), "traced", blame->traced,
			 "reason", json_text(blame->failure));
}

void json_factor_failures(struct stream *stream, const struct report *report)
{
	stream_open(stream, "factor_failures", '[');
	for (size_t i = 0; report->firsts && i < report->comparison_count; i++) {
		const struct study *study = &report->comparisons[i].study;
		CLEANUP(study_design_free) struct study_design design = { 0 };
		auto_free struct blame *blames = NULL;
		size_t count;

		study_design_read(study, &design);
		count = design_blame(&design, study, report->firsts[i], &blames);
		for (size_t j = 0; j < count; j++)
			stream_tree(stream, NULL, json_of_blame(&design.names, &blames[j]));
	}
	stream_close(stream, ']');
}
