/* The idle probe. */
#include "probes/idle/idle.h"

#include <math.h>
#include <sys/mount.h>

/* Of a deadline; the rest is for reading many CPUs, and for the slot's other steps. */
#define USABLE_SHARE 0.8
/* i915 waits 10 s before it suspends its GPU. */
#define LONGEST_DEVICE_WAIT 15

static struct idle_demands read_demands(const struct probe_context *context)
{
	struct idle_demands demands = {
		.driver = probe_setting(context, "idle.driver", NULL),
		.table = probe_setting(context, "idle.table", NULL),
		.core_deep = NAN,
		.package_deep = NAN,
		.watts = probe_setting_number(context, "idle.max_watts", NAN),
	};

	idle_parse_share(probe_setting(context, "idle.min_core_deep", ""), &demands.core_deep);
	idle_parse_share(probe_setting(context, "idle.min_package_deep", ""),
			 &demands.package_deep);
	return demands;
}

static double seconds_allowed(const struct probe_context *context)
{
	const struct plan *plan = context->plan;
	double seconds = plan && plan->timeout ? (double)plan->timeout : INFINITY;

	for (uint32_t i = 0; plan && i < plan->step_count; i++)
		if (streq(plan->steps[i].name, context->step) && plan->steps[i].timeout)
			seconds = fmin(seconds, plan->steps[i].timeout);
	return seconds * USABLE_SHARE;
}

static int measure(struct probe_context *context, struct idle_study *study, struct quiet *quiet,
		   double window)
{
	double settle = probe_setting_number(context, "idle.settle", IDLE_DEFAULT_SETTLE);
	double allowed = seconds_allowed(context), timer_seconds = 0, scale;
	int err;

	if (study->setup.state_count && streq(probe_setting(context, "idle.timers", "on"), "on"))
		timer_seconds = TIMER_SWEEP_SECONDS * (study->setup.hybrid ? 2 : 1);
	if (timer_seconds > allowed / 2)
		timer_seconds = 0;
	scale = fmin(1, (allowed - timer_seconds) / (settle + window));

	if (study->in_sweep) {
		/* For pmc_core's files. */
		mount("debugfs", "/sys/kernel/debug", "debugfs", 0, NULL);
		quiet_begin("/sys", quiet);
		quiet_wait("/sys",
			   fmin(LONGEST_DEVICE_WAIT, allowed - timer_seconds - settle - window));
	}
	err = study_measure(study, settle * scale, window * scale);
	if (!err && timer_seconds > 0)
		timers_run(&study->setup, &study->timers);
	quiet_end(quiet);

	if (scale < 1)
		probe_finding(
			context, SEVERITY_NOTE, "window-cut",
			"The idle window was cut from %g s to %.1f s to meet the deadline. Raise "
			"timeout and load_timeout, or lower idle.window and idle.settle.",
			window, window * scale);
	return err;
}

static int run(struct probe_context *context)
{
	CLEANUP(study_free) struct idle_study study = { .in_sweep = context->plan };
	double window = probe_setting_number(context, "idle.window", IDLE_DEFAULT_WINDOW);
	struct idle_demands demands = read_demands(context);
	struct quiet quiet = { 0 };
	int err = setup_read(machine_live(), &study.setup);

	if (!err && window > 0 && study_can_measure(&study))
		err = measure(context, &study, &quiet, window);
	else if (!err)
		err = window_between(&study.setup, NULL, NULL, &study.window);
	if (err)
		return probe_fail(context, "can't measure idle: %s", strerror(-err));
	study_judge(&study, &demands);
	study_emit(context, &study, &quiet);
	return study.setup.whole ? 0 : probe_skip(context, "needs CONFIG_SYSFS");
}

static const struct probe idle = {
	.name = "idle",
	.summary = "the idle driver, its states, and how deeply the machine sleeps",
	.stage = PROBE_OBSERVE,
	.modules = "processor msr intel_cstate intel_rapl_msr intel_pmc_core",
	.run = run,
};
PROBE_REGISTER(idle);
