#include "probes/loads/frame/private.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>

enum worker_status {
	WORKER_DONE,
	WORKER_FAILED, /* and has said why */
	WORKER_SKIPPED,
	WORKER_LOST_CHILD,
};

pid_t fork_bound(void)
{
	pid_t parent = getpid(), pid = fork();

	if (pid == 0 && (prctl(PR_SET_PDEATHSIG, SIGKILL) < 0 || getppid() != parent))
		_exit(WORKER_LOST_CHILD);
	return pid;
}

void worker_exit(int err)
{
	if (err == -EOPNOTSUPP)
		_exit(WORKER_SKIPPED);
	_exit(err ? WORKER_FAILED : WORKER_DONE);
}

static void on_child_end(int number, siginfo_t *info, void *unused)
{
	bool explained = info->si_code == CLD_EXITED && info->si_status != WORKER_DONE;

	(void)number;
	(void)unused;
	_exit(explained ? info->si_status : WORKER_LOST_CHILD);
}

void worker_depend_on_children(void)
{
	struct sigaction action = { .sa_sigaction = on_child_end,
				    .sa_flags = SA_SIGINFO | SA_NOCLDSTOP };

	sigaction(SIGCHLD, &action, NULL);
}

static int enter(struct load_run *run, const char *folder)
{
	struct rlimit files;
	sigset_t none;

	setpgid(0, 0);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	/* So that no load meets a limit that the user's shell has lowered. */
	if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
		files.rlim_cur = files.rlim_max;
		setrlimit(RLIMIT_NOFILE, &files);
	}
	return chdir(folder) < 0 ? load_error(run, "chdir") : 0;
}

/* Leaves the worker unreaped, so that its group's number can't pass to another process. */
static int await(pid_t worker, const sigset_t *signals, siginfo_t *end)
{
	for (;;) {
		int number = sigwaitinfo(signals, NULL);

		if (number > 0 && number != SIGCHLD)
			return -EINTR;
		end->si_pid = 0;
		if (waitid(P_PID, (id_t)worker, end, WEXITED | WNOHANG | WNOWAIT) < 0 ||
		    end->si_pid)
			return 0;
	}
}

static int judge(struct probe_context *context, const siginfo_t *end)
{
	if (end->si_code != CLD_EXITED)
		return probe_fail(context, "ended by signal %d (%s)%s", end->si_status,
				  strsignal(end->si_status),
				  end->si_status == SIGKILL ? "; out of memory?" : "");
	switch (end->si_status) {
	case WORKER_DONE:
		return 0;
	case WORKER_SKIPPED:
		return -EOPNOTSUPP;
	case WORKER_FAILED:
		return -EIO;
	default:
		return probe_fail(context, "one of its processes was killed; out of memory?");
	}
}

static int supervise(struct load_run *run, int (*body)(struct load_run *run), const char *folder,
		     const sigset_t *signals)
{
	siginfo_t end = { 0 };
	pid_t worker = fork_bound();
	int err;

	if (worker < 0)
		return load_error(run, "fork");
	if (worker == 0) {
		err = enter(run, folder);
		worker_exit(err ? err : body(run));
	}
	setpgid(worker, worker);
	err = await(worker, signals, &end);
	kill(-worker, SIGKILL);
	while (waitpid(-worker, NULL, 0) > 0)
		;
	return err ? err : judge(run->context, &end);
}

/* A signal that is ignored, as under nohup, would come through once it was blocked. */
static void choose_signals(sigset_t *signals)
{
	static const int stopping[] = { SIGHUP, SIGINT, SIGQUIT, SIGTERM };

	sigemptyset(signals);
	sigaddset(signals, SIGCHLD);
	for (size_t i = 0; i < ARRAY_SIZE(stopping); i++) {
		struct sigaction action;

		if (sigaction(stopping[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
			sigaddset(signals, stopping[i]);
	}
}

int worker_run(struct load_run *run, int (*body)(struct load_run *run))
{
	char folder[PATH_MAX];
	sigset_t signals, before;
	int err;

	choose_signals(&signals);
	signal(SIGPIPE, SIG_IGN);
	sigprocmask(SIG_BLOCK, &signals, &before);
	signal(SIGCHLD, SIG_DFL);
	prctl(PR_SET_CHILD_SUBREAPER, 1);

	err = scratch_make(run->options->scratch, folder);
	if (err) {
		err = probe_fail(run->context, "can't make a folder in %s: %s",
				 run->options->scratch, strerror(-err));
	} else {
		err = supervise(run, body, folder, &signals);
		scratch_remove(folder);
	}
	sigprocmask(SIG_SETMASK, &before, NULL);
	return err;
}
