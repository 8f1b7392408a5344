#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "lib/record.h"

static void add_caution(struct candidate *candidate, uint32_t index, const char *text)
{
	struct record record;

	warn("variant %s: %s", candidate->variant->name, text);
	record_start(&record, "caution");
	record_add_u64(&record, "variant", index);
	record_add(&record, "text", text);
	xadd(&candidate->records, record.text);
}

static void add_records(struct candidate *candidate, uint32_t index, const struct build *build,
			const struct target *target)
{
	auto_free char *native = NULL;

	xaddf(&candidate->records, "build variant=%u%s", index,
	      build->facts.items[0] + strlen("build"));
	for (size_t i = 0; i < build->facts.count; i++) {
		auto_free char *text = record_dup(build->facts.items[i], "text");

		if (text && record_is(build->facts.items[i], "caution"))
			add_caution(candidate, index, text);
	}
	if (!isa_is_native(build) || target_has_this_cpu(target))
		return;
	native = xasprintf("march = native means %s, the CPU that built it, and this sweep is for "
			   "another machine; \"bootvet cpu\" there gives its name",
			   build->march);
	add_caution(candidate, index, native);
}

int candidates_open(const struct sweep *sweep, struct candidate **candidates)
{
	auto_free struct candidate_origin *origins =
		xcalloc(sweep->variant_count, sizeof(*origins));

	*candidates = xcalloc(sweep->variant_count, sizeof(**candidates));
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		const struct variant *variant = &sweep->variants[i];

		(*candidates)[i].variant = variant;
		if (*variant->keys.kernel)
			origins[i].kernel = variant->keys.kernel;
		if (section_has(&variant->section, "modules"))
			origins[i].modules = variant->keys.modules;
	}
	return candidates_read_files(sweep, origins, *candidates);
}

/* The list keeps the paths. */
static struct candidate_origin origin_of(const struct variant *variant, const struct build *build,
					 struct strlist *paths)
{
	const char *modules;

	xaddf(paths, "%s/lib/modules", build->folder);
	modules = paths->items[paths->count - 1];
	if (section_has(&variant->section, "modules") || !is_folder(modules))
		modules = "";
	xaddf(paths, "%s/bzImage", build->folder);
	return (struct candidate_origin){ paths->items[paths->count - 1], modules };
}

int candidates_build(const struct sweep *sweep, const struct target *target,
		     struct candidate *candidates, size_t *builds)
{
	auto_free struct candidate_origin *origins =
		xcalloc(sweep->variant_count, sizeof(*origins));
	auto_strlist struct strlist paths = { 0 };
	auto_batch struct batch batch = { 0 };
	int err = batch_run(&batch, sweep, (struct batch_options){ 0 });
	uint32_t failed = 0;

	for (size_t i = 0; i < batch.count; i++)
		*builds += batch.builds[i].state != BUILD_UP_TO_DATE;
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++) {
		const struct build *build = batch.of_variant[i];
		const struct variant *variant = &sweep->variants[i];

		if (build && build->state == BUILD_FAILED) {
			candidates[i].rejected = xasprintf("it was not built: %s", build->failure);
			warn("variant %s is left out, since it was not built", variant->name);
			failed++;
		} else if (build) {
			origins[i] = origin_of(variant, build, &paths);
			add_records(&candidates[i], i, build, target);
		}
	}
	if (failed == sweep->variant_count)
		return fail("no variant was built, so there is no sweep");
	return err ? err : candidates_read_files(sweep, origins, candidates);
}

void candidates_free(struct candidate *candidates, size_t count)
{
	for (size_t i = 0; candidates && i < count; i++) {
		struct candidate *candidate = &candidates[i];

		free(candidate->id);
		free(candidate->kernel);
		free(candidate->kernel_id);
		free(candidate->release);
		free(candidate->config);
		free(candidate->modules);
		free(candidate->rejected);
		strlist_free(&candidate->module_files);
		strlist_free(&candidate->firmware_files);
		strlist_free(&candidate->firmware_names);
		strlist_free(&candidate->records);
		section_free(&candidate->settings);
	}
	free(candidates);
}
