#include "init/private.h"
#include "lib/recovery.h"
#include "lib/strlist.h"

#include <errno.h>
#include <fcntl.h>
#include <termios.h>

static int keyboards[KEYBOARDS] = { -1, -1 };
static bool stopped;

/* By name, since a keyboard may show up on its bus long after the disks. */
void keyboard_load_drivers(void)
{
	auto_strlist struct strlist drivers = { 0 };

	strlist_split(&drivers, PS2_MODULES, " ");
	if (!access("/sys/bus/usb/devices/usb1", F_OK))
		strlist_split(&drivers, KEYBOARD_MODULES, " ");
	for (size_t i = 0; i < drivers.count; i++)
		modules_load(drivers.items[i]);
}

void keyboard_open(void)
{
	static const char *const paths[KEYBOARDS] = { "/dev/console", "/dev/tty0" };

	keyboard_load_drivers();
	for (size_t i = 0; i < KEYBOARDS; i++) {
		struct termios mode;

		keyboards[i] = open(paths[i], O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
		if (tcgetattr(keyboards[i], &mode))
			continue;
		mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ISIG);
		tcsetattr(keyboards[i], TCSANOW, &mode);
	}
}

void keyboard_watch(struct pollfd watched[KEYBOARDS])
{
	for (size_t i = 0; i < KEYBOARDS; i++)
		watched[i] = (struct pollfd){ keyboards[i], POLLIN, 0 };
}

bool keyboard_stopped(void)
{
	for (size_t i = 0; i < KEYBOARDS; i++) {
		char typed[4096];
		ssize_t got = read(keyboards[i], typed, sizeof(typed));

		if (got > 0)
			stopped |= memchr(typed, STOP_KEY, (size_t)got) != NULL;
		else if (got == 0 || errno != EAGAIN)
			/* A port that has hung up would end every wait at once. */
			keyboards[i] = -1;
	}
	return stopped;
}
