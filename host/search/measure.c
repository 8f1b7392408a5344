#include "host/search/private.h"

#include <strings.h>

/* Timers fire as often under emulation as anywhere. */
#define WAKEUPS "idle-wakeups"

int measure_round(struct rounds *rounds, const struct sweep *part, size_t reserve,
		  struct measured *measured)
{
	int err;

	*measured = (struct measured){ .report = { .options = REPORT_DEFAULTS } };
	err = rounds_play(rounds, part, reserve, &measured->list);
	if (!err)
		err = report_add_sweeps(&measured->report, &measured->list);
	measured->outcome = measured->report.outcomes;
	measured->comparison = measured->report.comparisons;
	return err;
}

void measured_free(struct measured *measured)
{
	report_free(&measured->report);
	results_list_free(&measured->list);
}

const struct analysis *measured_find(const struct measured *measured, const char *name)
{
	const struct comparison *comparison = measured->comparison;

	for (uint32_t i = 0; i < comparison->study.metric_count; i++)
		if (strcasecmp(comparison->study.metrics[i].name, name) == 0)
			return &comparison->analyses[i];
	return NULL;
}

bool is_share(const struct metric *metric)
{
	return metric->unit && streq(metric->unit, "%");
}

double measured_level(const struct analysis *analysis, uint32_t slot)
{
	for (size_t i = 0; analysis && i < analysis->sample_count; i++) {
		double value = analysis->samples[i].value;

		if (analysis->study->boots[analysis->samples[i].boot].slot == slot)
			return is_share(analysis->metric) ? value
			       : value > 0		  ? 100 * log(value)
							  : NAN;
	}
	return NAN;
}

bool names_metric(const char *word, const char *metric)
{
	size_t length = strlen(word);

	return strncasecmp(word, metric, length) == 0 && (!metric[length] || metric[length] == '-');
}

int check_metric_name(const struct sweep *sweep, const char *word)
{
	struct suggestion suggestion = { .word = word };

	if (names_metric("idle", word) || names_metric("boot", word))
		return 0;
	for (size_t i = 0; i < sweep->loads.count; i++) {
		if (names_metric(sweep->loads.items[i], word))
			return 0;
		suggest(&suggestion, sweep->loads.items[i]);
	}
	return fail("no load of the sweep measures \"%.80s\"; %s", word,
		    suggestion_or(&suggestion, "add that load to \"loads\""));
}

int check_measured(const struct analysis *analysis)
{
	if (analysis_is_emulated(analysis) && !streq(analysis->metric->name, WAKEUPS))
		return fail(
			"under software emulation, %s tells nothing of a real machine; choose a "
			"load that is counted, or use KVM",
			analysis->metric->name);
	return 0;
}

json_t *json_of_estimate(struct estimate estimate)
{
	return json_pack("{sososo}", "change", json_number(estimate.change), "low",
			 json_number(estimate.low), "high", json_number(estimate.high));
}
