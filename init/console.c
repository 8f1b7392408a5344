#include "init/private.h"
#include "lib/clock.h"
#include "lib/io.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <sys/ioctl.h>
#include <sys/klog.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>

/* A full buffer of 4096 bytes takes 4.3 s to leave at 9600 baud. */
#define PATIENCE (6 * NS_PER_S)
#define SYSLOG_ACTION_CONSOLE_LEVEL 8
#define EMERGENCIES_ONLY 1
#define TTY_MAJOR 4
#define FIRST_SERIAL_MINOR 64

static int console = -1, screen = -1;

void console_open(void)
{
	const int flags = O_WRONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC;
	unsigned int device = 0;
	int fd;

	/* The kernel opens no standard files if it has no console; nothing else may land there. */
	while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
		;
	close_fd(&fd);

	console = open("/dev/console", flags);
	if (syscall(SYS_ioctl, console, TIOCGDEV, &device) || major(device) != TTY_MAJOR ||
	    minor(device) >= FIRST_SERIAL_MINOR)
		screen = open("/dev/tty0", flags);
}

bool console_has_own_screen(void)
{
	return screen >= 0;
}

static void put(int *fd, const char *text, size_t size)
{
	uint64_t deadline = now_ns() + PATIENCE;

	while (*fd >= 0 && size) {
		ssize_t done = write(*fd, text, size);

		if (done > 0) {
			text += done;
			size -= (size_t)done;
			deadline = now_ns() + PATIENCE;
		} else if ((errno == EAGAIN || errno == EINTR) && ms_until(deadline)) {
			poll(&(struct pollfd){ *fd, POLLOUT, 0 }, 1, ms_until(deadline));
		} else {
			/* Not closed: that would wait for the stuck output. */
			*fd = -1;
		}
	}
}

void console_say(const char *format, ...)
{
	char text[400], line[sizeof(text) + 16];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	snprintf(line, sizeof(line), "bootvet: %s\n", text);
	put(&console, line, strlen(line));
	put(&screen, line, strlen(line));
	netconsole_send(line, strlen(line));
}

void console_frame(const struct frame *frame)
{
	char line[FRAME_MAX];
	size_t length = frame_format(frame, line);

	put(&console, line, length);
	netconsole_send(line, length);
}

void console_drain(void)
{
	uint64_t deadline = now_ns() + PATIENCE;
	unsigned int line_status = 0;
	int waiting = 0;

	/* tcdrain() has no timeout. The second question is for the port's own FIFO. */
	while (ms_until(deadline) &&
	       ((!ioctl(console, TIOCOUTQ, &waiting) && waiting) ||
		(!ioctl(console, TIOCSERGETLSR, &line_status) && !line_status)))
		sleep_ns(2 * NS_PER_MS);
}

void console_silence_kernel(void)
{
	klogctl(SYSLOG_ACTION_CONSOLE_LEVEL, NULL, EMERGENCIES_ONLY);
	/* Labs often have this on every command line, and it outranks the level. */
	write_value("/sys/module/printk/parameters/ignore_loglevel", "0");
}
