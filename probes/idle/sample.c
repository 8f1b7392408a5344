#include "lib/clock.h"
#include "lib/number.h"
#include "probes/idle/idle.h"

#include <errno.h>
#include <math.h>

/* /proc/uptime counts only hundredths, but it is what a capture can hold. */
static double read_clock(const struct machine *machine)
{
	double seconds = NAN;
	char text[64];

	machine_value(machine, text, sizeof(text), "/proc/uptime");
	text[strcspn(text, " ")] = '\0';
	parse_double(text, &seconds);
	return machine_is_live(machine) ? seconds_since(0) : seconds;
}

static void read_states(const struct machine *machine, const struct idle_setup *setup, uint32_t cpu,
			struct cpu_sample *sample)
{
	static const char *const files[STATE_COUNTS] = { "time", "usage", "above", "below" };

	machine_wake(machine, cpu);
	for (size_t s = 0; s < setup->state_count; s++) {
		for (size_t i = 0; i < STATE_COUNTS; i++) {
			uint64_t value = 0;
			int err = machine_u64(machine, &value, SYSFS_STATE "/%s", cpu,
					      setup->states[s].index, files[i]);

			sample->states[s][i] = err ? NAN : (double)value;
		}
	}
}

static void read_cpus(const struct machine *machine, const struct idle_setup *setup,
		      const struct silicon_source *source, struct idle_sample *sample)
{
	machine_text(machine, &sample->interrupts, "/proc/interrupts");
	sample->cpus_at = read_clock(machine);
	for (size_t i = 0; i < setup->cpu_count; i++) {
		read_states(machine, setup, setup->cpus[i].id, &sample->cpus[i]);
		silicon_read_cpu(machine, setup, source, i, &sample->cpus[i].counters);
	}
}

int sample_take(const struct machine *machine, const struct idle_setup *setup,
		const struct silicon_source *source, enum sample_side side,
		struct idle_sample *sample)
{
	int err;

	*sample = (struct idle_sample){
		.cpus = calloc(setup->cpu_count, sizeof(*sample->cpus)),
		.packages = calloc(setup->package_count, sizeof(*sample->packages)),
	};
	if (!sample->cpus || !sample->packages)
		return -ENOMEM;
	if (side == SAMPLE_BEFORE)
		read_cpus(machine, setup, source, sample);
	for (size_t i = 0; i < setup->package_count; i++)
		silicon_read_package(machine, setup, source, setup->packages[i].id,
				     &sample->packages[i]);
	sample->energy_at = read_clock(machine);
	err = energy_read(machine, setup, &sample->energy);
	if (side == SAMPLE_AFTER)
		read_cpus(machine, setup, source, sample);
	return err;
}

void sample_free(struct idle_sample *sample)
{
	free(sample->cpus);
	free(sample->packages);
	free(sample->interrupts);
	energy_free(&sample->energy);
	*sample = (struct idle_sample){ 0 };
}
