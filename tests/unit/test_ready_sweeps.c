#include "host/base/base.h"
#include "host/sweep/sweep.h"
#include "lib/io.h"
#include "tests/unit/workspace.h"

#include <glob.h>

static const char *const expansions[][2] = {
	{ "autofdo-train.ini", "train" },
	{ "autofdo.ini", "thinlto autofdo" },
	{ "best-config.ini", "base" },
	{ "compilers.ini", "gcc clang thinlto" },
	{ "cores.ini", "p-cores e-cores" },
	{ "demo.ini", "6.12 6.12-cloud newest-cloud" },
	{ "governors.ini", "performance balance-performance balance-power power schedutil" },
	{ "huge-pages.ini", "never always files-too" },
	{ "ideas.ini", "stock" },
	{ "idle-governors.ini", "menu teo" },
	{ "idle-table.ini", "stock native-table" },
	{ "isa.ini", "generic v2 v3 native" },
	{ "low-idle.ini", "stock" },
	{ "march.ini", "v3 for-haswell for-skylake for-alderlake for-znver3" },
	{ "mitigations.ini", "default off no-pti no-spectre-v2 no-buffer-clearing" },
	{ "optimize.ini", "O2 Os O3" },
	{ "propeller-train.ini", "train" },
	{ "propeller.ini", "autofdo propeller" },
	{ "trimming.ini",
	  "trim-none trim-only-intel-only trim-only-no-mitigations trim-only-no-lsm "
	  "trim-only-small-machine trim-only-no-kvm trim-only-no-memcg trim-only-guess-unwinder "
	  "trim-only-no-hardening trim-only-no-preempt trim-only-no-vmap-stack "
	  "trim-only-no-lru-gen trim-only-no-block-extras trim-only-no-tracing "
	  "trim-only-no-slub-debug trim-only-no-ia32" },
	{ "versions.ini", "old new" },
};

static void assert_expands(const char *path, const char *expected)
{
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	auto_free char *names = NULL;

	assert_int_equal(sweep_read(path, &sweep), 0);
	for (uint32_t i = 0; i < sweep.written_count; i++)
		xappend(&names, "%s%s", i ? " " : "", sweep.variants[i].name);
	assert_string_equal(names, expected);
	assert_int_equal(sweep.baseline, 0);
}

static void every_shipped_sweep_expands_and_is_in_the_manual(void **state)
{
	CLEANUP(globfree) glob_t found = { 0 };
	auto_free char *manual = NULL;

	(void)state;
	assert_int_equal(read_file("docs/faster.md", MIB, &manual, NULL), 0);
	assert_int_equal(glob("configs/sweeps/*.ini", 0, NULL, &found), 0);
	assert_int_equal(found.gl_pathc, ARRAY_SIZE(expansions));
	for (size_t i = 0; i < found.gl_pathc; i++) {
		assert_string_equal(basename(found.gl_pathv[i]), expansions[i][0]);
		assert_expands(found.gl_pathv[i], expansions[i][1]);
		workspace_assert_holds(manual, expansions[i][0]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(every_shipped_sweep_expands_and_is_in_the_manual),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
