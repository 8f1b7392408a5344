#include "host/base/base.h"
#include "host/smoke/smoke.h"
#include "qemu/qemu.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define UD2 "\x0f\x0b"
#define UD1 "\x67\x0f\xb9\x40\x02"
#define SHRX "\xc4\xe2\xfb\xf7\xc1"
#define BLCFILL "\x8f\xe9\x78\x01\xc9"
#define VPXOR "\xc5\xf9\xef\xc0"
#define VMXOFF "\x0f\x01\xc4"

#define BUG_PANIC "invalid opcode: 0000\nRIP: 0010:mm_init+0x1/0x2\n" BOOT_PANIC_TEXT ": Fatal\n"

struct scene {
	struct subject subject;
	struct qemu_model model;
	struct direct_boot boot;
	struct diagnosis diagnosis;
};

static int set_up(void **state)
{
	struct scene *scene = *state = xcalloc(1, sizeof(*scene));

	scene->subject.symbols_tried = true;
	scene->model.has = feature_set_of_level(2);
	return 0;
}

static int tear_down(void **state)
{
	struct scene *scene = *state;

	diagnosis_free(&scene->diagnosis);
	free(scene->boot.console);
	free(scene->subject.config);
	free(scene);
	return 0;
}

/* A byte at a time, since the log arrives cut anywhere. */
static void log_line(struct scene *scene, const char *line)
{
	for (; *line; line++)
		trace_feed(&scene->boot.trace, line, 1);
}

static void trap(struct scene *scene, const char *code)
{
	struct trace *trace = &scene->boot.trace;
	auto_free char *line = xasprintf("     7: v=06 e=0000 i=0 cpl=0 IP=0010:ffffffff8100%04zx "
					 "pc=ffffffff8100%04zx SP=0018:0000000001803f40\nRAX=0\n",
					 trace->trap_count, trace->trap_count);

	log_line(scene, line);
	trace->traps[trace->trap_count - 1].code_size = strlen(code);
	memcpy(trace->traps[trace->trap_count - 1].code, code, strlen(code));
}

static const struct diagnosis *end_as(struct scene *scene, enum boot_end end, const char *console,
				      const char *verdict, enum blame blame)
{
	scene->boot.end = end;
	scene->boot.console = xstrdup(console);
	scene->boot.console_size = strlen(console);
	diagnose(&scene->subject, &scene->model, &scene->boot, &scene->diagnosis);
	assert_string_equal(smoke_verdict_name(scene->diagnosis.verdict), verdict);
	assert_int_equal(scene->diagnosis.blame, blame);
	return &scene->diagnosis;
}

static void warnings_before_the_killer_are_passed_over(void **state)
{
	const struct diagnosis *diagnosis;

	trap(*state, UD2);
	trap(*state, UD1);
	trap(*state, SHRX);
	diagnosis = end_as(*state, BOOT_HALTED, "", "illegal-instruction", BLAME_KERNEL);
	assert_string_equal(diagnosis->instruction, "shrx");
	assert_int_equal(diagnosis->feature, FEATURE_BMI2);
	assert_int_equal(diagnosis->address, 0xffffffff81000002);
}

static void a_bug_is_a_panic_in_its_function(void **state)
{
	const struct diagnosis *diagnosis;

	trap(*state, UD2);
	diagnosis = end_as(*state, BOOT_PANICKED, BUG_PANIC, "panic", BLAME_KERNEL);
	assert_null(diagnosis->instruction);
	assert_string_equal(diagnosis->symbol, "mm_init");
}

static void a_caught_trap_is_not_blamed_for_a_later_panic(void **state)
{
	trap(*state, VMXOFF);
	end_as(*state, BOOT_PANICKED, BOOT_PANIC_TEXT ": No working init\n", "panic", BLAME_KERNEL);
}

static void a_caught_trap_is_not_blamed_for_a_later_hang(void **state)
{
	trap(*state, VMXOFF);
	for (unsigned int i = 0; i < 200; i++)
		log_line(*state, "Servicing hardware INT=0xec\n");
	assert_non_null(strstr(
		end_as(*state, BOOT_TIMED_OUT, "a\nwaiting\n\n", "hang", BLAME_KERNEL)->reason,
		"its last line: waiting"));
}

static void what_qemu_cant_emulate_is_not_the_kernels_fault(void **state)
{
	struct scene *scene = *state;

	feature_set_add(&scene->model.dropped, FEATURE_TBM);
	trap(scene, BLCFILL);
	assert_int_equal(end_as(scene, BOOT_RESET, "", "illegal-instruction", BLAME_QEMU)->feature,
			 FEATURE_TBM);
}

static void a_hang_without_an_emulated_need_is_not_the_kernels_fault(void **state)
{
	struct scene *scene = *state;

	feature_set_add(&scene->subject.needs, FEATURE_TBM);
	feature_set_add(&scene->model.dropped, FEATURE_TBM);
	assert_int_equal(end_as(scene, BOOT_TIMED_OUT, "", "hang", BLAME_QEMU)->feature,
			 FEATURE_TBM);
}

static void a_hang_without_a_need_that_the_model_lacks_names_it(void **state)
{
	struct scene *scene = *state;

	feature_set_add(&scene->subject.needs, FEATURE_LZCNT);
	assert_non_null(strstr(end_as(scene, BOOT_HALTED, "", "hang", BLAME_KERNEL)->reason,
			       "it needs lzcnt, which this model lacks"));
}

static void vectors_on_a_model_that_has_them_are_the_kernels_fault(void **state)
{
	struct scene *scene = *state;

	scene->model.has = feature_set_of_level(3);
	trap(scene, VPXOR);
	assert_non_null(
		strstr(end_as(scene, BOOT_RESET, "", "illegal-instruction", BLAME_KERNEL)->reason,
		       "vector registers"));
}

static void a_kernel_with_no_console_booted_if_a_program_ran(void **state)
{
	log_line(*state,
		 "   99: v=0e e=0014 i=0 cpl=3 IP=0033:0000000000401000 pc=0000000000401000 SP=\n");
	end_as(*state, BOOT_POWERED_OFF, "", "booted", BLAME_NOBODY);
}

static void a_death_names_what_the_config_lacks(void **state)
{
	struct scene *scene = *state;

	scene->subject.config =
		xstrdup("CONFIG_BINFMT_ELF=y\n# CONFIG_BLK_DEV_INITRD is not set\n");
	assert_non_null(strstr(end_as(scene, BOOT_RESET, "", "panic", BLAME_KERNEL)->reason,
			       "the init needs CONFIG_BLK_DEV_INITRD=y"));
}

static void a_refusal_names_the_feature(void **state)
{
	static const char console[] =
		BOOT_REQUIRES_TEXT " the following features not present on "
				   "the CPU:\nmovbe \n" BOOT_REFUSAL_TEXT " for your CPU.\n";

	assert_int_equal(end_as(*state, BOOT_REFUSED, console, "panic", BLAME_KERNEL)->feature,
			 FEATURE_MOVBE);
}

static void a_matrix_is_a_model_a_line(void **state)
{
	auto_strlist struct strlist models = { 0 };
	unsigned int line;

	(void)state;
	assert_int_equal(matrix_parse("# all\n\n Haswell,-abm # odd\nEPYC", &models, &line), 0);
	assert_int_equal(models.count, 2);
	assert_string_equal(models.items[0], "Haswell,-abm");
	assert_int_equal(matrix_parse("EPYC\nHaswell -abm\n", &models, &line), -EINVAL);
	assert_int_equal(line, 2);
}

#define SCENE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		SCENE(warnings_before_the_killer_are_passed_over),
		SCENE(a_bug_is_a_panic_in_its_function),
		SCENE(a_caught_trap_is_not_blamed_for_a_later_panic),
		SCENE(a_caught_trap_is_not_blamed_for_a_later_hang),
		SCENE(what_qemu_cant_emulate_is_not_the_kernels_fault),
		SCENE(a_hang_without_an_emulated_need_is_not_the_kernels_fault),
		SCENE(a_hang_without_a_need_that_the_model_lacks_names_it),
		SCENE(vectors_on_a_model_that_has_them_are_the_kernels_fault),
		SCENE(a_kernel_with_no_console_booted_if_a_program_ran),
		SCENE(a_death_names_what_the_config_lacks),
		SCENE(a_refusal_names_the_feature),
		cmocka_unit_test(a_matrix_is_a_model_a_line),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
