/* Joins the plugin's counts to the records that a counted slot has printed. */
#include "host/counts/counts.h"
#include "host/medium/qemu/private.h"
#include "lib/count.h"
#include "lib/frame.h"
#include "lib/io.h"

struct joining {
	const struct candidate *candidate;
	uint64_t sweep;
	struct function_names *names;
	struct count_windows windows;
	size_t next;	 /* the first window that no record has taken */
	size_t profiled; /* the first that no profile has */
	uint32_t added;	 /* how many more records there are than the slot has numbered */
	json_t *costs;
};

/* The frame that a line of this sweep's log holds, or false. */
static bool read_frame(const struct joining *joining, const char *line, struct frame *frame,
		       char record[RECORD_MAX])
{
	const char *start = strstr(line, FRAME_MARK);

	return start && frame_parse(start, strlen(start), frame, record) > 0 &&
	       frame->sweep == joining->sweep;
}

static uint64_t number_in(const char *record, const char *key)
{
	uint64_t number = 0;

	record_get_u64(record, key, &number);
	return number;
}

static void take_module(const struct joining *joining, const char *record)
{
	auto_free char *name = record_is(record, "module") ? record_dup(record, "name") : NULL;

	if (name)
		function_names_add_module(joining->names, name,
					  candidate_module_file(joining->candidate, name),
					  number_in(record, "base"), number_in(record, "text"));
}

static const struct count_window *take_window(struct joining *joining, uint64_t tag)
{
	for (size_t i = joining->next; i < joining->windows.count; i++) {
		if (joining->windows.items[i].tag == tag) {
			joining->next = i + 1;
			return &joining->windows.items[i];
		}
	}
	return NULL;
}

/* Gives the record that takes the place of a load's "count", or of the boot's time; or false. */
static bool join(struct joining *joining, const char *own, struct record *record)
{
	const bool is_boot = record_is(own, "metric") && record_has(own, "role", "boot");
	auto_free char *name = record_dup(own, "name");
	uint64_t operations = is_boot ? 1 : number_in(own, "operations");
	const struct count_window *window;

	if ((!is_boot && !record_is(own, "count")) || !name || !operations)
		return false;
	window = take_window(joining, is_boot ? COUNT_BOOT_TAG : number_in(own, "tag"));
	if (!window) {
		record_start(record, "fail");
		record_add(record, "step", name);
		record_add(record, "reason", "QEMU's plugin gave no count");
		return true;
	}
	record_start(record, "metric");
	record_add(record, "name", name);
	record_add(record, "unit", COUNT_UNIT);
	record_add(record, "better", "lower");
	record_addf(record, "value", "%.12g", (double)window->instructions / (double)operations);
	if (is_boot) {
		record_add(record, "role", "boot");
	} else {
		record_add_u64(record, "operations", operations);
		record_add_u64(record, "jobs", number_in(own, "jobs"));
	}
	if (joining->costs)
		costs_add(joining->costs, name, window, operations);
	return true;
}

/* Adds what takes the record's place, which is mostly the record itself. */
static int replace(struct joining *joining, const char *own, struct strlist *records)
{
	struct record record;
	int err = 0;

	if (record_is(own, "branches")) {
		err = count_profile_records(own, joining->windows.items + joining->profiled,
					    joining->next - joining->profiled, records);
		joining->profiled = joining->next;
	} else if (join(joining, own, &record)) {
		xadd(records, record.text);
	}
	if (!records->count)
		xadd(records, own);
	return err ? fail("can't keep the branches: %s", strerror(-err)) : 0;
}

static int put_line(struct joining *joining, const char *line, FILE *out)
{
	auto_strlist struct strlist records = { 0 };
	char own[RECORD_MAX], framed[FRAME_MAX];
	struct frame frame;

	if (!read_frame(joining, line, &frame, own) || !frame.slot ||
	    frame.sequence >= SEQUENCE_LAST_WORD) {
		fprintf(out, "%s\n", line);
		return 0;
	}
	if (replace(joining, own, &records))
		return failure();
	frame.sequence += joining->added;
	joining->added += (uint32_t)records.count - 1;
	for (size_t i = 0; i < records.count; i++, frame.sequence++) {
		frame.record = records.items[i];
		frame_format(&frame, framed);
		fputs(framed, out);
	}
	return 0;
}

static bool is_first_of_variant(const struct plan *plan, uint32_t slot)
{
	for (uint32_t i = 0; i < slot - 1; i++)
		if (plan->order[i] == plan->order[slot - 1])
			return false;
	return true;
}

static int join_lines(const struct session *session, uint32_t slot, struct joining *joining,
		      const struct strlist *lines)
{
	auto_free char *log = counted_file(session, slot, "log"), *text = NULL;
	auto_free char *counts = counted_file(session, slot, "counts");
	auto_free char *costs = counted_file(session, slot, "json");
	char record[RECORD_MAX];
	struct frame frame;
	size_t size = 0;
	FILE *out;
	int err = 0;

	for (size_t i = 0; i < lines->count; i++)
		if (read_frame(joining, lines->items[i], &frame, record))
			take_module(joining, record);
	if (count_windows_read(counts, joining->names, &joining->windows))
		return failure();
	unlink(counts);
	if (is_first_of_variant(&session->bundle->plan, slot))
		joining->costs = costs_new(joining->sweep, joining->names);
	out = xmemstream(&text, &size);
	for (size_t i = 0; i < lines->count && !err; i++)
		err = put_line(joining, lines->items[i], out);
	fclose(out);
	if (err)
		return err;
	if (joining->costs && json_dump_file(joining->costs, costs, JSON_COMPACT))
		return fail("can't write %s: %s", costs, strerror(errno));
	return put_file(log, text, size);
}

int counted_log_join(const struct session *session, uint32_t slot)
{
	auto_free char *log = counted_file(session, slot, "log");
	const struct bundle *bundle = session->bundle;
	struct joining joining = { &bundle->candidates[bundle->plan.order[slot - 1]], bundle->id,
				   .next = 0 };
	auto_strlist struct strlist lines = { 0 };
	auto_free char *text = NULL;
	size_t size = 0;
	int err = read_file(log, LARGEST_LOG, &text, &size);

	if (err)
		return fail("can't read %s: %s", log, strerror(-err));
	for (char *zero = text; (zero = memchr(zero, 0, size - (size_t)(zero - text)));)
		*zero = ' ';
	xsplit(&lines, text, "\n");
	joining.names = function_names_open(joining.candidate->kernel);
	err = joining.names ? join_lines(session, slot, &joining, &lines) : failure();
	json_decref(joining.costs);
	count_windows_free(&joining.windows);
	function_names_close(&joining.names);
	return err;
}
