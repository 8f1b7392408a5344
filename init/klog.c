#include "init/private.h"
#include "lib/io.h"
#include "lib/number.h"

#include <errno.h>
#include <fcntl.h>

#define LEVEL_WARNING 4
#define LEVELS 8
#define DUMP_START "------------[ cut here ]"
#define LONGEST_TEXT 200
/* A slot keeps that many lines, and beyond them as many again that head an oops or a warning. */
#define MOST_LINES 64

static unsigned int kept, dropped;

static bool heads_a_report(const char *text)
{
	static const char *const heads[] = { "WARNING:", "BUG:", "Oops", "RIP:", "kernel BUG" };

	for (size_t i = 0; i < ARRAY_SIZE(heads); i++)
		if (starts_with(text, heads[i]))
			return true;
	return false;
}

/* Documentation/ABI/testing/dev-kmsg: "PRIORITY,SEQUENCE,MICROSECONDS,FLAGS;TEXT" */
static void take_line(struct record_queue *queue, char *line)
{
	char *text = line, *fields = strsep(&text, ";");
	uint64_t numbers[3] = { 0 };
	struct record record;

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		if (!fields || parse_u64(strsep(&fields, ","), &numbers[i]))
			return;
	/* The line that ties a warning's message to its dump is mere information in Linux 7. */
	if (!text || (numbers[0] % LEVELS > LEVEL_WARNING && !starts_with(text, DUMP_START)))
		return;
	if (kept >= (heads_a_report(text) ? 2 * MOST_LINES : MOST_LINES)) {
		dropped++;
		return;
	}
	kept++;
	text[strcspn(text, "\n")] = '\0';
	record_start(&record, "klog");
	record_add_u64(&record, "level", numbers[0] % LEVELS);
	record_add_double(&record, "time", (double)numbers[2] / 1e6);
	record_addf(&record, "text", "%.*s", LONGEST_TEXT, text);
	record_queue_add(queue, record.text);
}

void klog_collect(struct record_queue *queue)
{
	static int kmsg = -1;
	/* A kernel that logs without pause must not keep us here. */
	unsigned int budget = 100000;
	char line[8192];

	if (kmsg < 0)
		kmsg = open("/dev/kmsg", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	while (budget--) {
		ssize_t got = read(kmsg, line, sizeof(line) - 1);

		/* EPIPE: the ring has overwritten what was next, and reading goes on after that. */
		if (got < 0 && errno == EPIPE)
			continue;
		if (got <= 0)
			break;
		line[got] = '\0';
		take_line(queue, line);
	}
}

void klog_finish(struct record_queue *queue)
{
	/* By bit: Documentation/admin-guide/tainted-kernels.rst */
	static const char letters[] = "PFSRMBUDAWCIOELKXTNJ";
	char text[32], flags[sizeof(letters)] = "";
	struct record record;
	uint64_t taint = 0;

	klog_collect(queue);
	if (dropped)
		record_queue_note(queue, "%u more lines of kernel warnings were not kept", dropped);
	if (read_value("/proc/sys/kernel/tainted", text, sizeof(text)) || parse_u64(text, &taint))
		return;
	for (size_t bit = 0, length = 0; letters[bit]; bit++)
		if (taint >> bit & 1)
			flags[length++] = letters[bit];
	record_start(&record, "taint");
	record_add_u64(&record, "value", taint);
	record_add(&record, "flags", flags);
	record_queue_add(queue, record.text);
}
