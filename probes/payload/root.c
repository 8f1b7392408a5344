#include "lib/image.h"
#include "lib/io.h"
#include "probes/payload/payload.h"
#include "probes/payload/private.h"
#include "probes/tunes/tunes.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>

#define BUSYBOX "/bootvet/busybox"
#define APPLETS "/bootvet/applets"
#define OWN_FOLDERS PAYLOAD_PROGRAMS ":/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

static char preamble[8192];

const char *payload_root_preamble(void)
{
	return preamble;
}

int payload_root_isolate(struct probe_context *context)
{
	mkdir(PAYLOAD_MOUNT_POINT, 0755);
	if (unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL))
		return probe_fail(context, "can't have mounts of its own: %s", strerror(errno));
	return 0;
}

int payload_root_mount_memory(struct probe_context *context, const char *options)
{
	char all[RECORD_MAX];
	int err;

	/* Of two sizes the later counts. */
	snprintf(all, sizeof(all), "size=100%%,mode=755,%s", options);
	err = scratch_mount("tmpfs", "tmpfs", PAYLOAD_MOUNT_POINT, all);
	if (err && !*options)
		err = scratch_mount("ramfs", "ramfs", PAYLOAD_MOUNT_POINT, "");
	return err ? probe_fail(context, "can't mount a tmpfs: %s", strerror(-err)) : 0;
}

/* Leaves a link, or a file with contents, as it is. A container's /etc/hosts is empty. */
static int provide_file(const char *path, mode_t mode, const void *data, size_t size)
{
	auto_close int fd = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, mode);

	if (fd < 0)
		return errno == ELOOP ? 0 : -errno;
	return lseek(fd, 0, SEEK_END) ? 0 : write_all(fd, data, size);
}

static int change_root(void)
{
	static const char *const shared[] = { "/dev", "/proc", "/sys" };
	auto_free char *busybox = NULL;
	size_t size = 0;
	int err = read_file(IMAGE_BUSYBOX, 64 * MIB, &busybox, &size);

	if (err || chdir(PAYLOAD_MOUNT_POINT))
		return err ? err : -errno;
	for (size_t i = 0; i < ARRAY_SIZE(shared); i++)
		if (mkdir(shared[i] + 1, 0755) ||
		    mount(shared[i], shared[i] + 1, NULL, MS_BIND | MS_REC, NULL))
			return -errno;
	if (chroot(".") || mkdir("/bootvet", 0755) || mkdir(APPLETS, 0755))
		return -errno;
	return provide_file(BUSYBOX, 0755, busybox, size);
}

static int unpack_all(struct probe_context *context, int source, uint64_t start, const char *images)
{
	auto_strlist struct strlist list = { 0 };
	char name[PATH_MAX] = "";
	int err = strlist_split(&list, images, " ");

	for (size_t i = 0; i < list.count && !err; i++) {
		struct payload_image image = { 0 };

		err = payload_image_parse(list.items[i], &image);
		image.offset += start;
		if (!err)
			err = payload_image_unpack(source, &image, name);
	}
	if (err == -EBADMSG)
		return probe_fail(context, "its image is damaged; write the sweep's disk again");
	return err ? probe_fail(context, "can't unpack /%s: %s", name, strerror(-err)) : 0;
}

static int link_applets(void)
{
	pid_t child = fork();
	int status = 0;

	if (child == 0) {
		execl(BUSYBOX, BUSYBOX, "--install", "-s", APPLETS, NULL);
		_exit(127);
	}
	if (child < 0 || waitpid(child, &status, 0) < 0)
		return -errno;
	return status ? -ENOEXEC : 0;
}

/* Busybox's shell prefers its applets to PATH, and would time its own sort for the payload's. */
static void unshadow(const char *name, const struct strlist *folders)
{
	char path[PATH_MAX];
	size_t used = strlen(preamble);

	for (size_t i = 0; i < folders->count; i++) {
		snprintf(path, sizeof(path), "%s/%s", folders->items[i], name);
		if (access(path, X_OK))
			continue;
		snprintf(preamble + used, sizeof(preamble) - used, "%s() { %s/%s \"$@\"; }; ", name,
			 folders->items[i], name);
		return;
	}
}

static int provide_shell(void)
{
	auto_strlist struct strlist folders = { 0 };
	auto_closedir DIR *applets = NULL;
	const struct dirent *applet;
	int err = link_applets();

	if (err || !access(IMAGE_SHELL, X_OK))
		return err;
	applets = opendir(APPLETS);
	err = strlist_split(&folders, OWN_FOLDERS, ":");
	while (applets && (applet = readdir(applets)))
		if (isalpha((unsigned char)applet->d_name[0]))
			unshadow(applet->d_name, &folders);
	unlink(IMAGE_SHELL);
	return symlink(BUSYBOX, IMAGE_SHELL) ? -errno : err;
}

/* What programs expect of a system, where the images have not brought it. */
static int furnish(void)
{
	static const char *const folders[] = { "/bin", "/etc",	   "/run",	"/tmp",
					       "/var", "/var/tmp", PAYLOAD_WORK };
	static const char *const links[][2] = {
		{ "/var/run", "/run" },	   { "/dev/fd", "/proc/self/fd" }, { "/dev/stdin", "fd/0" },
		{ "/dev/stdout", "fd/1" }, { "/dev/stderr", "fd/2" },
	};
	static const char *const files[][2] = {
		{ "/etc/passwd", "root:x:0:0::/:/bin/sh\nnobody:x:65534:65534::/:/bin/sh\n" },
		{ "/etc/group", "root:x:0:\nnogroup:x:65534:\n" },
		{ "/etc/hosts", "127.0.0.1 localhost\n" },
	};
	int err = 0;

	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		if (!mkdir(folders[i], 0755) && strstr(folders[i], "/tmp"))
			chmod(folders[i], 01777);
	for (size_t i = 0; i < ARRAY_SIZE(links); i++)
		if (symlink(links[i][1], links[i][0]) && errno != EEXIST)
			return -errno;
	for (size_t i = 0; i < ARRAY_SIZE(files) && !err; i++)
		err = provide_file(files[i][0], 0644, files[i][1], strlen(files[i][1]));
	if (!err && (setenv("PATH", OWN_FOLDERS ":" APPLETS, 1) || chdir(PAYLOAD_WORK)))
		return -errno;
	return err ? err : provide_shell();
}

int payload_root_enter(struct probe_context *context, const char *images)
{
	char path[PATH_MAX] = PAYLOAD_IMAGES_PATH;
	bool on_partition = *images && access(path, F_OK);
	int err = on_partition ? payload_device_find(context, USE_PAYLOADS, path) : 0;
	auto_close int source = -1;

	if (err)
		return err;
	if (*images && (source = open(path, O_RDONLY | O_CLOEXEC)) < 0)
		return probe_fail(context, "can't open %s: %s", path, strerror(errno));
	/* First, so that an image's absolute links lead to its own files. */
	err = change_root();
	if (err)
		return probe_fail(context, "can't enter its root: %s", strerror(-err));
	err = unpack_all(context, source, on_partition ? PAYLOAD_LABEL_BYTES : 0, images);
	if (err)
		return err;
	err = furnish();
	return err ? probe_fail(context, "can't complete its root: %s", strerror(-err)) : 0;
}
