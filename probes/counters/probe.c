/* Has the sensors' drivers loaded once for all loads, and records what this kernel can count. */
#include "probes/probe.h"
#include "lib/clock.h"
#include "probes/counters/private.h"

#include <math.h>

static bool pmu_works(const struct cpu_list *cpus)
{
	struct pmu pmus[PMU_MAX];
	size_t count = pmu_describe(machine_live(), pmus);
	bool works = false;

	for (size_t i = 0; i < count; i++) {
		struct perf *perf = perf_open(&pmus[i], cpus);

		works |= perf != NULL;
		perf_close(perf);
		cpu_list_free(&pmus[i].cpus);
	}
	return works;
}

static int run(struct probe_context *context)
{
	auto_cpu_list struct cpu_list cpus = { 0 };
	struct sensor_summary summary;
	struct sensors sensors;
	struct record record;

	if (machine_cpus(machine_live(), &cpus))
		return probe_skip(context, "can't list the CPUs: the kernel lacks CONFIG_SYSFS");
	cpus.count = 1;
	if (sensors_init(&sensors, &cpus, false))
		return probe_fail(context, "out of memory");
	sensors_start(&sensors, machine_live(), now_ns());
	sensors_stop(&sensors, machine_live(), now_ns());
	sensors_summarise(&sensors, &summary);
	sensors_free(&sensors);

	record_start(&record, "counters");
	record_add_u64(&record, "pmu", pmu_works(&cpus));
	record_add(&record, "frequency", isnan(summary.mhz) ? "0" : "1");
	record_add(&record, "energy", isnan(summary.microjoules) ? "0" : "1");
	record_add(&record, "temperature", isnan(summary.celsius) ? "0" : "1");
	record_add(&record, "throttles", isnan(summary.throttles) ? "0" : "1");
	context->emit(context, &record);
	return 0;
}

static const struct probe probe = {
	.name = "counters",
	.summary = "which counters and sensors the kernel offers",
	.stage = PROBE_PREPARE,
	.modules = "msr coretemp k10temp intel_rapl_msr intel_vsec intel_vsec_tpmi intel_rapl_tpmi",
	.run = run,
};
PROBE_REGISTER(probe);
