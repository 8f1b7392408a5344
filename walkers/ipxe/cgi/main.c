/*
 * The cursor of a netboot folder, as a CGI program (RFC 3875). It answers a machine with the iPXE
 * script of its next slot, and only after the try is on the disk. A script that ends sends the
 * machine home.
 */
#include "lib/io.h"
#include "lib/netboot.h"
#include "lib/plan.h"
#include "walkers/ipxe/cgi/log.h"
#include "walkers/ipxe/cgi/request.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>

/* A cache that repeated an answer would boot one slot for ever. */
#define SCRIPT "Content-Type: text/plain\r\nCache-Control: no-store\r\n\r\n#!ipxe\n"

struct folder {
	uint64_t sweep;
	struct plan plan;
	char *plan_text;
};

/* It is a script all the same, since some servers drop the status. */
static void refuse(const char *status, const char *why)
{
	printf("Status: %s\r\nAllow: GET\r\n" SCRIPT "echo bootvet: %s\n", status, why);
}

/* Not every server starts a program in its own folder, and not every one has /proc. */
static int enter_folder(void)
{
	auto_free char *self = realpath("/proc/self/exe", NULL);

	return chdir(self ? dirname(dirname(self)) : "..") ? -errno : 0;
}

static int read_folder(struct folder *folder)
{
	auto_strlist struct strlist records = { 0 };
	size_t size = 0;
	int err = enter_folder();

	if (!err)
		err = read_file(DISKLESS_PLAN_LOG, NETBOOT_LARGEST_FILE, &folder->plan_text, &size);
	if (!err)
		err = netboot_read_plan(folder->plan_text, size, &folder->sweep, &records);
	return err ? err : plan_parse(&records, &folder->plan);
}

/* Standard error is the web server's log. */
static void say_why_home(const char *machine, const char *what, const char *path, int err)
{
	fprintf(stderr, "bootvet: can't %s %s: %s; %s goes home\n", what, path, strerror(-err),
		machine);
	printf("echo bootvet: the server can't %s %s: %s; going home\n", what, path,
	       strerror(-err));
}

static void send_unreadable(const char *machine, const char *path, int err)
{
	printf(SCRIPT);
	say_why_home(machine, "read", path, err);
}

/* A frame is never a script's last line, whose end a serial BIOS may lose in a reset. */
static void send_stuck(const struct folder *folder, const char *machine, int err)
{
	char path[PATH_MAX], line[FRAME_MAX];

	snprintf(path, sizeof(path), NETBOOT_LOG, machine);
	diskless_loader_frame(folder->sweep, 0, "stuck", machine, line);
	printf(SCRIPT "echo %s", line);
	say_why_home(machine, "move the cursor in", path, err);
}

/* With the plan at its head, a log gives a report by itself. */
static int move_cursor(const struct folder *folder, const struct log *log, uint32_t cursor,
		       const char *line)
{
	return log_append(log, cursor == 1 ? folder->plan_text : "", line);
}

static int send_home(const struct folder *folder, const char *machine, const struct log *log,
		     uint32_t cursor)
{
	char line[FRAME_MAX];
	int err = 0;

	diskless_loader_frame(folder->sweep, 0, "home", machine, line);
	if (cursor == folder->plan.slot_count + 1)
		err = move_cursor(folder, log, cursor, line);
	if (!err)
		printf(SCRIPT "echo %secho bootvet: the sweep is over; going home\n", line);
	return err;
}

static int send_slot(const struct folder *folder, const char *machine, const struct log *log,
		     uint32_t slot)
{
	auto_free char *script = NULL;
	char path[PATH_MAX], line[FRAME_MAX];
	int err;

	snprintf(path, sizeof(path), NETBOOT_VARIANT_SCRIPT, folder->plan.order[slot - 1]);
	err = read_file(path, NETBOOT_LARGEST_FILE, &script, NULL);
	if (err) {
		send_unreadable(machine, path, err);
		return 0;
	}
	diskless_loader_frame(folder->sweep, slot, "try", machine, line);
	err = move_cursor(folder, log, slot, line);
	if (!err)
		printf(SCRIPT "set " NETBOOT_MACHINE_SETTING " %s\nset " NETBOOT_SLOT_SETTING
			      " %u\necho %s%s",
		       machine, slot, line, script);
	return err;
}

static uint32_t cursor_of(const struct folder *folder, const struct log *log, bool *settled)
{
	struct netboot_walk walk =
		netboot_read_walk(log->text, log->size, folder->sweep, folder->plan.slot_count);

	if (settled)
		*settled = walk.settled;
	return walk.cursor;
}

static void answer_next(const struct folder *folder, const char *machine)
{
	auto_log struct log log = { .fd = -1 };
	int err = log_open(&log, machine, true);

	if (!err) {
		uint32_t cursor = cursor_of(folder, &log, NULL);

		err = (cursor > folder->plan.slot_count ? send_home : send_slot)(folder, machine,
										 &log, cursor);
	}
	if (err)
		send_stuck(folder, machine, err);
}

/* A file that did not arrive is the lab's fault, and a kernel that did not start is its own. */
static void format_outcome(uint64_t sweep, const struct request *request, char line[FRAME_MAX])
{
	bool fetch = request->kind == REQUEST_FETCH_FAILED;
	struct record record;

	record_start(&record, "outcome");
	record_add(&record, "event", fetch ? "stopped" : "reset");
	record_add(&record, "detail",
		   fetch ? NETBOOT_FAILED_FETCH_TEXT : NETBOOT_FAILED_START_TEXT);
	record_add(&record, "machine", request->machine);
	frame_format(&(struct frame){ sweep, request->slot, SEQUENCE_HOST, record.text }, line);
}

static void answer_failure(const struct folder *folder, const struct request *request)
{
	auto_log struct log log = { .fd = -1 };
	int err = log_open(&log, request->machine, false);
	char line[FRAME_MAX];
	bool settled = false;

	if (err == -ENOENT || request->slot > folder->plan.slot_count ||
	    (!err && cursor_of(folder, &log, &settled) != request->slot + 1)) {
		refuse("409 Conflict", "that is not the slot that this machine got last");
		return;
	}
	format_outcome(folder->sweep, request, line);
	if (!err && !settled)
		err = log_append(&log, "", line);
	if (err)
		refuse("500 Internal Server Error", strerror(-err));
	else
		printf(SCRIPT);
}

int main(void)
{
	static struct folder folder;
	const char *method = getenv("REQUEST_METHOD"), *query = getenv("QUERY_STRING"), *problem;
	struct request request;
	int err;

	if (!method) {
		fputs("This is the CGI program of a bootvet netboot folder. A web server runs "
		      "it.\n",
		      stderr);
		return 2;
	}
	/* A limit on file sizes then fails a write, as a full disk does. */
	signal(SIGXFSZ, SIG_IGN);
	problem = request_parse(query ? query : "", &request);
	if (!streq(method, "GET"))
		refuse("405 Method Not Allowed", "only GET is answered");
	else if (problem)
		refuse("400 Bad Request", problem);
	else if ((err = read_folder(&folder)))
		send_unreadable(request.machine, DISKLESS_PLAN_LOG, err);
	else if (request.kind == REQUEST_NEXT)
		answer_next(&folder, request.machine);
	else
		answer_failure(&folder, &request);
	return 0;
}
