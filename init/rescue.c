#include "init/private.h"
#include "lib/image.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>

/* NULL is the console, which cttyhack finds. */
static bool start_shell(const char *terminal)
{
	pid_t shell = fork();
	int fd;

	if (shell)
		return shell > 0;
	setsid();
	if (terminal) {
		/* The first terminal that it opens becomes its own, so Ctrl-C works there. */
		fd = open(terminal, O_RDWR);
		for (int i = 0; i <= STDERR_FILENO; i++)
			dup2(fd, i);
		execl(IMAGE_BUSYBOX, "sh", NULL);
	} else {
		execl(IMAGE_BUSYBOX, "cttyhack", "sh", NULL);
	}
	console_say("the image has no shell");
	_exit(1);
}

/* A serial port that the machine lacks is a console too, but no terminal. */
static void run_shells(void)
{
	bool any = false;

	modules_load_for_devices();
	keyboard_load_drivers();
	console_say("this is the rescue shell; \"exit\" goes on with the slot");
	child_reset();
	if (console_has_own_screen())
		any = start_shell(FIRST_TERMINAL);
	if (!any || isatty(STDIN_FILENO))
		start_shell(NULL);
	wait(NULL);
}

void rescue_shell(void)
{
	pid_t child = child_fork();

	if (child == 0) {
		run_shells();
		_exit(0);
	}
	while (child > 0 && child_wait(child, -1, UINT64_MAX, NULL) != CHILD_ENDED)
		;
	kill(-1, SIGKILL);
}
