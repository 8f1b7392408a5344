#include "lib/io.h"
#include "probes/helper.h"
#include "probes/loads/frame/private.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>

#define CANNOT_EXECUTE 127

static int leave(int argc, char **argv)
{
	(void)argc;
	(void)argv;
	return LEAVE_STATUS;
}

static const struct probe_helper helper = { LEAVE_HELPER, leave };
PROBE_HELPER_REGISTER(helper);

int load_spawn(struct load_run *run, int (*serve)(struct load_run *run, uint32_t index),
	       uint32_t index)
{
	pid_t pid;

	worker_depend_on_children();
	pid = fork_bound();
	if (pid == 0) {
		signal(SIGCHLD, SIG_DFL);
		worker_exit(serve(run, index));
	}
	return pid < 0 ? load_error(run, "fork") : 0;
}

int load_reap(struct load_run *run, pid_t child, int status)
{
	int end = 0;

	if (child < 0)
		return load_error(run, "fork");
	if (waitpid(child, &end, 0) < 0)
		return load_error(run, "waitpid");
	if (WIFSIGNALED(end))
		return probe_fail(run->context, "a child was ended by signal %d (%s)",
				  WTERMSIG(end), strsignal(WTERMSIG(end)));
	if (WEXITSTATUS(end) != status)
		return probe_fail(run->context, "a child ended with status %d, not %d",
				  WEXITSTATUS(end), status);
	return 0;
}

int load_execute(struct load_run *run, const char *path, const char *const argv[], int status)
{
	static const char *const environment[] = { "PATH=/bin", NULL };
	pid_t child = fork();

	if (child == 0) {
		execve(path, (char *const *)argv, (char *const *)environment);
		_exit(CANNOT_EXECUTE);
	}
	return load_reap(run, child, status);
}

int load_send(struct load_run *run, int fd, const void *data, size_t size)
{
	errno = -write_all(fd, data, size);
	return errno ? load_error(run, "write") : 0;
}

int load_receive(struct load_run *run, int fd, void *data, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t got = read(fd, (char *)data + done, size - done);

		if (got > 0)
			done += (size_t)got;
		else if (got == 0)
			return load_wrong(run, "the data ended early");
		else if (errno != EINTR)
			return load_error(run, "read");
	}
	return 0;
}
