#include "lib/io.h"
#include "probes/payload/payload.h"
#include "probes/payload/private.h"
#include "probes/tunes/tunes.h"

#include <errno.h>
#include <inttypes.h>
#include <net/if.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

/* UINT64_MAX where the kernel doesn't say. */
static uint64_t meminfo_mib(const char *key)
{
	char text[512];
	const char *line;

	if (read_value("/proc/meminfo", text, sizeof(text)) || !(line = strstr(text, key)))
		return UINT64_MAX;
	return strtoull(line + strlen(key), NULL, 10) / KIB;
}

static int check_memory(struct probe_context *context)
{
	uint64_t needed = payload_key_number(context, "ram_mib", 0), available;

	for (int waited = 0; (available = meminfo_mib("MemAvailable:")) < needed; waited++) {
		if (waited == PAYLOAD_RELEASE_SECONDS || needed > meminfo_mib("MemTotal:"))
			return probe_skip(context,
					  "it needs %" PRIu64 " MiB of RAM, and %" PRIu64
					  " are available",
					  needed, available);
		sleep(1);
	}
	return 0;
}

/* A kernel with no network has none, and a payload that needs one says so in "needs". */
static void raise_loopback(void)
{
	auto_close int fd = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	struct ifreq request = { .ifr_name = "lo", .ifr_flags = IFF_UP };

	if (fd >= 0)
		ioctl(fd, SIOCSIFFLAGS, &request);
}

static int enter_folder(struct probe_context *context, struct payload_place *place)
{
	int err = scratch_make(SCRATCH_ROOT, place->folder);

	if (!err && chdir(place->folder))
		err = -errno;
	return err ? probe_fail(context, "can't make its folder: %s", strerror(-err)) : 0;
}

int payload_place_enter(struct probe_context *context, struct payload_place *place)
{
	const char *images = payload_key(context, "images", "");
	int err = check_memory(context);

	if (err)
		return err;
	raise_loopback();
	place->on_disk = streq(payload_key(context, "scratch", ""), "ext4");
	if (!*images && !place->on_disk)
		return enter_folder(context, place);
	err = payload_root_isolate(context);
	if (!err && place->on_disk)
		err = payload_ext4_mount(context);
	else if (!err)
		err = payload_root_mount_memory(context,
						probe_setting(context, "tune.scratch", ""));
	return err ? err : payload_root_enter(context, images);
}

void payload_place_leave(const struct payload_place *place)
{
	if (place->folder[0])
		scratch_remove(place->folder);
}
