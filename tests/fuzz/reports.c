#include "tests/fuzz/reports.h"
#include "host/report/report.h"
#include "tests/fuzz/harness.h"

#define GATE_PERCENT 1

enum exit_status fuzz_write_report(const struct report *report)
{
	static void (*const writers[])(FILE * out, const struct report *report) = {
		write_text, write_markdown, write_json, write_csv,
		write_html, write_junit,    write_ktap,
	};

	for (size_t i = 0; i < ARRAY_SIZE(writers); i++) {
		writers[i](stdout, report);
		fuzz_check_output(writers[i] == write_json);
	}
	return report_status(report);
}

enum exit_status fuzz_report_sources(const struct strlist *paths)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	CLEANUP(report_free) struct report report = { .options = REPORT_DEFAULTS };

	report.options.gate = GATE_PERCENT;
	if (results_read(paths, &list) || report_add_sweeps(&report, &list))
		return EXIT_ERROR;
	return fuzz_write_report(&report);
}
