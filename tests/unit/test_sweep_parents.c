/* What a variant inherits: "+=", several parents, and factors. */
#include "host/sweep/sweep.h"
#include "tests/unit/workspace.h"

#define BASE "[variant base]\nsource = t\ncmdline = x\noptions = A=y\ntune.thp = never\n"

/* The value, with spaces for the ends of lines, of the last variant or of the one that is named. */
static void expect(const char *text, const char *name, const char *key, const char *wanted)
{
	auto_sweep struct sweep sweep = { 0 };
	const struct variant *variant;
	auto_free char *value = NULL;

	workspace_write("s.ini", text);
	if (sweep_read("s.ini", &sweep))
		assert_string_equal(workspace_messages(), "");
	variant =
		name ? sweep_find_variant(&sweep, name) : &sweep.variants[sweep.variant_count - 1];
	assert_non_null(variant);
	value = xstrdup(section_get(&variant->section, key, "(absent)"));
	text_replace(value, "\n", " ");
	assert_string_equal(text_trim(value), wanted);
}

static void plus_adds_to_what_is_inherited(void **state)
{
	(void)state;
	expect(BASE "[variant a]\nfrom = base\ncmdline += p", NULL, "cmdline", "x p");
	expect(BASE "[variant a]\nfrom = base\ncmdline = p", NULL, "cmdline", "p");
	expect(BASE "[variant a]\nfrom = base\nCmdline+=p\ncmdline += q", NULL, "cmdline", "x p q");
	expect(BASE "[variant a]\nfrom = base\ncmdline = p\ncmdline += q", NULL, "cmdline", "p q");
	expect(BASE "[variant a]\nfrom = base\noptions += B=n", NULL, "options", "A=y B=n");
	expect("[sweep]\ncmdline += s\n[variant a]\nkernel = k\ncmdline += a\n"
	       "[variant b]\nfrom = a\ncmdline += b",
	       NULL, "cmdline", "s a b");
	expect("[sweep]\ncmdline = s\n[variant a]\nkernel = k\ncmdline += a\n[variant b]\nfrom = a",
	       NULL, "cmdline", "s a");
	expect("[sweep]\ncmdline = s=\"1 2\" -- one\n[variant a]\nkernel = k\ncmdline += a -- two",
	       NULL, "cmdline", "s=\"1 2\" a -- one two");
	expect("[sweep]\ntune.scratch = noatime\n[variant a]\nkernel = k\ntune.scratch += "
	       "huge=always",
	       NULL, "tune.scratch", "noatime,huge=always");
	expect("[sweep]\nfragments = f\n[variant a]\nsource = t\nfragments += g, h", "a-f+h",
	       "fragments", "f h");
}

static void plus_adds_to_the_usual_loads(void **state)
{
	auto_sweep struct sweep sweep = { 0 };

	(void)state;
	workspace_write("s.ini", "[sweep]\nloads += udp\n[variant a]\nkernel = k");
	assert_int_equal(sweep_read("s.ini", &sweep), 0);
	assert_true(strlist_has(&sweep.loads, "syscall") && strlist_has(&sweep.loads, "udp"));
}

static void each_parent_brings_what_it_changed(void **state)
{
	static const char diamond[] =
		BASE "[variant a]\nfrom = base\ncmdline += p\n"
		     "[variant b]\nfrom = base\ncmdline += q\ntune.thp = always\n"
		     "[variant r]\nfrom = base\ncmdline = r\n"
		     "[variant o]\nfrom = base\noptions += B=n\n"
		     "[variant k]\nfrom = base\nkernel = k\n"
		     "[variant ab]\nfrom = a b\ncmdline += z\n"
		     "[variant ba]\nfrom = b, A\n"
		     "[variant or]\nfrom = o r\n"
		     "[variant ak]\nfrom = a k\n"
		     "[variant all]\nfrom = ab o\n";

	(void)state;
	expect(diamond, "ab", "cmdline", "x p q z");
	expect(diamond, "ab", "tune.thp", "always");
	expect(diamond, "ab", "from", "a");
	expect(diamond, "ba", "cmdline", "x q p");
	expect(diamond, "ba", "tune.thp", "always");
	expect(diamond, "or", "cmdline", "r");
	expect(diamond, "or", "options", "A=y B=n");
	expect(diamond, "ak", "source", "(absent)");
	expect(diamond, "all", "cmdline", "x p q z");
	expect("[variant a b]\nkernel = k\ncmdline = w\n[variant c]\nfrom = a b", NULL, "cmdline",
	       "w");
}

static void factors_add_to_the_baseline(void **state)
{
	static const char text[] = BASE "config = c\n[factor p]\ncmdline = p\ntune.thp = always\n"
					"[factor q]\ncmdline += q\noptions = B=n\nconfig = d";

	(void)state;
	expect(text, "base", FACTORS_KEY, "-p -q");
	expect(text, "base+q", FACTORS_KEY, "-p q");
	expect(text, "base+q", "config", "d");
	expect(text, "base+p+q", "cmdline", "x p q");
	expect(text, "base+p+q", "options", "A=y B=n");
	expect(text, "base+p+q", "tune.thp", "always");
}

/* Resolution IV: any three factors are on and off together in every way, equally often. */
static void no_factor_is_mixed_up_with_another_or_a_pair(void **state)
{
	(void)state;
	for (unsigned int count = 3; count <= MOST_FACTORS; count++) {
		uint64_t mixes[MOST_MIXES];
		size_t rows = design_make(FACTOR_BIT(count) - 1, mixes);

		assert_true(rows < 4 * (size_t)count && !mixes[0]);
		for (unsigned int trio = 0; trio < count * count * count; trio++) {
			unsigned int a = trio % count, b = trio / count % count,
				     c = trio / count / count;
			size_t seen[8] = { 0 };

			for (size_t i = 0; a < b && b < c && i < rows; i++)
				seen[(mixes[i] >> a & 1) | (mixes[i] >> b & 1) << 1 |
				     (mixes[i] >> c & 1) << 2]++;
			for (size_t i = 0; a < b && b < c && i < ARRAY_SIZE(seen); i++)
				assert_int_equal(seen[i], rows / 8);
		}
	}
}

static void times_are_read_as_people_write_them(void **state)
{
	static const char *const refused[] = { "8",	"h",	"8x",	 "-1h",	 "1e3s",
					       "0x10s", "1,5h", "1..5h", "8h 5", "9999d" };

	(void)state;
	assert_int_equal(duration_parse("8h"), 8 * 3600);
	assert_int_equal(duration_parse("1.5 Hours"), 5400);
	assert_int_equal(duration_parse("1h 30min"), 5400);
	assert_int_equal(duration_parse("1h30m"), 5400);
	for (size_t i = 0; i < ARRAY_SIZE(refused); i++)
		assert_true(duration_parse(refused[i]) < 0);
}

static void an_error_names_its_line_and_the_fix(void **state)
{
	static const char *const cases[][2] = {
		{ BASE "tune.smt += on", "s.ini:6: tune.smt takes one value" },
		{ BASE "[variant a]\nfrom = base bsae",
		  "s.ini:7: from names \"bsae\", which is no variant" },
		{ BASE "[variant a]\nfrom = base b\n[variant b]\nfrom = a",
		  "runs in a cycle (a -> b -> a)" },
		{ BASE "[variant a]\nfrom = base\ntune.thp = always\n[variant b]\nfrom = base\n"
		       "tune.thp = madvise\n[variant c]\nfrom = a b",
		  "s.ini:13: the parents of [variant c] set tune.thp differently, on lines 8 and "
		  "11" },
		{ BASE "[factor f]", "s.ini:6: [factor f] changes nothing" },
		{ BASE "[factor a b]", "s.ini:6: a factor's name has" },
		{ BASE "[factor f]\nlto = thin\n[factor F]",
		  "s.ini:8: a factor named \"f\" stands on line 6" },
		{ BASE "[factor f]\nmarch = v2, v3", "s.ini:7: a factor is either on or off" },
		{ BASE "[factor f]\nfrom = base", "s.ini:7: a factor is one change" },
		{ BASE "[factor f]\nmarch = v2\n[factor g]\nmarch = v3",
		  "s.ini:9: [factor f] sets march too" },
		{ "[variant a]\nkernel = k\n[factor f]\nlto = thin",
		  "s.ini:4: lto says how to build" },
		{ "[sweep]\nbudget = 8", "s.ini:2: budget: write a time with its unit" },
		{ "[sweep]\nboots = atuo", "with no unit, or auto" },
		{ "[sweep]\nsearch.goal = fork:0",
		  "s.ini:2: search.goal: write NAME or NAME:WEIGHT" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sweep sweep;

		workspace_write("s.ini", cases[i][0]);
		assert_int_not_equal(sweep_read("s.ini", &sweep), 0);
		workspace_assert_holds(workspace_messages(), cases[i][1]);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(plus_adds_to_what_is_inherited),
		workspace_test(plus_adds_to_the_usual_loads),
		workspace_test(each_parent_brings_what_it_changed),
		workspace_test(factors_add_to_the_baseline),
		cmocka_unit_test(no_factor_is_mixed_up_with_another_or_a_pair),
		cmocka_unit_test(times_are_read_as_people_write_them),
		workspace_test(an_error_names_its_line_and_the_fix),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
