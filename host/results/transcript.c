#include "host/results/private.h"
#include "host/results/results.h"
#include "lib/image.h"

#include <ctype.h>
#include <errno.h>

/* How many lines the kernel may print between a frame's pieces. An oops has about 60. */
#define LONGEST_TEAR 200

static void count_damage(struct transcript *transcript, uint64_t place)
{
	if (transcript->damaged < NAMED_DAMAGES)
		transcript->damaged_at[transcript->damaged] = place;
	transcript->damaged++;
}

static const char *find_mark(const char *bytes, const char *end)
{
	const size_t length = strlen(FRAME_MARK);

	for (; (bytes = memchr(bytes, FRAME_MARK[0], (size_t)(end - bytes))); bytes++)
		if ((size_t)(end - bytes) > length && memcmp(bytes, FRAME_MARK, length) == 0 &&
		    isdigit((unsigned char)bytes[length]))
			return bytes;
	return NULL;
}

/* Passes the frame on if it is whole. Returns as frame_parse() does. */
static int take_frame(struct transcript *transcript, const char *mark, const char *end)
{
	char record[RECORD_MAX];
	struct frame frame;
	int length = frame_parse(mark, (size_t)(end - mark), &frame, record);

	if (length > 0)
		transcript->on_frame(transcript->data, &frame);
	transcript->newer += length == -EPROTO;
	return length;
}

void transcript_scan(struct transcript *transcript, const char *bytes, size_t size, uint64_t place)
{
	const char *end = bytes + size, *mark = find_mark(bytes, end);

	if (!mark && has_frame_end(bytes, size))
		count_damage(transcript, place);
	for (; mark; mark = find_mark(mark + 1, end))
		if (take_frame(transcript, mark, end) == -EBADMSG)
			count_damage(transcript, place);
}

static int printable_length(const char *text, int most)
{
	int length = 0;

	while (length < most && isprint((unsigned char)text[length]))
		length++;
	return length;
}

static void look_for_death(struct transcript *transcript, const char *line)
{
	static const struct {
		const char *sign, *meaning;
	} signs[] = {
		{ "Kernel panic - not syncing: ", "kernel panic: " },
		{ "PANIC: early exception ", "kernel panic: early exception " },
		{ "This kernel requires ", "the kernel requires " },
		{ "!!!! X64 Exception Type - ", "the firmware caught exception " },
		{ "bootvet: " CONSOLE_FATAL, "" },
	};
	const char *at = strstr(line, "RIP: ");
	char text[512];

	if (at) {
		at = strrchr(at, ':') + 1;
		snprintf(transcript->fault_address, sizeof(transcript->fault_address), " at %.*s",
			 printable_length(at, 100), at);
	}
	for (size_t i = 0; i < ARRAY_SIZE(signs); i++) {
		const char *mark;

		at = strstr(line, signs[i].sign);
		if (!at || strstr(line, "---[ end "))
			continue;
		mark = find_mark(line, at);
		transcript->sender = sender_of(line, mark ? mark : at);
		at += strlen(signs[i].sign);
		snprintf(text, sizeof(text), "%s%.*s%s", signs[i].meaning,
			 printable_length(at, 300), at,
			 starts_with(at, "Fatal exception") ? transcript->fault_address : "");
		transcript->on_death(transcript->data, text);
	}
}

static void give_up_split(struct transcript *transcript)
{
	if (transcript->split.length && transcript->split_for_sure)
		count_damage(transcript, transcript->split_line);
	transcript->split.length = 0;
}

static void keep_split(struct transcript *transcript, const char *head, bool for_sure)
{
	split_frame_start(&transcript->split, transcript->line, head);
	transcript->split_line = transcript->lines + 1;
	transcript->split_sender = sender_of(transcript->line, head);
	transcript->split_for_sure = for_sure;
}

static bool mend_split(struct transcript *transcript)
{
	char record[RECORD_MAX];
	struct frame frame;

	if (transcript->lines > transcript->split_line + LONGEST_TEAR)
		give_up_split(transcript);
	if (!transcript->split.length ||
	    !split_frame_mend(&transcript->split, transcript->line, &frame, record))
		return false;
	transcript->split.length = 0;
	transcript->sender = transcript->split_sender;
	transcript->on_frame(transcript->data, &frame);
	return true;
}

static void take_unmarked_line(struct transcript *transcript, size_t size)
{
	const char *line = transcript->line, *head = memmem(line, size, FRAME_MARK, 2);

	if (mend_split(transcript))
		return;
	if (has_frame_end(line, size)) {
		if (!transcript->split.length || !transcript->split_for_sure)
			count_damage(transcript, transcript->lines + 1);
		give_up_split(transcript);
	} else if (head && !transcript->split.length) {
		/* The split may lie within the mark, though an '@' alone is too common. */
		keep_split(transcript, head, false);
	}
	look_for_death(transcript, line);
}

static void take_line(struct transcript *transcript)
{
	char *line = transcript->line;
	const char *end, *mark, *whole_to = line;
	bool from_console;

	line[transcript->used] = '\0';
	transcript->used = 0;
	from_console = unwrap_line(line);
	end = line + strlen(line);
	mark = find_mark(line, end);
	if (mark)
		transcript->sender = sender_of(line, mark);
	else if (from_console)
		take_unmarked_line(transcript, (size_t)(end - line));
	if (!mark)
		return;
	for (; mark; mark = find_mark(mark + 1, end)) {
		int length;

		if (from_console)
			give_up_split(transcript);
		length = take_frame(transcript, mark, end);
		if (length > 0)
			whole_to = mark + length;
		else if (length == -EBADMSG && from_console)
			keep_split(transcript, mark, true);
	}
	if (from_console && whole_to < end)
		look_for_death(transcript, line);
}

void transcript_finish(struct transcript *transcript)
{
	take_line(transcript);
	give_up_split(transcript);
}

void transcript_feed(struct transcript *transcript, const char *bytes, size_t size)
{
	for (const char *end = bytes + size; bytes < end; bytes++) {
		const char byte = *bytes;
		const bool ends = byte == '\n' || byte == '\r';
		/* A line with no end is cut where that can't split a frame. */
		const bool full =
			transcript->used > 2 * (size_t)FRAME_MAX &&
			(byte == FRAME_MARK[0] || transcript->used + 1 == sizeof(transcript->line));

		if ((ends || full) && transcript->used)
			take_line(transcript);
		if (ends)
			transcript->lines += byte == '\n';
		else if (byte)
			transcript->line[transcript->used++] = byte;
	}
}
