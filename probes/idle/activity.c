/* The wake-up sources and the processes that were at work between two readings. */
#include "probes/idle/idle.h"

#include <ctype.h>

#define WAKEUP "/sys/class/wakeup"
#define GPES "/sys/firmware/acpi/interrupts"
#define TICKS_A_SECOND 100
#define LEAST_EVENTS_A_SECOND 1
#define LEAST_BUSY_SHARE 0.01
/* In /proc/PID/stat, after the name. */
#define FIELDS_BEFORE_TIMES 11

static void add_count(struct activity *activity, enum blocker_kind kind, const char *id,
		      const char *name, uint64_t count)
{
	struct activity_count *counts =
		reallocarray(activity->counts, activity->count + 1, sizeof(*counts));
	struct activity_count *added;

	if (!counts)
		return;
	activity->counts = counts;
	added = &counts[activity->count++];
	*added = (struct activity_count){ .kind = kind, .count = count };
	snprintf(added->id, sizeof(added->id), "%s", id);
	snprintf(added->name, sizeof(added->name), "%s", name);
	/* A process chooses its own name. */
	for (char *at = added->name; *at; at++)
		if (*at < ' ' || *at > '~')
			*at = '?';
}

static void read_process(const struct machine *machine, const char *pid, struct activity *activity)
{
	auto_free char *text = NULL;
	char *name, *at;
	uint64_t user;

	if (!isdigit((unsigned char)*pid) || strtol(pid, NULL, 10) == getpid() ||
	    machine_text(machine, &text, "/proc/%s/stat", pid))
		return;
	name = strchr(text, '(');
	at = strrchr(text, ')');
	if (!name || !at || at < name)
		return;
	*at++ = '\0';
	for (size_t i = 0; i < FIELDS_BEFORE_TIMES && *at; i++)
		at = strchrnul(at + 1, ' ');
	user = strtoull(at, &at, 10);
	add_count(activity, BLOCKER_PROCESS, pid, name + 1, user + strtoull(at, NULL, 10));
}

void activity_read(const struct machine *machine, struct activity *activity)
{
	auto_strlist struct strlist sources = { 0 }, gpes = { 0 }, pids = { 0 };
	char text[48];

	machine_list(machine, &sources, WAKEUP);
	for (size_t i = 0; i < sources.count; i++) {
		uint64_t count = 0;

		machine_value(machine, text, sizeof(text), WAKEUP "/%s/name", sources.items[i]);
		machine_u64(machine, &count, WAKEUP "/%s/event_count", sources.items[i]);
		add_count(activity, BLOCKER_WAKEUP, sources.items[i], text, count);
	}
	machine_list(machine, &gpes, GPES);
	for (size_t i = 0; i < gpes.count; i++)
		if (starts_with(gpes.items[i], "gpe") && !streq(gpes.items[i], "gpe_all") &&
		    !machine_value(machine, text, sizeof(text), GPES "/%s", gpes.items[i]))
			add_count(activity, BLOCKER_WAKEUP, gpes.items[i], gpes.items[i],
				  strtoull(text, NULL, 10));
	machine_list(machine, &pids, "/proc");
	for (size_t i = 0; i < pids.count; i++)
		read_process(machine, pids.items[i], activity);
}

static int busiest_first(const void *first, const void *second)
{
	const struct activity_count *a = first, *b = second;

	return (a->count < b->count) - (a->count > b->count);
}

void activity_blame(const struct activity *before, struct activity *after, double seconds,
		    struct idle_setup *setup)
{
	for (size_t i = 0; i < after->count; i++) {
		struct activity_count *now = &after->counts[i];

		for (size_t j = 0; j < before->count; j++)
			if (streq(before->counts[j].id, now->id) &&
			    before->counts[j].count <= now->count)
				now->count -= before->counts[j].count;
	}
	if (after->count)
		qsort(after->counts, after->count, sizeof(*after->counts), busiest_first);
	for (size_t i = 0; i < after->count && seconds > 0; i++) {
		const struct activity_count *now = &after->counts[i];
		double rate = (double)now->count / seconds;

		if (now->kind == BLOCKER_WAKEUP && rate >= LEAST_EVENTS_A_SECOND)
			blocker_add(setup, now->kind, "%s (%.0f a second)", now->name, rate);
		/* One tick may be a moment's work that was rounded up. */
		else if (now->kind == BLOCKER_PROCESS && now->count > 1 &&
			 rate >= LEAST_BUSY_SHARE * TICKS_A_SECOND)
			blocker_add(setup, now->kind, "%s (process %s, %.0f%% of a CPU)", now->name,
				    now->id, 100 * rate / TICKS_A_SECOND);
	}
}

void activity_free(struct activity *activity)
{
	free(activity->counts);
	*activity = (struct activity){ 0 };
}
