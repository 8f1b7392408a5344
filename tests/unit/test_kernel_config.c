#include "host/base/base.h"
#include "host/kernel/kernel.h"

#include <fcntl.h>
#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <sys/stat.h>

#include <cmocka.h>

#define HEADING "#\n# Linux/x86 6.1.27 Kernel Configuration\n#\n"
#define BODY "CONFIG_X86_64=y\nCONFIG_SMP=y\nCONFIG_CC_VERSION_TEXT=\"gcc 12.2.0\"\n"

static char release[] = "6.1.0-9-amd64";
static char banner[] = "Linux version 6.1.0-9-amd64 (a@b) (gcc 12.2.0) #1 SMP Debian 6.1.27-1";
static const struct kernel_image image = { .release = release,
					   .banner = banner,
					   .has_bzimage = true };

static void check_value(const char *config, const char *expected)
{
	auto_free char *value = config_value(config, "CONFIG_A");

	assert_string_equal(value ? value : "(unset)", expected);
}

static void reads_values(void **state)
{
	(void)state;
	check_value("CONFIG_AB=y\nCONFIG_A=m", "m");
	check_value("CONFIG_A=y\r\n", "y");
	check_value("  CONFIG_A=3 \n", "3");
	check_value("CONFIG_A=\"two words\"\n", "two words");
	check_value("CONFIG_A=n\n", "(unset)");
	check_value("# CONFIG_A=y\n", "(unset)");
	check_value("CONFIG_A=y\n# CONFIG_A is not set\n", "(unset)");
}

static void tells_another_kernels_config(void **state)
{
	static const char *const others[] = {
		"# Linux/x86 6.1.2 Kernel Configuration\n" BODY,
		HEADING BODY "# CONFIG_X86_64 is not set\n",
		HEADING BODY "# CONFIG_SMP is not set\n",
		HEADING BODY "CONFIG_CC_VERSION_TEXT=\"clang 14\"\n",
		HEADING BODY "CONFIG_LOCALVERSION=\"-mine\"\n",
		HEADING BODY "CONFIG_IKCONFIG=y\n",
		HEADING BODY "CONFIG_EFI_STUB=y\n",
	};

	(void)state;
	assert_null(config_mismatch(HEADING BODY, &image));
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		assert_non_null(config_mismatch(others[i], &image));
}

static void put(const char *path, const char *text, time_t written)
{
	const struct timespec times[] = { { .tv_sec = written }, { .tv_sec = written } };
	FILE *file = fopen(path, "w");

	assert_non_null(file);
	fputs(text, file);
	assert_int_equal(fclose(file), 0);
	assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

static bool is_found(const char *path, const char *text, time_t written)
{
	auto_free char *config = NULL;

	put(path, text, written);
	config = config_beside("arch/x86/boot/bzImage", &image, NULL);
	unlink(path);
	return config && streq(config, text);
}

static void reads_past_a_byte_order_mark(void **state)
{
	auto_free char *config = NULL;

	(void)state;
	put("saved", "\357\273\277CONFIG_A=y\r\n", 0);
	assert_int_equal(config_read("saved", &config), 0);
	check_value(config, "y");
}

static void finds_the_config_beside(void **state)
{
	static const char *const folders[] = { "arch", "arch/x86", "arch/x86/boot", "include",
					       "include/config" };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		assert_int_equal(mkdir(folders[i], 0700), 0);
	put("arch/x86/boot/bzImage", "", 200);
	assert_true(is_found("arch/x86/boot/config-6.1.0-9-amd64", BODY, 300));
	assert_false(is_found("arch/x86/boot/config-6.1.0-8-amd64", HEADING BODY, 100));
	assert_true(is_found("arch/x86/boot/config", HEADING BODY, 300));
	assert_false(is_found("arch/x86/boot/config", BODY, 100));
	assert_true(is_found("arch/x86/boot/.config", HEADING BODY, 100));
	assert_false(is_found("arch/x86/boot/.config", HEADING BODY "CONFIG_IKCONFIG=y\n", 100));
	assert_true(is_found(".config", HEADING BODY, 100));
	assert_false(is_found(".config", HEADING BODY, 300));
}

static int enter_scratch(void **state)
{
	const char *parent = getenv("TMPDIR");

	*state = xasprintf("%s/bootvet-XXXXXX", parent ? parent : "/tmp");
	return mkdtemp(*state) ? chdir(*state) : -1;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *walk)
{
	(void)status, (void)type, (void)walk;
	return remove(path);
}

static int leave_scratch(void **state)
{
	auto_free char *folder = *state;

	return nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(reads_values),
		cmocka_unit_test(tells_another_kernels_config),
		cmocka_unit_test_setup_teardown(reads_past_a_byte_order_mark, enter_scratch,
						leave_scratch),
		cmocka_unit_test_setup_teardown(finds_the_config_beside, enter_scratch,
						leave_scratch),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
