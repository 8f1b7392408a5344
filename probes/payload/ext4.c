#include "lib/io.h"
#include "probes/payload/payload.h"
#include "probes/payload/private.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/wait.h>

/* Written out now, the tables and the journal leave the kernel nothing to do during the runs. */
#define MKFS \
	"mke2fs -q -F -t ext4 -T default -b 4096 -m 0 -L " PAYLOAD_VOLUME_NAME \
	" -E nodiscard,lazy_itable_init=0,lazy_journal_init=0"

static bool kernel_has_ext4(void)
{
	auto_free char *types = NULL;

	return !read_file("/proc/filesystems", MIB, &types, NULL) && strstr(types, "\text4\n");
}

/* mke2fs has a root of its own, since the payload's is yet to be made. */
static int format_here(struct probe_context *context, const char *node)
{
	auto_fclose FILE *output = payload_output_open();
	const char *libraries = payload_key(context, "mkfs_library_path", NULL);
	struct payload_outcome outcome = { 0 };
	char line[PATH_MAX + 256];
	int err = output ? payload_root_isolate(context)
			 : probe_fail(context, "can't make a file: %s", strerror(errno));

	if (!err)
		err = payload_root_mount_memory(context, "");
	if (!err)
		err = payload_root_enter(context, payload_key(context, "mkfs_image", ""));
	if (err)
		return err;
	snprintf(line, sizeof(line), MKFS " -N %" PRIu64 " '%s' %" PRIu64 "m",
		 payload_key_number(context, "ext4_inodes", 0), node,
		 payload_key_number(context, "ext4_mib", 0));
	err = libraries && setenv("LD_LIBRARY_PATH", libraries, 1)
		      ? -errno
		      : payload_shell_run(line, output, NULL, &outcome);
	if (err)
		return probe_fail(context, "can't start mke2fs: %s", strerror(-err));
	return payload_shell_judge(context, "mke2fs", outcome.status, output);
}

static bool is_held(const char *node)
{
	auto_close int fd = open(node, O_RDONLY | O_EXCL | O_CLOEXEC);

	return fd < 0 && errno == EBUSY;
}

static int format(struct probe_context *context, const char *node)
{
	int status = 0;
	pid_t child;

	for (int waited = 0; is_held(node); waited++) {
		if (waited == PAYLOAD_RELEASE_SECONDS)
			return probe_fail(context, "the scratch partition %s is still in use",
					  node);
		sleep(1);
	}
	child = fork();
	if (child == 0)
		_exit(-format_here(context, node));
	if (child < 0 || waitpid(child, &status, 0) < 0 || !WIFEXITED(status))
		return probe_fail(context, "can't make the scratch file system");
	return -WEXITSTATUS(status);
}

/* Unlike /proc/mounts, this file lists the defaults too. It lacks the options of the mount. */
static void read_back(struct probe_context *context, const char *node, const char *wanted)
{
	static const char mark[] = " " PAYLOAD_MOUNT_POINT " ext4 ";
	auto_free char *mounts = NULL, *own = NULL;
	char path[PATH_MAX], shown[RECORD_MAX];
	const char *line;

	snprintf(path, sizeof(path), "/proc/fs/ext4/%s/options", strrchr(node, '/') + 1);
	read_file(path, MIB, &own, NULL);
	read_file("/proc/self/mounts", MIB, &mounts, NULL);
	line = mounts ? strstr(mounts, mark) : NULL;
	line = line ? line + strlen(mark) : "";
	snprintf(shown, sizeof(shown), "%.*s,%s", (int)strcspn(line, " "), line, own ? own : "");
	for (char *at = shown; (at = strchr(at, '\n'));)
		*at = ',';
	if (!tune_mount_shows(shown, wanted))
		probe_exclude(context, "ext4_options = %s did not take effect; the kernel shows %s",
			      wanted, shown);
}

int payload_ext4_mount(struct probe_context *context)
{
	const char *options = probe_setting(context, "ext4_options", "");
	char node[PATH_MAX];
	int err = kernel_has_ext4() ? payload_device_find(context, USE_SCRATCH, node)
				    : probe_skip(context, "the kernel lacks CONFIG_EXT4_FS");

	if (!err)
		err = format(context, node);
	if (err)
		return err;
	err = scratch_mount(node, "ext4", PAYLOAD_MOUNT_POINT, options);
	if (err)
		return probe_fail(context, "can't mount %s with the options \"%s\": %s", node,
				  options, strerror(-err));
	if (*options)
		read_back(context, node, options);
	return 0;
}
