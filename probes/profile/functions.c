#include "lib/io.h"
#include "probes/profile/profile.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/ioctl.h>
#include <sys/param.h>

/* Primes, so that they keep step with no loop. Both give about 10,000 samples a second. */
#define LEAST_PERIOD_NS 100003
#define LEAST_PERIOD_CYCLES 300007
#define MOST_CYCLES_A_NS 6
/* What one CPU's ring holds, with room to spare. */
#define SAMPLES_A_STRETCH 20000
#define MOST_SAMPLES 200000
#define LIST_BYTES 2400

struct function_sampler {
	struct probe_context *context;
	bool cycles;
	uint64_t period;
	uint64_t *addresses;
	size_t count;
	uint64_t seen, lost; /* beyond MOST_SAMPLES, those that are kept stand for all */
	size_t ring_count;
	struct ring rings[];
};

static void close_rings(struct function_sampler *sampler)
{
	while (sampler->ring_count)
		ring_close(&sampler->rings[--sampler->ring_count]);
}

static bool open_rings(struct function_sampler *sampler, const struct cpu_list *cpus, bool cycles,
		       double seconds)
{
	const uint64_t ns = (uint64_t)(seconds * 1e9 / SAMPLES_A_STRETCH) | 1;
	const struct perf_event_attr attr = {
		.type = cycles ? PERF_TYPE_HARDWARE : PERF_TYPE_SOFTWARE,
		.config = cycles ? PERF_COUNT_HW_CPU_CYCLES : PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = cycles ? MAX(LEAST_PERIOD_CYCLES, ns * MOST_CYCLES_A_NS + 1)
					: MAX(LEAST_PERIOD_NS, ns),
		.sample_type = PERF_SAMPLE_IP,
		.disabled = 1,
		.exclude_user = 1,
		.exclude_idle = !cycles,
	};

	sampler->cycles = cycles;
	sampler->period = attr.sample_period;
	for (size_t i = 0; i < cpus->count; i++) {
		if (ring_open(&sampler->rings[i], attr, cpus->ids[i])) {
			close_rings(sampler);
			return false;
		}
		sampler->ring_count++;
	}
	return true;
}

struct function_sampler *function_sampler_open(struct probe_context *context,
					       const struct cpu_list *cpus, double seconds)
{
	struct function_sampler *sampler;

	if (!context->plan || streq(probe_setting(context, SAMPLES_KEY, "on"), "off") ||
	    access("/proc/kallsyms", R_OK))
		return NULL;
	sampler = calloc(1, sizeof(*sampler) + cpus->count * sizeof(struct ring));
	if (!sampler)
		return NULL;
	sampler->context = context;
	sampler->addresses = calloc(MOST_SAMPLES, sizeof(*sampler->addresses));
	/* The PMU's interrupt is an NMI, so it also sees code that runs with interrupts off. */
	if (sampler->addresses &&
	    (open_rings(sampler, cpus, true, seconds) || open_rings(sampler, cpus, false, seconds)))
		return sampler;
	function_sampler_close(sampler, NULL, 0);
	return NULL;
}

static int take_sample(const union ring_record *record, void *data)
{
	struct function_sampler *sampler = data;
	uint64_t place;

	if (record->header.type == PERF_RECORD_LOST)
		sampler->lost += record->lost.count;
	if (record->header.type != PERF_RECORD_SAMPLE)
		return 0;
	/* Reservoir sampling, so that the last CPUs count as much as the first. */
	place = sampler->seen++;
	if (place < MOST_SAMPLES)
		sampler->count++;
	else
		place = (uint64_t)random() % sampler->seen;
	if (place < MOST_SAMPLES)
		sampler->addresses[place] = record->place.address;
	return 0;
}

void function_sampler_switch(struct function_sampler *sampler, bool on)
{
	for (size_t i = 0; sampler && i < sampler->ring_count; i++)
		ioctl(sampler->rings[i].fd, on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
	for (size_t i = 0; sampler && !on && i < sampler->ring_count; i++)
		ring_read(&sampler->rings[i], take_sample, sampler);
}

static int ascending(const void *left, const void *right)
{
	const uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;

	return (a > b) - (a < b);
}

static void write_list(struct function_sampler *sampler, char list[RECORD_MAX])
{
	auto_free struct function_samples *samples = calloc(sampler->count + 1, sizeof(*samples));
	auto_fclose FILE *symbols = fopen("/proc/kallsyms", "re");
	size_t count = 0, used = 0;

	if (!samples || !symbols)
		return;
	qsort(sampler->addresses, sampler->count, sizeof(*sampler->addresses), ascending);
	for (size_t i = 0; i < sampler->count; i++) {
		if (!count || samples[count - 1].address != sampler->addresses[i])
			samples[count++].address = sampler->addresses[i];
		samples[count - 1].count++;
	}
	count = kallsyms_sum(symbols, samples, count);
	for (size_t i = 0; i < count && used < LIST_BYTES; i++)
		used += (size_t)snprintf(list + used, RECORD_MAX - used, "%s%s:%" PRIu64,
					 i ? "," : "", samples[i].name, samples[i].count);
}

void function_sampler_close(struct function_sampler *sampler, const char *metric,
			    uint64_t operations)
{
	char list[RECORD_MAX] = "";
	struct record record;

	if (!sampler)
		return;
	close_rings(sampler);
	if (metric && sampler->count) {
		write_list(sampler, list);
		record_start(&record, "samples");
		record_add(&record, "name", metric);
		record_add(&record, "unit", sampler->cycles ? "cycles" : "ns");
		record_add_double(&record, "weight",
				  (double)(sampler->period * (sampler->seen + sampler->lost)) /
					  (double)sampler->count / (double)operations);
		record_add_u64(&record, "total", sampler->count);
		record_add(&record, "list", list);
		sampler->context->emit(sampler->context, &record);
	}
	free(sampler->addresses);
	free(sampler);
}
