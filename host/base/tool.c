#include "host/base/base.h"
#include "lib/io.h"

#include <fcntl.h>
#include <sys/wait.h>

#define NOT_FOUND 127

static const char *package_of(const char *program)
{
	static const char *const packages[][2] = {
		{ "depmod", "kmod" },
		{ "grub-mkimage", "grub-common" },
		{ "mcopy", "mtools" },
		{ "mkfs.fat", "dosfstools" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(packages); i++)
		if (streq(program, packages[i][0]))
			return packages[i][1];
	return program;
}

__attribute__((noreturn)) static void become_tool(const char *const *argv, int output)
{
	const char *path = getenv("PATH");

	dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	dup2(output, STDERR_FILENO);
	/* Debian keeps depmod and mkfs.fat outside an ordinary user's PATH. */
	setenv("PATH", xasprintf("%s:/usr/sbin:/sbin", path ? path : "/usr/bin:/bin"), 1);
	setenv("MTOOLS_SKIP_CHECK", "1", 1);
	execvp(argv[0], (char *const *)argv);
	/* Fedora's and openSUSE's names. */
	if (starts_with(argv[0], "grub-"))
		execvp(xasprintf("grub2-%s", argv[0] + strlen("grub-")), (char *const *)argv);
	_exit(NOT_FOUND);
}

int tool_ask(const char *const *argv, char **output)
{
	int ends[2], status = 0, err;
	pid_t child;

	*output = NULL;
	if (pipe2(ends, O_CLOEXEC))
		return -errno;
	child = fork();
	if (child == 0)
		become_tool(argv, ends[1]);
	close(ends[1]);
	err = child < 0 ? -errno : read_stream(ends[0], 64 * MIB, output, NULL);
	close(ends[0]);
	while (child > 0 && waitpid(child, &status, 0) < 0 && errno == EINTR)
		;
	if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND)
		return -ENOENT;
	return status && !err ? -EIO : err;
}

int tool_run(const char *const *argv)
{
	auto_free char *output = NULL;
	int err = tool_ask(argv, &output);

	if (stop_asked())
		return -EINTR;
	if (err == -ENOENT)
		return fail("can't run %s; install the package %s", argv[0], package_of(argv[0]));
	if (err && output && *output)
		return fail("%s failed: %.*s", argv[0], (int)strlen(output) - 1, output);
	return err ? fail("%s failed: %s", argv[0], strerror(-err)) : 0;
}
