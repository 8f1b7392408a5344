/* Any description of a CPU through "cpu". A second part is a config or an oops for "check". */
#include "tests/fuzz/harness.h"

enum exit_status fuzz_one(struct bytes input)
{
	const char *cpu = fuzz_file(FUZZ_FIRST, fuzz_part(&input));

	if (!input.size)
		return FUZZ_COMMAND("cpu", "--cpu", cpu);
	return FUZZ_COMMAND("check", fuzz_file(FUZZ_SECOND, input), "--cpu", cpu);
}
