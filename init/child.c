#include "init/private.h"
#include "lib/clock.h"
#include "lib/io.h"
#include "lib/macro.h"

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#define TOP_PRIORITY 99

static volatile sig_atomic_t stop_asked;

static void note_signal(int number)
{
	if (number != SIGCHLD)
		stop_asked = 1;
}

static void set_priority(int policy, int priority, const char *oom_score)
{
	/* musl's sched_setscheduler() only returns ENOSYS. */
	syscall(SYS_sched_setscheduler, 0, policy, &priority);
	write_value("/proc/self/oom_score_adj", oom_score);
}

void child_setup(void)
{
	static const int numbers[] = { SIGCHLD, SIGINT, SIGTERM };
	const struct sigaction action = { .sa_handler = note_signal };
	sigset_t blocked;

	sigemptyset(&blocked);
	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++) {
		sigaction(numbers[i], &action, NULL);
		sigaddset(&blocked, numbers[i]);
	}
	sigprocmask(SIG_BLOCK, &blocked, NULL);
	setenv("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin", 1);
}

pid_t child_fork(void)
{
	set_priority(SCHED_FIFO, TOP_PRIORITY, "-1000");
	return fork();
}

void child_reset(void)
{
	sigset_t none;

	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	set_priority(SCHED_OTHER, 0, "0");
}

enum child_event child_wait(pid_t child, int fd, uint64_t deadline, int *status)
{
	sigset_t none;

	sigemptyset(&none);
	for (;;) {
		struct pollfd watched[1 + KEYBOARDS] = { { fd, POLLIN, 0 } };
		int left = ms_until(watchdog_tend(deadline)), any_status = 0;
		pid_t ended;

		while ((ended = waitpid(-1, &any_status, WNOHANG)) > 0) {
			if (ended != child)
				continue;
			if (status)
				*status = any_status;
			return CHILD_ENDED;
		}
		if (stop_asked) {
			stop_asked = 0;
			return CHILD_STOP_ASKED;
		}
		if (!ms_until(deadline))
			return CHILD_LATE;
		keyboard_watch(watched + 1);
		/*
		 * The signals are open only in here, so none slips in between a look and the sleep.
		 */
		if (ppoll(watched, ARRAY_SIZE(watched),
			  &(struct timespec){ left / 1000, left % 1000 * 1000000L }, &none) <= 0)
			continue;
		if ((watched[1].revents || watched[2].revents) && keyboard_stopped())
			return CHILD_STOP_ASKED;
		if (watched[0].revents)
			return CHILD_OUTPUT;
	}
}
