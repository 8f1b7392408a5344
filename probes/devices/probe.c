/* Loads home's drivers, waits until their devices have settled, and misses those that are not. */
#include "lib/clock.h"
#include "lib/home.h"
#include "lib/image.h"
#include "probes/devices/devices.h"

#include <errno.h>
#include <spawn.h>
#include <sys/wait.h>

#define POLL_NS (200 * NS_PER_MS)
/* Of no change. Sound waits for the GPU, and USB and Bluetooth devices come in stages. */
#define PATIENCE_SECONDS 3
#define LONGEST_SECONDS 30

/* The archive has only home's drivers, so a name that it lacks is no error. */
static void load(const char *record, const char *key)
{
	char program[] = IMAGE_MODPROBE, name[RECORD_MAX];
	pid_t child;

	if (record_get(record, key, name, sizeof(name)) &&
	    !posix_spawn(&child, program, NULL, NULL, (char *[]){ program, name, NULL }, environ))
		waitpid(child, NULL, 0);
}

static bool all_driven(const struct strlist *home, const struct strlist *present)
{
	for (size_t i = 0; i < home->count; i++)
		if (record_is(home->items[i], "device") &&
		    device_state(home->items[i], present) != DEVICE_DRIVEN)
			return false;
	return true;
}

/* The record of a device changes when a driver takes it. */
static bool has_news(const struct strlist *before, const struct strlist *now)
{
	for (size_t i = 0; i < now->count && i < before->count; i++)
		if (!streq(before->items[i], now->items[i]))
			return true;
	return before->count != now->count;
}

static int settle(const struct strlist *home, struct strlist *present)
{
	uint64_t start = now_ns(), changed = start;

	for (;;) {
		auto_strlist struct strlist before = *present;
		int err;

		*present = (struct strlist){ 0 };
		err = devices_survey("/sys", present);
		if (has_news(&before, present))
			changed = now_ns();
		if (err || all_driven(home, present) || seconds_since(changed) > PATIENCE_SECONDS ||
		    seconds_since(start) > LONGEST_SECONDS)
			return err;
		sleep_ns(POLL_NS);
	}
}

static int run(struct probe_context *context)
{
	auto_strlist struct strlist home = { 0 }, present = { 0 };
	int err = plan_read_records(HOME_PATH, &home);

	/* The variant has "home.drivers = off". */
	if (err == -ENOENT)
		return 0;
	if (access("/sys/bus", F_OK))
		return probe_skip(context, "needs CONFIG_SYSFS");
	unlink(LATE_MODULES_PATH);
	for (size_t i = 0; i < home.count; i++)
		if (record_is(home.items[i], "module"))
			load(home.items[i], "name");
	if (!err)
		err = settle(&home, &present);
	if (err)
		return probe_fail(context, "can't list the devices: %s", strerror(-err));
	devices_judge(context, &home, &present);
	return 0;
}

static const struct probe devices = {
	.name = "devices",
	.summary = "whether each device that has a driver at home has one here",
	.stage = PROBE_PREPARE,
	.key = HOME_KNOWN_KEY,
	.run = run,
};
PROBE_REGISTER(devices);
