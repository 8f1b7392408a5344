/* Lists and ablations in a sweep file, and Kconfig's conditions. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/kconfig/private.h"
#include "host/sweep/sweep.h"
#include "tests/unit/workspace.h"

#define SOURCE "[sweep]\nsource = linux\n"

/* "NAME=VALUE" of a key for each variant, with "*" before the baseline. */
static void assert_variants(const char *text, const char *key, const char *expected)
{
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	auto_free char *found = NULL;

	workspace_write("s.ini", text);
	if (sweep_read("s.ini", &sweep))
		assert_string_equal(workspace_messages(), "");
	for (uint32_t i = 0; i < sweep.variant_count; i++) {
		auto_strlist struct strlist lines = { 0 };
		auto_free char *value = NULL;

		xsplit(&lines, section_get(&sweep.variants[i].section, key, "-"), "\n");
		value = xjoin(&lines, "|");
		xappend(&found, "%s%s%s=%s", i ? " " : "", i == sweep.baseline ? "*" : "",
			sweep.variants[i].name, value);
	}
	assert_string_equal(found, expected);
}

static void a_list_makes_variants(void **state)
{
	(void)state;
	assert_variants(SOURCE "[variant a]\nmarch = v2, v3,\noptimize = S,2", "optimize",
			"*a-v2-s=s a-v2-2=2 a-v3-s=s a-v3-2=2");
	assert_variants(SOURCE "[variant a]\npatches = none, in/x.patch \"y z.diff\"", "patches",
			"*a-none= a-x+y z=in/x.patch|y z.diff");
	assert_variants(SOURCE "[variant a]\noptions = CONFIG_LSM=\"a,b\", HZ_100=y", "options",
			"*a-LSM=\"a,b\"=CONFIG_LSM=\"a,b\" a-HZ_100=y=HZ_100=y");
	assert_variants("[variant a]\nsource = l-6.1.tar.xz, l-6.12/", "source",
			"*a-l-6.1=l-6.1.tar.xz a-l-6.12=l-6.12/");
	assert_variants("[variant a]\nsource = old/linux, new/linux", "source",
			"*a-1=old/linux a-2=new/linux");
	assert_variants(SOURCE "lto = none, thin\n[variant a]\n[variant b]\nlto = full", "lto",
			"*a-none=none a-thin=thin b=full");
}

static void other_commas_make_no_list(void **state)
{
	(void)state;
	assert_variants(SOURCE "[variant a]\ncmdline = isolcpus=1,2", "cmdline", "*a=isolcpus=1,2");
	assert_variants(SOURCE "[variant a]\nadd_modules = x, y", "add_modules", "*a=x, y");
	assert_variants(SOURCE "[variant a]\ntune.sysctl.a.b = 1,2", "tune.sysctl.a.b", "*a=1,2");
	assert_variants(SOURCE "[variant a]\npost_link = cc -Wl,-q; b", "post_link",
			"*a=cc -Wl,-q; b");
	assert_variants("[variant a]\nkernel = a,b", "kernel", "*a=a,b");
	workspace_write("a,b/Makefile", "");
	assert_variants("[variant a]\nsource = \"a,b\"", "source", "*a=a,b");
}

static void an_ablation_makes_variants(void **state)
{
	(void)state;
	assert_variants(SOURCE "[variant t]\nfragments = a d/b.config\nablation = alone",
			"fragments", "*t-none= t-only-a=a t-only-b=d/b.config");
	assert_variants(SOURCE "[variant t]\nfragments = a b c\nablation = cumulative", "fragments",
			"*t-none= t-upto-a=a t-upto-b=a|b t-upto-c=a|b|c");
	assert_variants(SOURCE "[variant t]\nfragments = a, b, c\nablation = without", "fragments",
			"*t-all=a|b|c t-without-a=b|c t-without-b=a|c t-without-c=a|b");
}

static void from_and_baseline_name_a_section_or_one_of_its_variants(void **state)
{
	static const char text[] =
		SOURCE "baseline = ISA-v3\n[variant one]\nfrom = isa-v3\n"
		       "[variant isa]\nmarch = v2, v3\n[variant isa-all]\nfrom = isa\n"
		       "[variant own]\nfrom = isa\nmarch = v4";

	(void)state;
	assert_variants(text, "march",
			"one=v3 isa-v2=v2 *isa-v3=v3 isa-all-v2=v2 isa-all-v3=v3 own=v4");
	assert_variants(text, "from",
			"one=isa-v3 isa-v2=- *isa-v3=- isa-all-v2=isa-v2 isa-all-v3=isa-v3 own=-");
	assert_variants(SOURCE "baseline = b\n[variant a]\n[variant b]\nlto = none, thin", "lto",
			"a=- *b-none=none b-thin=thin");
}

static void the_nearest_of_kernel_and_source_decides(void **state)
{
	static const char text[] = SOURCE "march = v2, v3\n[variant a]\nkernel = k\nmodules = m\n"
					  "[variant b]\nfrom = a\nsource = other\nmarch = v4";

	(void)state;
	assert_variants(text, "source", "*a=- b=other");
	assert_variants(text, "kernel", "*a=k b=-");
	assert_variants(text, "modules", "*a=m b=-");
}

static void an_error_names_its_line_and_the_fix(void **state)
{
	static const char *const cases[][2] = {
		{ "[variant a]\nkernel = k\nsource = s", "s.ini:1: [variant a] has both" },
		{ "[variant a]\nkernel = k\nmarch = v3", "s.ini:3: march says how to build" },
		{ SOURCE "[variant a]\nmodules = m", "s.ini:4: [variant a] is built with its own" },
		{ SOURCE "[variant a]\noptimize = s, 4",
		  "s.ini:4: optimize is \"4\"; choose one of" },
		{ SOURCE "[variant a]\nlto = thin, Thin",
		  "s.ini:4: lto lists the same value twice" },
		{ SOURCE "[variant a]\noptions = LSM=a,b", "s.ini:4: options: write CONFIG_NAME" },
		{ SOURCE "[variant a]\ncompiler = icc", "s.ini:4: compiler: write gcc or clang" },
		{ SOURCE "[variant a]\nablation = alone",
		  "s.ini:4: [variant a] has an ablation and no" },
		{ SOURCE "[variant a]\nmarch = v2, v3\n[variant a-v3]",
		  "s.ini:5: this section and that on line 3 both make a variant named \"a-v3\"" },
		{ SOURCE "[variant a]\nmarch = v2, v3\n[variant b]\nfrom = a-v4",
		  "s.ini:6: from names \"a-v4\", which is no variant; did you mean" },
		{ SOURCE "[variant a]\nmarch = v2, v3\nfrom = a-v2",
		  "s.ini:5: from names \"a-v2\"" },
		{ SOURCE "[variant a]\nref = a,b,c,d,e,f,g,h,i\nmarch = a,b,c,d,e,f,g,h,i\n"
			 "fragments = a,b,c,d",
		  "s.ini:6: the lists make more than the 256 variants" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sweep sweep;

		workspace_write("s.ini", cases[i][0]);
		assert_int_not_equal(sweep_read("s.ini", &sweep), 0);
		workspace_assert_holds(workspace_messages(), cases[i][1]);
	}
}

static void conditions_have_kconfigs_values(void **state)
{
	static const char config[] =
		"CONFIG_Y=y\nCONFIG_M=m\n# CONFIG_N is not set\nCONFIG_64BIT=y\n"
		"CONFIG_V=120200\nCONFIG_S=\"a b\"\n";
	static const char *const cases[][2] = {
		{ "Y && M", "m" },
		{ "N || M", "m" },
		{ "!M", "m" },
		{ "!N && !!Y", "y" },
		{ "Y || N && N", "y" },
		{ "(Y || N) && N", "n" },
		{ "!(N || Y)", "n" },
		{ "M = y", "n" },
		{ "M!=y", "y" },
		{ "!N=y", "y" },
		{ "ABSENT = n", "y" },
		{ "64BIT", "y" },
		{ "V >= 120200", "y" },
		{ "V > 90000", "y" },
		{ "V < 0x100", "n" },
		{ "ABSENT <= 1", "y" },
		{ "S = \"a b\"", "y" },
		{ "Y && m", "m" },
		{ "$(a,$(b) ||) && N", "n" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_free char *expected = xasprintf("%s: %s", cases[i][0], cases[i][1]);
		auto_free char *found = xasprintf("%s: %c", cases[i][0],
						  "nmy"[expression_value(cases[i][0], config)]);

		assert_string_equal(found, expected);
	}
}

static void a_kconfig_file_that_sources_itself_is_read_once(void **state)
{
	struct kconfig *kconfig;

	(void)state;
	workspace_write("Kconfig", "config A\nsource \"other\"\nsource \"Kconfig\"\n");
	workspace_write("other", "source \"Kconfig\"\nconfig B\n");
	kconfig = kconfig_read(".");
	assert_int_equal(kconfig->count, 2);
	kconfig_free(kconfig);
}

static void a_conditional_dependency_counts_only_where_its_condition_holds(void **state)
{
	struct kconfig *kconfig;
	const char *depends;

	(void)state;
	workspace_write("Kconfig", "config A\n\tdepends on B && C if D || E\n"
				   "\tdepends on $(success,echo if x)\n");
	kconfig = kconfig_read(".");
	depends = kconfig->symbols[0].depends.items[0];
	assert_int_equal(expression_value(depends, ""), TRISTATE_YES);
	assert_int_equal(expression_value(depends, "CONFIG_E=y\nCONFIG_B=y"), TRISTATE_NO);
	assert_int_equal(expression_value(depends, "CONFIG_E=m"), TRISTATE_NO);
	assert_int_equal(expression_value(depends, "CONFIG_E=y\nCONFIG_B=y\nCONFIG_C=y"),
			 TRISTATE_YES);
	assert_string_equal(kconfig->symbols[0].depends.items[1], "$(success,echo if x)");
	kconfig_free(kconfig);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(a_list_makes_variants),
		workspace_test(other_commas_make_no_list),
		workspace_test(an_ablation_makes_variants),
		workspace_test(from_and_baseline_name_a_section_or_one_of_its_variants),
		workspace_test(the_nearest_of_kernel_and_source_decides),
		workspace_test(an_error_names_its_line_and_the_fix),
		workspace_test(conditions_have_kconfigs_values),
		workspace_test(a_kconfig_file_that_sources_itself_is_read_once),
		workspace_test(a_conditional_dependency_counts_only_where_its_condition_holds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
