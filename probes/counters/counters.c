#include "probes/counters/counters.h"
#include "lib/clock.h"
#include "probes/counters/private.h"
#include "probes/profile/profile.h"

#include <math.h>

struct counters {
	struct probe_context *context;
	bool wanted;
	struct sensors sensors;
	struct pmu pmus[PMU_MAX];
	struct perf *perfs[PMU_MAX];
	size_t pmu_count;
	uint32_t runs; /* that were timed */
};

struct counters *counters_open_as(struct probe_context *context, const struct cpu_list *cpus,
				  bool wanted)
{
	struct counters *counters = calloc(1, sizeof(*counters));

	if (!counters || sensors_init(&counters->sensors, cpus, !wanted)) {
		free(counters);
		return NULL;
	}
	counters->context = context;
	counters->wanted = wanted;
	if (wanted)
		counters->pmu_count = pmu_describe(machine_live(), counters->pmus);
	for (size_t i = 0; i < counters->pmu_count; i++)
		counters->perfs[i] = perf_open(&counters->pmus[i], context->plan ? cpus : NULL);
	return counters;
}

struct counters *counters_open(struct probe_context *context, const struct cpu_list *cpus)
{
	return counters_open_as(context, cpus,
				streq(probe_setting(context, "counters", "on"), "on"));
}

void counters_close(struct counters *counters)
{
	if (!counters)
		return;
	for (size_t i = 0; i < counters->pmu_count; i++) {
		perf_close(counters->perfs[i]);
		cpu_list_free(&counters->pmus[i].cpus);
	}
	sensors_free(&counters->sensors);
	free(counters);
}

void counters_start(struct counters *counters)
{
	if (!counters)
		return;
	sensors_start(&counters->sensors, machine_live(), now_ns());
	counters->runs++;
	sampler_switch(true);
}

void counters_poll(struct counters *counters)
{
	if (counters)
		sensors_poll(&counters->sensors, machine_live());
}

bool counters_stop(struct counters *counters)
{
	if (!counters)
		return false;
	sampler_switch(false);
	return sensors_stop(&counters->sensors, machine_live(), now_ns());
}

bool counters_have_events(const struct counters *counters)
{
	for (size_t i = 0; counters && i < counters->pmu_count; i++)
		if (counters->perfs[i])
			return true;
	return false;
}

void counters_switch_events(struct counters *counters, bool on)
{
	for (size_t i = 0; counters && i < counters->pmu_count; i++)
		perf_switch(counters->perfs[i], on);
}

struct output {
	struct probe_context *context;
	const char *name;
	double divisor;
	const char *per;
};

static void emit(const struct output *output, const char *counter, const char *unit,
		 enum probe_better better, double value)
{
	struct record record;
	char name[256];

	if (!isfinite(value))
		return;
	snprintf(name, sizeof(name), "%s.%s", output->name, counter);
	probe_metric_start(&record, name, unit, better, value);
	record_add(&record, "role", "counter");
	output->context->emit(output->context, &record);
}

static void emit_count(const struct output *output, const char *counter, const char *unit,
		       double total)
{
	char rate[64];

	snprintf(rate, sizeof(rate), "%s/%s", unit, output->per);
	emit(output, counter, rate, BETTER_LOWER, total / output->divisor);
}

static void emit_pmu(const struct counters *counters, const struct output *output)
{
	static const char *const names[PMU_PLAIN_COUNTS] = {
		"instructions-user",	"instructions-kernel", "cycles-user",
		"cycles-kernel",	"icache-misses-user",  "icache-misses-kernel",
		"itlb-misses-user",	"itlb-misses-kernel",  "branch-misses-user",
		"branch-misses-kernel",
	};
	struct pmu_counts counts[PMU_MAX];
	struct pmu_summary summary;

	for (size_t i = 0; i < counters->pmu_count; i++)
		perf_read(counters->perfs[i], &counts[i]);
	pmu_summarise(counts, counters->pmu_count, &summary);
	for (size_t i = 0; i < PMU_PLAIN_COUNTS; i++)
		emit_count(output, names[i], "events", summary.plain[i]);
	emit(output, "topdown-retiring", "%", BETTER_HIGHER, 100 * summary.topdown.retiring);
	emit(output, "topdown-bad-speculation", "%", BETTER_LOWER, 100 * summary.topdown.bad);
	emit(output, "topdown-frontend", "%", BETTER_LOWER, 100 * summary.topdown.frontend);
	emit(output, "topdown-backend", "%", BETTER_LOWER, 100 * summary.topdown.backend);
	emit(output, "e-core-cycles", "%", BETTER_LOWER, 100 * summary.e_core_share);
}

void counters_emit(struct counters *counters, const char *name, double in_a_run, const char *per)
{
	struct output output = { NULL, name, in_a_run, per };
	struct sensor_summary summary;

	if (counters && counters->sensors.limited)
		probe_finding(counters->context, SEVERITY_WARN, "power-limit",
			      "A power limit held the CPU back during %s, so its time depends on "
			      "the load before it. Set tune.turbo = off, or cooldown.seconds.",
			      name);
	if (!counters || !counters->wanted)
		return;
	output.context = counters->context;
	emit_pmu(counters, &output);
	output.divisor *= counters->runs;
	sensors_summarise(&counters->sensors, &summary);
	emit(&output, "system-time", "%", BETTER_LOWER, 100 * summary.system_share);
	emit_count(&output, "context-switches", "events", summary.switches);
	emit(&output, "frequency", "MHz", BETTER_HIGHER, summary.mhz);
	emit_count(&output, "energy", "uJ", summary.microjoules);
	emit(&output, "temperature", "C", BETTER_LOWER, summary.celsius);
	emit(&output, "throttles", "events", BETTER_LOWER, summary.throttles);
}
