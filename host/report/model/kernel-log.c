#include "host/base/base.h"
#include "host/report/model/private.h"
#include "lib/record.h"

/* kernel/panic.c */
#define DUMP_START "------------[ cut here ]"
#define DUMP_END "---[ end trace "
/* The init may have dropped a dump's end. Its lines are closer in time, even at 9600 baud. */
#define LONGEST_PAUSE 1.0

struct dump {
	size_t lines; /* 0 between dumps */
	char *head;
	struct strlist message; /* what came between its start and its head */
	double time;
};

static bool is_head(const char *text)
{
	return (starts_with(text, "WARNING: ") && strstr(text, " at ") && strstr(text, "+0x")) ||
	       starts_with(text, "kernel BUG at ") || starts_with(text, "Oops: ");
}

static void close_dump(struct dump *dump, struct strlist *texts)
{
	auto_free char *message = xjoin(&dump->message, "; ");

	if (dump->head && dump->lines > 1)
		xaddf(texts, "%s%s%s (a dump of %zu lines)", dump->head, *message ? ": " : "",
		      message, dump->lines);
	else if (dump->head)
		xadd(texts, dump->head);
	for (size_t i = 0; !dump->head && i < dump->message.count; i++)
		xadd(texts, dump->message.items[i]);
	free(dump->head);
	strlist_free(&dump->message);
	*dump = (struct dump){ 0 };
}

static bool ends_dump(const struct dump *dump, const char *text, double time)
{
	/* BUG() prints both heads. */
	bool second_head = dump->head && is_head(text) &&
			   !(starts_with(dump->head, "kernel BUG") && starts_with(text, "Oops"));

	return second_head || starts_with(text, DUMP_START) || starts_with(text, "BUG: ") ||
	       time > dump->time + LONGEST_PAUSE;
}

static void take_line(struct dump *dump, const char *text, double time, struct strlist *texts)
{
	if (dump->lines && ends_dump(dump, text, time))
		close_dump(dump, texts);
	if (!dump->lines && !is_head(text) && !starts_with(text, DUMP_START)) {
		xadd(texts, text);
		return;
	}
	dump->lines++;
	dump->time = time;
	if (starts_with(text, DUMP_END))
		close_dump(dump, texts);
	else if (!dump->head && is_head(text))
		dump->head = xstrdup(text);
	else if (!dump->head && !starts_with(text, DUMP_START))
		xadd(&dump->message, text);
}

void fold_kernel_log(const struct slot_outcome *slot, struct strlist *texts)
{
	struct dump dump = { 0 };

	for (size_t i = 0; i < slot->detail_count; i++) {
		const char *record = slot->details[i];
		char text[RECORD_MAX];
		double time = dump.time;

		if (!record_is(record, "klog") || !record_get(record, "text", text, sizeof(text)))
			continue;
		record_get_double(record, "time", &time);
		take_line(&dump, text, time, texts);
	}
	close_dump(&dump, texts);
}
