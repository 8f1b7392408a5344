#include "probes/counters/private.h"

#include <linux/perf_event.h>
#include <math.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#define ANY_CPU (-1)
/* This one is pinned to its counter, and so tells for how long the PMU was counting at all. */
#define REFERENCE PMU_INSTRUCTIONS
/* The default of fs.nr_open. */
#define MOST_FILES (1024UL * 1024)

/* The events of one CPU, or of the process. */
struct place {
	int fds[PMU_COUNTS];
	double core_factor;
};

struct perf {
	const struct pmu *pmu;
	size_t count;
	struct place places[];
};

static int open_event(const struct pmu_event *event, size_t index, int cpu, int leader)
{
	bool plain = index < PMU_PLAIN_COUNTS;
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = event->type,
		.config = event->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.disabled = !event->grouped,
		.inherit = cpu == ANY_CPU,
		.pinned = index == REFERENCE,
		.exclude_kernel = plain && index % 2 == 0,
		.exclude_user = plain && index % 2 == 1,
	};

	if (!event->present || (event->grouped && leader < 0))
		return -1;
	return (int)syscall(SYS_perf_event_open, &attr, cpu == ANY_CPU ? 0 : -1, cpu,
			    event->grouped ? leader : -1, PERF_FLAG_FD_CLOEXEC);
}

static bool add_place(struct perf *perf, int cpu, const struct cpu_list *cpus)
{
	struct place *place = &perf->places[perf->count++];
	bool any = false;

	place->core_factor = pmu_core_factor(machine_live(), cpus ? (uint32_t)cpu : 0, cpus);
	place->fds[PMU_SLOTS] = -1;
	for (size_t i = 0; i < PMU_COUNTS; i++) {
		place->fds[i] = open_event(&perf->pmu->events[i], i, cpu, place->fds[PMU_SLOTS]);
		any |= place->fds[i] >= 0;
	}
	return any;
}

/* Only root may raise the hard limit, and only root counts by CPU. */
static void allow_files(size_t more)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_NOFILE, &limit) < 0 || limit.rlim_cur + more > MOST_FILES)
		return;
	limit.rlim_cur += more;
	if (limit.rlim_max < limit.rlim_cur)
		limit.rlim_max = limit.rlim_cur;
	setrlimit(RLIMIT_NOFILE, &limit);
}

struct perf *perf_open(const struct pmu *pmu, const struct cpu_list *cpus)
{
	size_t places = cpus ? cpus->count : 1;
	struct perf *perf = calloc(1, sizeof(*perf) + places * sizeof(struct place));
	bool any = false;

	if (!perf)
		return NULL;
	perf->pmu = pmu;
	allow_files(places * PMU_COUNTS);
	if (!cpus)
		any = add_place(perf, ANY_CPU, NULL);
	for (size_t i = 0; cpus && i < cpus->count; i++)
		if (!pmu->cpus.count || cpu_list_has(&pmu->cpus, cpus->ids[i]))
			any |= add_place(perf, (int)cpus->ids[i], cpus);
	if (any)
		return perf;
	free(perf);
	return NULL;
}

void perf_switch(struct perf *perf, bool on)
{
	for (size_t i = 0; perf && i < perf->count; i++)
		for (size_t j = 0; j < PMU_COUNTS; j++)
			if (perf->places[i].fds[j] >= 0 && !perf->pmu->events[j].grouped)
				ioctl(perf->places[i].fds[j],
				      on ? PERF_EVENT_IOC_ENABLE : PERF_EVENT_IOC_DISABLE, 0);
}

double perf_scale(const struct perf_reading *reading, uint64_t whole_ns)
{
	if (reading->running_ns >= whole_ns)
		return (double)reading->value;
	if (!reading->running_ns)
		return NAN;
	return (double)reading->value * (double)whole_ns / (double)reading->running_ns;
}

static bool read_event(int fd, struct perf_reading *reading)
{
	return fd >= 0 && read(fd, reading, sizeof(*reading)) == sizeof(*reading);
}

static void add_counts(const struct pmu *pmu, const struct place *place, struct pmu_counts *counts)
{
	struct perf_reading reference, reading;
	bool referenced = read_event(place->fds[REFERENCE], &reference);

	for (size_t i = 0; i < PMU_COUNTS; i++) {
		if (!read_event(place->fds[i], &reading) || (!referenced && pmu->cpus.count))
			counts->of[i] = NAN;
		else
			counts->of[i] += pmu->events[i].scale *
					 (pmu->events[i].whole_core ? place->core_factor : 1) *
					 perf_scale(&reading, referenced ? reference.running_ns
									 : reading.enabled_ns);
	}
}

void perf_read(const struct perf *perf, struct pmu_counts *counts)
{
	for (size_t i = 0; i < PMU_COUNTS; i++)
		counts->of[i] = perf ? 0 : NAN;
	for (size_t i = 0; perf && i < perf->count; i++)
		add_counts(perf->pmu, &perf->places[i], counts);
}

void perf_close(struct perf *perf)
{
	for (size_t i = 0; perf && i < perf->count; i++)
		for (size_t j = 0; j < PMU_COUNTS; j++)
			close_fd(&perf->places[i].fds[j]);
	free(perf);
}
