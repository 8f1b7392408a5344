/* The parts of the idle probe that only a sweep, or a machine with secrets, would show. */
#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/clock.h"
#include "lib/io.h"
#include "probes/idle/idle.h"
#include "tests/unit/range.h"

#include <errno.h>
#include <ftw.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/stat.h>

#include <cmocka.h>

#define ALDER_LAKE \
	"/proc/cpuinfo:vendor_id : GenuineIntel\n/proc/cpuinfo:cpu family : 6\n" \
	"/proc/cpuinfo:model : 154\n"
#define GPU \
	"/sys/bus/pci/devices/0000:00:02.0/uevent:PCI_CLASS=30000\n" \
	"/sys/bus/pci/devices/0000:00:02.0/uevent:PCI_ID=8086:46A6\n"
#define STICK "/sys/bus/usb/devices/2-1:1.0/bInterfaceClass:08\n"

static const struct idle_demands no_demands = { NULL, NULL, NAN, NAN, NAN };

static const struct machine *parse(const char *text)
{
	const struct machine *machine = NULL;

	assert_int_equal(machine_parse(text, strlen(text), &machine, NULL), 0);
	return machine;
}

/* Each CPU is a package that draws 8 W and stays in PC3, while its core is in C7. */
static const struct machine *stuck_in_pc3(unsigned int cpus, unsigned int seconds, const char *more)
{
	auto_free char *text = xasprintf(ALDER_LAKE "/proc/uptime:%u\n%s", seconds, more);

	for (unsigned int cpu = 0; cpu < cpus; cpu++) {
		xappend(&text, "cpu%u/topology/physical_package_id:%u\n", cpu, cpu);
		xappend(&text, "cpu%u/cpuidle/state0/desc:MWAIT 0x60\n", cpu);
		xappend(&text, "cpu%u/cpuidle/state0/time:%u\n", cpu, seconds * 990000);
		xappend(&text, CAPTURE_MSR ":%u\n", cpu, 0x10, seconds * 100);
		xappend(&text, CAPTURE_MSR ":%u\n", cpu, 0x3fd, seconds);
		xappend(&text, CAPTURE_MSR ":%u\n", cpu, 0x3fe, seconds * 95);
		xappend(&text, CAPTURE_MSR ":%u\n", cpu, 0x3f8, seconds * 90);
		xappend(&text, CAPTURE_MSR ":0\n", cpu, 0x3f9);
		xappend(&text, CAPTURE_MSR ":0xa0e03\n", cpu, 0x606);
		xappend(&text, CAPTURE_MSR ":%u\n", cpu, 0x611, seconds * 8 << 14);
	}
	return parse(text);
}

static void study_slot(struct idle_study *study, unsigned int cpus, const char *more,
		       const struct idle_demands *demands)
{
	auto_machine const struct machine *before = stuck_in_pc3(cpus, 1, more);
	auto_machine const struct machine *after = stuck_in_pc3(cpus, 11, more);

	study->in_sweep = true;
	assert_int_equal(setup_read(after, &study->setup), 0);
	assert_int_equal(study_compare(study, before, after), 0);
	study_judge(study, demands);
}

static void assert_finding(const struct idle_study *study, size_t index, const char *id,
			   enum probe_severity severity, const char *part)
{
	assert_true(index < study->finding_count);
	assert_string_equal(study->findings[index].id, id);
	assert_int_equal(study->findings[index].severity, severity);
	assert_non_null(strstr(study->findings[index].message, part));
}

static void a_shallow_package_fails_a_sweep_when_nothing_explains_it(void **state)
{
	CLEANUP(study_free) struct idle_study study = { 0 };

	(void)state;
	study_slot(&study, 1, "", &no_demands);
	assert_finding(&study, 0, "shallow-package", SEVERITY_FAIL, "Every device has a driver");
	assert_int_equal(study.core_verdict, IDLE_PASS);
	assert_int_equal(study.package_verdict, IDLE_FAIL);
}

static void a_driverless_device_or_a_usb_store_makes_it_a_warning_and_lifts_no_demand(void **state)
{
	const struct idle_demands demands = { NULL, NULL, 0.9, 0.5, 3 };
	CLEANUP(study_free) struct idle_study gpu = { 0 }, stick = { 0 };

	(void)state;
	study_slot(&gpu, 1, GPU, &demands);
	assert_int_equal(gpu.finding_count, 3);
	assert_finding(&gpu, 0, "shallow-package", SEVERITY_WARN, "0000:00:02.0 (display");
	assert_finding(&gpu, 1, "demand-missed", SEVERITY_FAIL, "at least 50%");
	assert_finding(&gpu, 2, "demand-missed", SEVERITY_FAIL, "it was 8.00 W");
	assert_int_equal(gpu.verdict, IDLE_FAIL);
	study_slot(&stick, 1, STICK, &no_demands);
	assert_finding(&stick, 0, "shallow-package", SEVERITY_WARN, "USB disk at 2-1:1.0");
}

static void a_limit_that_a_variant_sets_fails_no_sweep(void **state)
{
	CLEANUP(study_free) struct idle_study study = { 0 }, ticking = { 0 };

	(void)state;
	study_slot(&study, 1, "/proc/cmdline:idle=poll\n", &no_demands);
	assert_int_equal(study.finding_count, 1);
	assert_finding(&study, 0, "cmdline-limit", SEVERITY_WARN, "idle=poll");
	study_slot(&ticking, 1, "/proc/cmdline:nohz=off\n", &no_demands);
	assert_finding(&ticking, 1, "shallow-package", SEVERITY_WARN, "in PC3 for 90.0%");
}

static void a_limit_of_the_firmware_fails_no_sweep(void **state)
{
	auto_machine const struct machine *machine =
		parse(ALDER_LAKE "current_driver:intel_idle\nstate0/name:C3_ACPI\n"
				 "state0/desc:ACPI FFH MWAIT 0x40\n");
	CLEANUP(study_free) struct idle_study study = { .in_sweep = true };

	(void)state;
	assert_int_equal(setup_read(machine, &study.setup), 0);
	assert_int_equal(study_compare(&study, NULL, machine), 0);
	study_judge(&study, &no_demands);
	assert_finding(&study, 0, "acpi-fallback", SEVERITY_WARN, "the fallback is shallower");
	assert_true(study.findings[0].of_machine);
}

static void busy_processes_and_wakeup_sources_are_named(void **state)
{
	auto_machine const struct machine *first =
		parse("/proc/5000007/stat:7 (a) b) S 1 1 1 0 -1 0 9 9 9 9 100 100 0\n"
		      "/proc/5000008/stat:8 (calm) S 1 1 1 0 -1 0 9 9 9 9 5000 0 0\n"
		      "/sys/firmware/acpi/interrupts/gpe6E:  100  EN enabled\n");
	auto_machine const struct machine *second = parse(
		"/proc/5000007/stat:7 (a) b) S 1 1 1 0 -1 0 9 9 9 9 130 120 0\n"
		"/proc/5000008/stat:8 (calm) S 1 1 1 0 -1 0 99 9 9 9 5001 0 0\n"
		"/proc/5000009/stat:9 (new) R 1 1 1 0 -1 0 9 9 9 9 900 0 0\n"
		"/sys/class/wakeup/wakeup1/name:lid\n/sys/class/wakeup/wakeup1/event_count:1\n"
		"/sys/firmware/acpi/interrupts/gpe6E: 2100  EN enabled\n");
	CLEANUP(activity_free) struct activity before = { 0 }, after = { 0 };
	CLEANUP(setup_free) struct idle_setup setup = { 0 };
	auto_free char *processes = NULL, *sources = NULL;

	(void)state;
	activity_read(first, &before);
	activity_read(second, &after);
	activity_blame(&before, &after, 10, &setup);
	processes = xjoin(&setup.blockers[BLOCKER_PROCESS], "; ");
	sources = xjoin(&setup.blockers[BLOCKER_WAKEUP], "; ");
	assert_string_equal(
		processes,
		"new (process 5000009, 90% of a CPU); a) b (process 5000007, 5% of a CPU)");
	assert_string_equal(sources, "gpe6E (200 a second)");
}

static void collect(struct probe_context *context, const struct record *record)
{
	xappend(context->data, "%s\n", record->text);
}

static void records_hold_the_metrics_and_stay_small(void **state)
{
	CLEANUP(study_free) struct idle_study study = { 0 };
	auto_free char *records = NULL;
	struct probe_context context = { .step = "idle", .emit = collect, .data = &records };

	(void)state;
	study_slot(&study, 256, GPU, &no_demands);
	study_emit(&context, &study, &(struct quiet){ 0 });
	assert_non_null(
		strstr(records, "name=idle-power unit=W better=lower value=2048 role=idle"));
	assert_non_null(strstr(records, " better=higher value=96 role=idle"));
	assert_non_null(strstr(records, "idle_package id=0 c3=0.9 c6=0 watts=8\n"));
	assert_between(strlen(records), 1, 4 * KIB);
}

static void the_timer_sweep_has_a_sleep_for_each_enabled_state(void **state)
{
	static const uint32_t expected[] = { 10,   30,	 100,	300,   550,   650,
					     1000, 3000, 10000, 30000, 100000 };
	static const int64_t residencies[] = { 0, 4, 500, 600, 620, 700 };
	struct idle_setup setup = { .state_count = ARRAY_SIZE(residencies) };
	uint32_t lengths[TIMER_MAX_STEPS];

	(void)state;
	for (size_t i = 0; i < setup.state_count; i++)
		setup.states[i] =
			(struct idle_state){ .residency = residencies[i], .enabled = i != 4 };
	assert_int_equal(timers_plan(&setup, lengths), ARRAY_SIZE(expected));
	assert_memory_equal(lengths, expected, sizeof(expected));
}

static void put(const char *root, const char *name, const char *value)
{
	auto_free char *path = xasprintf("%s/%s", root, name);
	auto_fclose FILE *file = NULL;

	for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0700);
	}
	file = fopen(path, "w");
	assert_non_null(file);
	fputs(value, file);
}

/* Unlike sysfs, a file keeps the end of a longer value. */
static void assert_starts(const char *root, const char *name, const char *expected)
{
	auto_free char *path = xasprintf("%s/%s", root, name);
	char value[16];

	assert_int_equal(read_value(path, value, strlen(expected) + 1), 0);
	assert_string_equal(value, expected);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
	(void)status, (void)kind, (void)place;
	return remove(path);
}

static void devices_sleep_for_the_window_and_are_put_back(void **state)
{
	static const char awake[] = "bus/pci/devices/0000:00:02.0/power/control";
	static const char asleep[] = "bus/usb/devices/1-1/power/control";
	static const char display[] = "class/graphics/fb0/blank";
	char root[] = "/tmp/bootvet-sysfs-XXXXXX";
	struct quiet quiet;
	uint64_t start;

	(void)state;
	assert_non_null(mkdtemp(root));
	put(root, awake, "on\n");
	put(root, asleep, "auto\n");
	put(root, display, "");
	quiet_begin(root, &quiet);
	assert_true(quiet.devices == 1 && quiet.displays == 1);
	assert_starts(root, awake, "auto");
	assert_starts(root, display, "4");
	put(root, "bus/pci/devices/0000:00:02.0/power/runtime_status", "active\n");
	put(root, "bus/pci/devices/0000:00:02.0/power/autosuspend_delay_ms", "300\n");
	start = now_ns();
	quiet_wait(root, 600);
	assert_between(1e3 * seconds_since(start), 300, 300000);
	quiet_end(&quiet);
	assert_starts(root, awake, "on");
	assert_starts(root, asleep, "auto");
	assert_starts(root, display, "0");
	assert_int_equal(nftw(root, remove_entry, 8, FTW_DEPTH), 0);
}

static char *capture_of(const struct machine *machine)
{
	CLEANUP(recording_free) struct recording recording = { 0 };
	char *text = NULL;
	size_t size = 0;
	FILE *out = open_memstream(&text, &size);

	assert_int_equal(record_machine(machine, &recording), 0);
	recording_print(out, &recording);
	fclose(out);
	return text;
}

static void a_capture_holds_nothing_private(void **state)
{
	static const char *const secrets[] = {
		"f702f4c0", "lab7", "192.0.2", "a0cec8", "5e21a1", "SN123",
	};
	auto_machine const struct machine *machine = stuck_in_pc3(
		1, 1,
		"/proc/cmdline:root=UUID=f702f4c0-a1aa lab7 ip=192.0.2.7 idle=halt x=\"a "
		"idle=lab7\"\n"
		"/proc/sys/kernel/osrelease:6.12.3-lab7\n"
		"/proc/cpuinfo:serial : SN123\n"
		"/proc/interrupts: 130:  12345678  PCI-MSI  0-edge  enxa0cec8123456-rx-0\n"
		"/dev/cpu/0/cpuid@0x0.0x0:4 0x756e6547 0x6c65746e 0x49656e69\n"
		"/dev/cpu/0/cpuid@0x1.0x0:0x906a3 0 8 0\n/dev/cpu/0/cpuid@0x2.0x0:0 0 0 0\n"
		"/dev/cpu/0/cpuid@0x3.0x0:0 0 0x5e21a1 0\n/dev/cpu/0/cpuid@0x4.0x0:7 0 0 0\n" GPU
		"/sys/bus/pci/devices/0000:00:02.0/uevent:SERIAL=SN123\n");
	auto_free char *text = capture_of(machine);

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(secrets); i++)
		assert_null(strstr(text, secrets[i]));
	assert_non_null(strstr(text, "/proc/cmdline:idle=halt\n"));
	assert_non_null(strstr(text, "osrelease:6.12.3\n"));
	assert_non_null(strstr(text, " 130:  12345678  PCI-MSI  0-edge  enxxxxxxxxxxxxx-rx-0\n"));
	assert_non_null(strstr(text, "cpuid@0x4.0x0:0x00000007 "));
}

static void two_captures_keep_all_that_the_arithmetic_needs(void **state)
{
	auto_machine const struct machine *first = stuck_in_pc3(2, 1, GPU);
	auto_machine const struct machine *second = stuck_in_pc3(2, 11, GPU);
	auto_free char *first_text = capture_of(first), *second_text = capture_of(second);
	auto_machine const struct machine *before = parse(first_text), *after = parse(second_text);
	CLEANUP(study_free) struct idle_study study = { 0 };

	(void)state;
	assert_int_equal(setup_read(after, &study.setup), 0);
	assert_int_equal(study_compare(&study, before, after), 0);
	assert_true(study.window.watts[ENERGY_PACKAGE] == 16);
	assert_true(fabs(study.window.groups[CORE_ANY].deep - 0.96) < 1e-9);
	assert_true(fabs(study.window.packages[1].residency[COUNTER_PC3] - 0.9) < 1e-9);
	assert_int_equal(study.setup.driverless.count, 1);
}

static void the_kernels_pmu_stands_in_for_the_msr_driver(void **state)
{
	CLEANUP(silicon_close) struct silicon_source source = { 0 };
	CLEANUP(setup_free) struct idle_setup setup = { 0 };
	struct silicon_counts before, after;

	(void)state;
	assert_int_equal(setup_read(machine_live(), &setup), 0);
	setup.msrs_faked = false;
	setup.msr_error = -ENOENT;
	silicon_open(machine_live(), &setup, &source);
	if (!source.events) {
		print_message("# this user can't open the msr PMU\n");
		skip();
	}
	silicon_read_cpu(machine_live(), &setup, &source, 0, &before);
	usleep(10000);
	silicon_read_cpu(machine_live(), &setup, &source, 0, &after);
	/* No TSC is slower than 100 MHz. */
	assert_true(silicon_advance(&before, &after, COUNTER_TSC) > 1e6);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_shallow_package_fails_a_sweep_when_nothing_explains_it),
		cmocka_unit_test(
			a_driverless_device_or_a_usb_store_makes_it_a_warning_and_lifts_no_demand),
		cmocka_unit_test(a_limit_that_a_variant_sets_fails_no_sweep),
		cmocka_unit_test(a_limit_of_the_firmware_fails_no_sweep),
		cmocka_unit_test(busy_processes_and_wakeup_sources_are_named),
		cmocka_unit_test(records_hold_the_metrics_and_stay_small),
		cmocka_unit_test(the_timer_sweep_has_a_sleep_for_each_enabled_state),
		cmocka_unit_test(devices_sleep_for_the_window_and_are_put_back),
		cmocka_unit_test(a_capture_holds_nothing_private),
		cmocka_unit_test(two_captures_keep_all_that_the_arithmetic_needs),
		cmocka_unit_test(the_kernels_pmu_stands_in_for_the_msr_driver),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
