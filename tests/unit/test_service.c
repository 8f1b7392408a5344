/* What keeps a machine from rebooting with nobody there. */
#include "host/search/home/private.h"
#include "tests/unit/workspace.h"

#include <sys/stat.h>
#include <utmpx.h>

static void assert_named(char *found, const char *expected)
{
	assert_string_equal(found ? found : "", expected);
	free(found);
}

static void a_volume_asks_unless_something_else_unlocks_it(void **state)
{
	static const char *const cases[][2] = {
		{ "", "" },
		{ "# home UUID=1 none luks\n", "" },
		{ "home UUID=1", "home" },
		{ "home\tUUID=1\t-\r\n", "home" },
		{ "home UUID=1 none luks,discard", "home" },
		{ "home UUID=1 none fido2-device=auto", "home" },
		{ "home UUID=1 none tpm2-device=auto,tpm2-pin=yes", "home" },
		{ "home UUID=1 none tpm2-device=auto", "" },
		{ "swap /dev/sda2 /dev/urandom swap\n  data UUID=2 none\n", "data" },
		{ "backup UUID=3 none luks,noauto\nstick UUID=4 - nofail", "" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++)
		assert_named(volume_that_asks(cases[i][0]), cases[i][1]);
}

static void only_a_person_counts_as_logged_in(void **state)
{
	(void)state;
	assert_named(someone_logged_in("sessions", "utmp"), "");
	workspace_write("sessions/c1", "# private\nUSER=gdm\nCLASS=greeter\n");
	workspace_write("sessions/2", "# private\nUSER=root\nCLASS=background\n");
	workspace_write("sessions/3", "# private\nUSER=ann\nCLASS=manager\n");
	assert_int_equal(mkfifo("sessions/c1.ref", 0600), 0);
	assert_named(someone_logged_in("sessions", "utmp"), "");
	workspace_write("sessions/4", "# private\nUSER=root\nCLASS=user-early\n");
	assert_named(someone_logged_in("sessions", "utmp"), "root");
}

static void utmp_counts_while_the_login_lives(void **state)
{
	struct utmpx lines[] = { { LOGIN_PROCESS, getpid(), .ut_user = "LOGIN" },
				 { USER_PROCESS, INT32_MAX, .ut_user = "gone" },
				 { USER_PROCESS, getpid(), .ut_user = "ann" } };

	(void)state;
	assert_int_equal(put_file("utmp", lines, 2 * sizeof(*lines)), 0);
	assert_named(someone_logged_in("sessions", "utmp"), "");
	assert_int_equal(put_file("utmp", lines, sizeof(lines)), 0);
	assert_named(someone_logged_in("sessions", "utmp"), "ann");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_volume_asks_unless_something_else_unlocks_it),
		workspace_test(only_a_person_counts_as_logged_in),
		workspace_test(utmp_counts_while_the_login_lives),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
