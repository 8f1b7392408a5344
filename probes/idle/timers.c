#include "lib/clock.h"
#include "probes/idle/idle.h"

#include <errno.h>
#include <sched.h>
#include <sys/prctl.h>
#include <time.h>

#define NS_PER_US 1000
#define LONGEST_US 100000
#define STEP_US 100000
#define LEAST_SLEEPS 3
#define MOST_SLEEPS 200

static size_t add_length(uint32_t *lengths, size_t count, uint32_t length)
{
	size_t place = count;

	for (; place && lengths[place - 1] > length; place--)
		lengths[place] = lengths[place - 1];
	lengths[place] = length;
	return count + 1;
}

/* A governor picks a state for sleeps from its target residency up to the next state's. */
static int64_t residency_after(const struct idle_setup *setup, size_t state)
{
	for (size_t i = state + 1; i < setup->state_count; i++)
		if (setup->states[i].enabled)
			return setup->states[i].residency;
	return LONGEST_US + 1;
}

size_t timers_plan(const struct idle_setup *setup, uint32_t *lengths)
{
	static const uint32_t fixed[] = { 10,	 30,	    100, 300, 1000, 3000, TIMER_TYPICAL_US,
					  30000, LONGEST_US };
	size_t count = ARRAY_SIZE(fixed);

	memcpy(lengths, fixed, sizeof(fixed));
	for (size_t s = 0; s < setup->state_count; s++) {
		int64_t from = setup->states[s].residency, to = residency_after(setup, s);
		int64_t middle = (from + to) / 2;
		bool covered = !setup->states[s].enabled || from < 0 || to <= from ||
			       middle < fixed[0] || middle > LONGEST_US;

		for (size_t i = 0; i < count; i++)
			covered |= lengths[i] == middle || (lengths[i] > from && lengths[i] < to);
		if (!covered)
			count = add_length(lengths, count, (uint32_t)middle);
	}
	return count;
}

static void read_entries(const struct idle_setup *setup, uint32_t cpu, uint64_t *entries)
{
	for (size_t s = 0; s < setup->state_count; s++)
		machine_u64(machine_live(), &entries[s], SYSFS_STATE "/usage", cpu,
			    setup->states[s].index);
}

static double lateness_us(uint32_t sleep_us)
{
	uint64_t due = now_ns() + (uint64_t)sleep_us * NS_PER_US;
	struct timespec until = { (time_t)(due / NS_PER_S), (long)(due % NS_PER_S) };

	while (clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL) == EINTR)
		;
	return (double)(int64_t)(now_ns() - due) / NS_PER_US;
}

static int compare_doubles(const void *first, const void *second)
{
	double a = *(const double *)first, b = *(const double *)second;

	return (a > b) - (a < b);
}

static void run_step(const struct idle_setup *setup, uint32_t cpu, struct timer_step *step)
{
	uint64_t before[IDLE_MAX_STATES] = { 0 }, start = now_ns();
	double late[MOST_SLEEPS];

	read_entries(setup, cpu, before);
	/* By the clock, since without high-resolution timers each sleep takes a tick. */
	while (step->sleeps < LEAST_SLEEPS ||
	       (step->sleeps < MOST_SLEEPS && now_ns() - start < (uint64_t)STEP_US * NS_PER_US))
		late[step->sleeps++] = lateness_us(step->sleep_us);
	memcpy(step->entries, before, sizeof(before));
	read_entries(setup, cpu, step->entries);
	for (size_t s = 0; s < setup->state_count; s++)
		step->entries[s] -= before[s];
	qsort(late, step->sleeps, sizeof(*late), compare_doubles);
	step->median_us = (late[step->sleeps / 2] + late[(step->sleeps - 1) / 2]) / 2;
	step->worst_us = late[step->sleeps - 1];
}

/* The last that we may run on, since the first takes more of the machine's interrupts. */
static const struct idle_cpu *move_to_kind(const struct idle_setup *setup, enum core_kind kind)
{
	for (size_t i = setup->cpu_count; i--;) {
		cpu_set_t only[MACHINE_MAX_CPUS / CPU_SETSIZE] = { 0 };

		CPU_SET_S(setup->cpus[i].id, sizeof(only), only);
		if ((kind == CORE_ANY || setup->cpus[i].kind == kind) &&
		    !sched_setaffinity(0, sizeof(only), only))
			return &setup->cpus[i];
	}
	return NULL;
}

static void sweep_kind(const struct idle_setup *setup, enum core_kind kind,
		       struct idle_timers *timers)
{
	const struct idle_cpu *cpu = move_to_kind(setup, kind);
	struct timer_sweep *sweep = &timers->sweeps[timers->count];
	uint32_t lengths[TIMER_MAX_STEPS];

	if (!cpu)
		return;
	timers->count++;
	*sweep = (struct timer_sweep){ .cpu = cpu->id, .kind = kind };
	sweep->step_count = timers_plan(setup, lengths);
	for (size_t i = 0; i < sweep->step_count; i++) {
		sweep->steps[i].sleep_us = lengths[i];
		run_step(setup, cpu->id, &sweep->steps[i]);
	}
}

void timers_run(const struct idle_setup *setup, struct idle_timers *timers)
{
	cpu_set_t allowed[MACHINE_MAX_CPUS / CPU_SETSIZE] = { 0 };

	timers->count = 0;
	if (sched_getaffinity(0, sizeof(allowed), allowed))
		return;
	/* The usual slack of 50 microseconds would hide the latency. 0 puts it back. */
	prctl(PR_SET_TIMERSLACK, 1UL);
	sweep_kind(setup, setup->hybrid ? CORE_PERFORMANCE : CORE_ANY, timers);
	if (setup->hybrid)
		sweep_kind(setup, CORE_EFFICIENT, timers);
	prctl(PR_SET_TIMERSLACK, 0UL);
	sched_setaffinity(0, sizeof(allowed), allowed);
}

uint64_t timers_entries(const struct idle_timers *timers, size_t state)
{
	uint64_t entries = 0;

	for (size_t i = 0; i < timers->count; i++)
		for (size_t step = 0; step < timers->sweeps[i].step_count; step++)
			entries += timers->sweeps[i].steps[step].entries[state];
	return entries;
}

const struct idle_state *timer_step_state(const struct idle_setup *setup,
					  const struct timer_step *step)
{
	size_t most = 0;

	for (size_t s = 1; s < setup->state_count; s++)
		if (step->entries[s] >= step->entries[most])
			most = s;
	return step->entries[most] ? &setup->states[most] : NULL;
}
