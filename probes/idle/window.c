#include "probes/idle/idle.h"

#include <errno.h>
#include <math.h>

/* A sum that passes over what is not known, and is NAN if nothing is. */
struct tally {
	double sum;
	size_t count;
};

static void tally_add(struct tally *tally, double value)
{
	if (!isnan(value)) {
		tally->sum += value;
		tally->count++;
	}
}

static double tally_sum(const struct tally *tally)
{
	return tally->count ? tally->sum : NAN;
}

static double tally_mean(const struct tally *tally)
{
	return tally_sum(tally) / (double)tally->count;
}

/* What the functions below work on. */
struct span {
	const struct idle_setup *setup;
	const struct idle_sample *before, *after;
	double seconds;
};

static bool in_group(const struct span *span, size_t cpu, enum core_kind kind)
{
	return kind == CORE_ANY || span->setup->cpus[cpu].kind == kind;
}

static double state_advance(const struct span *span, size_t cpu, size_t state,
			    enum state_count count)
{
	if (!span->after)
		return NAN;
	return span->after->cpus[cpu].states[state][count] -
	       (span->before ? span->before->cpus[cpu].states[state][count] : 0);
}

static void sum_requests(const struct span *span, enum core_kind kind, struct core_group *group)
{
	const struct idle_setup *setup = span->setup;
	struct tally idle = { 0 }, deep = { 0 }, entries = { 0 };
	size_t counted_cpus = 0;
	bool unknown_used = false;

	for (size_t s = 0; s < setup->state_count; s++) {
		for (enum state_count count = 0; count < STATE_COUNTS; count++) {
			struct tally tally = { 0 };

			for (size_t cpu = 0; cpu < setup->cpu_count; cpu++) {
				double advance = state_advance(span, cpu, s, count);

				if (in_group(span, cpu, kind) && advance >= 0)
					tally_add(&tally, advance);
			}
			group->counts[s][count] = tally_sum(&tally);
			if (count == STATE_TIME && tally.count > counted_cpus)
				counted_cpus = tally.count;
		}
		tally_add(&idle, group->counts[s][STATE_TIME]);
		tally_add(&entries, group->counts[s][STATE_USAGE]);
		if (setup->states[s].depth == DEPTH_DEEP)
			tally_add(&deep, group->counts[s][STATE_TIME]);
		else if (setup->states[s].depth == DEPTH_UNKNOWN)
			unknown_used |= group->counts[s][STATE_TIME] > 0;
	}
	for (size_t s = 0; s < setup->state_count; s++)
		group->idle_share[s] = group->counts[s][STATE_TIME] / tally_sum(&idle);
	group->wakeups = tally_sum(&entries) / span->seconds;

	/* These need every state's time, and the first needs to know the depth of each that was
	 * used. */
	group->asked_deep = group->busy = NAN;
	if (!idle.count || idle.count < setup->state_count)
		return;
	if (!unknown_used)
		group->asked_deep = deep.sum / idle.sum;
	if (span->seconds > 0)
		group->busy = fmax(0, 1 - idle.sum / 1e6 / (double)counted_cpus / span->seconds);
}

static double cpu_advance(const struct span *span, size_t cpu, enum idle_counter counter)
{
	if (!span->before)
		return NAN;
	return silicon_advance(&span->before->cpus[cpu].counters, &span->after->cpus[cpu].counters,
			       counter);
}

static double cpu_share(const struct span *span, size_t cpu, enum idle_counter counter)
{
	if (!span->before)
		return NAN;
	return silicon_share(&span->before->cpus[cpu].counters, &span->after->cpus[cpu].counters,
			     counter);
}

/* The threads of a core share its counters, so the first that has them speaks for it. */
static bool speaks_for_core(const struct span *span, size_t cpu)
{
	const struct idle_cpu *cpus = span->setup->cpus;

	if (isnan(cpu_share(span, cpu, COUNTER_CC6)))
		return false;
	for (size_t i = 0; i < cpu; i++)
		if (cpus[i].core == cpus[cpu].core && cpus[i].package == cpus[cpu].package &&
		    !isnan(cpu_share(span, i, COUNTER_CC6)))
			return false;
	return true;
}

static double core_share(const struct span *span, size_t cpu, enum idle_counter counter)
{
	double share = cpu_share(span, cpu, counter), deeper = cpu_share(span, cpu, COUNTER_CC7);

	/* An Atom core's C6 counter goes on counting in C7 (get_counters() in turbostat.c). */
	if (counter == COUNTER_CC6 && span->setup->cpus[cpu].kind == CORE_EFFICIENT && deeper > 0)
		return fmax(0, share - deeper);
	return share;
}

static double deep_share(const double *residency, enum idle_counter first, enum idle_counter last)
{
	struct tally deep = { 0 };

	for (enum idle_counter counter = first; counter <= last; counter++)
		if (idle_counter_kinds[counter].level >= DEEP_LEVEL)
			tally_add(&deep, residency[counter]);
	return deep.count ? fmin(deep.sum, 1) : NAN;
}

static void sum_silicon(const struct span *span, enum core_kind kind, struct core_group *group)
{
	struct tally shares[COUNTER_COUNT] = { 0 }, cycles = { 0 }, busy_seconds = { 0 };

	for (size_t cpu = 0; cpu < span->setup->cpu_count; cpu++) {
		double busy = cpu_share(span, cpu, COUNTER_MPERF);

		if (!in_group(span, cpu, kind))
			continue;
		group->cpu_count++;
		tally_add(&shares[COUNTER_MPERF], busy);
		if (busy > 0) {
			tally_add(&cycles, cpu_advance(span, cpu, COUNTER_APERF));
			tally_add(&busy_seconds, busy * span->seconds);
		}
		if (speaks_for_core(span, cpu))
			for (enum idle_counter c = COUNTER_CC1; c <= COUNTER_CC7; c++)
				tally_add(&shares[c], core_share(span, cpu, c));
	}
	for (size_t counter = 0; counter < COUNTER_COUNT; counter++)
		group->residency[counter] = tally_mean(&shares[counter]);
	group->deep = deep_share(group->residency, COUNTER_CC1, COUNTER_CC7);
	if (shares[COUNTER_MPERF].count)
		group->busy = tally_mean(&shares[COUNTER_MPERF]);
	group->busy_mhz = tally_sum(&cycles) / tally_sum(&busy_seconds) / 1e6;
}

static void find_watts(const struct span *span, uint32_t package, double *watts)
{
	double seconds = span->before ? span->after->energy_at - span->before->energy_at : NAN;

	for (enum energy_domain domain = 0; domain < ENERGY_DOMAINS; domain++)
		watts[domain] = span->before
					? energy_watts(&span->before->energy, &span->after->energy,
						       isnan(seconds) ? span->seconds : seconds,
						       package, domain)
					: NAN;
}

static void sum_package(const struct span *span, size_t index, struct package_window *package)
{
	for (enum idle_counter counter = 0; counter < COUNTER_COUNT; counter++)
		package->residency[counter] =
			span->before ? silicon_share(&span->before->packages[index],
						     &span->after->packages[index], counter)
				     : NAN;
	package->deep = deep_share(package->residency, COUNTER_PC2, COUNTER_PC10);
	find_watts(span, span->setup->packages[index].id, package->watts);
}

static double find_seconds(const struct span *span)
{
	double seconds = span->before ? span->after->cpus_at - span->before->cpus_at : NAN;

	for (size_t cpu = 0; isnan(seconds) && cpu < span->setup->cpu_count; cpu++)
		if (span->setup->tsc_hz > 0)
			seconds = cpu_advance(span, cpu, COUNTER_TSC) / span->setup->tsc_hz;
	return seconds;
}

/* A CPU's counts start again when it is plugged in, but no more than a few do that. */
static bool runs_forwards(const struct span *span)
{
	size_t forwards = 0, backwards = 0, still = 0;

	for (size_t cpu = 0; cpu < span->setup->cpu_count; cpu++) {
		for (size_t s = 0; s < span->setup->state_count; s++) {
			double advance = state_advance(span, cpu, s, STATE_TIME);

			forwards += advance > 0;
			backwards += advance < 0;
			still += advance == 0;
		}
	}
	if (backwards * 3 > forwards || span->seconds <= 0)
		return false;
	return forwards || !still || span->seconds > 0;
}

int window_between(const struct idle_setup *setup, const struct idle_sample *before,
		   const struct idle_sample *after, struct idle_window *window)
{
	struct span span = { setup, before, after, NAN };

	span.seconds = find_seconds(&span);
	*window = (struct idle_window){
		.kind = before ? WINDOW_MEASURED : WINDOW_NONE,
		.seconds = span.seconds,
		.packages = calloc(setup->package_count, sizeof(*window->packages)),
		.package_deep = NAN,
		.smis = NAN,
	};
	if (!window->packages)
		return -ENOMEM;
	if (before && !runs_forwards(&span))
		return -ERANGE;
	for (enum core_kind kind = 0; kind < CORE_KINDS; kind++) {
		sum_requests(&span, kind, &window->groups[kind]);
		sum_silicon(&span, kind, &window->groups[kind]);
	}
	for (size_t i = 0; i < setup->package_count; i++) {
		sum_package(&span, i, &window->packages[i]);
		window->package_deep = fmin(window->package_deep, window->packages[i].deep);
	}
	find_watts(&span, ALL_PACKAGES, window->watts);
	/* Every CPU counts each SMI. */
	for (size_t cpu = 0; cpu < setup->cpu_count; cpu++)
		window->smis = fmax(window->smis, cpu_advance(&span, cpu, COUNTER_SMI));
	if (before) {
		window->has_interrupts = before->interrupts && after->interrupts;
		window->interrupt_count =
			interrupts_top(before->interrupts, after->interrupts, window->interrupts);
		window->has_meters = before->energy.count && after->energy.count;
		window->energy_error = after->energy.error;
	} else if (after) {
		window->kind = WINDOW_SINCE_BOOT;
	}
	return 0;
}

void window_free(struct idle_window *window)
{
	free(window->packages);
	window->packages = NULL;
}

double window_core_deep(const struct idle_window *window)
{
	const struct core_group *all = &window->groups[CORE_ANY];

	if (!isnan(all->deep))
		return all->deep;
	return all->asked_deep * (isnan(all->busy) ? 1 : 1 - all->busy);
}
