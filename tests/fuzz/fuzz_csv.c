/* One or two CSVs or tools' files, through to the report. The first byte holds the options. */
#include "host/base/base.h"
#include "host/report/report.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/reports.h"

enum {
	WITH_METRIC = 1,
	WITH_BOOT = 2,
	HIGHER_IS_BETTER = 4,
	DECIMAL_COMMA = 8,
	BY_NUMBER = 16,
	WITH_BASELINE = 32,
	FROM_TOOLS = 64,
	INFER_BETTER = 128,
};

enum exit_status fuzz_one(struct bytes input)
{
	CLEANUP(report_free) struct report report = { .options = REPORT_DEFAULTS };
	auto_strlist struct strlist paths = { 0 }, metrics = { 0 };
	CLEANUP(study_release) struct study study = { 0 };
	uint64_t bits = bytes_number(input, 0, 1);
	struct csv_options options = {
		.variant = bits & BY_NUMBER ? "#1" : "variant",
		.value = bits & BY_NUMBER ? "#2" : "value",
		.boot = bits & WITH_BOOT ? "boot" : NULL,
		.baseline = bits & WITH_BASELINE ? "b" : NULL,
		.better = bits & HIGHER_IS_BETTER ? "higher"
			  : bits & INFER_BETTER	  ? NULL
						  : "lower",
		.decimal = bits & DECIMAL_COMMA ? ',' : 0,
	};

	if (bits & WITH_METRIC)
		xadd(&metrics, "metric");
	options.metrics = metrics;
	input = bytes_from(input, 1);
	do
		xadd(&paths, fuzz_file((enum fuzz_file)paths.count, fuzz_part(&input)));
	while (input.size && paths.count < FUZZ_FILES);
	if (bits & FROM_TOOLS ? tools_import(&paths, NULL, &study)
			      : csv_import(&paths, &options, &study))
		return EXIT_ERROR;
	report_add_study(&report, &study);
	return fuzz_write_report(&report);
}
