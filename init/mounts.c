#include "init/private.h"
#include "lib/macro.h"

#include <errno.h>
#include <stdbool.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

static bool mount_at(const char *type, const char *path)
{
	mkdir(path, 0755);
	return mount(type, path, type, 0, NULL) == 0 || errno == EBUSY;
}

void ensure_node(const char *path, mode_t type, unsigned int major, unsigned int minor)
{
	mknod(path, type | (type == S_IFCHR ? 0666 : 0600), makedev(major, minor));
}

const char *mount_all(void)
{
	/* Documentation/admin-guide/devices.txt */
	static const struct {
		const char *path;
		unsigned int major, minor;
	} nodes[] = {
		{ "/dev/null", 1, 3 },	  { "/dev/zero", 1, 5 },    { "/dev/random", 1, 8 },
		{ "/dev/urandom", 1, 9 }, { "/dev/kmsg", 1, 11 },   { "/dev/tty0", 4, 0 },
		{ "/dev/console", 5, 1 }, { FIRST_TERMINAL, 4, 1 },
	};

	umask(0);
	mount_at("devtmpfs", "/dev");
	for (size_t i = 0; i < ARRAY_SIZE(nodes); i++)
		ensure_node(nodes[i].path, S_IFCHR, nodes[i].major, nodes[i].minor);
	/* Without tmpfs these are folders of the archive, which is in memory too. */
	mount_at("tmpfs", "/tmp");
	mount_at("tmpfs", "/dev/shm");
	umask(022);

	if (!mount_at("proc", "/proc"))
		return "can't mount /proc; the kernel needs CONFIG_PROC_FS";
	/* Without sysfs no disk is found, but the console still gets the records. */
	mount_at("sysfs", "/sys");
	return NULL;
}
