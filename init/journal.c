#include "init/private.h"

#include <errno.h>
#include <stdarg.h>

void journal_add(struct journal *journal, const char *record)
{
	if (strlist_add(&journal->records, record))
		console_say("out of memory; a record is lost");
}

void journal_note(struct journal *journal, const char *format, ...)
{
	struct record note;
	va_list arguments;
	char text[512];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	record_start(&note, "note");
	record_add(&note, "text", text);
	journal_add(journal, note.text);
}

static struct frame frame_at(const struct journal *journal, size_t index)
{
	return (struct frame){ journal->boot->sweep, journal->boot->slot, (uint32_t)index + 1,
			       journal->records.items[index] };
}

static int store_new_records(struct journal *journal)
{
	size_t count = journal->records.count - journal->stored, written = 0;
	auto_free struct frame *frames = calloc(count + 1, sizeof(*frames));
	int err;

	if (!frames)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		frames[i] = frame_at(journal, journal->stored + i);
	err = store_append(&journal->disks->store, frames, count, &written);
	journal->stored += written;
	return err;
}

static void flush_to_store(struct journal *journal)
{
	struct record record;

	/* A slow disk may bring a second store at any time. */
	disks_scan(journal->disks);
	if (!disks_refusal(journal->disks, journal->unstored, sizeof(journal->unstored))) {
		int err = store_new_records(journal);

		if (!err)
			return;
		snprintf(journal->unstored, sizeof(journal->unstored), "the store on %s %s%s",
			 journal->disks->name, err == -ENOSPC ? "is full" : "can't be written: ",
			 err == -ENOSPC ? "" : strerror(-err));
	}
	journal->disks = NULL;
	record_start(&record, "unstored");
	record_add(&record, "reason", journal->unstored);
	journal_add(journal, record.text);
	console_say("%s", journal->unstored);
}

void journal_flush(struct journal *journal)
{
	if (journal->disks)
		flush_to_store(journal);
	for (; journal->printed < journal->records.count; journal->printed++) {
		struct frame frame = frame_at(journal, journal->printed);

		watchdog_tend(0);
		console_frame(&frame);
		monitor_record(journal->boot, frame.record);
	}
	console_drain();
}
