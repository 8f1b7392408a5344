/* All that next.cgi reads: a query, the folder's plan, and a machine's log. */
#include "lib/netboot.h"
#include "lib/plan.h"
#include "tests/fuzz/harness.h"
#include "tests/fuzz/shorthand.h"
#include "walkers/ipxe/cgi/request.h"

static const char *read_query(struct bytes input)
{
	auto_free char *query = fuzz_text(input);
	struct request request;
	const char *problem = request_parse(query, &request), *name = request.machine;

	/* The name goes into a path and into a script. */
	fuzz_require(problem || (*name && *name != '.' && !strpbrk(name, "/ \t\r\n$;&|")),
		     "a machine's name is not safe");
	return problem;
}

static const char *read_folder(struct bytes plan_input, struct bytes walk_input)
{
	auto_blob struct blob plan_log = { 0 }, walk_log = { 0 };
	auto_strlist struct strlist records = { 0 };
	CLEANUP(plan_free) struct plan plan = { 0 };
	struct netboot_walk walk;
	uint64_t sweep = 0;

	shorthand_expand(plan_input, &plan_log);
	shorthand_expand(walk_input, &walk_log);
	if (netboot_read_plan((const char *)plan_log.data, plan_log.size, &sweep, &records) ||
	    plan_parse(&records, &plan))
		return "the plan is damaged";
	walk = netboot_read_walk((const char *)walk_log.data, walk_log.size, sweep,
				 plan.slot_count);
	fuzz_require(walk.cursor >= 1 && walk.cursor <= plan.slot_count + 2,
		     "the cursor has left the plan");
	fuzz_require(walk.cursor > plan.slot_count ||
			     plan.order[walk.cursor - 1] < plan.variant_count,
		     "the next slot has no variant");
	return NULL;
}

enum exit_status fuzz_one(struct bytes input)
{
	const char *of_query = read_query(fuzz_part(&input));
	struct bytes plan = fuzz_part(&input);
	const char *of_folder = read_folder(plan, input);

	if (!of_query && !of_folder)
		return EXIT_WELL;
	fputs(of_query ? of_query : of_folder, stderr);
	return EXIT_ERROR;
}
