#include "probes/idle/idle.h"

#include <errno.h>
#include <math.h>
#include <sys/resource.h>

/* The counters are read one after another, and some tick at the base frequency, not the TSC's. */
#define SHARE_TOLERANCE 1.05

static bool is_first_of_package(const struct idle_setup *setup, size_t index)
{
	for (size_t i = 0; i < index; i++)
		if (setup->cpus[i].package == setup->cpus[index].package)
			return false;
	return true;
}

static void allow_many_files(void)
{
	struct rlimit limit;

	if (!getrlimit(RLIMIT_NOFILE, &limit)) {
		limit.rlim_cur = limit.rlim_max;
		setrlimit(RLIMIT_NOFILE, &limit);
	}
}

static bool can_open(const struct machine *machine, const struct idle_setup *setup,
		     enum idle_counter counter)
{
	const struct idle_counter_kind *kind = &idle_counter_kinds[counter];
	auto_close int fd = machine_event_open(machine, setup->cpus[0].id, kind->pmu, kind->event);

	return fd >= 0;
}

void silicon_open(const struct machine *machine, const struct idle_setup *setup,
		  struct silicon_source *source)
{
	*source = (struct silicon_source){ 0 };
	if (setup->msrs_faked || !can_open(machine, setup, COUNTER_TSC))
		return;
	if (!setup->msr_error &&
	    (setup->family != &family_unknown || !can_open(machine, setup, COUNTER_CC6)))
		return;
	source->events = calloc(setup->cpu_count, sizeof(*source->events));
	if (!source->events)
		return;
	source->rows = setup->cpu_count;
	allow_many_files();
	for (size_t i = 0; i < source->rows; i++) {
		enum idle_counter end = is_first_of_package(setup, i) ? COUNTER_COUNT : COUNTER_PC2;

		for (enum idle_counter counter = 0; counter < COUNTER_COUNT; counter++) {
			const struct idle_counter_kind *kind = &idle_counter_kinds[counter];

			source->events[i][counter] =
				counter < end ? machine_event_open(machine, setup->cpus[i].id,
								   kind->pmu, kind->event)
					      : -ENOENT;
		}
	}
}

void silicon_close(struct silicon_source *source)
{
	for (size_t i = 0; i < source->rows; i++)
		for (size_t counter = 0; counter < COUNTER_COUNT; counter++)
			close_fd(&source->events[i][counter]);
	free(source->events);
	*source = (struct silicon_source){ 0 };
}

static void read_one(const struct machine *machine, const struct idle_setup *setup,
		     const struct silicon_source *source, size_t index, enum idle_counter counter,
		     struct silicon_counts *values)
{
	uint32_t msr = family_counter_msr(setup->family, counter);
	uint64_t *value = &values->values[counter];
	int err = -ENOENT;

	if (source->events)
		err = machine_event_read(source->events[index][counter], value);
	else if (msr && !setup->msrs_faked && (setup->intel || counter <= COUNTER_MPERF))
		err = machine_msr(machine, setup->cpus[index].id, msr, value);
	if (!err)
		values->known |= COUNTER_BIT(counter);
}

void silicon_read_cpu(const struct machine *machine, const struct idle_setup *setup,
		      const struct silicon_source *source, size_t index,
		      struct silicon_counts *values)
{
	values->known = 0;
	read_one(machine, setup, source, index, COUNTER_TSC, values);
	for (enum idle_counter counter = COUNTER_APERF; values->known && counter < COUNTER_PC2;
	     counter++)
		read_one(machine, setup, source, index, counter, values);
}

void silicon_read_package(const struct machine *machine, const struct idle_setup *setup,
			  const struct silicon_source *source, uint32_t package,
			  struct silicon_counts *values)
{
	/* Any of its CPUs can tell; a capture has the counters for one. */
	for (size_t i = 0; i < setup->cpu_count; i++) {
		if (setup->cpus[i].package != package)
			continue;
		values->known = 0;
		read_one(machine, setup, source, i, COUNTER_TSC, values);
		for (enum idle_counter counter = COUNTER_PC2;
		     values->known && counter < COUNTER_COUNT; counter++)
			read_one(machine, setup, source, i, counter, values);
		if (values->known & ~COUNTER_BIT(COUNTER_TSC) || setup->live)
			return;
	}
}

double silicon_advance(const struct silicon_counts *before, const struct silicon_counts *after,
		       enum idle_counter counter)
{
	uint64_t advance = after->values[counter] - before->values[counter];

	if (!(before->known & after->known & COUNTER_BIT(counter)))
		return NAN;
	if (counter == COUNTER_SMI)
		return (uint32_t)advance;
	return advance > INT64_MAX ? NAN : (double)advance;
}

double silicon_share(const struct silicon_counts *before, const struct silicon_counts *after,
		     enum idle_counter counter)
{
	double share = silicon_advance(before, after, counter) /
		       silicon_advance(before, after, COUNTER_TSC);

	return share <= SHARE_TOLERANCE ? fmin(share, 1) : NAN;
}
