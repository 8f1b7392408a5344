/* KTAP version 1 (Documentation/dev-tools/ktap.rst in Linux). */
#include "host/report/formats/private.h"
#include "host/report/page/private.h"
#include "host/report/report.h"

#define INDENT "    "

/*
 * The kernel's parser looks anywhere in a line for these: they start or end its input, and a
 * kernel's own last words may well be among a slot's reasons.
 */
static void defuse(char *text)
{
	static const char *const phrases[] = {
		"TAP version ",
		"List of all partitions:",
		"Kernel panic - not syncing: VFS:",
		"reboot: System halted",
		"kunit executor: ",
		"Subtest: ",
	};

	for (size_t i = 0; i < ARRAY_SIZE(phrases); i++)
		for (char *at = text; (at = strstr(at, phrases[i]));)
			*strchr(at, ' ') = '_';
}

static void put_line(FILE *out, const char *text)
{
	auto_free char *plain = printable(text);

	defuse(plain);
	fputs(plain, out);
}

/* '#' would start a directive, and the parser drops spaces and a dash in front. */
static void put_name(FILE *out, const char *name)
{
	auto_free char *plain = printable(name);

	defuse(plain);
	for (size_t i = 0; plain[i]; i++) {
		bool at_edge = (i == 0 || !plain[i + 1]) && strchr("- ", plain[i]);

		fputc(plain[i] == '#' || at_edge ? '_' : plain[i], out);
	}
}

static void put_comment(FILE *out, const char *indent, const char *text)
{
	fprintf(out, "%s# ", indent);
	put_line(out, text);
	fputc('\n', out);
}

static void put_case(FILE *out, const struct test_case *test, size_t number)
{
	if (test->message && test->result != CASE_SKIP)
		put_comment(out, INDENT, test->message);
	fprintf(out, INDENT "%s %zu ", test->result == CASE_FAIL ? "not ok" : "ok", number);
	put_name(out, test->name);
	if (test->result == CASE_SKIP) {
		fputs(" # SKIP ", out);
		put_name(out, test->message);
	}
	fputc('\n', out);
}

static void put_suite(FILE *out, const struct suite *suite, size_t number)
{
	fputs(INDENT "KTAP version 1\n" INDENT "# Subtest: ", out);
	put_name(out, suite->name);
	fprintf(out, "\n" INDENT "1..%zu\n", suite->count);
	for (size_t i = 0; i < suite->log.count; i++)
		put_comment(out, INDENT, suite->log.items[i]);
	for (size_t i = 0; i < suite->count; i++)
		put_case(out, &suite->cases[i], i + 1);
	fprintf(out, "%s %zu ", suite_count(suite, CASE_FAIL) ? "not ok" : "ok", number);
	put_name(out, suite->name);
	fputs(suite_count(suite, CASE_SKIP) == suite->count ? " # SKIP\n" : "\n", out);
}

static void write_ktap(FILE *out, const struct report *report)
{
	CLEANUP(suites_free) struct suites suites = suites_of(report);

	fprintf(out, "KTAP version 1\n1..%zu\n", suites.count);
	for (size_t i = 0; i < suites.log.count; i++)
		put_comment(out, "", suites.log.items[i]);
	for (size_t i = 0; i < suites.count; i++)
		put_suite(out, &suites.items[i], i + 1);
}

static const struct view ktap_view = { "ktap", write_ktap, .explains = false };
VIEW_REGISTER(ktap_view);
