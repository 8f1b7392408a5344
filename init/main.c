/*
 * PID 1. It mounts, starts the slot in a child, waits for it under the boot's deadline, and
 * reboots. Whatever may block or crash (drivers, disks, probes) happens in that child.
 */
#include "init/private.h"
#include "lib/clock.h"
#include "lib/count.h"
#include "lib/image.h"

#include <signal.h>
#include <sys/ioctl.h>
#include <sys/reboot.h>
#include <sys/wait.h>

/* Beyond the deadline, for the child to say by itself that time is up. */
#define GRACE (15 * NS_PER_S)

__attribute__((noreturn)) static void leave(const struct boot *boot, enum slot_exit how)
{
	monitor_leave(boot);
	console_drain();
	if (how == LEAVE_KEXEC)
		reboot(RB_KEXEC);
	reboot(how == LEAVE_POWER_OFF || boot->power_off ? RB_POWER_OFF : RB_AUTOBOOT);
	for (;;)
		pause();
}

static enum slot_exit supervise_slot(const struct boot *boot)
{
	const uint64_t grace = GRACE + watchdog_rehearsal_time(boot);
	pid_t slot = child_fork();
	enum child_event event;
	int status = 0;

	if (slot == 0)
		_exit((int)slot_run(boot));
	if (slot < 0) {
		slot_last_word(boot, "crashed", "the init could not fork");
		return LEAVE_REBOOT;
	}
	while ((event = child_wait(slot, -1, boot->deadline + grace, &status)) == CHILD_STOP_ASKED)
		kill(slot, SIGINT);

	if (event == CHILD_LATE)
		slot_last_word(boot, "timeout", "the init hung in a driver or on a disk");
	else if (WIFSIGNALED(status))
		slot_last_word(boot, "crashed", strsignal(WTERMSIG(status)));
	else
		return (enum slot_exit)WEXITSTATUS(status);
	return LEAVE_REBOOT;
}

int main(int argc, char **argv)
{
	static struct boot boot;
	const char *problem;

	boot.started = now_ns();
	if (getpid() != 1) {
		if (argc > 0 && streq(argv[0], IMAGE_MODPROBE))
			return modules_answer_kernel(argc, argv);
		fputs("This is the init of bootvet's image. It runs only as PID 1.\n", stderr);
		return 2;
	}

	count_signal(COUNT_BOOTED);
	boot.arguments = argv + 1;
	child_setup();
	/* Ctrl-Alt-Del becomes SIGINT, so that the slot ends on record. */
	reboot(RB_DISABLE_CAD);
	problem = mount_all();
	console_open();
	console_say("init is running");
	if (!problem)
		problem = boot_read(&boot);

	if (boot.smoke)
		leave(&boot, LEAVE_POWER_OFF);
	if (boot.shell)
		rescue_shell();
	if (problem) {
		console_say(CONSOLE_FATAL "%s", problem);
		leave(&boot, LEAVE_REBOOT);
	}
	boot.deadline = now_ns() - boot.started + boot.plan.timeout * NS_PER_S;
	netconsole_prepare(&boot);
	leave(&boot, supervise_slot(&boot));
}
