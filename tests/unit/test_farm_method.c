/* From a LAVA device's configuration to what is typed at its loader. */
#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "tests/unit/workspace.h"

static int read_grub(const char *commands, struct method *method)
{
	auto_free char *text = xasprintf(
		"actions: {boot: {methods: {grub: {ramdisk: {commands: [%s]}}}}}", commands);
	json_auto_t *configuration = tree_from_yaml(text, strlen(text), NULL);

	return method_read(configuration, "pc", NULL, method);
}

static void the_slots_command_line_replaces_the_labs(void **state)
{
	auto_strlist struct strlist commands = { 0 };
	auto_method struct method method = { 0 };
	auto_free char *typed = NULL;

	(void)state;
	assert_int_equal(
		read_grub("'set extraargs a', 'linux {KERNEL} b', 'initrd {RAMDISK}'", &method), 0);
	method_commands(&method, "quiet", "archive", &commands);
	typed = xjoin(&commands, "; ");
	assert_string_equal(typed, "linux {KERNEL} quiet; initrd {RAMDISK}");
}

static void a_command_that_is_not_typed_loads_nothing(void **state)
{
	auto_method struct method method = { 0 };

	(void)state;
	assert_true(read_grub("'set console {KERNEL}', 'initrd {RAMDISK}'", &method) < 0);
	assert_true(read_grub("'linux {KERNEL}', 'set extraargs {RAMDISK}'", &method) < 0);
	workspace_assert_holds(workspace_messages(), "pc can't boot a kernel and a ramdisk");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(the_slots_command_line_replaces_the_labs),
		workspace_test(a_command_that_is_not_typed_loads_nothing),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
