/* bootvet init */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "lib/io.h"
#include "lib/plan.h"

#include <ctype.h>
#include <fcntl.h>
#include <glob.h>
#include <sys/utsname.h>

#define INSTALLED "{/boot/vmlinuz-*,/lib/modules/*/vmlinuz}"
#define LONGEST_NAME 70

static const char head[] =
	"; Each [variant] is a kernel to boot, and the first is the baseline. bootvet-keys(7) "
	"has\n"
	"; every key. \"sudo bootvet install FILE --dry-run\" checks this file against the "
	"machine.\n"
	"\n"
	"[sweep]\n"
	"boots = 6        ; of each variant\n"
	"runs = 2         ; of each load in a boot\n"
	"loads = quick    ; \"bootvet bench --list\" shows them\n";

/* Two lists that go together. */
struct kernels {
	struct strlist names, paths;
};

static bool has_name(const struct kernels *kernels, const char *name)
{
	for (size_t i = 0; i < kernels->names.count; i++)
		if (strcasecmp(kernels->names.items[i], name) == 0)
			return true;
	return false;
}

static bool fits_a_line(const char *path)
{
	for (; *path; path++)
		if (iscntrl((unsigned char)*path) || *path == '"')
			return false;
	return true;
}

/* One that was found is left out if its release is there already, as a copy. */
static int add_kernel(struct kernels *kernels, const char *path, bool named)
{
	CLEANUP(kernel_info_free) struct kernel_info info = { 0 };
	auto_free char *folder = folder_of(path), *real = realpath(folder, NULL);
	auto_free char *stem = NULL, *name = NULL, *whole = NULL;
	int err = kernel_inspect(path, &info);

	if (err)
		return err;
	whole = xasprintf("%s/%s", real && !streq(real, "/") ? real : "", basename(path));
	if (!fits_a_line(whole))
		return fail("a sweep file can't name %s; rename it", whole);
	stem = xasprintf("%.*s", LONGEST_NAME, info.release ? info.release : basename(path));
	for (char *at = stem; *at; at++)
		if (!isalnum((unsigned char)*at) && !strchr("._+-", *at))
			*at = '-';
	if (!named && has_name(kernels, stem))
		return 0;
	name = xstrdup(stem);
	for (unsigned int number = 2; has_name(kernels, name); number++) {
		free(name);
		name = xasprintf("%s-%u", stem, number);
	}
	xadd(&kernels->names, name);
	xadd(&kernels->paths, whole);
	return 0;
}

static void swap_to_front(struct strlist *list, size_t index)
{
	char *first = list->items[0];

	list->items[0] = list->items[index];
	list->items[index] = first;
}

/* The running kernel comes first. One that can't be read has been told of, and is left out. */
static int find_installed(struct kernels *kernels)
{
	struct utsname running = { 0 };
	glob_t found = { 0 };

	glob(INSTALLED, GLOB_BRACE, NULL, &found);
	for (size_t i = 0; i < found.gl_pathc; i++)
		if (!strstr(found.gl_pathv[i], "-rescue-"))
			add_kernel(kernels, found.gl_pathv[i], false);
	globfree(&found);
	uname(&running);
	for (size_t i = 0; i < kernels->names.count; i++) {
		if (!streq(kernels->names.items[i], running.release))
			continue;
		swap_to_front(&kernels->names, i);
		swap_to_front(&kernels->paths, i);
	}
	if (!kernels->names.count)
		return fail("found no kernel that can be read as /boot/vmlinuz-*; run this with "
			    "sudo, or name the kernels: bootvet init KERNEL...");
	return 0;
}

static int write_sweep(const struct kernels *kernels, const char *path)
{
	auto_free char *text = xstrdup(head);
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	int err;

	if (fd < 0 && errno == EEXIST)
		return fail("%s exists, and stays as it is; choose another -o", path);
	for (size_t i = 0; i < kernels->names.count; i++) {
		const char *kernel = kernels->paths.items[i];
		const char *quote = strpbrk(kernel, " ;#") ? "\"" : "";

		xappend(&text, "\n[variant %s]\nkernel = %s%s%s\n", kernels->names.items[i], quote,
			kernel, quote);
	}
	xappend(&text, "\n; [variant no-mitigations]\n; from = %s\n; cmdline = mitigations=off\n",
		kernels->names.items[0]);
	err = fd < 0 ? -errno : write_all(fd, text, strlen(text));
	if (err && fd >= 0)
		unlink(path);
	return err ? fail("can't write %s: %s", path, strerror(-err)) : 0;
}

static void print_result(const struct kernels *kernels, const char *path, bool json)
{
	json_t *variants = json ? json_array() : NULL;

	if (!json)
		printf("Wrote %s, with these variants:\n", path);
	for (size_t i = 0; i < kernels->names.count; i++) {
		if (json)
			json_array_append_new(
				variants,
				json_pack("{soso}", "variant", json_text(kernels->names.items[i]),
					  "kernel", json_text(kernels->paths.items[i])));
		else
			printf("  %s%s\n", kernels->names.items[i], i ? "" : " (the baseline)");
	}
	if (json)
		json_print(stdout,
			   json_pack("{soso}", "file", json_text(path), "variants", variants));
	else
		printf("Edit it, and then run: sudo bootvet install %s\n", path);
}

static enum exit_status init_main(const struct command *command, int argc, char **argv)
{
	auto_strlist struct strlist operands = { 0 };
	struct kernels kernels = { 0 };
	const char *output = NULL;
	bool json = false;
	const struct command_option table[] = {
		{ "output", 'o', "FILE", "the sweep file to write (sweep.ini)", .value = &output },
		{ "json", 0, NULL, "print its variants as JSON", .flag = &json },
		{ 0 },
	};
	int err;

	command_parse(command, table, argc, argv, &operands);
	output = output ? output : "sweep.ini";
	err = operands.count ? 0 : find_installed(&kernels);
	for (size_t i = 0; i < operands.count && !err; i++)
		err = add_kernel(&kernels, operands.items[i], true);
	if (!err)
		err = write_sweep(&kernels, output);
	if (!err)
		print_result(&kernels, output, json);
	strlist_free(&kernels.names);
	strlist_free(&kernels.paths);
	return err ? EXIT_ERROR : EXIT_WELL;
}

static const struct command init_command = {
	.name = "init",
	.operands = "[KERNEL...]",
	.max_operands = PLAN_MAX_VARIANTS,
	.summary = "Write a first sweep file, from the installed kernels or from those named",
	.example = "bootvet init -o sweep.ini",
	.run = init_main,
};
COMMAND_REGISTER(init_command);
