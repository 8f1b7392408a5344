#include "init/private.h"
#include "lib/clock.h"
#include "lib/io.h"
#include "lib/number.h"
#include "lib/recovery.h"

#include <fcntl.h>
#include <linux/watchdog.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#define MOST_WATCHDOGS 8
#define MISC_MAJOR 10
#define WATCHDOG_MINOR 130
#define SOFT_IDENTITY "Software Watchdog"
#define LOCKUP_DETECTORS "/proc/sys/kernel/watchdog"
/* The time left comes in whole seconds, from ticks of 0.6 s or 1 s. */
#define PROOF_TIME (2500 * NS_PER_MS)
/* A TCO timer resets only when it has run out twice. */
#define REHEARSAL_SECONDS(timeout) (2 * (timeout) + 10)
#define PROOF_INTERVAL (20 * NS_PER_MS)

struct dog {
	bool open;
	int fd;
	int timeout;
	struct watchdog_info info;
};

static struct dog dogs[MOST_WATCHDOGS];
static const struct dog *hard, *spare, *soft;
static int wanted_timeout;
static int left_when_fed = -1; /* of the hardware's; -1 if it doesn't tell */
static bool counts, starving;
static uint64_t interval = UINT64_MAX, due = UINT64_MAX;

/* musl's ioctl() takes the request as an int, which these don't fit. */
static bool ask(const struct dog *dog, unsigned long request, void *argument)
{
	return syscall(SYS_ioctl, dog->fd, request, argument) == 0;
}

static int time_left(void)
{
	int left = -1;

	return hard && ask(hard, WDIOC_GETTIMELEFT, &left) ? left : -1;
}

static void look_at_count(void)
{
	int left = time_left();

	counts |= left >= 0 && left < left_when_fed;
}

void watchdog_feed(void)
{
	look_at_count();
	for (size_t i = 0; i < MOST_WATCHDOGS; i++)
		if (dogs[i].open && !(starving && (&dogs[i] == hard || &dogs[i] == spare)))
			ask(&dogs[i], WDIOC_KEEPALIVE, NULL);
	left_when_fed = time_left();
	due = interval == UINT64_MAX ? UINT64_MAX : now_ns() + interval;
}

uint64_t watchdog_tend(uint64_t deadline)
{
	if (now_ns() >= due)
		watchdog_feed();
	return MIN(deadline, due);
}

static int open_node(unsigned int index)
{
	char path[64], numbers[32], *minor_text = numbers;
	uint32_t major = MISC_MAJOR, minor = WATCHDOG_MINOR;

	snprintf(path, sizeof(path), "/sys/class/watchdog/watchdog%u/dev", index);
	if (read_value(path, numbers, sizeof(numbers)) ||
	    parse_u32(strsep(&minor_text, ":"), &major) || !minor_text ||
	    parse_u32(minor_text, &minor)) {
		/* Without sysfs, only the first can be found. */
		if (index || !access("/sys/class", F_OK))
			return -1;
	}
	snprintf(path, sizeof(path), "/dev/watchdog%u", index);
	ensure_node(path, S_IFCHR, major, minor);
	return open(path, O_WRONLY | O_CLOEXEC);
}

/* Those of the chipset, which a reset clears. Another might go on to reset home. */
static bool is_trusted(const char *identity)
{
	static const char *const trusted[] = { "iTCO_wdt", "wdat_wdt", "i6300ESB timer",
					       "SP5100 TCO timer" };

	for (size_t i = 0; i < ARRAY_SIZE(trusted); i++)
		if (streq(identity, trusted[i]))
			return true;
	return false;
}

static void set_timeout(struct dog *dog)
{
	/* Some can't count that far. */
	for (int seconds = wanted_timeout; seconds > 4; seconds /= 2)
		if (ask(dog, WDIOC_SETTIMEOUT, &(int){ seconds }))
			break;
	if (!ask(dog, WDIOC_GETTIMEOUT, &dog->timeout) || dog->timeout < 1)
		dog->timeout = wanted_timeout;
}

/*
 * Opening one starts it. Even one that is of no use must be opened: if the firmware has started
 * it, the kernel feeds it only until watchdog.open_timeout.
 */
static void adopt(struct dog *dog)
{
	const char *identity = (const char *)dog->info.identity;

	ask(dog, WDIOC_GETSUPPORT, &dog->info);
	if (!hard && is_trusted(identity))
		hard = dog;
	else if (streq(identity, SPARE_WATCHDOG_MODULE))
		spare = dog;
	else if (streq(identity, SOFT_IDENTITY))
		soft = dog;
	else if (ask(dog, WDIOC_SETOPTIONS, &(int){ WDIOS_DISABLECARD }))
		return;
	set_timeout(dog);
	interval = MIN(interval, (uint64_t)dog->timeout * NS_PER_S / 2);
}

static void open_new_ones(void)
{
	for (unsigned int i = 0; i < MOST_WATCHDOGS; i++) {
		if (dogs[i].open)
			continue;
		dogs[i].fd = open_node(i);
		dogs[i].open = dogs[i].fd >= 0;
		if (dogs[i].open) {
			adopt(&dogs[i]);
			watchdog_feed();
		}
	}
}

static void start_soft(void)
{
	modules_load(SOFT_WATCHDOG_MODULE);
	open_new_ones();
}

void watchdog_start(const struct boot *boot)
{
	auto_strlist struct strlist drivers = { 0 };
	uint32_t seconds = WATCHDOG_DEFAULT_TIMEOUT;

	if (streq(boot_setting(boot, WATCHDOG_KEY, ""), "off"))
		return;
	parse_u32(boot_setting(boot, WATCHDOG_TIMEOUT_KEY, ""), &seconds);
	wanted_timeout = (int)seconds;
	strlist_split(&drivers, WATCHDOG_MODULES, " ");
	open_new_ones();
	for (size_t i = 0; i < drivers.count && !hard; i++)
		if (!modules_load(drivers.items[i]))
			open_new_ones();
	if (!modules_load(SPARE_WATCHDOG_MODULE))
		open_new_ones();
	if (!hard)
		start_soft();
}

/* They take a performance counter, and wake every CPU every few seconds. */
static const char *settle_lockup_detectors(bool trusted)
{
	char state[8];

	if (trusted)
		write_value(LOCKUP_DETECTORS, "0");
	if (read_value(LOCKUP_DETECTORS, state, sizeof(state)))
		return NULL;
	return streq(state, "0") ? "off" : "on";
}

static void wait_for_count(void)
{
	uint64_t deadline = now_ns() + PROOF_TIME;

	/* A driver may have come with the disks. */
	open_new_ones();
	for (look_at_count(); left_when_fed >= 0 && !counts && ms_until(deadline); look_at_count())
		sleep_ns(PROOF_INTERVAL);
}

void watchdog_prove(struct record_queue *queue)
{
	struct record record;
	bool trusted;

	if (wanted_timeout)
		wait_for_count();
	trusted = counts && !boot_setting(queue->boot, WATCHDOG_NO_RESET_KEY, NULL);
	if (wanted_timeout && !trusted)
		start_soft();
	record_start(&record, "watchdog");
	if (hard) {
		record_add(&record, "hardware", (const char *)hard->info.identity);
		record_add(&record, "counts",
			   counts	       ? "yes"
			   : left_when_fed < 0 ? "unknown"
					       : "no");
	}
	record_add(&record, "spare", spare ? SPARE_WATCHDOG_MODULE : NULL);
	record_add(&record, "softdog", soft ? "1" : NULL);
	if (hard || soft)
		record_add_u64(&record, "timeout", (uint64_t)(hard ? hard : soft)->timeout);
	record_add(&record, "armed", queue->boot->armed ? "1" : NULL);
	record_add(&record, "lockup_detectors", settle_lockup_detectors(trusted));
	record_queue_add(queue, record.text);
}

uint64_t watchdog_rehearsal_time(const struct boot *boot)
{
	uint32_t seconds = WATCHDOG_DEFAULT_TIMEOUT;

	parse_u32(boot_setting(boot, WATCHDOG_TIMEOUT_KEY, ""), &seconds);
	return boot->slot == boot->plan.slot_count &&
			       streq(boot_setting(boot, REHEARSAL_KEY, ""), "on")
		       ? REHEARSAL_SECONDS(seconds) * NS_PER_S
		       : 0;
}

/* The kernel lives on meanwhile, so a watchdog that does nothing costs only the wait. */
void watchdog_rehearse(struct record_queue *queue)
{
	const uint64_t time = watchdog_rehearsal_time(queue->boot);

	if (!time)
		return;
	if (!hard && !spare) {
		record_queue_note(queue,
				  "this kernel drives no hardware watchdog to rehearse with");
		return;
	}
	record_queue_add(queue, "rehearsal");
	console_say("rehearsing a hang; leave the machine alone for %u s",
		    (unsigned int)(time / NS_PER_S));
	record_queue_flush(queue);
	watchdog_feed();
	starving = true;
	if (child_wait(-1, -1, now_ns() + time, NULL) == CHILD_LATE)
		record_queue_add(queue, "no_reset");
	starving = false;
	watchdog_feed();
}

static void stop(const struct dog *dog)
{
	/* Documentation/watchdog/watchdog-api.rst: "magic close" */
	if (dog && dog->open && !write_all(dog->fd, "V", 1))
		close(dog->fd);
}

void watchdog_stop_spare(void)
{
	stop(spare);
}

void watchdog_stop(void)
{
	for (size_t i = 0; i < MOST_WATCHDOGS; i++)
		stop(&dogs[i]);
}
