/* What a serial log says of each slot. */
#include "host/base/base.h"
#include "host/results/results.h"
#include "lib/crc32.h"
#include "lib/frame.h"
#include "tests/unit/workspace.h"

#define auto_results CLEANUP(results_list_free)

#define PLAN \
	"0 1 sweep name=s loader=grub variants=2 slots=3 baseline=0 boots=1 runs=1 timeout=9\n" \
	"0 2 variant index=0 name=a\n0 3 variant index=1 name=b\n0 4 order first=1 " \
	"variants=0,1,0\n"
#define FIRST "1 1 begin nonce=1\n1 2 end status=ok\n"
#define THIRD "3 1 begin nonce=3\n3 2 end status=ok\n"

/*
 * A line "SLOT SEQUENCE RECORD" becomes a frame between before and after; others stay as they are.
 */
static void write_log(const char *path, const char *script, const char *before, const char *after)
{
	auto_strlist struct strlist lines = { 0 };
	auto_free char *log = NULL;

	xsplit(&lines, script, "\n");
	for (size_t i = 0; i < lines.count; i++) {
		struct frame frame = { .sweep = 7 };
		char line[FRAME_MAX], *rest;

		frame.slot = (uint32_t)strtoul(lines.items[i], &rest, 10);
		if (rest == lines.items[i]) {
			xappend(&log, "%s\n", lines.items[i]);
			continue;
		}
		frame.sequence = (uint32_t)strtoul(rest, &rest, 10);
		frame.record = rest + 1;
		xappend(&log, "%s%.*s%s", before, (int)frame_format(&frame, line) - 1, line, after);
	}
	workspace_write(path, log);
}

static int read_logs(const char *paths, struct results_list *list)
{
	auto_strlist struct strlist sources = { 0 };

	xsplit(&sources, paths, " ");
	return results_read(&sources, list);
}

static void expect_statuses(const struct results *results, const char *expected)
{
	auto_free char *found = NULL;

	for (size_t i = 0; i < results->slot_count; i++)
		xappend(&found, "%s%s", i ? " " : "", slot_status_name(results->slots[i].status));
	assert_string_equal(found, expected);
}

static void each_slot_gets_the_status_that_the_log_shows(void **state)
{
	/* The log, the statuses, and a part of the second slot's reason */
	static const char *const cases[][3] = {
		{ PLAN, "pending pending pending", NULL },
		{ PLAN FIRST, "ok pending pending", NULL },
		{ PLAN FIRST THIRD, "ok no-boot ok", "died before the init" },
		{ PLAN FIRST "0 0 home", "ok no-boot no-boot", "left no record" },
		{ PLAN FIRST "2 0 try", "ok no-boot pending", "the loader started it" },
		{ PLAN FIRST "2 0 pass\n" THIRD, "ok skipped ok", "two boots" },
		{ PLAN FIRST "2 0 try\n[  0.3] Kernel panic - not syncing: no luck\n" THIRD,
		  "ok no-boot ok", "kernel panic: no luck" },
		{ PLAN FIRST "2 1 begin\n2 2 step name=fork\n" THIRD, "ok crashed ok",
		  "during fork" },
		{ PLAN FIRST "2 1 begin\n2 2 step name=fork", "ok interrupted pending",
		  "during fork" },
		{ PLAN FIRST "2 1 begin\nRIP: 0010:copy_mm+0x1/0x9\n"
			     "Kernel panic - not syncing: Fatal exception",
		  "ok crashed pending", "Fatal exception at copy_mm+0x1/0x9" },
		{ PLAN FIRST "2 1 begin\n2 2 end status=incompatible reason=no+bmi2",
		  "ok incompatible pending", "no bmi2" },
		{ PLAN FIRST "2 1 begin\n2 999998 end status=timeout reason=stuck",
		  "ok timeout pending", "stuck" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(cases); i++) {
		auto_results struct results_list list = { 0 };

		write_log("log", cases[i][0], "", "\n");
		assert_int_equal(read_logs("log", &list), 0);
		expect_statuses(&list.sweeps[0], cases[i][1]);
		if (cases[i][2])
			workspace_assert_holds(list.sweeps[0].slots[1].reason, cases[i][2]);
	}
}

static void what_loggers_add_does_not_matter(void **state)
{
	static const char *const dressings[][2] = {
		{ "2026-01-02T03:04:05 [ttyS0] ", "\r\n" },
		{ "\033[1;32m", "\033[0m\r\r\n" },
		{ "me@host \033[", "\r" },
		{ "- {\"lvl\": \"target\", \"msg\": \"", "\"}\n" },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(dressings); i++) {
		auto_results struct results_list list = { 0 };

		write_log("log", PLAN FIRST THIRD, dressings[i][0], dressings[i][1]);
		assert_int_equal(read_logs("log", &list), 0);
		expect_statuses(&list.sweeps[0], "ok no-boot ok");
		assert_int_equal(list.sweeps[0].warnings.count, 0);
	}
}

static void a_damaged_line_is_counted_and_not_read(void **state)
{
	auto_results struct results_list list = { 0 };
	auto_free char *warnings = NULL;

	(void)state;
	write_log(
		"log",
		PLAN
		"1 1 begin\n@BV1 0000000000000007 1 2 metric value=9 *00000000\n1 3 end status=ok",
		"", "\n");
	assert_int_equal(read_logs("log", &list), 0);
	assert_int_equal(list.sweeps[0].slots[0].records.count, 2);
	warnings = xjoin(&list.sweeps[0].warnings, "\n");
	assert_string_equal(
		warnings,
		"log: 1 damaged record was left out, on line 6\nslot 1 lacks some of its records");
}

static void logs_of_one_pass_join_and_two_passes_stay_apart(void **state)
{
	auto_results struct results_list joined = { 0 }, apart = { 0 };

	(void)state;
	write_log("start", PLAN FIRST, "", "\n");
	write_log("finish", PLAN THIRD, "", "\n");
	write_log("other", "1 1 begin nonce=99\n" PLAN "1 2 end status=timeout", "", "\n");
	assert_int_equal(read_logs("start finish start", &joined), 0);
	assert_int_equal(joined.count, 1);
	assert_int_equal(joined.sweeps[0].slots[0].records.count, 2);
	expect_statuses(&joined.sweeps[0], "ok no-boot ok");

	assert_int_equal(read_logs("start other", &apart), 0);
	assert_int_equal(apart.count, 2);
	expect_statuses(&apart.sweeps[1], "timeout pending pending");
}

static void what_cannot_be_read_is_refused(void **state)
{
	static const char newer[] = "@BV2 whatever a later release writes ";
	auto_free char *line = xasprintf("%s*%08x\n", newer, crc32_of(newer, strlen(newer)));
	struct results_list list;

	(void)state;
	workspace_write("log", line);
	assert_int_not_equal(read_logs("log", &list), 0);
	workspace_assert_holds(workspace_messages(), "log was written in a newer format");
	write_log("log", FIRST, "", "\n");
	assert_int_not_equal(read_logs("log", &list), 0);
	workspace_assert_holds(workspace_messages(), "not its whole plan");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		workspace_test(each_slot_gets_the_status_that_the_log_shows),
		workspace_test(what_loggers_add_does_not_matter),
		workspace_test(a_damaged_line_is_counted_and_not_read),
		workspace_test(logs_of_one_pass_join_and_two_passes_stay_apart),
		workspace_test(what_cannot_be_read_is_refused),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
