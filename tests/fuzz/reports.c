#include "tests/fuzz/reports.h"
#include "host/report/report.h"
#include "tests/fuzz/harness.h"

#define GATE_PERCENT 1

enum exit_status fuzz_write_report(const struct report *report)
{
	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_views); i++) {
		const struct view *view = REGISTRY_AT(bootvet_views, i);

		view->write(stdout, report);
		fuzz_check_output(streq(view->name, "json"));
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
