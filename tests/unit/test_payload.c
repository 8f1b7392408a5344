/* Payloads: images from the writer to the target's reader, labels, and figures. */
#include "host/base/base.h"
#include "host/bundle/bundle.h"
#include "lib/io.h"
#include "probes/payload/payload.h"
#include "probes/payload/private.h"
#include "tests/unit/range.h"
#include "tests/unit/workspace.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>

#define SWEEP 0x1234
#define LARGE (600 * KIB + 1)

static int open_new(const char *path)
{
	return open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
}

static char *long_name(void)
{
	return xasprintf("%0200d/caf\xc3\xa9 %0150d", 1, 2);
}

static void make_tree(void)
{
	auto_free char *large = xcalloc(LARGE, 1), *name = long_name();
	auto_free char *path = xasprintf("tree/%s", name);

	for (size_t i = 0; i < LARGE; i++)
		large[i] = (char)(i % 251);
	assert_int_equal(put_file("tree/large", large, LARGE) | put_text(path, "deep") |
				 put_text("tree/empty", "") | put_text("tree/doc/a", "a") |
				 put_text("tree/proc/b", "b") | chmod("tree/large", 04751) |
				 link("tree/large", "tree/twin") | symlink(name, "tree/link") |
				 mkfifo("tree/pipe", 0600),
			 0);
}

static struct payload_image write_image(int fd, const char *source)
{
	auto_strlist struct strlist excluded = { 0 };
	struct payload_bulk bulk = { 0 };
	struct payload_writer *writer;
	struct payload_image image;

	xadd(&excluded, "/d?c");
	writer = payload_writer_open(fd, TAR_BLOCK, &excluded);
	(is_folder(source) ? payload_writer_add_path : payload_writer_add_archive)(writer, "",
										   source);
	assert_int_equal(payload_writer_close(writer, &image, &bulk), 0);
	assert_between(bulk.bytes, LARGE, LARGE + 32 * KIB);
	return image;
}

static int unpack_in(const char *folder, int fd, const struct payload_image *image)
{
	char name[PATH_MAX];
	int err;

	assert_int_equal(make_folders(folder) || chdir(folder), 0);
	err = payload_image_unpack(fd, image, name);
	assert_int_equal(chdir(".."), 0);
	return err;
}

static void assert_copy_of_tree(void)
{
	struct stat large, twin;
	char text[16];

	assert_int_equal(tool_run((const char *[]){ "cmp", "tree/large", "out/large", NULL }), 0);
	assert_int_equal(stat("out/large", &large) | stat("out/twin", &twin), 0);
	assert_int_equal(large.st_mode, S_IFREG | 0751);
	assert_int_equal(large.st_mtime, 1);
	assert_int_equal(large.st_ino, twin.st_ino);
	assert_int_equal(read_value("out/link", text, sizeof(text)), 0);
	assert_string_equal(text, "deep");
	assert_true(is_file("out/empty"));
	assert_true(access("out/doc", F_OK) && access("out/proc", F_OK) &&
		    access("out/pipe", F_OK));
}

static void a_folder_survives_the_way(void **state)
{
	auto_close int fd = open_new("images");
	struct payload_image image;

	(void)state;
	make_tree();
	image = write_image(fd, "tree");
	assert_int_equal(unpack_in("out", fd, &image), 0);
	assert_copy_of_tree();

	assert_int_equal(utimensat(AT_FDCWD, "tree/large", NULL, 0), 0);
	assert_int_equal(write_image(fd, "tree").digest, image.digest);
}

static void an_archive_survives_the_way(void **state)
{
	auto_close int fd = open_new("images");
	struct payload_image image;

	(void)state;
	make_tree();
	assert_int_equal(tool_run((const char *[]){ "tar", "--format=pax", "-czf", "tree.tgz", "-C",
						    "tree", ".", NULL }),
			 0);
	image = write_image(fd, "tree.tgz");
	assert_int_equal(unpack_in("out", fd, &image), 0);
	assert_copy_of_tree();
}

static void what_exists_stays(void **state)
{
	auto_close int fd = open_new("images");
	struct payload_image image;
	char text[16];

	(void)state;
	make_tree();
	image = write_image(fd, "tree");
	assert_int_equal(put_text("out/large", "first") | unpack_in("out", fd, &image), 0);
	assert_int_equal(read_value("out/large", text, sizeof(text)), 0);
	assert_string_equal(text, "first");
}

static void damage_shows(void **state)
{
	auto_close int fd = open_new("images");
	struct payload_image image;

	(void)state;
	make_tree();
	image = write_image(fd, "tree");
	assert_int_equal(pwrite_all(fd, "\xff", 1, image.size / 2), 0);
	assert_int_equal(unpack_in("flipped", fd, &image), -EBADMSG);
	image = write_image(fd, "tree");
	assert_int_equal(ftruncate(fd, (off_t)image.size / 2), 0);
	assert_int_equal(unpack_in("short", fd, &image), -EBADMSG);
}

static void a_label_holds_for_its_use_and_size(void **state)
{
	auto_close int fd = open_new("disk");
	struct payload_area area = { fd, MIB, 3 * MIB };
	uint64_t sweep = 0;

	(void)state;
	assert_int_equal(ftruncate(fd, 4 * MIB), 0);
	assert_false(payload_label_read(&area, USE_PAYLOADS, &sweep));
	assert_int_equal(payload_label_write(&area, USE_PAYLOADS, SWEEP), 0);
	assert_true(payload_label_read(&area, USE_PAYLOADS, &sweep));
	assert_int_equal(sweep, SWEEP);
	assert_false(payload_label_read(&area, USE_SCRATCH, &sweep));
	area.size -= MIB;
	assert_false(payload_label_read(&area, USE_PAYLOADS, &sweep));
}

static bool is_scratch_after_mkfs(const struct payload_area *area, const char *volume)
{
	uint64_t sweep = 0;

	assert_int_equal(tool_run((const char *[]){ "mke2fs", "-qF", "-E", "nodiscard", "-L",
						    volume, "disk", "3m", NULL }),
			 0);
	return payload_label_read(area, USE_SCRATCH, &sweep);
}

static void a_scratch_label_ends_with_a_users_file_system(void **state)
{
	auto_close int fd = open_new("disk");
	const struct payload_area area = { fd, 0, 4 * MIB };
	uint64_t sweep = 0;

	(void)state;
	assert_int_equal(ftruncate(fd, 4 * MIB) | payload_label_write(&area, USE_SCRATCH, SWEEP),
			 0);
	assert_true(payload_label_read(&area, USE_SCRATCH, &sweep));
	/* A whole disk, whose last partition is the scratch. */
	assert_false(payload_label_read(&(struct payload_area){ fd, MIB, 3 * MIB }, USE_SCRATCH,
					&sweep));
	assert_false(is_scratch_after_mkfs(&area, "photos"));
	assert_true(is_scratch_after_mkfs(&area, PAYLOAD_VOLUME_NAME));
}

static void the_last_match_counts(void **state)
{
	static char text[] = "rate 1 of 9\nrate 2\rrate 3.5e2\r\nno rate 4\ntotal";
	auto_fclose FILE *output = fmemopen(text, strlen(text), "r");
	struct payload_figure figures[2];

	(void)state;
	assert_null(payload_figure_parse("MB/s \tHigher  ^rate ([0-9.e]+)$", &figures[0]));
	assert_null(payload_figure_parse("s lower total( [0-9]+)?", &figures[1]));
	payload_figures_find(figures, 2, output);
	assert_string_equal(figures[0].unit, "MB/s");
	assert_int_equal(figures[0].better, BETTER_HIGHER);
	assert_string_equal(figures[0].text, "3.5e2");
	assert_false(figures[1].matched);
	regfree(&figures[0].pattern);
	regfree(&figures[1].pattern);
}

static void a_pattern_is_measured_with_its_repeats_spelt_out(void **state)
{
	static const char *const fitting[] = {
		"^([0-9]{4})-[0-9]{2}-[0-9]{2} +a+ +b+ +c+ +d+ +e+ +f+ +g+ +h+ +(.{0,255})$",
		"([]+++++++++++++[:digit:]+++++++++++++])",
		"(a\\+\\+\\+\\+\\+\\+\\+\\+\\+\\+\\+\\+)",
		"a{1999}",
		"[[:",
		"a{",
		")\\",
	};
	static const char *const too_large[] = {
		"a{2000}",
		"(a{50}b){50,}",
		"a{,50}{,50}",
		"a{99999999999999999999999}",
		"(a{50}[[:alpha:](]){50}",
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(fitting); i++)
		assert_true(expansion_fits(fitting[i]));
	for (size_t i = 0; i < ARRAY_SIZE(too_large); i++)
		assert_false(expansion_fits(too_large[i]));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(a_folder_survives_the_way),
		workspace_test(an_archive_survives_the_way),
		workspace_test(what_exists_stays),
		workspace_test(damage_shows),
		workspace_test(a_label_holds_for_its_use_and_size),
		workspace_test(a_scratch_label_ends_with_a_users_file_system),
		cmocka_unit_test(the_last_match_counts),
		cmocka_unit_test(a_pattern_is_measured_with_its_repeats_spelt_out),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
