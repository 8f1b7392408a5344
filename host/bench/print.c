#include "host/base/base.h"
#include "host/bench/bench.h"
#include "lib/record.h"
#include "probes/loads/loads.h"

#include <math.h>

#define ROW "%-40s %10s %-9s %7s %5s  %s%s\n"

static double median_of(const struct bench_metric *metric)
{
	auto_free double *sorted = xcalloc(metric->count, sizeof(*sorted));

	memcpy(sorted, metric->values, metric->count * sizeof(*sorted));
	return sort_to_median(sorted, metric->count);
}

/* The standard deviation over the mean; NAN for one value. */
static double spread_of(const struct bench_metric *metric)
{
	double mean = 0, squares = 0;

	for (size_t i = 0; i < metric->count; i++)
		mean += metric->values[i] / (double)metric->count;
	for (size_t i = 0; i < metric->count; i++)
		squares += (metric->values[i] - mean) * (metric->values[i] - mean);
	return metric->count > 1 ? sqrt(squares / (double)(metric->count - 1)) / mean : NAN;
}

void bench_print_heading(void)
{
	printf(ROW, "metric", "median", "unit", "spread", "jobs", "CPUs", "");
}

static void print_metric(const struct bench_metric *metric)
{
	char value[32], spread[16] = "", unit[32] = "", jobs[16] = "", pin[12] = "";
	double median = median_of(metric), share = spread_of(metric);

	snprintf(value, sizeof(value), median < 1000 ? "%#.4g" : "%.0f", median);
	if (isfinite(share))
		snprintf(spread, sizeof(spread), "%.1f%%", 100 * share);
	record_get(metric->record, "unit", unit, sizeof(unit));
	if (!record_get(metric->record, "jobs", jobs, sizeof(jobs))) {
		printf("%-40s %10s %s\n", metric->name, value, unit);
		return;
	}
	record_get(metric->record, "pin", pin, sizeof(pin));
	printf(ROW, metric->name, value, unit, spread, jobs, pin,
	       metric->throttled ? "  throttled" : "");
}

void bench_print_load(const struct bench_outcome *outcome, const char *load)
{
	for (size_t i = 0; i < outcome->metric_count; i++)
		if (streq(outcome->metrics[i].load, load))
			print_metric(&outcome->metrics[i]);
	for (size_t i = 0; i < outcome->gap_count; i++)
		if (streq(outcome->gaps[i].load, load))
			printf("%s %s: %s\n", load, outcome->gaps[i].failed ? "FAILED" : "skipped",
			       outcome->gaps[i].reason);
	fflush(stdout);
}

static json_t *json_of_metric(const struct bench_metric *metric)
{
	static const char *const texts[] = { "name", "unit", "better", "role", "pin" };
	static const char *const counts[] = { "operations", "jobs", "bytes" };
	json_t *object = json_object(), *values = json_array();
	char text[RECORD_MAX];
	uint64_t count = 0;
	double work = NAN;

	for (size_t i = 0; i < ARRAY_SIZE(texts); i++)
		json_object_set_new(
			object, texts[i],
			json_text(record_get(metric->record, texts[i], text, sizeof(text))));
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		json_object_set_new(object, counts[i],
				    record_get_u64(metric->record, counts[i], &count)
					    ? json_integer((json_int_t)count)
					    : json_null());
	for (size_t i = 0; i < metric->count; i++)
		json_array_append_new(values, json_number(metric->values[i]));
	record_get_double(metric->record, "work", &work);
	json_object_set_new(object, "work", json_number(work));
	json_object_set_new(object, "load", json_text(metric->load));
	json_object_set_new(object, "throttled", json_boolean(metric->throttled));
	json_object_set_new(object, "values", values);
	return object;
}

void bench_print_json(const struct bench_outcome *outcome)
{
	json_t *metrics = json_array(), *skipped = json_array(), *failed = json_array();

	for (size_t i = 0; i < outcome->metric_count; i++)
		json_array_append_new(metrics, json_of_metric(&outcome->metrics[i]));
	for (size_t i = 0; i < outcome->gap_count; i++)
		json_array_append_new(outcome->gaps[i].failed ? failed : skipped,
				      json_pack("{so so}", "load", json_text(outcome->gaps[i].load),
						"reason", json_text(outcome->gaps[i].reason)));
	json_print(stdout, json_pack("{so so so}", "metrics", metrics, "skipped", skipped, "failed",
				     failed));
}
