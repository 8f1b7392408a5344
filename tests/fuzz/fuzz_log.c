/* One or two console logs, in shorthand, through to the report. */
#include "host/base/base.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/reports.h"
#include "tests/fuzz/shorthand.h"

enum exit_status fuzz_one(struct bytes input)
{
	auto_strlist struct strlist paths = { 0 };

	do {
		auto_blob struct blob log = { 0 };

		shorthand_expand(fuzz_part(&input), &log);
		xadd(&paths, fuzz_file((enum fuzz_file)paths.count, blob_bytes(&log)));
	} while (input.size && paths.count < FUZZ_FILES);
	return fuzz_report_sources(&paths);
}
