#include "lib/clock.h"
#include "probes/idle/idle.h"

bool study_can_measure(const struct idle_study *study)
{
	const struct idle_setup *setup = &study->setup;
	CLEANUP(energy_free) struct energy_reading energy = { 0 };
	CLEANUP(silicon_close) struct silicon_source source = { 0 };

	if (setup->state_count)
		return true;
	if (setup->msrs_faked)
		return false;
	energy_read(machine_live(), setup, &energy);
	silicon_open(machine_live(), setup, &source);
	return energy.count || source.events || !setup->msr_error;
}

int study_measure(struct idle_study *study, double settle, double seconds)
{
	CLEANUP(sample_free) struct idle_sample before = { 0 }, after = { 0 };
	CLEANUP(silicon_close) struct silicon_source source = { 0 };
	CLEANUP(activity_free) struct activity earlier = { 0 }, later = { 0 };
	const struct machine *live = machine_live();
	uint64_t start;
	int err;

	silicon_open(live, &study->setup, &source);
	/* Before the machine settles, since reading every process wakes it. */
	activity_read(live, &earlier);
	start = now_ns();
	sleep_ns((uint64_t)(settle * NS_PER_S));
	err = sample_take(live, &study->setup, &source, SAMPLE_BEFORE, &before);
	if (err)
		return err;
	sleep_ns((uint64_t)(seconds * NS_PER_S));
	err = sample_take(live, &study->setup, &source, SAMPLE_AFTER, &after);
	blockers_read(live, &study->setup);
	activity_read(live, &later);
	activity_blame(&earlier, &later, seconds_since(start), &study->setup);
	return err ? err : window_between(&study->setup, &before, &after, &study->window);
}

int study_compare(struct idle_study *study, const struct machine *earlier,
		  const struct machine *later)
{
	CLEANUP(sample_free) struct idle_sample before = { 0 }, after = { 0 };
	const struct silicon_source msrs = { 0 };
	int err = sample_take(later, &study->setup, &msrs, SAMPLE_AFTER, &after);

	if (!err && earlier)
		err = sample_take(earlier, &study->setup, &msrs, SAMPLE_BEFORE, &before);
	if (err)
		return err;
	return window_between(&study->setup, earlier ? &before : NULL, &after, &study->window);
}

void study_free(struct idle_study *study)
{
	window_free(&study->window);
	setup_free(&study->setup);
}

const struct idle_finding *study_headline(const struct idle_study *study)
{
	const struct idle_finding *worst = NULL;

	for (size_t i = 0; i < study->finding_count; i++) {
		const struct idle_finding *finding = &study->findings[i];

		if (finding->severity > (worst ? worst->severity : SEVERITY_NOTE) ||
		    (worst && finding->severity == worst->severity && !worst->headline[0]))
			worst = finding;
	}
	return worst && worst->headline[0] ? worst : NULL;
}

const char *idle_verdict_name(enum idle_verdict verdict)
{
	static const char *const names[] = { "pass", "unknown", "warn", "fail" };

	return names[verdict];
}

const char *idle_severity_name(enum probe_severity severity)
{
	static const char *const names[] = { "note", "warn", "fail" };

	return names[severity];
}
