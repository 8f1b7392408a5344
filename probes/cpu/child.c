#include "probes/cpu/private.h"

#include <errno.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

static void exit_with_signal(int number)
{
	_exit(CHILD_SIGNALLED + number);
}

int run_in_child(int (*function)(const void *data), const void *data)
{
	pid_t child = fork();
	int status;

	if (child < 0)
		return -errno;
	if (child == 0) {
		/* A fault that is handled leaves no core file, and no line in the kernel's log. */
		signal(SIGILL, exit_with_signal);
		signal(SIGSEGV, exit_with_signal);
		signal(SIGBUS, exit_with_signal);
		signal(SIGFPE, exit_with_signal);
		_exit(function(data));
	}
	while (waitpid(child, &status, 0) < 0)
		if (errno != EINTR)
			return -errno;
	return WIFSIGNALED(status) ? CHILD_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}
