#include "host/base/base.h"
#include "probes/cpu/cpu.h"
#include "probes/cpu/private.h"

#include <errno.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/user.h>
#include <sys/wait.h>

#include <cmocka.h>

#define WITH_BMI2 0x128
#define WITHOUT_BMI2 0x28

static void keep(struct probe_context *context, const struct record *record)
{
	xadd(context->data, record->text);
}

/* Three Haswell cores, of which the last has that EBX in leaf 7. */
static char *capture_of(uint32_t last_ebx, const char *more)
{
	char *text = xasprintf(SYSFS_CPU "/online:0-2\n%s", more);

	for (uint32_t cpu = 0; cpu < 3; cpu++) {
		xappend(&text, CAPTURE_CPUID ":0xd 0x756e6547 0x6c65746e 0x49656e69\n", cpu, 0, 0);
		xappend(&text, CAPTURE_CPUID ":0x306c3 0x100800 0x7ffafbff 0xbfebfbff\n", cpu, 1,
			0);
		xappend(&text, CAPTURE_CPUID ":0 0x%x 0 0\n", cpu, 7, 0,
			cpu == 2 ? last_ebx : WITH_BMI2);
		xappend(&text, CAPTURE_CPUID ":0x80000001 0 0 0\n", cpu, 0x80000000, 0);
		xappend(&text, CAPTURE_CPUID ":0 0 0x21 0x2c100800\n", cpu, 0x80000001, 0);
	}
	return text;
}

static int describe(uint32_t last_ebx, const char *more, const char *needs, struct strlist *records)
{
	auto_free char *capture = capture_of(last_ebx, more);
	auto_free char *key = xstrdup(CPU_NEEDS_KEY);
	auto_free char *value = xstrdup(needs);
	struct plan_setting setting = { 0, key, value };
	const struct plan plan = { .settings = &setting, .setting_count = 1 };
	struct probe_context context = {
		.step = "cpu", .plan = &plan, .emit = keep, .data = records
	};
	auto_machine const struct machine *machine = NULL;
	struct processor processor;

	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	return cpu_probe_describe(&context, machine, &processor);
}

static void assert_field(const char *record, const char *key, const char *part)
{
	auto_free char *value = record_dup(record, key);

	if (!value || !strstr(value, part))
		fail_msg("no %s with \"%s\" in: %s", key, part, record);
}

static void records_the_cpu_and_its_mitigations(void **state)
{
	static const char more[] = "/proc/cpuinfo:microcode\t: 0x28\n"
				   "/proc/meminfo:MemTotal:        8044540 kB\n" SYSFS_CPU
				   "/vulnerabilities/meltdown:Mitigation: PTI\n";
	auto_strlist struct strlist records = { 0 };

	(void)state;
	assert_int_equal(describe(WITH_BMI2, more, "bmi1 bmi2 lzcnt movbe", &records), 0);
	assert_int_equal(records.count, 2);
	assert_non_null(strstr(records.items[0], "cpu vendor=GenuineIntel family=6 model_id=60 "
						 "stepping=3 microcode=0x28 cpus=3 level=3 "));
	assert_true(record_has(records.items[0], "hybrid", "0"));
	assert_true(record_has(records.items[0], "memory_kib", "8044540"));
	assert_null(strstr(records.items[0], "hypervisor="));
	assert_null(strstr(records.items[0], "accounting="));
	assert_true(record_has(records.items[1], "name", "meltdown"));
	assert_true(record_has(records.items[1], "state", "Mitigation: PTI"));
}

static void one_core_that_lacks_a_need_is_incompatible(void **state)
{
	auto_strlist struct strlist records = { 0 };

	(void)state;
	assert_int_equal(describe(WITHOUT_BMI2, "", "bmi1 bmi2", &records), -EIO);
	assert_true(record_has(records.items[0], "hybrid", "1"));
	assert_true(record_has(records.items[0], "level", "2"));
	assert_true(record_is(records.items[1], "incompatible"));
	assert_field(records.items[1], "reason", "needs bmi2, which is missing on CPU 2;");
}

static void a_need_that_no_core_has_is_incompatible(void **state)
{
	auto_strlist struct strlist records = { 0 };

	(void)state;
	assert_int_equal(describe(WITH_BMI2, "", "bmi1 tbm", &records), -EIO);
	assert_field(records.items[1], "reason", "needs tbm, which this CPU lacks");
}

static void the_machine_hash_ignores_what_a_kernel_can_change(void **state)
{
	auto_strlist struct strlist records = { 0 };
	char one[16], other[16];

	(void)state;
	describe(WITH_BMI2, "/proc/meminfo:MemTotal: 1 kB\n", "", &records);
	describe(WITHOUT_BMI2, "/proc/cpuinfo:microcode : 0x1\n", "", &records);
	assert_string_equal(record_get(records.items[0], "machine", one, sizeof(one)),
			    record_get(records.items[1], "machine", other, sizeof(other)));
}

static struct feature_set offered_here(void)
{
	struct processor processor;

	assert_int_equal(processor_read(machine_live(), ABSENT_SUBLEAF_IS_ZERO, &processor), 0);
	return exercise_offered(machine_live(), (uint32_t)sched_getcpu(), processor.has);
}

static void every_offered_feature_runs_here(void **state)
{
	struct feature_set offered = offered_here();

	(void)state;
	assert_true(feature_set_has(offered, FEATURE_SSE2));
	for (EACH_FEATURE(feature, offered))
		if (exercise_exists(feature) && exercise_run(feature))
			fail_msg("%s faulted", feature_name(feature));
}

static void a_feature_that_is_absent_faults(void **state)
{
	/* No CPU has both. */
	enum feature absent =
		feature_set_has(offered_here(), FEATURE_XOP) ? FEATURE_AVX512F : FEATURE_XOP;

	(void)state;
	assert_int_equal(exercise_run(absent), SIGILL);
}

static void what_the_kernel_left_off_is_not_offered(void **state)
{
	static const char capture[] = "/proc/cpuinfo:flags : fpu sse2 avx avx512f xsave\n"
				      "/dev/cpu/0/xcr@0x0:0x7\n";
	auto_machine const struct machine *machine = NULL;
	struct feature_set has = { 0 };
	struct feature_text names;

	(void)state;
	feature_set_parse(&has, "sse2 avx avx2 avx512f xsave sm3 apx");
	assert_int_equal(machine_parse(capture, strlen(capture), &machine, NULL), 0);
	assert_string_equal(feature_set_format(exercise_offered(machine, 0, has), &names),
			    "sse2 avx xsave sm3");
}

static void vectors_survive_this_kernel(void **state)
{
	struct vector_damage damage;

	(void)state;
	assert_int_equal(vectors_check(offered_here(), &damage), 0);
	assert_string_equal(damage.register_name, "");
}

/* Plays a kernel that changes XMM7 in one system call. False if this process can't trace. */
static bool check_under_clobbering(unsigned long long call, struct vector_damage *damage)
{
	struct user_fpregs_struct vectors;
	struct user_regs_struct registers;
	int ends[2], status;
	pid_t child;
	bool traced;

	assert_int_equal(pipe(ends), 0);
	child = fork();
	if (child == 0) {
		if (ptrace(PTRACE_TRACEME, 0, NULL, NULL) || raise(SIGSTOP))
			_exit(1);
		vectors_check((struct feature_set){ 0 }, damage);
		_exit(write(ends[1], damage, sizeof(*damage)) < 0);
	}
	close(ends[1]);
	while (waitpid(child, &status, 0) == child && WIFSTOPPED(status)) {
		if (!ptrace(PTRACE_GETREGS, child, NULL, &registers) &&
		    registers.orig_rax == call &&
		    !ptrace(PTRACE_GETFPREGS, child, NULL, &vectors)) {
			vectors.xmm_space[7 * 4 + 3] = 0;
			ptrace(PTRACE_SETFPREGS, child, NULL, &vectors);
		}
		ptrace(PTRACE_SYSCALL, child, NULL, NULL);
	}
	traced = read(ends[0], damage, sizeof(*damage)) == sizeof(*damage);
	close(ends[0]);
	return traced;
}

static void a_clobbered_register_is_named(void **state)
{
	struct vector_damage damage = { 0 };

	(void)state;
	if (!check_under_clobbering(SYS_getrandom, &damage))
		skip();
	assert_string_equal(damage.register_name, "xmm7");
	assert_string_equal(damage.event, "getrandom()");
	assert_true(check_under_clobbering(SYS_write, &damage));
	assert_string_equal(damage.event, "a context switch");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(records_the_cpu_and_its_mitigations),
		cmocka_unit_test(one_core_that_lacks_a_need_is_incompatible),
		cmocka_unit_test(a_need_that_no_core_has_is_incompatible),
		cmocka_unit_test(the_machine_hash_ignores_what_a_kernel_can_change),
		cmocka_unit_test(every_offered_feature_runs_here),
		cmocka_unit_test(a_feature_that_is_absent_faults),
		cmocka_unit_test(what_the_kernel_left_off_is_not_offered),
		cmocka_unit_test(vectors_survive_this_kernel),
		cmocka_unit_test(a_clobbered_register_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
