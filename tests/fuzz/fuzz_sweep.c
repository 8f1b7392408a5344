/* A sweep file, through to its plan as the init reads it. It opens no kernel and builds nothing. */
#include "host/base/base.h"
#include "host/bundle/private.h"
#include "lib/plan.h"
#include "tests/fuzz/harness.h"

#include <errno.h>

static const char *sweep_path;

int __real_read_file(const char *path, size_t limit, char **data, size_t *size);
int __wrap_read_file(const char *path, size_t limit, char **data, size_t *size);

/* A sweep file can name any path, and the fuzzer has no business with this machine's files. */
int __wrap_read_file(const char *path, size_t limit, char **data, size_t *size)
{
	auto_free char *recipes = find_part("recipes/");

	if (streq(path, sweep_path) ||
	    (recipes && starts_with(path, recipes) && !strchr(path + strlen(recipes), '/')))
		return __real_read_file(path, limit, data, size);
	return -EACCES;
}

enum exit_status fuzz_one(struct bytes input)
{
	auto_strlist struct strlist records = { 0 }, modules = { 0 };
	CLEANUP(sweep_free) struct sweep sweep = { 0 };
	auto_bundle struct bundle bundle = {
		.sweep = &sweep, .target = &(struct target){ .loader = { .name = "grub" } }
	};
	CLEANUP(plan_free) struct plan plan = { 0 };

	sweep_path = fuzz_file(FUZZ_FIRST, input);
	if (sweep_read(sweep_path, &sweep) || planner_check_size(&sweep))
		return EXIT_ERROR;
	bundle.candidates = xcalloc(sweep.variant_count, sizeof(*bundle.candidates));
	bundle.payloads.loads = xcalloc(sweep.payload_count + 1, sizeof(*bundle.payloads.loads));
	if (planner_write(&bundle, &records))
		return EXIT_ERROR;
	planner_modules(&bundle, &modules);
	fuzz_require(!plan_parse(&records, &plan), "the init would refuse the plan");
	fuzz_require(plan.variant_count == sweep.variant_count, "the plan lacks a variant");
	for (uint32_t i = 0; i < plan.variant_count; i++)
		fuzz_require(streq(plan.variants[i].name, sweep.variants[i].name),
			     "the plan has changed a variant's name");
	return EXIT_WELL;
}
