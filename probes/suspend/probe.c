/* Suspends to idle, wakes by the RTC, and tells how long that took and what did not come back. */
#include "lib/clock.h"
#include "lib/io.h"
#include "lib/recovery.h"
#include "probes/devices/devices.h"
#include "probes/idle/idle.h"

#include <errno.h>
#include <math.h>
#include <time.h>

#define RTC "/sys/class/rtc/rtc0/"
#define ACPI_EVENTS "/sys/firmware/acpi/interrupts"
#define STATS "/sys/power/suspend_stats/"
/* An alarm that fires while the devices are still suspending ends the attempt. */
#define LEAST_SECONDS 3
#define TRIAL_SECONDS 4
#define RETURN_SECONDS 10
#define POLL_NS (100 * NS_PER_MS)

struct reading {
	double wall;  /* the clock that goes on during the sleep */
	double awake; /* and the one that stops, where the idle driver can freeze the tick */
	double s0ix_us;
	uint64_t failures;
};

static void take_reading(struct reading *reading)
{
	static const char *const stages[] = { "resume", "resume_early", "resume_noirq" };
	struct timespec now;
	uint64_t value = 0;

	clock_gettime(CLOCK_BOOTTIME, &now);
	*reading = (struct reading){ (double)now.tv_sec + (double)now.tv_nsec / 1e9,
				     seconds_since(0), NAN, 0 };
	if (!machine_u64(machine_live(), &value,
			 SYSFS_CPU "/cpuidle/low_power_idle_system_residency_us") ||
	    !machine_u64(machine_live(), &value, STATS "total_hw_sleep"))
		reading->s0ix_us = (double)value;
	for (size_t i = 0; i < ARRAY_SIZE(stages); i++)
		if (!machine_u64(machine_live(), &value, STATS "failed_%s", stages[i]))
			reading->failures += value;
}

/* Just after the RTC's second has turned, so that the alarm's time is known to a millisecond. */
static int set_alarm(uint32_t seconds, struct reading *reading)
{
	uint64_t first = 0, now = 0, start = now_ns();
	char text[32];
	int err = machine_u64(machine_live(), &first, RTC "since_epoch");

	for (now = first; !err && now == first && seconds_since(start) < 2; sleep_ns(NS_PER_MS))
		err = machine_u64(machine_live(), &now, RTC "since_epoch");
	/* A clock that stands still would never wake the machine. */
	if (err || now == first)
		return err ? err : -ETIME;
	take_reading(reading);
	snprintf(text, sizeof(text), "%llu", (unsigned long long)now + seconds);
	write_value(RTC "wakealarm", "0");
	return write_value(RTC "wakealarm", text);
}

static uint64_t acpi_alarms(void)
{
	char text[64];

	machine_value(machine_live(), text, sizeof(text), ACPI_EVENTS "/ff_rt_clk");
	return strtoull(text, NULL, 10);
}

/*
 * The watchdog stops during the sleep, so an alarm that fails would end the sweep. With ACPI only
 * its own event wakes the machine, and use_acpi_alarm lets that be tried while it is awake. Without
 * ACPI the RTC's interrupt does, unless that same option is set (cmos_suspend()).
 */
static bool alarm_would_wake(void)
{
	const uint64_t before = acpi_alarms(), start = now_ns();
	const bool acpi = !access(ACPI_EVENTS, F_OK);
	bool rang = false;
	char text[32];

	machine_value(machine_live(), text, sizeof(text),
		      "/sys/module/rtc_cmos/parameters/use_acpi_alarm");
	write_value(RTC "wakealarm", "0");
	if (acpi != streq(text, "Y") || write_value(RTC "wakealarm", "+2"))
		return false;
	while (!rang && seconds_since(start) < TRIAL_SECONDS) {
		sleep_ns(POLL_NS);
		rang = acpi ? acpi_alarms() > before
			    : !machine_value(machine_live(), text, sizeof(text), RTC "wakealarm") &&
				       !*text;
	}
	write_value(RTC "wakealarm", "0");
	return rang;
}

static void emit_metric(struct probe_context *context, const char *name, const char *unit,
			double value)
{
	struct record record;

	probe_metric_start(&record, name, unit, streq(unit, "%") ? BETTER_HIGHER : BETTER_LOWER,
			   value);
	record_add(&record, "role", "idle");
	if (isfinite(value))
		context->emit(context, &record);
}

static void miss_s0ix(struct probe_context *context)
{
	auto_strlist struct strlist names = { 0 };
	char text[400] = "";

	blockers_of_s0ix(machine_live(), &names);
	for (size_t i = 0, used = 0; i < names.count && used < sizeof(text); i++)
		used += (size_t)snprintf(text + used, sizeof(text) - used, "%s %s",
					 i ? "," : " By pmc_core, it waited for", names.items[i]);
	probe_finding(context, SEVERITY_WARN, "no-s0ix",
		      "The machine suspended and never reached S0ix, so it will drain its battery "
		      "while it sleeps. See the idle findings, and the firmware's setup.%s",
		      text);
}

static void judge_sleep(struct probe_context *context, const struct reading *before,
			const struct reading *after, uint32_t seconds)
{
	double wall = after->wall - before->wall, awake = after->awake - before->awake;
	double s0ix = (after->s0ix_us - before->s0ix_us) / 1e6;
	char irq[16];

	if (wall < seconds - 0.1) {
		machine_value(machine_live(), irq, sizeof(irq), "/sys/power/pm_wakeup_irq");
		probe_finding(
			context, SEVERITY_WARN, "woke-early",
			"Something woke the machine after %.1f s of %u (interrupt %s). Find it "
			"in /proc/interrupts, and turn off its device's power/wakeup.",
			wall, seconds, *irq ? irq : "unknown");
		return;
	}
	emit_metric(context, "suspend-resume", "ms", 1e3 * fmax(0, wall - seconds));
	emit_metric(context, "suspend-awake", "ms", wall - awake > 0.5 ? 1e3 * awake : NAN);
	emit_metric(context, "suspend-s0ix", "%", 100 * s0ix / seconds);
	if (s0ix == 0)
		miss_s0ix(context);
}

static size_t find_lost(const struct strlist *before, struct device_names *lost)
{
	auto_strlist struct strlist now = { 0 };
	char driver[64];

	*lost = (struct device_names){ 0 };
	devices_survey("/sys", &now);
	for (size_t i = 0; i < before->count; i++)
		if (record_get(before->items[i], "driver", driver, sizeof(driver)) &&
		    device_state(before->items[i], &now) != DEVICE_DRIVEN)
			device_names_add(lost, before->items[i]);
	return lost->count;
}

static const char *failed_device(char name[64])
{
	machine_value(machine_live(), name, 64, STATS "last_failed_dev");
	return *name ? name : "a device that the kernel does not name";
}

static void judge_devices(struct probe_context *context, const struct strlist *before, bool failed)
{
	uint64_t start;
	struct device_names lost;
	char name[64];

	/* A USB device that is gone is noticed only once its hub has run again. */
	sleep_ns(NS_PER_S);
	for (start = now_ns(); find_lost(before, &lost) && seconds_since(start) < RETURN_SECONDS;)
		sleep_ns(POLL_NS);
	if (lost.count)
		probe_finding(context, SEVERITY_FAIL, "not-resumed",
			      "These devices did not come back from the suspend: %s.",
			      device_names_end(&lost));
	if (failed)
		probe_finding(context, SEVERITY_FAIL, "not-resumed",
			      "The driver of %s failed to resume it.", failed_device(name));
}

/* Nobody feeds a watchdog meanwhile, and some go on counting. */
static uint32_t choose_seconds(const struct probe_context *context)
{
	double most =
		probe_setting_number(context, WATCHDOG_TIMEOUT_KEY, WATCHDOG_DEFAULT_TIMEOUT) / 2;

	return (uint32_t)fmax(LEAST_SECONDS,
			      fmin(most, probe_setting_number(context, "suspend", 0)));
}

static int run(struct probe_context *context)
{
	auto_strlist struct strlist devices = { 0 };
	uint32_t seconds = choose_seconds(context);
	struct reading before = { 0 }, after;
	char text[64];
	int err;

	machine_value(machine_live(), text, sizeof(text), "/sys/power/state");
	if (!strstr(text, "freeze"))
		return probe_skip(context, "the kernel lacks CONFIG_SUSPEND");
	if (access(RTC "wakealarm", W_OK))
		return probe_skip(context, "no RTC can wake the machine (CONFIG_RTC_DRV_CMOS)");
	if (!alarm_would_wake())
		return probe_skip(context, "in a trial, the RTC's alarm raised no event that would "
					   "wake the machine, so it stays awake");
	devices_survey("/sys", &devices);
	err = set_alarm(seconds, &before);
	if (err)
		return probe_fail(context, "can't set the RTC's alarm: %s", strerror(-err));
	err = write_value("/sys/power/state", "freeze");
	take_reading(&after);
	write_value(RTC "wakealarm", "0");
	if (err)
		return probe_fail(context, "the kernel did not suspend, because of %s: %s",
				  failed_device(text), strerror(-err));
	judge_sleep(context, &before, &after, seconds);
	judge_devices(context, &devices, after.failures > before.failures);
	return 0;
}

static const struct probe suspend = {
	.name = "suspend",
	.summary = "whether the machine suspends to idle and comes back whole",
	.stage = PROBE_LAST,
	.key = "suspend",
	.modules = "rtc_cmos",
	.run = run,
};
PROBE_REGISTER(suspend);
