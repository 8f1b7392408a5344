#include "host/base/base.h"
#include "host/results/private.h"
#include "host/results/results.h"
#include "lib/record.h"

#define PANIC "Kernel panic - not syncing: "
#define FAULT_ADDRESS "RIP: 0010:"
#define TASK " Comm: "
/* The parts of one dump are written within that many seconds. */
#define DUMP_SECONDS 3

struct line {
	uint64_t clock;
	double uptime; /* 0 without CONFIG_PRINTK_TIME */
	char text[512];
};

/* "<0>[   12.345678] text" */
static bool read_line(const char *record, const char *sign, struct line *line)
{
	const char *stamp;

	if (!record_is(record, "pstore") || !record_get_u64(record, "clock", &line->clock) ||
	    !record_get(record, "text", line->text, sizeof(line->text)))
		return false;
	stamp = strstr(line->text, ">[");
	line->uptime = stamp ? strtod(stamp + 2, NULL) : 0;
	return strstr(line->text, sign);
}

/* The latest line of the panic's dump that holds the sign. */
static bool find_beside(const struct strlist *records, const struct line *panic, const char *sign,
			struct line *found)
{
	struct line line;

	*found = (struct line){ .uptime = -1 };
	for (size_t i = 0; i < records->count; i++)
		if (read_line(records->items[i], sign, &line) && line.uptime > found->uptime &&
		    line.clock + DUMP_SECONDS >= panic->clock &&
		    line.clock <= panic->clock + DUMP_SECONDS)
			*found = line;
	return found->uptime >= 0;
}

/* In the words that a panic on the console gets. */
static char *describe(const struct strlist *records, const struct line *panic)
{
	const char *cause = strstr(panic->text, PANIC) + strlen(PANIC);
	char *text = xasprintf("kernel panic: %s", cause);
	struct line fault;

	if (starts_with(cause, "Fatal exception") &&
	    find_beside(records, panic, FAULT_ADDRESS, &fault))
		xappend(&text, " at %s", strstr(fault.text, FAULT_ADDRESS) + strlen(FAULT_ADDRESS));
	return text;
}

/* The line that names the task names the kernel's release too. */
static bool may_be_of(const struct results *results, const struct slot *slot, const char *task)
{
	const char *release = results->plan.variants[slot->variant].release;
	auto_free char *word = xasprintf(" %s ", release ? release : "");

	return (slot->status == SLOT_CRASHED || slot->status == SLOT_NO_BOOT) &&
	       !find_record(&slot->records, "end") && (!release || !task || strstr(task, word));
}

/* Counts the dead slots that may have been running at the time, and gives the first of them. */
static unsigned int find_suspects(struct results *results, uint32_t finder,
				  const struct line *panic, struct slot **suspect)
{
	struct line task;
	bool named = find_beside(&results->slots[finder].records, panic, TASK, &task);
	unsigned int count = 0;

	for (uint32_t i = finder; i-- > 0;) {
		const char *begin = find_record(&results->slots[i].records, "begin");
		uint64_t began = 0;

		if (begin && record_get_u64(begin, "clock", &began) && began > panic->clock) {
			count = 0;
			continue;
		}
		if (may_be_of(results, &results->slots[i], named ? task.text : NULL)) {
			*suspect = &results->slots[i];
			count++;
		}
		if (begin)
			break;
	}
	return count;
}

static bool attribute(struct results *results, uint32_t finder, const struct line *panic)
{
	auto_free char *text = describe(&results->slots[finder].records, panic);
	struct slot *suspect = NULL;
	unsigned int suspects = find_suspects(results, finder, panic, &suspect);
	struct record death;

	if (suspects > 1)
		xaddf(&results->warnings,
		      "pstore held this of slot %u or a dead slot just after it: %s",
		      suspect->number, text);
	if (suspects != 1 || find_record(&suspect->records, "death"))
		return false;
	record_start(&death, "death");
	record_add(&death, "text", text);
	xadd(&suspect->records, death.text);
	return true;
}

bool dumps_attribute(struct results *results)
{
	bool any = false;

	for (uint32_t slot = 0; slot < results->plan.slot_count; slot++) {
		const struct strlist *records = &results->slots[slot].records;
		struct line panic;

		for (size_t i = 0; i < records->count; i++)
			if (read_line(records->items[i], PANIC, &panic))
				any |= attribute(results, slot, &panic);
	}
	return any;
}
