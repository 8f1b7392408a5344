#include "host/base/base.h"
#include "host/bench/bench.h"
#include "lib/record.h"

static struct bench_metric *metric_of(struct bench_outcome *outcome, const char *load,
				      const char *name, const char *record)
{
	struct bench_metric *metric;

	for (size_t i = 0; i < outcome->metric_count; i++)
		if (streq(outcome->metrics[i].name, name))
			return &outcome->metrics[i];
	metric = APPEND(outcome->metrics, outcome->metric_count);
	*metric = (struct bench_metric){ .load = load,
					 .name = xstrdup(name),
					 .record = xstrdup(record) };
	return metric;
}

void bench_add_gap(struct bench_outcome *outcome, const char *load, const char *reason, bool failed)
{
	*APPEND(outcome->gaps, outcome->gap_count) =
		(struct bench_gap){ load, xstrdup(reason), failed };
}

void bench_add_record(struct bench_outcome *outcome, const char *load, const char *record)
{
	char text[RECORD_MAX];
	double value = 0;

	if (record_is(record, "metric") && record_get(record, "name", text, sizeof(text)) &&
	    record_get_double(record, "value", &value)) {
		struct bench_metric *metric = metric_of(outcome, load, text, record);

		*APPEND(metric->values, metric->count) = value;
		metric->throttled |= record_has(record, "throttled", "1");
	} else if (record_get(record, "reason", text, sizeof(text))) {
		bool failed = !record_is(record, "skip");

		/* When one of a load's processes fails, the others often follow. */
		if (!failed || !bench_failed(outcome, load))
			bench_add_gap(outcome, load, text, failed);
	}
}

bool bench_failed(const struct bench_outcome *outcome, const char *load)
{
	for (size_t i = 0; i < outcome->gap_count; i++)
		if (outcome->gaps[i].failed && (!load || streq(outcome->gaps[i].load, load)))
			return true;
	return false;
}

void bench_free(struct bench_outcome *outcome)
{
	for (size_t i = 0; i < outcome->metric_count; i++) {
		free(outcome->metrics[i].name);
		free(outcome->metrics[i].record);
		free(outcome->metrics[i].values);
	}
	for (size_t i = 0; i < outcome->gap_count; i++)
		free(outcome->gaps[i].reason);
	free(outcome->metrics);
	free(outcome->gaps);
	*outcome = (struct bench_outcome){ 0 };
}
