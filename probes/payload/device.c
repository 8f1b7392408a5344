#include "lib/clock.h"
#include "lib/cmdline.h"
#include "lib/io.h"
#include "lib/number.h"
#include "probes/payload/private.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

#define DEVICES "/sys/class/block"
#define POLL_INTERVAL (250 * NS_PER_MS)

static int read_sweep_id(uint64_t *sweep)
{
	auto_strlist struct strlist words = { 0 };
	auto_free char *cmdline = NULL;
	const char *text;

	if (read_file("/proc/cmdline", MIB, &cmdline, NULL))
		return -1;
	cmdline_words(cmdline, &words);
	text = cmdline_value(&words, "bootvet.sweep");
	return text ? parse_u64(text, sweep) : -1;
}

/* Makes the node too, for a kernel without devtmpfs. */
static int open_device(const char *name, char node[PATH_MAX])
{
	char path[PATH_MAX], numbers[32], *minor_text = numbers;
	uint32_t major = 0, minor = 0;

	snprintf(path, sizeof(path), DEVICES "/%s/dev", name);
	if (read_value(path, numbers, sizeof(numbers)) ||
	    parse_u32(strsep(&minor_text, ":"), &major) || !minor_text ||
	    parse_u32(minor_text, &minor))
		return -1;
	snprintf(node, PATH_MAX, "/dev/%s", name);
	mknod(node, S_IFBLK | 0600, makedev(major, minor));
	/* O_NONBLOCK, or an optical drive would close its tray. */
	return open(node, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
}

static bool carries(const char *name, enum payload_use use, uint64_t sweep, char node[PATH_MAX])
{
	auto_close int fd = open_device(name, node);
	off_t size = fd < 0 ? -1 : lseek(fd, 0, SEEK_END);
	uint64_t found = 0;

	return size > 0 &&
	       payload_label_read(&(struct payload_area){ fd, 0, (uint64_t)size }, use, &found) &&
	       found == sweep;
}

static size_t count_carriers(enum payload_use use, uint64_t sweep, char node[PATH_MAX])
{
	auto_closedir DIR *devices = opendir(DEVICES);
	const struct dirent *device;
	char other[PATH_MAX];
	size_t count = 0;

	while (devices && (device = readdir(devices)))
		if (device->d_name[0] != '.' &&
		    carries(device->d_name, use, sweep, count ? other : node))
			count++;
	return count;
}

int payload_device_find(struct probe_context *context, enum payload_use use, char node[PATH_MAX])
{
	/* Counted from the kernel's start, so that a missing disk is waited for only once. */
	uint64_t deadline = (uint64_t)probe_setting_number(context, "store_wait", 0) * NS_PER_S;
	uint64_t sweep = 0;
	size_t count;

	if (read_sweep_id(&sweep))
		return probe_fail(context, "the kernel's command line has no bootvet.sweep");
	if (access(DEVICES, F_OK))
		return probe_skip(context, "the %s partition needs CONFIG_SYSFS and CONFIG_BLOCK",
				  payload_use_name(use));
	while (!(count = count_carriers(use, sweep, node)) && ms_until(deadline))
		sleep_ns(POLL_INTERVAL);
	if (count > 1)
		return probe_skip(context,
				  "%zu %s partitions carry this sweep's id, so none is used", count,
				  payload_use_name(use));
	if (!count)
		return probe_skip(context,
				  "no %s partition carries this sweep's id; it has been changed, "
				  "or the kernel lacks the disk's driver or CONFIG_EFI_PARTITION",
				  payload_use_name(use));
	return 0;
}
