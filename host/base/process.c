#include "host/base/base.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#define POLL_MS 200

/* Debian keeps depmod and mkfs.fat outside an ordinary user's PATH. */
void program_folders(struct strlist *folders)
{
	const char *path = getenv("PATH");

	xsplit(folders, path ? path : "/usr/bin:/bin", ":");
	xsplit(folders, "/usr/sbin:/sbin", ":");
}

bool is_program(const char *path)
{
	return is_file(path) && access(path, X_OK) == 0;
}

char *find_program(const char *name)
{
	auto_strlist struct strlist folders = { 0 };

	program_folders(&folders);
	for (size_t i = 0; i < folders.count; i++) {
		char *path = xasprintf("%s/%s", folders.items[i], name);

		if (is_program(path))
			return path;
		free(path);
	}
	return NULL;
}

__attribute__((noreturn)) static void become(const struct process *process, int output)
{
	char *const *argv = (char *const *)process->argv;
	struct strlist folders = { 0 };

	if (process->own_group)
		setpgid(0, 0);
	dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
	dup2(output, STDOUT_FILENO);
	if (process->errors)
		dup2(process->errors == STDOUT_FILENO ? output : process->errors, STDERR_FILENO);
	program_folders(&folders);
	setenv("PATH", xjoin(&folders, ":"), 1);
	if (!process->prepare || process->prepare(process->data)) {
		execvp(argv[0], argv);
		/* Fedora's and openSUSE's names. */
		if (starts_with(argv[0], "grub-"))
			execvp(xasprintf("grub2-%s", argv[0] + strlen("grub-")), argv);
	}
	if (process->errors)
		dprintf(STDERR_FILENO, "can't run %s: %s; install it\n", argv[0], strerror(errno));
	_exit(PROCESS_NOT_RUN);
}

/* SIGKILL gives us no chance to stop the group, so a process that outlives us does. */
static pid_t start_guard(pid_t group)
{
	const pid_t parent = getpid(), guard = fork();
	sigset_t all;

	if (guard)
		return guard;
	sigfillset(&all);
	sigprocmask(SIG_BLOCK, &all, NULL);
	setpgid(0, 0);
	prctl(PR_SET_PDEATHSIG, SIGHUP);
	while (getppid() == parent)
		sigwaitinfo(&all, NULL);
	kill(-group, SIGTERM);
	_exit(0);
}

int process_start(struct process *process)
{
	int ends[2], err;

	/* If our own parent had it ignored, there would be no status to wait for. */
	signal(SIGCHLD, SIG_DFL);
	if (pipe2(ends, O_CLOEXEC))
		return -errno;
	process->pid = fork();
	if (process->pid == 0)
		become(process, ends[1]);
	err = process->pid < 0 ? -errno : 0;
	close(ends[1]);
	if (err)
		close(ends[0]);
	process->guard = !err && process->own_group ? start_guard(process->pid) : 0;
	process->output = err ? -1 : ends[0];
	return err;
}

ssize_t process_read(const struct process *process, char *data, size_t size)
{
	struct pollfd waiting = { .fd = process->output, .events = POLLIN };
	ssize_t got;

	if (stop_asked())
		kill(process->own_group ? -process->pid : process->pid, SIGTERM);
	if (poll(&waiting, 1, POLL_MS) <= 0)
		return 0;
	got = read(process->output, data, size);
	return got > 0 ? got : -1;
}

int process_wait(const struct process *process)
{
	int status = 0;

	close(process->output);
	while (waitpid(process->pid, &status, 0) < 0 && errno == EINTR)
		;
	if (process->guard > 0 && !kill(process->guard, SIGKILL))
		while (waitpid(process->guard, NULL, 0) < 0 && errno == EINTR)
			;
	return status;
}
