#include "host/base/base.h"
#include "host/build/ingredients/idle-patch.h"
#include "lib/io.h"
#include "tests/unit/workspace.h"

#define DATA \
	"static const struct idle_cpu idle_cpu_old __initconst = {\n\t.state_table = old,\n};\n" \
	"static const struct idle_cpu idle_cpu_quirk __initconst = {\n\t.quirk = true,\n};\n"
#define GAP "1\n2\n3\n4\n5\n6\n7\n"
#define ROW(model, data) "\tX86_MATCH_VFM(INTEL_" model ",\t&idle_cpu_" data "),\n"
#define ADDED(family, number) \
	"\tX86_MATCH_VENDOR_FAM_MODEL(INTEL, " family ", " number ", &idle_cpu_old),\n"
#define CASE(label) "\tcase " label ":\n"

static const struct idle_sources recent = {
	DATA ROW("OLD_L", "old") ROW("OLD", "old") ROW("ATOM", "quirk") GAP CASE("INTEL_OLD")
		CASE("INTEL_OLD_L"),
	"#define INTEL_ANY IFM(X86_FAMILY_ANY, X86_MODEL_ANY)\n"
	"#define INTEL_OLD\t\tIFM(6, 0x97) /* remark */\n#define INTEL_OLD_L IFM(6, 0x9A)\n"
	"#define INTEL_ATOM IFM(6, 0x96)\n#define INTEL_NEW IFM(6, 0xB7)\n"
	"#define INTEL_NEWEST IFM(18, 0x01)\n",
};

static uint32_t model_of(const struct idle_sources *sources, const char *word)
{
	uint32_t model = 0;

	assert_null(idle_model_parse(sources, word, &model));
	return model;
}

/* Applies the patch with no fuzz and no offset. */
static void assert_patched(const struct idle_sources *sources, const char *model,
			   const char *related, const char *expected)
{
	auto_free char *patch = NULL, *output = NULL, *result = NULL;

	assert_null(idle_patch_make(sources, model_of(sources, model), model_of(sources, related),
				    &patch));
	workspace_write(IDLE_DRIVER, sources->driver);
	workspace_write("p", patch);
	assert_int_equal(tool_ask((const char *[]){ "patch", "-p1", "-i", "p", NULL }, &output), 0);
	assert_null(strstr(output, "Hunk"));
	assert_int_equal(read_file(IDLE_DRIVER, MIB, &result, NULL), 0);
	assert_string_equal(result, expected);
}

static void the_model_gets_its_relatives_row_and_cases(void **state)
{
	(void)state;
	assert_patched(&recent, "183", "old",
		       DATA ROW("OLD_L", "old") ROW("OLD", "old") ADDED("6", "0xB7")
			       ROW("ATOM", "quirk") GAP CASE("INTEL_OLD") CASE("IFM(6, 0xB7)")
				       CASE("INTEL_OLD_L"));
	assert_patched(&recent, "INTEL_NEWEST", "0x9a",
		       DATA ROW("OLD_L", "old") ADDED("18", "0x01") ROW("OLD", "old")
			       ROW("ATOM", "quirk") GAP CASE("INTEL_OLD") CASE("INTEL_OLD_L")
				       CASE("IFM(18, 0x01)"));
}

static void a_row_without_states_is_replaced(void **state)
{
	(void)state;
	assert_patched(&recent, "atom", "old",
		       DATA ROW("OLD_L", "old") ROW("OLD", "old") ADDED("6", "0x96")
			       GAP CASE("INTEL_OLD") CASE("IFM(6, 0x96)") CASE("INTEL_OLD_L"));
}

static void an_older_tree_gets_its_own_spelling(void **state)
{
#define OLD_ROW "\tX86_MATCH_INTEL_FAM6_MODEL(OLD,\t\t&idle_cpu_old),\n"
	static const struct idle_sources older = {
		DATA OLD_ROW CASE("INTEL_FAM6_OLD"),
		"#define INTEL_FAM6_ANY X86_MODEL_ANY\n#define INTEL_FAM6_OLD\t\t0x97\t/* remark "
		"*/\n",
	};

	(void)state;
	assert_patched(&older, "0xb7", "OLD",
		       DATA OLD_ROW ADDED("6", "0xB7") CASE("INTEL_FAM6_OLD") CASE("0xB7"));
}

static void assert_refused(const struct idle_sources *sources, uint32_t model, uint32_t related,
			   const char *part)
{
	auto_free char *patch = NULL;
	auto_free char *problem = idle_patch_make(sources, INTEL_MODEL(6, model),
						  related ? INTEL_MODEL(6, related) : 0, &patch);

	assert_null(patch);
	workspace_assert_holds(problem, part);
}

static void what_cannot_be_patched_is_explained(void **state)
{
	const struct idle_sources patched = { DATA ADDED("6", "0xB7"), recent.model_names };
	const struct idle_sources ancient = { "\tICPU(0x1a, idle_cpu_old),\n", "" };

	(void)state;
	assert_refused(&recent, 0x9a, 0x97, "already has a table for model 0x9a (OLD_L)");
	assert_refused(&patched, 0xb7, 0x97, "already has a table for model 0xb7 (NEW)");
	assert_refused(&recent, 0xb7, 0x96, "no table for model 0x96 (ATOM) to reuse");
	assert_refused(&recent, 0xb7, 0x11, "no table for model 0x11 to reuse");
	assert_refused(&recent, 0x8c, 0, "no model with the same cores as 0x8c");
	assert_refused(&ancient, 0xb7, 0x97, "older than Linux 5.7");
}

static void a_model_of_another_family_is_not_advised_by_number(void **state)
{
	auto_free char *patch = NULL;
	auto_free char *problem = idle_patch_make(&recent, INTEL_MODEL(18, 1), 0, &patch);

	(void)state;
	workspace_assert_holds(problem, "0x01 of family 18 (NEWEST)");
	workspace_assert_holds(problem, "idle_table = NEWEST like");
}

static void a_word_that_is_no_model_is_explained(void **state)
{
	static const char *const words[][2] = {
		{ "256", "/proc/cpuinfo" },
		{ "0", "/proc/cpuinfo" },
		{ "NEWESTT", "did you mean \"NEWEST\"" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		uint32_t model;
		auto_free char *problem = idle_model_parse(&recent, words[i][0], &model);

		workspace_assert_holds(problem, words[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(the_model_gets_its_relatives_row_and_cases),
		workspace_test(a_row_without_states_is_replaced),
		workspace_test(an_older_tree_gets_its_own_spelling),
		cmocka_unit_test(what_cannot_be_patched_is_explained),
		cmocka_unit_test(a_model_of_another_family_is_not_advised_by_number),
		cmocka_unit_test(a_word_that_is_no_model_is_explained),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
