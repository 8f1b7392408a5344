/* Only what is a pure function of text. Tunes are applied in tests/boot/tunes.bats. */
#include "probes/loads/loads.h"
#include "probes/tunes/tunes.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define SIBLINGS(list) SYSFS_CPU "/cpu0/topology/thread_siblings_list:" list "\n"
#define HYBRID_BY_PMU "/sys/devices/cpu_core/cpus:0-3\n/sys/devices/cpu_atom/cpus:4-7\n"
#define CORE_TYPE(cpu, type) \
	"/dev/cpu/" #cpu "/cpuid@0x7.0x0:0x0 0x0 0x0 0x8000\n" \
	"/dev/cpu/" #cpu "/cpuid@0x1a.0x0:" #type "000001 0x0 0x0 0x0\n"

static const struct machine *parse(const char *text)
{
	const struct machine *machine = NULL;

	assert_int_equal(machine_parse(text, strlen(text), &machine, NULL), 0);
	return machine;
}

/* What a parallel load gets, a slash, and what another load gets; or "none". */
static const char *pinned(const char *capture, const char *usable, const char *wanted)
{
	auto_machine const struct machine *machine = parse(capture);
	auto_cpu_list struct cpu_list cpus = { 0 };
	static char text[80];
	char all[32];

	assert_int_equal(cpu_list_parse(usable, &cpus), 0);
	if (pin_narrow(machine, wanted, &cpus))
		return "none";
	cpu_list_format(&cpus, all, sizeof(all));
	assert_int_equal(pin_narrow_to_one(machine, &cpus), 0);
	assert_int_equal(cpus.count, 1);
	snprintf(text, sizeof(text), "%s/%u", all, cpus.ids[0]);
	return text;
}

static void the_one_cpu_is_the_same_with_and_without_smt(void **state)
{
	(void)state;
	assert_string_equal(pinned(SIBLINGS("0-1"), "0-7", NULL), "0-7/2");
	assert_string_equal(pinned(SIBLINGS("0"), "0,2,4,6", NULL), "0,2,4,6/2");
	assert_string_equal(pinned(SIBLINGS("0,256"), "0-511", "all"), "0-511/1");
	assert_string_equal(pinned(SIBLINGS("0"), "0", NULL), "0/0");
}

static void cores_are_chosen_by_kind(void **state)
{
	static const char by_cpuid[] = CORE_TYPE(0, 0x40) CORE_TYPE(1, 0x20) CORE_TYPE(2, 0x20);

	(void)state;
	assert_string_equal(pinned(HYBRID_BY_PMU SIBLINGS("0-1"), "0-7", "P-cores"), "0-3/2");
	assert_string_equal(pinned(HYBRID_BY_PMU, "0-6", "e-cores"), "4-6/4");
	assert_string_equal(pinned(by_cpuid, "0-2", "e-cores"), "1-2/1");
	assert_string_equal(pinned(by_cpuid, "0-2", NULL), "0-2/0");
	assert_string_equal(pinned(SIBLINGS("0"), "0-7", "p-cores"), "none");
}

static void a_list_must_be_there_whole(void **state)
{
	(void)state;
	assert_string_equal(pinned(SIBLINGS("0"), "0-7", "4-5,7"), "4-5,7/4");
	assert_string_equal(pinned(SIBLINGS("0"), "0-7", "7-8"), "none");
	assert_null(pin_check("4-5,7"));
	assert_non_null(pin_check("fast"));
	assert_non_null(pin_check(""));
}

static void jobs_follow_the_cpus_that_are_present(void **state)
{
	auto_machine const struct machine *machine = parse(SYSFS_CPU "/present:0-511\n");

	(void)state;
	assert_int_equal(load_default_jobs(machine, 256, 60000), 512);
	assert_int_equal(load_default_jobs(NULL, 6, 60000), 6);
	/* Two kernels in 256 MiB. */
	assert_int_equal(load_default_jobs(machine, 512, 12), 16);
	assert_int_equal(load_default_jobs(machine, 512, 15), 16);
}

static void a_value_is_known_however_it_is_printed(void **state)
{
	(void)state;
	assert_string_equal(tune_text_chosen("enabled", (char[]){ "always [madvise] never" }),
			    "madvise");
	assert_string_equal(tune_text_chosen("other", (char[]){ "1 (on)" }), "1 (on)");
	assert_string_equal(tune_text_chosen("debug/sched/preempt", (char[]){ "full (lazy) " }),
			    "lazy");
	assert_string_equal(tune_text_feature((char[]){ "AB NO_A B" }, "NO_A"), "NO_A");
	assert_string_equal(tune_text_feature((char[]){ "AB NO_A B" }, "A"), "NO_A");
	assert_string_equal(tune_text_feature((char[]){ "AB NO_A B" }, "NO_B"), "B");
	assert_null(tune_text_feature((char[]){ "AB NO_A B" }, "C"));
	assert_true(tune_text_shows("4096\t131072\t6291456", "4096 131072  6291456"));
	assert_false(tune_text_shows("4096\t131072\t6291456", "4096 131072"));
	assert_true(tune_text_shows("Y", "1"));
	assert_false(tune_text_shows("N", "1"));
	assert_true(tune_text_shows("0x0007", "7"));
	assert_false(tune_text_shows("10", "1"));
	assert_false(tune_text_shows("", "0"));
}

static void mount_options_are_known_too(void **state)
{
	(void)state;
	assert_true(tune_mount_shows("rw,noatime,size=65536k,huge=always",
				     "huge=always,size=64m, noatime"));
	assert_false(tune_mount_shows("rw,relatime", "huge=always"));
	assert_true(tune_mount_shows("rw,relatime", "huge=never"));
	assert_false(tune_mount_shows("rw,huge=advise", "huge=never"));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_one_cpu_is_the_same_with_and_without_smt),
		cmocka_unit_test(cores_are_chosen_by_kind),
		cmocka_unit_test(a_list_must_be_there_whole),
		cmocka_unit_test(jobs_follow_the_cpus_that_are_present),
		cmocka_unit_test(a_value_is_known_however_it_is_printed),
		cmocka_unit_test(mount_options_are_known_too),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
