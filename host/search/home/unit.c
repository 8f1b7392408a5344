#include "host/search/home/private.h"
#include "lib/clock.h"

#include <fcntl.h>
#include <sys/file.h>

#define UNIT_PATH "/etc/systemd/system/" UNIT_NAME
#define WANTS_FOLDER "/etc/systemd/system/multi-user.target.wants"
#define LINK_PATH WANTS_FOLDER "/" UNIT_NAME
#define LOCK_PATH "/run/bootvet-rounds.lock"
#define RETRY_NS (100 * NS_PER_MS)

char *own_program(void)
{
	const char *name = program_invocation_name;
	auto_free char *found = strchr(name, '/') ? xstrdup(name) : find_program(name);

	return found ? realpath(found, NULL) : NULL;
}

/* It starts once the machine is up, so that it delays no login. */
int unit_add(void)
{
	auto_free char *program = own_program();
	auto_free char *text = xasprintf(
		"# bootvet removes this file when its rounds end. So does \"bootvet uninstall\".\n"
		"[Unit]\n"
		"Description=The next round of bootvet, and a reboot into it\n"
		"After=multi-user.target\n"
		"\n"
		"[Service]\n"
		"ExecStart=\"%s\" resume --service\n"
		"Restart=on-abnormal\n"
		"KillMode=mixed\n"
		"StandardOutput=journal+console\n",
		program);

	if (make_folders(WANTS_FOLDER) || durable_put(UNIT_PATH, text, strlen(text)))
		return failure();
	if (symlink(UNIT_PATH, LINK_PATH) && errno != EEXIST)
		return fail("can't make " LINK_PATH ": %s", strerror(errno));
	return durable_flush(WANTS_FOLDER);
}

bool unit_is_there(void)
{
	return is_file(LINK_PATH);
}

int unit_remove(void)
{
	int err = durable_remove(LINK_PATH);

	return err ? err : durable_remove(UNIT_PATH);
}

int unit_lock(void)
{
	int fd = open(LOCK_PATH, O_RDWR | O_CREAT | O_CLOEXEC, 0600);

	if (fd < 0)
		return fail("can't open " LOCK_PATH ": %s", strerror(errno));
	while (flock(fd, LOCK_EX | LOCK_NB)) {
		if (stop_asked()) {
			close(fd);
			return -EINTR;
		}
		sleep_ns(RETRY_NS);
	}
	return fd;
}

bool unit_is_at_work(void)
{
	auto_close int fd = open(LOCK_PATH, O_RDONLY | O_CLOEXEC);

	return fd >= 0 && flock(fd, LOCK_SH | LOCK_NB);
}
