#include "lib/machine.h"

#include <errno.h>
#include <sched.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static const struct machine *parse(const char *text)
{
	const struct machine *machine = NULL;

	assert_int_equal(machine_parse(text, strlen(text), &machine, NULL), 0);
	return machine;
}

static void assert_value(const struct machine *machine, const char *path, const char *expected)
{
	char value[64];

	assert_int_equal(machine_value(machine, value, sizeof(value), "%s", path), 0);
	assert_string_equal(value, expected);
}

static void assert_cpus(const char *capture, const char *expected)
{
	auto_machine const struct machine *machine = parse(capture);
	auto_cpu_list struct cpu_list cpus = { 0 };
	char text[64];

	assert_int_equal(machine_cpus(machine, &cpus), 0);
	assert_string_equal(cpu_list_format(&cpus, text, sizeof(text)), expected);
}

static void a_file_of_several_lines_keeps_their_order(void **state)
{
	auto_machine const struct machine *machine = parse("/proc/cpuinfo:model name\t: Z: 1\n"
							   "/proc/cmdline:ro\n"
							   "/proc/cpuinfo:model\t\t: 7\n");
	auto_free char *text = NULL;
	char value[16];

	(void)state;
	assert_int_equal(machine_text(machine, &text, "/proc/cpuinfo"), 0);
	assert_string_equal(text, "model name\t: Z: 1\nmodel\t\t: 7");
	assert_int_equal(machine_cpuinfo(machine, "model", value, sizeof(value)), 0);
	assert_string_equal(value, "7");
	assert_int_equal(machine_cpuinfo(machine, "flags", value, sizeof(value)), -ENOENT);
}

static void colons_may_be_in_paths_and_in_values(void **state)
{
	auto_machine const struct machine *machine =
		parse("/sys/class/powercap/intel-rapl:0:1/name:uncore\n"
		      "/sys/devices/pci0000:00/0000:00:02.0/uevent:PCI_SLOT_NAME=0000:00:02.0\n"
		      "/sys/a/state:Mitigation: x/y; z: w\n"
		      "/sys/a/qos:n/a\n"
		      "/proc/cmdline:a/b:c\n");

	(void)state;
	assert_value(machine, "/sys/class/powercap/intel-rapl:0:1/name", "uncore");
	assert_value(machine, "/sys/devices/pci0000:00/0000:00:02.0/uevent",
		     "PCI_SLOT_NAME=0000:00:02.0");
	assert_value(machine, "/sys/a/state", "Mitigation: x/y; z: w");
	assert_value(machine, "/sys/a/qos", "n/a");
	assert_value(machine, "/proc/cmdline", "a/b:c");
}

static void a_paste_gives_what_it_can(void **state)
{
	static const char text[] = "```\r\n"
				   "me@box:~$ grep . */*\r\n"
				   "> state1/name:C1 \r\n"
				   "    ./cpu3/cpuidle/state0/name:POLL\r\n"
				   "\033[35m\033[K/sys/bus/cpu/devices//cpu2/online\033[m:1\r\n"
				   "grep: power: Is a directory\r\n";
	auto_machine const struct machine *machine = NULL;
	struct capture_strays strays;

	(void)state;
	assert_int_equal(machine_parse(text, strlen(text), &machine, &strays), 0);
	assert_value(machine, SYSFS_CPU "/cpu0/cpuidle/state1/name", "C1");
	assert_value(machine, SYSFS_CPU "/cpu3/cpuidle/state0/name", "POLL");
	assert_value(machine, SYSFS_CPU "/cpu2/online", "1");
	assert_int_equal(strays.count, 2);
	assert_int_equal(strays.first, 2);
}

static void what_is_no_capture_is_refused(void **state)
{
	const struct machine *machine = NULL;

	(void)state;
	assert_int_equal(machine_parse("", 0, &machine, NULL), -ENODATA);
	assert_int_equal(machine_parse("model: 7\n", 9, &machine, NULL), -ENODATA);
	assert_int_equal(machine_parse("/sys/a:1\0", 9, &machine, NULL), -EILSEQ);
	assert_null(machine);
}

static void folders_list_each_entry_once_in_natural_order(void **state)
{
	auto_machine const struct machine *machine =
		parse("/sys/x/a10/p:1\n/sys/x/a2/p:1\n/sys/x/a2/q:1\n/sys/x/b:1\n/sys/xy/c:1\n");
	auto_strlist struct strlist names = { 0 }, none = { 0 };

	(void)state;
	assert_int_equal(machine_list(machine, &names, "/sys/x"), 0);
	assert_int_equal(names.count, 3);
	assert_string_equal(names.items[0], "a2");
	assert_string_equal(names.items[1], "a10");
	assert_string_equal(names.items[2], "b");
	assert_int_equal(machine_list(machine, &none, "/sys/z"), -ENOENT);
}

static void registers_are_read_for_each_cpu(void **state)
{
	auto_machine const struct machine *machine =
		parse("/dev/cpu/1/cpuid@0x7.0x1:0x1 0x2 0x3 0xffffffff\n"
		      "/dev/cpu/1/cpuid@0x5.0x0:0x1 0x2\n"
		      "/dev/cpu/1/xcr@0x0:0xe7\n"
		      "/dev/cpu/1/msr@0xe2:0xffffffffffff8400\n");
	struct cpuid_leaf leaf;
	uint64_t value = 0;

	(void)state;
	assert_int_equal(machine_cpuid(machine, 1, 7, 1, &leaf), 0);
	assert_true(leaf.eax == 1 && leaf.ebx == 2 && leaf.ecx == 3 && leaf.edx == UINT32_MAX);
	assert_int_equal(machine_cpuid(machine, 0, 7, 1, &leaf), -ENOENT);
	assert_int_equal(machine_cpuid(machine, 1, 5, 0, &leaf), -EINVAL);
	assert_int_equal(machine_xcr0(machine, 1, &value), 0);
	assert_int_equal(value, 0xe7);
	assert_int_equal(machine_msr(machine, 1, 0xe2, &value), 0);
	assert_int_equal(value, 0xffffffffffff8400);
}

static void online_cpus_are_listed_or_inferred(void **state)
{
	(void)state;
	assert_cpus("online:0-2,5,7-8\ncpu3/x:1\n", "0-2,5,7-8");
	assert_cpus("cpu10/x:1\ncpu2/x:1\ncpu3/online:0\n/dev/cpu/9/msr@0x1:0x1\n", "2,9-10");
	assert_cpus("online:0-4294967295\ncpu1/x:1\n", "1");
}

static void a_long_list_is_cut_with_a_mark(void **state)
{
	auto_cpu_list struct cpu_list cpus = { 0 };
	char text[10];

	(void)state;
	assert_int_equal(cpu_list_parse("3-1", &cpus), -EINVAL);
	assert_int_equal(cpu_list_parse("8,0,2,4,6,10", &cpus), 0);
	assert_string_equal(cpu_list_format(&cpus, text, sizeof(text)), "0,2,4...");
}

static void live_cpuid_agrees_with_the_kernel_and_restores_the_affinity(void **state)
{
	const struct machine *live = machine_live();
	uint32_t cpu = (uint32_t)sched_getcpu();
	cpu_set_t before, after;
	struct cpuid_leaf leaf, beyond;
	char vendor[16];

	(void)state;
	assert_int_equal(sched_getaffinity(0, sizeof(before), &before), 0);
	assert_int_equal(machine_cpuid(live, cpu, 0, 0, &leaf), 0);
	assert_int_equal(machine_cpuid(live, cpu, leaf.eax + 1, 0, &beyond), -ENOENT);
	assert_int_equal(machine_cpuid(live, MACHINE_MAX_CPUS - 1, 0, 0, &beyond), -EINVAL);
	assert_int_equal(sched_getaffinity(0, sizeof(after), &after), 0);
	assert_true(CPU_EQUAL(&before, &after));

	assert_int_equal(machine_cpuinfo(live, "vendor_id", vendor, sizeof(vendor)), 0);
	assert_memory_equal(vendor, &leaf.ebx, 4);
	assert_memory_equal(vendor + 4, &leaf.edx, 4);
	assert_memory_equal(vendor + 8, &leaf.ecx, 4);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_file_of_several_lines_keeps_their_order),
		cmocka_unit_test(colons_may_be_in_paths_and_in_values),
		cmocka_unit_test(a_paste_gives_what_it_can),
		cmocka_unit_test(what_is_no_capture_is_refused),
		cmocka_unit_test(folders_list_each_entry_once_in_natural_order),
		cmocka_unit_test(registers_are_read_for_each_cpu),
		cmocka_unit_test(online_cpus_are_listed_or_inferred),
		cmocka_unit_test(a_long_list_is_cut_with_a_mark),
		cmocka_unit_test(live_cpuid_agrees_with_the_kernel_and_restores_the_affinity),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
