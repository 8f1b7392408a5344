#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"

static bool keeps_objects;

void batch_keep_objects(void)
{
	keeps_objects = true;
}

static int open_source(struct batch *batch, struct build *build)
{
	const char *path = build->variant->keys.source, *ref = build->variant->keys.ref;
	int err;

	for (size_t i = 0; i < batch->source_count; i++) {
		build->source = &batch->sources[i];
		if (streq(build->source->named, path) && streq(build->source->ref, ref))
			return 0;
	}
	build->source = &batch->sources[batch->source_count++];
	sweep_place(build->sweep, &build->variant->section,
		    *ref && !access(path, F_OK) ? "ref" : "source");
	err = source_open(build->source, path, ref);
	message_place(NULL, 0);
	return err;
}

static int plan_variant(struct batch *batch, const struct sweep *sweep, uint32_t index)
{
	struct build *build = &batch->builds[batch->count++], *first = batch->builds;
	int err;

	*build = (struct build){ .sweep = sweep, .variant = &sweep->variants[index] };
	err = open_source(batch, build);
	if (!err)
		err = build_plan(build);
	if (err)
		return err;
	while (!streq(first->folder, build->folder))
		first++;
	batch->of_variant[index] = first;
	if (first != build)
		build_free(&batch->builds[--batch->count]);
	return 0;
}

/* A variant's further layouts come right after it, while its objects are still there. */
static int plan_with_layouts(struct batch *batch, const struct sweep *sweep, uint32_t index)
{
	const char *name = sweep->variants[index].name;
	int err = stop_asked() ? -EINTR : plan_variant(batch, sweep, index);

	for (uint32_t i = index + 1; i < sweep->variant_count && !err; i++) {
		const char *original = variant_stands_for(&sweep->variants[i]);

		if (original && streq(original, name))
			err = plan_variant(batch, sweep, i);
	}
	return err;
}

/* Returns how many are left to build. */
static size_t take_from_cache(const struct batch *batch)
{
	size_t left = 0;

	for (struct build *build = batch->builds; build < batch->builds + batch->count; build++) {
		auto_free char *callers = cache_path_of_caller(basename(build->folder));

		if (facts_load(build, build->folder) || (callers && facts_load(build, callers)))
			build->state = BUILD_UP_TO_DATE;
		else
			left++;
	}
	return left;
}

static int configure(struct build *build)
{
	int err = build_configure(build);

	if (!err)
		facts_describe(build, NULL);
	return err;
}

struct stage {
	const char *verb;
	enum build_state from, to;
	int (*run)(struct build *build);
};

static void remove_objects(const struct source *source)
{
	auto_free char *objects = source_objects(source);

	remove_tree(objects);
}

/* They take gigabytes, so they go once no build is left to make among them, or to look at. */
static bool objects_have_served(const struct batch *batch, const struct source *source)
{
	auto_free char *objects = source_objects(source);

	for (const struct build *build = batch->builds; build < batch->builds + batch->count;
	     build++)
		if (build->state == BUILD_FAILED
			    ? build->objects && streq(build->objects, objects)
			    : build->state == BUILD_CONFIGURED && build->source == source)
			return false;
	return !source->lasting;
}

static void tell_cost(const struct batch *batch)
{
	auto_free char *time = NULL;
	double seconds = 0;
	size_t count = 0;

	for (size_t i = 0; i < batch->count; i++) {
		if (batch->builds[i].state != BUILD_PLANNED)
			continue;
		seconds += build_likely_seconds(&batch->builds[i]);
		count++;
	}
	time = duration_text(seconds);
	if (count == 1)
		progress("One kernel is to be built, which takes roughly %s.", time);
	else if (count)
		progress("%zu kernels are to be built. That takes roughly %s, or less where they "
			 "share objects.",
			 count, time);
}

static void run_stage(struct batch *batch, const struct stage *stage)
{
	size_t total = 0, done = 0;

	for (size_t i = 0; i < batch->count; i++)
		total += batch->builds[i].state == stage->from;
	for (size_t i = 0; i < batch->count && !stop_asked(); i++) {
		struct build *build = &batch->builds[i];

		if (build->state != stage->from)
			continue;
		progress("%s %s (%zu of %zu)", stage->verb, build->variant->name, ++done, total);
		build->state = stage->run(build) ? BUILD_FAILED : stage->to;
		if (build->state == BUILD_FAILED && !build->failure) {
			build->failure =
				xstrdup("its source could not be read, or the cache not written");
			batch->troubled = true;
		}
		/* What a failed or stopped compile leaves is kept, to look at and to go on from. */
		if (build->state == BUILD_BUILT ||
		    (build->state == BUILD_FAILED && stage->from == BUILD_PLANNED))
			remove_tree(build->work);
		if (build->state == BUILD_BUILT && objects_have_served(batch, build->source))
			remove_objects(build->source);
	}
}

/* Every config is checked before the first compile, which may take an hour. */
static int build_missing(struct batch *batch, struct batch_options options)
{
	auto_close int lock = cache_lock();

	if (lock < 0)
		return lock;
	/* Whoever had the lock may have built them. */
	if (!options.force)
		take_from_cache(batch);
	for (size_t i = 0; i < batch->count && options.force; i++)
		remove_tree(batch->builds[i].work);
	for (size_t i = 0; i < batch->source_count && options.force && !options.config_only; i++)
		remove_objects(&batch->sources[i]);
	if (!options.config_only && !options.stepwise)
		tell_cost(batch);
	run_stage(batch,
		  &(struct stage){ "Configuring", BUILD_PLANNED, BUILD_CONFIGURED, configure });
	if (!options.config_only)
		run_stage(batch, &(struct stage){ "Building", BUILD_CONFIGURED, BUILD_BUILT,
						  build_compile });
	for (size_t i = 0; i < batch->count; i++) {
		patches_undo(&batch->builds[i]);
		if (batch->builds[i].state == BUILD_CONFIGURED && batch->builds[i].patched)
			remove_tree(batch->builds[i].work);
	}
	return stop_asked() ? -EINTR : 0;
}

int batch_run(struct batch *batch, const struct sweep *sweep, struct batch_options options)
{
	int err = 0;

	*batch = (struct batch){
		.builds = xcalloc(sweep->variant_count, sizeof(*batch->builds)),
		.of_variant = xcalloc(sweep->variant_count, sizeof(struct build *)),
		.sources = xcalloc(sweep->variant_count, sizeof(*batch->sources)),
	};
	for (uint32_t i = 0; i < sweep->variant_count && !err; i++)
		if (*sweep->variants[i].keys.source && !batch->of_variant[i])
			err = plan_with_layouts(batch, sweep, i);
	for (size_t i = 0; i < batch->source_count; i++) {
		batch->sources[i].stepwise = options.stepwise;
		batch->sources[i].lasting = options.stepwise || keeps_objects;
	}
	if (err || !(options.force ? batch->count : take_from_cache(batch)) || options.plan_only)
		return err;
	return build_missing(batch, options);
}

int batch_prune(const struct batch *batch)
{
	auto_strlist struct strlist kept = { 0 };

	for (size_t i = 0; i < batch->count; i++)
		xadd(&kept, basename(batch->builds[i].folder));
	return cache_prune(&kept);
}

void batch_free(struct batch *batch)
{
	for (size_t i = 0; i < batch->count; i++)
		build_free(&batch->builds[i]);
	for (size_t i = 0; i < batch->source_count; i++)
		source_free(&batch->sources[i]);
	free(batch->builds);
	free(batch->of_variant);
	free(batch->sources);
}
