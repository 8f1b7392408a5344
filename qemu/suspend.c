/*
 * Ctrl-Z. QEMU is in a process group of its own, so it would run on while nobody reads its console,
 * and its guest would miss its deadlines. So each guest is frozen, clock and all, while we are.
 */
#include "lib/clock.h"
#include "qemu/qemu.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>

#define MOST_GUESTS 1024

/* By the descriptor of the guest's monitor. */
static volatile sig_atomic_t watched[MOST_GUESTS], freezes[MOST_GUESTS];
static _Atomic uint64_t suspended;

static void tell_all(const char *command, size_t size, int count)
{
	for (int fd = 0; fd < MOST_GUESTS; fd++)
		if (watched[fd] && send(fd, command, size, MSG_NOSIGNAL) > 0)
			freezes[fd] += count;
}

static void on_suspend(int number)
{
	static const char stop[] = "{\"execute\":\"stop\",\"id\":0}";
	static const char go_on[] = "{\"execute\":\"cont\",\"id\":0}";
	const uint64_t start = now_ns();
	const int saved = errno;
	struct sigaction own;

	tell_all(stop, sizeof(stop) - 1, 1);
	sigaction(number, &(struct sigaction){ .sa_handler = SIG_DFL }, &own);
	raise(number);
	sigaction(number, &own, NULL);
	tell_all(go_on, sizeof(go_on) - 1, 0);
	suspended += now_ns() - start;
	errno = saved;
}

void suspend_watch(int monitor, bool watch)
{
	const struct sigaction action = { .sa_handler = on_suspend,
					  .sa_flags = SA_RESTART | SA_NODEFER };
	struct sigaction before;

	if (monitor < 0 || monitor >= MOST_GUESTS)
		return;
	watched[monitor] = watch;
	freezes[monitor] = 0;
	if (!sigaction(SIGTSTP, NULL, &before) && before.sa_handler == SIG_DFL)
		sigaction(SIGTSTP, &action, NULL);
}

bool suspend_explains_stop(int monitor)
{
	if (monitor < 0 || monitor >= MOST_GUESTS || !freezes[monitor])
		return false;
	freezes[monitor]--;
	return true;
}

uint64_t suspended_ns(void)
{
	return suspended;
}
