/* The sweep file, and the order of its slots. */
#include "host/base/base.h"
#include "host/bundle/private.h"
#include "host/sweep/sweep.h"
#include "tests/unit/range.h"
#include "tests/unit/workspace.h"

#define auto_sweep CLEANUP(sweep_free)

static void read_text(const char *text, struct sweep *sweep)
{
	workspace_write("in/march.ini", text);
	if (sweep_read("in/march.ini", sweep))
		assert_string_equal(workspace_messages(), "");
}

static const char *key_of(const struct sweep *sweep, size_t variant, const char *key)
{
	return section_get(&sweep->variants[variant].section, key, "(absent)");
}

static void only_a_kernel_is_required(void **state)
{
	auto_sweep struct sweep sweep = { 0 };

	(void)state;
	read_text("[variant a]\nkernel = k/bzImage\n[variant b]\nkernel = /boot/vmlinuz", &sweep);
	assert_string_equal(sweep.keys.name, "march");
	assert_int_equal(sweep.baseline, 0);
	assert_int_equal(sweep.keys.boots, 6);
	assert_int_equal(sweep.keys.runs, 2);
	assert_int_equal(sweep.keys.timeout, 600);
	assert_true(strlist_has(&sweep.loads, "syscall"));
	assert_string_equal(sweep.variants[0].keys.kernel, "in/k/bzImage");
	assert_string_equal(sweep.variants[1].keys.kernel, "/boot/vmlinuz");
}

static void a_variant_takes_the_nearest_value(void **state)
{
	auto_sweep struct sweep sweep = { 0 };

	(void)state;
	read_text("[variant c]\nfrom = B\ncmdline =\n"
		  "[variant b]\nfrom = a\nkernel = /two\n"
		  "[variant a]\nkernel = /one\ncmdline = nosmt\nstore_wait = 3\n"
		  "[variant d]\nkernel = /one\n"
		  "[sweep]\nbaseline = a\nstore_wait = 5\nloads = pipe, Fork pipe\n",
		  &sweep);
	assert_int_equal(sweep.baseline, 2);
	assert_string_equal(sweep.variants[0].keys.kernel, "/two");
	assert_string_equal(key_of(&sweep, 0, "from"), "b");
	assert_string_equal(key_of(&sweep, 0, "cmdline"), "");
	assert_string_equal(key_of(&sweep, 1, "cmdline"), "nosmt");
	assert_string_equal(key_of(&sweep, 0, "store_wait"), "3");
	assert_string_equal(key_of(&sweep, 3, "store_wait"), "5");
	assert_int_equal(sweep.loads.count, 2);
	assert_string_equal(sweep.loads.items[1], "fork");
}

static void files_are_read_as_people_save_them(void **state)
{
	static const char *const texts[] = {
		"[variant My kernel]\nkernel = /a b/c\ncmdline = x=\"1 ; 2\" y#z;w",
		"\xef\xbb\xbf[Variant My kernel]\r\nKERNEL=/a b/c\r\nCmdline=x=\"1 ; 2\" y#z;w\r\n",
		"# note\r [ variant \"My kernel\" ] ; why\r\tkernel : '/a b/c'\r  cmdline = x=\"1 "
		"; 2\" y#z;w # why",
		"[variant\tMy kernel]\n\nkernel\xc2\xa0= \"/a b/c\"  ; why\ncmdline = 'x=\"1 ; 2\" "
		"y#z;w' ; why",
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		auto_sweep struct sweep sweep = { 0 };

		read_text(texts[i], &sweep);
		assert_string_equal(sweep.variants[0].name, "My kernel");
		assert_string_equal(sweep.variants[0].keys.kernel, "/a b/c");
		assert_string_equal(key_of(&sweep, 0, "cmdline"), "x=\"1 ; 2\" y#z;w");
	}
}

static void a_comment_that_may_be_a_command_is_pointed_out(void **state)
{
	auto_sweep struct sweep sweep = { 0 };

	(void)state;
	read_text("[variant a]\nkernel = k ; fine\n[load x]\ncommand = one; two ; three", &sweep);
	assert_string_equal(sweep.payloads[0].keys.command, "one; two");
	assert_string_equal(workspace_messages(),
			    "bootvet: in/march.ini:4: warning: \"; three\" is read as a comment; "
			    "write \"a; b\" for two commands, and \"#\" for a comment");
}

static void utf16_is_read(void **state)
{
	static const uint16_t text[] = u"\ufeff[variant \u00e9]\r\nkernel = /k\r\n";
	auto_sweep struct sweep sweep = { 0 };

	(void)state;
	assert_int_equal(put_file("s.ini", text, sizeof(text) - 2), 0);
	assert_int_equal(sweep_read("s.ini", &sweep), 0);
	assert_string_equal(sweep.variants[0].name, "\xc3\xa9");
}

static void an_error_names_its_line_and_the_fix(void **state)
{
	static const char *const cases[][2] = {
		{ "", "s.ini: there is no variant" },
		{ "boots = 1", "s.ini:1: \"boots\" stands before any section" },
		{ "[varaint a]", "s.ini:1: unknown section [varaint]; did you mean \"variant\"?" },
		{ "[variant]", "s.ini:1: write [variant NAME]" },
		{ "[variant a", "s.ini:1: a section's header" },
		{ "\r\n\r\n[variant a]\r\n", "s.ini:3: [variant a] has no kernel" },
		{ "[variant a]\nkernel", "s.ini:2: \"kernel\" is neither" },
		{ "[variant a]\nkernel =", "s.ini:2: kernel is empty" },
		{ "[variant a]\nboots = 1",
		  "s.ini:2: \"boots\" is no key of [variant a]; move it" },
		{ "[variant a]\nkernel = k\nKernel = l", "s.ini:3: kernel is set on line 2 too" },
		{ "[variant a]\nfrom = a", "s.ini:2: \"from\" runs in a cycle (a -> a)" },
		{ "[variant abc]\nfrom = abd", "s.ini:2: from names \"abd\", which is no variant" },
		{ "[variant a]\ncmdline = a=\"b",
		  "s.ini:2: cmdline: a double quote is not closed" },
		{ "[variant a]\ncmdline = bootvet.slot=2", "s.ini:2: cmdline: bootvet sets" },
		{ "[variant a]\ncmdline = a\033b",
		  "s.ini:2: the line holds the control character" },
		{ "[sweep]\nboots = 0", "s.ini:2: boots is \"0\"; write a whole number from 1" },
		{ "[sweep]\nboots = 1.5", "s.ini:2: boots is \"1.5\"" },
		{ "[sweep]\ntimeout = 10m", "s.ini:2: timeout is \"10m\"" },
		{ "[sweep]\n[sweep]", "s.ini:2: [sweep] stands on line 1 too" },
		{ "[sweep]\nbaseline = b\n[variant a]\nkernel = k",
		  "s.ini:2: baseline names \"b\"" },
		{ "[sweep]\nloads = cpu\n[variant a]\nkernel = k", "s.ini:2: \"cpu\" is a probe" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		struct sweep sweep;

		workspace_write("s.ini", cases[i][0]);
		assert_int_not_equal(sweep_read("s.ini", &sweep), 0);
		workspace_assert_holds(workspace_messages(), cases[i][1]);
	}
}

/* Variant 0 is the baseline, and 1 to count are the others. */
static uint32_t *make_order(size_t count, uint32_t boots)
{
	uint32_t others[32], *order = xcalloc(order_length(count, boots), sizeof(*order));

	for (uint32_t i = 0; i < count; i++)
		others[i] = i + 1;
	order_fill(0, others, count, boots, order);
	return order;
}

static void check_order(size_t count, uint32_t boots)
{
	auto_free uint32_t *order = make_order(count, boots);
	size_t length = order_length(count, boots), seen[32] = { 0 }, places[32] = { 0 }, gap = 0;

	assert_int_equal(order[0], 0);
	assert_int_equal(order[length - 1], 0);
	for (size_t i = 0; i < length; i++) {
		gap = order[i] ? gap + 1 : 0;
		assert_between(gap, 0, ANCHOR_SPACING);
		seen[order[i]]++;
		places[order[i]] += i;
	}
	assert_true(seen[0] >= boots + (count > 0));
	for (size_t variant = 1; variant <= count; variant++)
		assert_int_equal(seen[variant], boots);
	/* With an even count of boots, every variant's mean place is the middle of the sweep. */
	for (size_t variant = 0; boots % 2 == 0 && variant <= count; variant++)
		assert_int_equal(2 * places[variant], seen[variant] * (length - 1));
}

static void the_order_is_anchored_and_balanced(void **state)
{
	(void)state;
	for (size_t count = 0; count < 32; count++)
		for (uint32_t boots = 1; boots <= 8; boots++)
			check_order(count, boots);
}

static void each_variant_follows_each_other_equally_often(void **state)
{
	(void)state;
	for (uint32_t count = 2; count <= ANCHOR_SPACING; count++) {
		auto_free uint32_t *order = make_order(count, 2 * count);
		size_t follows[ANCHOR_SPACING + 1][ANCHOR_SPACING + 1] = { 0 };

		for (size_t i = 1; i < order_length(count, 2 * count); i++)
			follows[order[i - 1]][order[i]]++;
		for (size_t a = 0; a <= count; a++)
			for (size_t b = 0; b <= count; b++)
				assert_int_equal(follows[a][b], a == b ? 0 : 2);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(only_a_kernel_is_required),
		workspace_test(a_variant_takes_the_nearest_value),
		workspace_test(files_are_read_as_people_save_them),
		workspace_test(a_comment_that_may_be_a_command_is_pointed_out),
		workspace_test(utf16_is_read),
		workspace_test(an_error_names_its_line_and_the_fix),
		cmocka_unit_test(the_order_is_anchored_and_balanced),
		cmocka_unit_test(each_variant_follows_each_other_equally_often),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
