/* JUnit XML, as Jenkins and GitLab read it. */
#include "host/report/formats/private.h"
#include "host/report/page/private.h"
#include "host/report/report.h"

static void put_attribute(FILE *out, const char *name, const char *value)
{
	fprintf(out, " %s=\"", name);
	write_markup(out, value);
	fputc('"', out);
}

static void put_case(FILE *out, const struct suite *suite, const struct test_case *test)
{
	static const char *const tags[] = {
		[CASE_PASS] = "system-out", [CASE_SKIP] = "skipped", [CASE_FAIL] = "failure"
	};

	fputs("    <testcase", out);
	put_attribute(out, "classname", suite->name);
	put_attribute(out, "name", test->name);
	if (!test->message) {
		fputs("/>\n", out);
		return;
	}
	fprintf(out, ">\n      <%s", tags[test->result]);
	if (test->result != CASE_PASS)
		put_attribute(out, "message", test->message);
	fputc('>', out);
	write_markup(out, test->message);
	fprintf(out, "</%s>\n    </testcase>\n", tags[test->result]);
}

static void put_log(FILE *out, const char *tag, const struct strlist *log)
{
	if (!log->count)
		return;
	fprintf(out, "    <%s>", tag);
	for (size_t i = 0; i < log->count; i++) {
		write_markup(out, log->items[i]);
		fputc('\n', out);
	}
	fprintf(out, "</%s>\n", tag);
}

static void write_junit(FILE *out, const struct report *report)
{
	CLEANUP(suites_free) struct suites suites = suites_of(report);
	size_t tests = 0, failures = 0;

	for (size_t i = 0; i < suites.count; i++) {
		tests += suites.items[i].count;
		failures += suite_count(&suites.items[i], CASE_FAIL);
	}
	fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n", out);
	fprintf(out, "<testsuites name=\"bootvet\" tests=\"%zu\" failures=\"%zu\" errors=\"0\">\n",
		tests, failures);
	for (size_t i = 0; i < suites.count; i++) {
		const struct suite *suite = &suites.items[i];

		fputs("  <testsuite", out);
		put_attribute(out, "name", suite->name);
		fprintf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
			suite->count, suite_count(suite, CASE_FAIL), suite_count(suite, CASE_SKIP));
		for (size_t j = 0; j < suite->count; j++)
			put_case(out, suite, &suite->cases[j]);
		put_log(out, "system-out", &suite->log);
		/* The format has no place for output above the suites. */
		if (i == 0)
			put_log(out, "system-err", &suites.log);
		fputs("  </testsuite>\n", out);
	}
	fputs("</testsuites>\n", out);
}

static const struct view junit_view = { "junit", write_junit, .explains = false };
VIEW_REGISTER(junit_view);
