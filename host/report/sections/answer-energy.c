/* The answer's part on energy: the loads for which a variant needs more joules, or fewer. */
#include "host/report/sections/private.h"

#define MAX_LOADS 4

static size_t answer_side(const struct section_context *context, enum verdict verdict)
{
	const struct study *study = &context->comparison->study;
	auto_strlist struct strlist lines = { 0 };

	for (uint32_t variant = 0; variant < study->variant_count; variant++) {
		auto_strlist struct strlist loads = { 0 };
		auto_free char *text = NULL;

		for (uint32_t i = 0; i < study->metric_count; i++) {
			const struct analysis *analysis = &context->comparison->analyses[i];
			const struct pair *pair = &analysis->groups[variant].versus.pair;
			const char *name = analysis->metric->name;
			auto_free char *change = NULL;

			if (!metric_is_energy(analysis->metric) || pair->verdict != verdict)
				continue;
			change = say_change(pair->estimate.change);
			xaddf(&loads, "%.*s %s", (int)(strlen(name) - strlen(ENERGY_SUFFIX)), name,
			      change);
		}
		text = say_names(&loads, context->report->options.all ? 0 : MAX_LOADS);
		if (loads.count)
			xaddf(&lines, "%s than %s: %s", study->variants[variant].name,
			      study->variants[study->baseline].name, text);
	}
	return answer_lines(context, verdict == VERDICT_SLOWER ? TONE_BAD : TONE_GOOD,
			    verdict == VERDICT_SLOWER ? "more energy" : "less energy", &lines);
}

size_t answer_energy(const struct section_context *context)
{
	size_t items = answer_side(context, VERDICT_SLOWER);

	return items + answer_side(context, VERDICT_FASTER);
}
