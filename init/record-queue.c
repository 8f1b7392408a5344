#include "init/private.h"

#include <errno.h>
#include <stdarg.h>

void record_queue_add(struct record_queue *queue, const char *record)
{
	if (strlist_add(&queue->records, record))
		console_say("out of memory; a record is lost");
}

void record_queue_note(struct record_queue *queue, const char *format, ...)
{
	struct record note;
	va_list arguments;
	char text[512];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	record_start(&note, "note");
	record_add(&note, "text", text);
	record_queue_add(queue, note.text);
}

static struct frame frame_at(const struct record_queue *queue, size_t index)
{
	return (struct frame){ queue->boot->sweep, queue->boot->slot, (uint32_t)index + 1,
			       queue->records.items[index] };
}

static int store_new_records(struct record_queue *queue)
{
	size_t count = queue->records.count - queue->stored, written = 0;
	auto_free struct frame *frames = calloc(count + 1, sizeof(*frames));
	int err;

	if (!frames)
		return -ENOMEM;
	for (size_t i = 0; i < count; i++)
		frames[i] = frame_at(queue, queue->stored + i);
	err = store_append(&queue->disks->store, frames, count, &written);
	queue->stored += written;
	return err;
}

static void flush_to_store(struct record_queue *queue)
{
	struct record record;

	/* A slow disk may bring a second store at any time. */
	disks_scan(queue->disks);
	if (!disks_refusal(queue->disks, queue->unstored, sizeof(queue->unstored))) {
		int err = store_new_records(queue);

		if (!err)
			return;
		snprintf(queue->unstored, sizeof(queue->unstored), "the store on %s %s%s",
			 queue->disks->name, err == -ENOSPC ? "is full" : "can't be written: ",
			 err == -ENOSPC ? "" : strerror(-err));
	}
	queue->disks = NULL;
	record_start(&record, "unstored");
	record_add(&record, "reason", queue->unstored);
	record_queue_add(queue, record.text);
	console_say("%s", queue->unstored);
}

void record_queue_flush(struct record_queue *queue)
{
	if (queue->disks)
		flush_to_store(queue);
	for (; queue->printed < queue->records.count; queue->printed++) {
		struct frame frame = frame_at(queue, queue->printed);

		watchdog_tend(0);
		console_frame(&frame);
		monitor_record(queue->boot, frame.record);
	}
	console_drain();
}
