#include "host/base/base.h"
#include "host/medium/lava/private.h"
#include "lib/monitor.h"
#include "lib/number.h"

#include <ctype.h>

/* From lava_dispatcher: action.py, and actions/test/monitor.py. */
#define ACTION_STARTS "start: "
#define MONITOR_ENDED "ok: end string found"
#define MONITOR_HEARD_NOTHING "err: lava test monitoring has timed out"
#define MONITOR_RAN_OUT "skip_timeout is set for "

static void on_frame(void *data, const struct frame *frame)
{
	struct reader *reader = data;
	char outcome[RECORD_MAX + 16];

	if (frame->sweep != reader->sweep || frame->slot != reader->slot)
		return;
	reader->seen.began = true;
	if (record_is(frame->record, "end")) {
		reader->seen.ended = true;
		snprintf(outcome, sizeof(outcome), "%s event=ended", frame->record);
		reader->seen.status = status_of_outcome(outcome, true);
	}
}

static void on_death(void *data, const char *text)
{
	struct log_events *seen = &((struct reader *)data)->seen;

	if (!seen->death[0])
		snprintf(seen->death, sizeof(seen->death), "%s", text);
}

static void forget(struct reader *reader)
{
	free(reader->seen.console);
	reader->seen = (struct log_events){ 0 };
	reader->transcript =
		(struct transcript){ .on_frame = on_frame, .on_death = on_death, .data = reader };
}

static void keep_line(struct reader *reader, const char *text, size_t length)
{
	struct log_events *seen = &reader->seen;
	size_t start = seen->size;

	seen->console = xreallocarray(seen->console, seen->size + length + 1, 1);
	/* LAVA puts a backslash before each double quote, besides the one that YAML needs. */
	for (size_t i = 0; i < length; i++)
		if (text[i] != '\\' || text[i + 1] != '"')
			seen->console[seen->size++] = text[i];
	seen->console[seen->size++] = '\n';
	seen->left |= memmem(text, length, MONITOR_OVER, strlen(MONITOR_OVER)) != NULL;
	transcript_feed(&reader->transcript, seen->console + start, seen->size - start);
}

/* The record that "bootvet run" writes too, of a slot that left no "end". */
static void describe(const struct log_events *seen, struct record *outcome)
{
	const char *event = "stopped", *detail = "the console lost the end of its records";

	if (seen->death[0]) {
		event = "halt";
		detail = seen->death;
	} else if (seen->over && !seen->left) {
		event = "reset";
		detail = "the machine reset or powered off without a word, as after a triple fault";
	} else if (seen->silent && !seen->left) {
		event = "hang";
		detail = seen->began ? "the console fell silent until LAVA's timeout"
				     : "no word of the init came before LAVA's timeout";
	}
	record_start(outcome, "outcome");
	record_add(outcome, "event", event);
	record_add(outcome, "detail", detail);
}

static int count_held(struct reader *reader)
{
	auto_free char *log = reader->held.log;

	reader->held.log = NULL;
	return log ? reader->on_slot(reader->data, reader->first + reader->counted++,
				     reader->held.status, log, reader->held.size)
		   : 0;
}

static int close_slot(struct reader *reader)
{
	const struct log_events *seen = &reader->seen;
	auto_free char *tried = NULL;
	FILE *out;

	if (reader->slot != reader->first + reader->counted || reader->slot > reader->last ||
	    reader->held.log || !(seen->ended || seen->over || seen->silent))
		return 0;
	tried = diskless_loader_line(reader->sweep, reader->slot, "try", reader->machine);
	out = xmemstream(&reader->held.log, &reader->held.size);
	fputs(tried, out);
	if (seen->size)
		fwrite(seen->console, 1, seen->size, out);
	reader->held.status = seen->status;
	if (!seen->ended) {
		struct record outcome;
		char line[FRAME_MAX];

		describe(seen, &outcome);
		reader->held.status = status_of_outcome(outcome.text, seen->began);
		frame_format(
			&(struct frame){ reader->sweep, reader->slot, SEQUENCE_HOST, outcome.text },
			line);
		fputs(line, out);
	}
	fclose(out);
	/* A serial line that has died is silent too. The next boot shows whether it has. */
	return seen->silent && !seen->ended && !seen->death[0] ? 0 : count_held(reader);
}

/* The job's own actions are numbered 1, 2, 3, and their parts 1.1, 1.2. */
static int start_action(struct reader *reader, const char *rest)
{
	auto_free char *level = xasprintf("%.*s", (int)strcspn(rest, " "), rest);
	uint32_t number = 0;
	int err = 0;

	if (parse_u32(level, &number) || !number)
		return 0;
	if (reader->slot != reader->first + (number - 1) / ACTIONS_A_SLOT) {
		err = close_slot(reader);
		forget(reader);
		reader->slot = reader->first + (number - 1) / ACTIONS_A_SLOT;
	}
	reader->seen.testing = number % ACTIONS_A_SLOT == 0;
	return err || !reader->seen.testing ? err : count_held(reader);
}

static void read_result(struct reader *reader, const json_t *result)
{
	if (!streq(tree_text(result, "definition"), "lava") ||
	    !streq(tree_text(result, "case"), "job"))
		return;
	reader->complete = streq(tree_text(result, "result"), "pass");
	if (!reader->complete)
		snprintf(reader->error, sizeof(reader->error), "%s error: %s",
			 tree_text(result, "error_type"), tree_text(result, "error_msg"));
	for (char *at = reader->error; *at; at++)
		if (iscntrl((unsigned char)*at))
			*at = ' ';
}

static int read_entry(struct reader *reader, const json_t *entry)
{
	const char *level = tree_text(entry, "lvl"), *text = tree_text(entry, "msg");
	const json_t *message = json_object_get(entry, "msg");
	struct log_events *seen = &reader->seen;

	if (streq(level, "target") && reader->slot) {
		keep_line(reader, text, json_string_length(message));
	} else if (streq(level, "input") && !seen->testing) {
		/* Until the loader's last command, the console may show the boot before. */
		forget(reader);
	} else if (streq(level, "results")) {
		read_result(reader, message);
	} else if (streq(level, "info") && starts_with(text, ACTION_STARTS)) {
		return start_action(reader, text + strlen(ACTION_STARTS));
	} else if (seen->testing && (streq(level, "info") || streq(level, "warning"))) {
		seen->over |= starts_with(text, MONITOR_ENDED);
		seen->silent |= starts_with(text, MONITOR_HEARD_NOTHING) ||
				starts_with(text, MONITOR_RAN_OUT);
	}
	return 0;
}

int reader_feed(struct reader *reader, const char *text, size_t size)
{
	int err = 0;

	for (const char *end = text + size; text < end && !err; reader->lines++) {
		const char *newline = memchr(text, '\n', (size_t)(end - text));
		size_t length = (size_t)((newline ? newline + 1 : end) - text);
		json_auto_t *line = tree_from_yaml(text, length, NULL);

		err = read_entry(reader, json_is_array(line) ? json_array_get(line, 0) : line);
		text += length;
	}
	return err;
}

int reader_finish(struct reader *reader)
{
	int err = close_slot(reader);

	return err || !reader->complete ? err : count_held(reader);
}

void reader_free(struct reader *reader)
{
	free(reader->held.log);
	forget(reader);
}
