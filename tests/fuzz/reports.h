/* The targets whose input ends in a report. Each is analysed once, and written in every format. */
#pragma once

#include "host/report/report.h"

enum exit_status fuzz_write_report(const struct report *report);
/* Of stores and logs. */
enum exit_status fuzz_report_sources(const struct strlist *paths);
