#include "host/kernel/kernel.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static struct scan_result scan_of(const char *kernel_needs, const char *module_needs)
{
	struct scan_result scan = { .format = "bzImage" };

	feature_set_parse(&scan.kernel_needs, kernel_needs);
	scan.needs = scan.kernel_needs;
	feature_set_parse(&scan.needs, module_needs);
	for (EACH_FEATURE(feature, scan.needs))
		scan.evidence[feature] =
			(struct scan_evidence){ 10 + feature, 5, .mnemonic = "op" };
	return scan;
}

static struct cpu cpu_of(const char *march)
{
	struct cpu cpu;

	assert_int_equal(cpu_open(march, &cpu), 0);
	return cpu;
}

static void assert_verdict(struct scan_result scan, struct cpu cpu, enum check_verdict verdict,
			   const char *missing)
{
	auto_check_result struct check_result judgement = { 0 };
	struct feature_text names;

	judge(&scan, &cpu, &judgement);
	assert_string_equal(check_verdict_name(judgement.verdict), check_verdict_name(verdict));
	assert_string_equal(feature_set_format(judgement.missing, &names), missing);
	assert_int_equal(judgement.reason != NULL, verdict != CHECK_RUNS);
}

static void only_lzcnt_misbehaves(void **state)
{
	(void)state;
	assert_verdict(scan_of("lzcnt", ""), cpu_of("nehalem"), CHECK_MISBEHAVES, "lzcnt");
	assert_verdict(scan_of("lzcnt movbe", ""), cpu_of("atom"), CHECK_MISBEHAVES, "lzcnt");
	assert_verdict(scan_of("lzcnt movbe", ""), cpu_of("core2"), CHECK_FAULTS, "lzcnt movbe");
}

static void a_feature_outside_the_levels_counts(void **state)
{
	(void)state;
	assert_verdict(scan_of("bmi1 tbm", ""), cpu_of("znver5"), CHECK_FAULTS, "tbm");
	assert_verdict(scan_of("apx", ""), cpu_of("pantherlake"), CHECK_FAULTS, "apx");
	assert_verdict(scan_of("apx", ""), cpu_of("diamondrapids"), CHECK_RUNS, "");
}

static void hints_are_not_missed(void **state)
{
	(void)state;
	assert_verdict(scan_of("bmi2 prefetchw", ""), cpu_of("haswell"), CHECK_RUNS, "");
}

static void what_the_cpu_leaves_open_is_unknown(void **state)
{
	struct cpu cpu = cpu_of("icelake-server");

	(void)state;
	feature_set_add(&cpu.processor.unknown, FEATURE_APX);
	assert_verdict(scan_of("apx", ""), cpu, CHECK_UNKNOWN, "");
	assert_verdict(scan_of("apx tbm", ""), cpu, CHECK_FAULTS, "tbm");
	assert_verdict(scan_of("bmi2", ""), cpu, CHECK_RUNS, "");
}

static void a_scan_that_cant_tell_is_unknown(void **state)
{
	struct scan_result scan = scan_of("", "");
	char why[] = "its payload can't be unpacked";

	(void)state;
	scan.unknown = why;
	assert_verdict(scan, cpu_of("znver5"), CHECK_UNKNOWN, "");
}

static void leaked_vectors_fault_on_any_cpu(void **state)
{
	struct scan_result scan = scan_of("avx", "");

	(void)state;
	scan.vector_leak = scan.evidence[FEATURE_AVX];
	assert_verdict(scan, cpu_of("znver5"), CHECK_FAULTS, "");
}

static void a_module_alone_is_told_from_the_kernel(void **state)
{
	struct scan_result scan = scan_of("movbe", "bmi2");
	struct cpu atom = cpu_of("silvermont"), core2 = cpu_of("core2");
	auto_check_result struct check_result judgement = { 0 };

	(void)state;
	judge(&scan, &atom, &judgement);
	assert_true(judgement.modules_only);
	assert_string_equal(judgement.fix,
			    "rebuild the modules with -march=x86-64-v2 or -march=silvermont");
	check_result_free(&judgement);
	judge(&scan, &core2, &judgement);
	assert_false(judgement.modules_only);
}

static void every_march_row_is_well_formed(void **state)
{
	(void)state;
	for (const struct march *march = march_table; march->name; march++) {
		struct feature_set adds = { 0 };
		unsigned int drops = 0;

		for (const char *at = march->adds; (at = strchr(at, '-')); at++)
			drops++;
		assert_int_equal(feature_set_parse(&adds, march->adds), drops);
		assert_ptr_equal(march_find(march->name), march);
		assert_true(feature_set_level_met(march_features(march)) >= 1);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(only_lzcnt_misbehaves),
		cmocka_unit_test(a_feature_outside_the_levels_counts),
		cmocka_unit_test(hints_are_not_missed),
		cmocka_unit_test(what_the_cpu_leaves_open_is_unknown),
		cmocka_unit_test(a_scan_that_cant_tell_is_unknown),
		cmocka_unit_test(leaked_vectors_fault_on_any_cpu),
		cmocka_unit_test(a_module_alone_is_told_from_the_kernel),
		cmocka_unit_test(every_march_row_is_well_formed),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
