#include "host/base/base.h"
#include "lib/io.h"

#include <sys/mman.h>
#include <sys/wait.h>

#define MOST_OUTPUT (64 * MIB)

static const char *package_of(const char *program)
{
	static const char *const packages[][2] = {
		{ "depmod", "kmod" },
		{ "dpkg-deb", "dpkg" },
		{ "grub-mkimage", "grub-common" },
		{ "mcopy", "mtools" },
		{ "mkfs.fat", "dosfstools" },
		{ "sbsign", "sbsigntool (Debian) or sbsigntools" },
		{ "rpmbuild", "rpm-build" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(packages); i++)
		if (streq(program, packages[i][0]))
			return packages[i][1];
	return program;
}

static bool prepare(const void *data)
{
	(void)data;
	return setenv("MTOOLS_SKIP_CHECK", "1", 1) == 0;
}

static int run(const char *const *argv, char **output, char **errors)
{
	/* A file, since a second pipe would block the program when it is full. */
	auto_close int file = memfd_create("stderr", MFD_CLOEXEC);
	struct process process = { argv, .errors = file, .prepare = prepare };
	int status, err = file < 0 ? -errno : process_start(&process);

	if (err)
		return err;
	err = read_stream(process.output, MOST_OUTPUT, output, NULL);
	status = process_wait(&process);
	if (!err)
		err = lseek(file, 0, SEEK_SET) ? -errno
					       : read_stream(file, MOST_OUTPUT, errors, NULL);
	if (WIFEXITED(status) && WEXITSTATUS(status) == PROCESS_NOT_RUN)
		return -ENOENT;
	return status && !err ? -EIO : err;
}

int tool_ask_with_errors(const char *const *argv, char **output, char **errors)
{
	int err;

	*output = *errors = NULL;
	err = run(argv, output, errors);
	*output = *output ? *output : xstrdup("");
	*errors = *errors ? *errors : xstrdup("");
	return err;
}

int tool_ask(const char *const *argv, char **output)
{
	auto_free char *errors = NULL;

	return tool_ask_with_errors(argv, output, &errors);
}

int tool_run(const char *const *argv)
{
	auto_free char *output = NULL, *errors = NULL;
	int err = tool_ask_with_errors(argv, &output, &errors);

	if (stop_asked())
		return -EINTR;
	if (err == -ENOENT)
		return fail("can't run %s; install the package %s", argv[0], package_of(argv[0]));
	xappend(&output, "%s", errors);
	if (err && *output)
		return fail("%s failed: %.*s", argv[0], (int)strlen(output) - 1, output);
	return err ? fail("%s failed: %s", argv[0], strerror(-err)) : 0;
}
