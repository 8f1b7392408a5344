#include "host/report/report.h"

enum exit_status report_print(const struct results_list *list, bool json)
{
	CLEANUP(report_free) struct report report = { .options = REPORT_DEFAULTS };

	if (report_add_sweeps(&report, list))
		return EXIT_ERROR;
	view_find(json ? "json" : "text")->write(stdout, &report);
	return report_status(&report);
}
