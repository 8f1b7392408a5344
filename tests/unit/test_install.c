/* What install makes of Windows's partitions, and of archives that have files in common. */
#include "host/medium/machine/private.h"
#include "lib/io.h"
#include "tests/unit/workspace.h"

#include <fcntl.h>

#define MICROCODE "/kernel/x86/microcode/"

static void assert_windows(enum windows_state expected, const char *text)
{
	auto_free char *why = NULL;

	assert_int_equal(windows_state_of("./part", &why), expected);
	if (text)
		workspace_assert_holds(why, text);
}

static void put_hiberfil(const char *start)
{
	/* ntfscp refuses a partition that is hibernated. */
	assert_int_equal(tool_run((const char *[]){ "mkntfs", "-qFf", "part", NULL }), 0);
	workspace_write("hiberfil", start);
	assert_int_equal(truncate("hiberfil", MIB), 0);
	assert_int_equal(
		tool_run((const char *[]){ "ntfscp", "part", "hiberfil", "hiberfil.sys", NULL }),
		0);
}

static void windows_is_hibernated_until_it_has_resumed(void **state)
{
	auto_free char *tool = find_program("mkntfs");

	(void)state;
	if (!tool)
		skip();
	workspace_write("part", "");
	assert_int_equal(truncate("part", 8 * MIB), 0);
	assert_windows(WINDOWS_OFF, NULL);
	assert_int_equal(tool_run((const char *[]){ "mkntfs", "-qFf", "part", NULL }), 0);
	assert_windows(WINDOWS_OFF, NULL);
	put_hiberfil("HIBR");
	assert_windows(WINDOWS_HIBERNATED, "is hibernated");
	put_hiberfil("hibr");
	assert_windows(WINDOWS_HIBERNATED, "is hibernated");
	put_hiberfil("WAKE");
	assert_windows(WINDOWS_OFF, NULL);
}

/* The boot sector points at the metadata, as libblkid's bitlocker.c reads them. */
static void bitlocker_hides_whether_it_is(void **state)
{
	auto_close int fd = open("part", O_RDWR | O_CREAT | O_CLOEXEC, 0600);
	const uint64_t metadata = 64 * KIB;

	(void)state;
	assert_int_equal(ftruncate(fd, 8 * MIB), 0);
	assert_int_equal(pwrite_all(fd, "\xeb\x58\x90-FVE-FS-", 11, 0), 0);
	assert_int_equal(pwrite_all(fd, &metadata, sizeof(metadata), 176), 0);
	assert_int_equal(pwrite_all(fd, "-FVE-FS-\0\0\2", 11, metadata), 0);
	assert_int_equal(pwrite_all(fd, "\x30", 1, metadata + 64), 0);
	assert_windows(WINDOWS_UNKNOWN, "BitLocker hides");
}

static void put_archive(const char *path, const char *own)
{
	struct cpio *cpio = cpio_open(path);

	cpio_add_folder(cpio, MICROCODE ".alignment-pad");
	cpio_add_data(cpio, MICROCODE "GenuineIntel.bin", 0644, "<microcode>", 11);
	cpio_add_data(cpio, "/lib/module", 0644, own, strlen(own));
	cpio_add_link(cpio, "/bin/sh", "<busybox>");
	assert_int_equal(cpio_close(cpio), 0);
}

/* -1 if the file lacks it. */
static long offset_in(const char *path, const char *text)
{
	auto_free char *data = NULL;
	const char *found;
	size_t size = 0;

	assert_int_equal(read_file(path, MIB, &data, &size), 0);
	found = memmem(data, size, text, strlen(text));
	return found ? found - data : -1;
}

static void only_what_all_archives_have_is_shared_and_the_microcode_stays_put(void **state)
{
	struct boot_entry entries[] = { { .archive = (char[]){ "/bootvet/a0.img" } },
					{ 0 },
					{ .archive = (char[]){ "/bootvet/a2.img" } },
					{ .archive = (char[]){ "/bootvet/a3.img" } } };
	struct bundle bundle = { .entries = entries, .plan.variant_count = 2 };
	bool shared;
	long microcode;

	(void)state;
	assert_int_equal(make_folders("bootvet"), 0);
	put_archive("bootvet/a0.img", "<first>");
	put_archive("bootvet/a2.img", "<first>");
	put_archive("bootvet/a3.img", "<other>");
	microcode = offset_in("bootvet/a0.img", "<microcode>");
	assert_int_equal(archives_share(&bundle, ".", &shared), 0);
	assert_false(shared);
	bundle.plan.variant_count = 4;
	assert_int_equal(archives_share(&bundle, ".", &shared), 0);
	assert_true(shared);
	assert_int_equal(offset_in("." SHARED_ARCHIVE, "<microcode>"), microcode);
	assert_int_not_equal(offset_in("." SHARED_ARCHIVE, "<busybox>"), -1);
	assert_int_equal(offset_in("." SHARED_ARCHIVE, "lib/module"), -1);
	assert_int_not_equal(offset_in("bootvet/a2.img", "<first>"), -1);
	assert_int_not_equal(offset_in("bootvet/a3.img", "<other>"), -1);
	assert_int_equal(offset_in("bootvet/a3.img", "<microcode>"), -1);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(windows_is_hibernated_until_it_has_resumed),
		workspace_test(bitlocker_hides_whether_it_is),
		workspace_test(only_what_all_archives_have_is_shared_and_the_microcode_stays_put),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
