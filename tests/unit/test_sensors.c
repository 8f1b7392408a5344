#include "lib/clock.h"
#include "probes/counters/private.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define RAPL(zone, name, energy) \
	"/sys/class/powercap/intel-rapl:" #zone "/name:" name "\n" \
	"/sys/class/powercap/intel-rapl:" #zone "/energy_uj:" #energy "\n" \
	"/sys/class/powercap/intel-rapl:" #zone "/max_energy_range_uj:1000\n"
#define CLOCKS(cpu, aperf, mperf, tsc) \
	"/dev/cpu/" #cpu "/msr@0xe8:" #aperf "\n" \
	"/dev/cpu/" #cpu "/msr@0xe7:" #mperf "\n" \
	"/dev/cpu/" #cpu "/msr@0x10:" #tsc "\n"
#define THROTTLES(cpu, core, package) \
	SYSFS_CPU "/cpu" #cpu "/thermal_throttle/core_throttle_count:" #core "\n" SYSFS_CPU \
		  "/cpu" #cpu "/thermal_throttle/package_throttle_count:" #package "\n"
#define HWMON(device, name, input, value) \
	"/sys/class/hwmon/hwmon" #device "/name:" name "\n" \
	"/sys/class/hwmon/hwmon" #device "/" input ":" #value "\n"

static const struct machine *parse(const char *text)
{
	const struct machine *machine = NULL;

	assert_int_equal(machine_parse(text, strlen(text), &machine, NULL), 0);
	return machine;
}

/* One second on CPUs 1 and 2. middle may be NULL. Returns whether it was throttled. */
static bool watch(const char *before, const char *middle, const char *after,
		  struct sensor_summary *summary)
{
	auto_machine const struct machine *first = parse(before);
	auto_machine const struct machine *between = middle ? parse(middle) : NULL;
	auto_machine const struct machine *last = parse(after);
	const struct cpu_list cpus = { (uint32_t[]){ 1, 2 }, 2 };
	struct sensors sensors;
	bool throttled;

	assert_int_equal(sensors_init(&sensors, &cpus, false), 0);
	sensors_start(&sensors, first, NS_PER_S);
	if (between)
		sensors_poll(&sensors, between);
	throttled = sensors_stop(&sensors, last, 2 * NS_PER_S);
	sensors_summarise(&sensors, summary);
	sensors_free(&sensors);
	return throttled;
}

static void system_time_is_that_of_the_loads_cpus(void **state)
{
	struct sensor_summary summary;

	(void)state;
	watch("/proc/stat:cpu  9 9 9 9 9 9 9 0\n/proc/stat:cpu0 0 0 0 0 0 0 0 0\n"
	      "/proc/stat:cpu1 10 0 10 500 0 0 0 0\n/proc/stat:ctxt 1000\n",
	      NULL,
	      "/proc/stat:cpu  99 9 9 9 9 9 9 0\n/proc/stat:cpu0 90 0 0 0 0 0 0 0\n"
	      "/proc/stat:cpu1 15 5 30 560 7 4 6 9\n/proc/stat:ctxt 1250\n",
	      &summary);
	assert_true(summary.system_share == 0.75);
	assert_true(summary.switches == 250);
}

static void frequency_leaves_idle_time_out(void **state)
{
	struct sensor_summary summary;

	(void)state;
	/* A 2 GHz TSC. One CPU is busy for the whole second at 3 GHz, one for half of it at 1.5. */
	watch(CLOCKS(1, 5, 5, 5) CLOCKS(2, 0, 0, 5), NULL,
	      CLOCKS(1, 3000000005, 2000000005, 2000000005)
		      CLOCKS(2, 750000000, 1000000000, 2000000005),
	      &summary);
	assert_true(fabs(summary.mhz - 2500) < 1e-6);
}

static void energy_survives_wrapping_and_counts_each_package_once(void **state)
{
	struct sensor_summary summary;

	(void)state;
	watch(RAPL(0, "package-0", 900) RAPL(1, "psys", 0) RAPL(2, "package-1", 0),
	      RAPL(0, "package-0", 700) RAPL(1, "psys", 500) RAPL(2, "package-1", 10),
	      RAPL(0, "package-0", 100) RAPL(1, "psys", 900) RAPL(2, "package-1", 30), &summary);
	assert_true(summary.microjoules == 800 + 400 + 30);
}

static void temperature_is_the_peak_of_the_cpus_own_sensors(void **state)
{
	struct sensor_summary summary;

	(void)state;
	watch("/proc/cmdline:ro\n", HWMON(1, "coretemp", "temp2_input", 71500),
	      HWMON(0, "nvme", "temp1_input", 90000) HWMON(1, "coretemp", "temp1_input", 60000)
		      HWMON(2, "coretemp", "temp1_crit", 100000),
	      &summary);
	assert_true(summary.celsius == 71.5);
	watch("/proc/cmdline:ro\n", NULL,
	      "/sys/class/thermal/thermal_zone3/type:x86_pkg_temp\n"
	      "/sys/class/thermal/thermal_zone3/temp:48000\n",
	      &summary);
	assert_true(summary.celsius == 48);
}

static void only_new_throttling_flags_a_run(void **state)
{
	static const char before[] = THROTTLES(0, 0, 0) THROTTLES(1, 7, 9) THROTTLES(2, 0, 9);
	struct sensor_summary summary;

	(void)state;
	assert_false(watch(before, NULL, THROTTLES(0, 5, 0) THROTTLES(1, 7, 9) THROTTLES(2, 0, 9),
			   &summary));
	assert_true(summary.throttles == 0);
	assert_true(watch(before, NULL, THROTTLES(1, 7, 11) THROTTLES(2, 1, 11), &summary));
	assert_true(summary.throttles == 3);
}

static void what_cannot_be_read_is_absent(void **state)
{
	struct sensor_summary summary;

	(void)state;
	assert_false(watch(CLOCKS(1, 0, 0, 0) CLOCKS(2, 0, 0, 0), NULL,
			   CLOCKS(1, 0, 0, 9) CLOCKS(2, 0, 0, 9), &summary));
	assert_true(isnan(summary.system_share) && isnan(summary.switches) && isnan(summary.mhz));
	assert_true(isnan(summary.microjoules) && isnan(summary.celsius) &&
		    isnan(summary.throttles));
}

static void a_power_limit_flags_a_run_too(void **state)
{
	struct sensor_summary summary;

	(void)state;
	assert_true(watch(THROTTLES(1, 0, 0) "/dev/cpu/1/msr@0x613:5\n", NULL,
			  THROTTLES(1, 0, 0) "/dev/cpu/1/msr@0x613:9\n", &summary));
	assert_false(watch(THROTTLES(1, 0, 0) "/dev/cpu/1/msr@0x613:9\n", NULL,
			   THROTTLES(1, 0, 0) "/dev/cpu/1/msr@0x613:9\n", &summary));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(system_time_is_that_of_the_loads_cpus),
		cmocka_unit_test(frequency_leaves_idle_time_out),
		cmocka_unit_test(energy_survives_wrapping_and_counts_each_package_once),
		cmocka_unit_test(temperature_is_the_peak_of_the_cpus_own_sensors),
		cmocka_unit_test(only_new_throttling_flags_a_run),
		cmocka_unit_test(a_power_limit_flags_a_run_too),
		cmocka_unit_test(what_cannot_be_read_is_absent),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
