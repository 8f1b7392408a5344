#include "probes/counters/private.h"
#include "tests/unit/range.h"

#include <linux/perf_event.h>
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <cmocka.h>

#define FORMAT(pmu) \
	"/sys/devices/" pmu "/format/event:config:0-7\n" \
	"/sys/devices/" pmu "/format/umask:config:8-15\n" \
	"/sys/devices/" pmu "/format/any:config:21\n" \
	"/sys/devices/" pmu "/format/cmask:config:24-31\n"
#define ZEN(family, model) \
	"/proc/cpuinfo:vendor_id\t: AuthenticAMD\n" \
	"/proc/cpuinfo:cpu family\t: " #family "\n" \
	"/proc/cpuinfo:model\t\t: " #model "\n" \
	"/sys/devices/cpu/type:4\n" \
	"/sys/devices/cpu/format/event:config:0-7,32-35\n" \
	"/sys/devices/cpu/format/umask:config:8-15\n"

/* Unlike cmocka's own, this refuses a NAN. */
#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-9)

static size_t describe(const char *capture, struct pmu pmus[PMU_MAX])
{
	auto_machine const struct machine *machine = NULL;

	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	return pmu_describe(machine, pmus);
}

static struct pmu_counts uncounted(void)
{
	struct pmu_counts counts;

	perf_read(NULL, &counts);
	return counts;
}

static void skylake_has_scaled_events_and_no_group(void **state)
{
	struct pmu pmus[PMU_MAX];
	const struct pmu_event *events = pmus[0].events;

	(void)state;
	assert_int_equal(
		describe(FORMAT("cpu") "/sys/devices/cpu/type:4\n"
				       "/sys/devices/cpu/events/"
				       "topdown-total-slots:event=0x3c,umask=0x0,any=1\n"
				       "/sys/devices/cpu/events/topdown-total-slots.scale:2\n"
				       "/sys/devices/cpu/events/"
				       "topdown-recovery-bubbles:event=0xd,umask=0x3,cmask=1,any\n",
			 pmus),
		1);
	assert_int_equal(events[PMU_SLOTS].config, 0x20003c);
	assert_near(events[PMU_SLOTS].scale, 2);
	assert_int_equal(events[PMU_RECOVERY].config, 0x120030d);
	assert_true(events[PMU_SLOTS].whole_core && events[PMU_RECOVERY].whole_core);
	assert_false(events[PMU_RECOVERY].grouped);
	assert_false(events[PMU_BACKEND].present);
	assert_int_equal(events[PMU_INSTRUCTIONS].config, PERF_COUNT_HW_INSTRUCTIONS);
	assert_int_equal(events[PMU_ITLB_MISSES + 1].config, 0x10004);
}

static void a_core_has_four_slots_a_cycle_however_many_of_its_threads_are_counted(void **state)
{
	static const char capture[] = "cpu0/topology/thread_siblings_list:0,4\n"
				      "cpu1/topology/thread_siblings_list:1\n";
	const struct cpu_list one = { (uint32_t[]){ 0, 1 }, 2 }, both = { (uint32_t[]){ 0, 4 }, 2 };
	auto_machine const struct machine *machine = NULL;

	(void)state;
	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	assert_near(pmu_core_factor(machine, 0, &one), 2);
	assert_near(pmu_core_factor(machine, 0, &both), 1);
	assert_near(pmu_core_factor(machine, 1, &one), 2);
	assert_near(pmu_core_factor(machine, 0, NULL), 2);
}

static void alder_lake_has_two_pmus(void **state)
{
	struct pmu pmus[PMU_MAX];

	(void)state;
	assert_int_equal(describe(FORMAT("cpu_core") FORMAT(
					  "cpu_atom") "/sys/devices/cpu_core/type:4\n"
						      "/sys/devices/cpu_core/cpus:0-7\n"
						      "/sys/devices/cpu_core/events/"
						      "slots:event=0x00,umask=0x4\n"
						      "/sys/devices/cpu_core/events/"
						      "topdown-retiring:event=0x00,umask=0x80\n"
						      "/sys/devices/cpu_atom/type:10\n"
						      "/sys/devices/cpu_atom/cpus:8-11\n"
						      "/sys/devices/cpu_atom/events/"
						      "topdown-retiring:event=0xc2,umask=0x0\n",
				  pmus),
			 2);
	assert_false(pmus[0].events[PMU_SLOTS].grouped);
	assert_true(pmus[0].events[PMU_RETIRING].grouped);
	assert_int_equal(pmus[0].events[PMU_RETIRING].config, 0x8000);
	assert_false(pmus[1].events[PMU_RETIRING].grouped);
	assert_int_equal(pmus[1].events[PMU_RETIRING].type, 10);
	assert_int_equal(pmus[1].events[PMU_INSTRUCTIONS].config, 0xa00000001);
	assert_int_equal(pmus[1].cpus.count, 4);
	cpu_list_free(&pmus[0].cpus);
	cpu_list_free(&pmus[1].cpus);
}

static void topdown_on_amd_starts_with_zen_4(void **state)
{
	struct pmu pmus[PMU_MAX];

	(void)state;
	describe(ZEN(25, 97), pmus);
	assert_int_equal(pmus[0].events[PMU_BACKEND].config, 0x100001ea0);
	assert_near(pmus[0].events[PMU_SLOTS].scale, 6);
	describe(ZEN(26, 68), pmus);
	assert_near(pmus[0].events[PMU_SLOTS].scale, 8);
	describe(ZEN(25, 33), pmus);
	assert_false(pmus[0].events[PMU_SLOTS].present);
	assert_true(pmus[0].events[PMU_CYCLES].present);
}

static void with_no_pmu_nothing_is_zero(void **state)
{
	struct pmu_counts counts = uncounted();
	struct pmu_summary summary;
	struct pmu pmus[PMU_MAX];

	(void)state;
	assert_int_equal(describe("/sys/devices/software/type:1\n", pmus), 0);
	for (size_t pmu_count = 0; pmu_count < 2; pmu_count++) {
		pmu_summarise(&counts, pmu_count, &summary);
		for (size_t i = 0; i < PMU_PLAIN_COUNTS; i++)
			assert_true(isnan(summary.plain[i]));
		assert_true(isnan(summary.topdown.retiring) && isnan(summary.e_core_share));
	}
}

static void older_cpus_derive_two_of_the_four_shares(void **state)
{
	struct pmu_counts counts = uncounted();
	struct pmu_summary summary;

	(void)state;
	counts.of[PMU_CYCLES] = 250;
	counts.of[PMU_SLOTS] = 1000;
	counts.of[PMU_RETIRING] = 400;
	counts.of[PMU_ISSUED] = 450;
	counts.of[PMU_RECOVERY] = 20;
	counts.of[PMU_FRONTEND] = 200;
	pmu_summarise(&counts, 1, &summary);
	assert_near(summary.topdown.retiring, 0.4);
	assert_near(summary.topdown.bad, 0.07);
	assert_near(summary.topdown.frontend, 0.2);
	assert_near(summary.topdown.backend, 0.33);
}

static void a_hybrid_cpu_adds_up_the_pmus_that_worked(void **state)
{
	struct pmu_counts counts[2] = { uncounted(), uncounted() };
	struct pmu_summary summary;

	(void)state;
	for (size_t i = PMU_RETIRING; i <= PMU_BAD_SPECULATION; i++)
		counts[0].of[i] = counts[1].of[i] = 100;
	counts[1].of[PMU_BACKEND] = 300;
	counts[0].of[PMU_CYCLES] = 300;
	counts[0].of[PMU_ICACHE_MISSES] = 5;
	counts[1].of[PMU_CYCLES] = 0;
	pmu_summarise(counts, 2, &summary);
	assert_near(summary.plain[PMU_ICACHE_MISSES], 5);
	assert_near(summary.topdown.backend, 0.25);

	counts[1].of[PMU_CYCLES] = 100;
	pmu_summarise(counts, 2, &summary);
	assert_near(summary.plain[PMU_CYCLES], 400);
	assert_true(isnan(summary.plain[PMU_ICACHE_MISSES]));
	assert_near(summary.topdown.backend, 0.4);
	assert_near(summary.e_core_share, 0.25);
}

static void a_multiplexed_count_is_scaled(void **state)
{
	(void)state;
	assert_near(perf_scale(&(struct perf_reading){ 10, 900, 25 }, 100), 40);
	assert_near(perf_scale(&(struct perf_reading){ 10, 900, 100 }, 100), 10);
	assert_near(perf_scale(&(struct perf_reading){ 0, 900, 0 }, 0), 0);
	assert_true(isnan(perf_scale(&(struct perf_reading){ 0, 900, 0 }, 100)));
}

static void fault_in_a_child(size_t pages)
{
	pid_t child = fork();

	if (child == 0) {
		for (size_t i = 0; i < pages; i++)
			*(volatile char *)mmap(NULL, 1, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1,
					       0) = 1;
		_exit(0);
	}
	assert_int_equal(waitpid(child, NULL, 0), child);
}

/* Page faults stand in for the hardware's events, so that this runs in a virtual machine too. */
static void children_are_counted_while_it_is_on(void **state)
{
	const struct pmu_event faults = { .present = true,
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_PAGE_FAULTS,
					  .scale = 1 };
	struct pmu pmu = { .events = { [PMU_INSTRUCTIONS] = faults, faults } };
	struct perf *perf = perf_open(&pmu, NULL);
	struct pmu_counts counts;

	(void)state;
	if (!perf)
		skip();
	fault_in_a_child(3000);
	perf_switch(perf, true);
	fault_in_a_child(1000);
	perf_switch(perf, false);
	fault_in_a_child(3000);
	perf_read(perf, &counts);
	perf_close(perf);
	assert_between(counts.of[PMU_INSTRUCTIONS], 1000, 1500);
	assert_false(counts.of[PMU_INSTRUCTIONS + 1] > 500);
	assert_true(isnan(counts.of[PMU_CYCLES]));
}

static void a_pmu_counts_only_on_its_own_cpus(void **state)
{
	const struct pmu_event faults = { .present = true,
					  .type = PERF_TYPE_SOFTWARE,
					  .config = PERF_COUNT_SW_PAGE_FAULTS,
					  .scale = 1 };
	struct pmu pmu = { .events = {
				   [PMU_INSTRUCTIONS] = faults, [PMU_SLOTS] = faults, faults } };
	auto_cpu_list struct cpu_list online = { 0 };
	uint32_t absent = MACHINE_MAX_CPUS - 1;
	struct pmu_counts counts;
	struct perf *perf;

	(void)state;
	pmu.events[PMU_RETIRING].grouped = true;
	assert_int_equal(machine_cpus(machine_live(), &online), 0);
	perf = perf_open(&pmu, &online);
	if (!perf)
		skip();
	perf_switch(perf, true);
	fault_in_a_child(1000);
	perf_switch(perf, false);
	perf_read(perf, &counts);
	perf_close(perf);
	assert_true(counts.of[PMU_INSTRUCTIONS] >= 1000);
	assert_true(counts.of[PMU_RETIRING] >= 1000);

	pmu.cpus = (struct cpu_list){ &absent, 1 };
	assert_null(perf_open(&pmu, &online));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(skylake_has_scaled_events_and_no_group),
		cmocka_unit_test(
			a_core_has_four_slots_a_cycle_however_many_of_its_threads_are_counted),
		cmocka_unit_test(alder_lake_has_two_pmus),
		cmocka_unit_test(topdown_on_amd_starts_with_zen_4),
		cmocka_unit_test(with_no_pmu_nothing_is_zero),
		cmocka_unit_test(older_cpus_derive_two_of_the_four_shares),
		cmocka_unit_test(a_hybrid_cpu_adds_up_the_pmus_that_worked),
		cmocka_unit_test(a_multiplexed_count_is_scaled),
		cmocka_unit_test(children_are_counted_while_it_is_on),
		cmocka_unit_test(a_pmu_counts_only_on_its_own_cpus),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
