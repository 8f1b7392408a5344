/* The key "idle_table": MODEL, or MODEL like RELATED (docs/build.md). */
#include "host/base/base.h"
#include "host/build/ingredients/idle-patch.h"
#include "host/build/private.h"
#include "host/target/target.h"

static int read_host_model(struct build *build, uint32_t *model)
{
	struct cpu cpu;

	if (cpu_open("host", &cpu))
		return build_fail(build, "this machine's CPU model is unknown; write its number");
	if (!streq(cpu.processor.vendor, "GenuineIntel"))
		return build_fail(build,
				  "intel_idle is for Intel's CPUs, and this one is %s; in place of "
				  "\"host\", write the \"model\" from the target's /proc/cpuinfo",
				  cpu.processor.vendor);
	*model = INTEL_MODEL(cpu.processor.family, cpu.processor.model_id);
	return 0;
}

static bool is_for_host(const char *value)
{
	return !strncasecmp(value, "host", strlen("host")) && strchr(" \t", value[strlen("host")]);
}

static int choose_table(struct build *build, const char *value)
{
	uint32_t model = 0;
	int err = is_for_host(value) ? read_host_model(build, &model) : 0;
	auto_free char *input = xasprintf("%x", model);

	build_add_input(build, input);
	return err;
}

static int add_patch(struct build *build, const struct idle_sources *sources, uint32_t model,
		     const struct strlist *words)
{
	auto_free char *problem = NULL, *patch = NULL;
	uint32_t related;

	if (!model)
		problem = idle_model_parse(sources, words->items[0], &model);
	related = idle_model_relative(model);
	if (!problem && words->count == 3)
		problem = idle_model_parse(sources, words->items[2], &related);
	if (!problem)
		problem = idle_patch_make(sources, model, related, &patch);
	if (problem)
		return build_fail(build, "%s", problem);
	build_add_patch(build, "idle_table", patch);
	build_add_option(build, "CONFIG_INTEL_IDLE=y");
	build_caution(build, "%.*s, whose latencies were not measured on it",
		      (int)strcspn(patch, "\n"), patch);
	return 0;
}

static int prepare_table(struct build *build, const char *value)
{
	auto_free char *driver = build_read_source(build, IDLE_DRIVER);
	auto_free char *names = build_read_source(build, IDLE_MODEL_NAMES);
	auto_strlist struct strlist words = { 0 };
	uint32_t model = 0;

	xsplit(&words, value, " \t");
	if (!words.count || !strcasecmp(value, "none"))
		return 0;
	if (!driver || !names)
		return build_fail(build, "this tree lacks %s, so there is nothing to patch",
				  driver ? IDLE_MODEL_NAMES : IDLE_DRIVER);
	if (is_for_host(value) && read_host_model(build, &model))
		return failure();
	return add_patch(build, &(struct idle_sources){ driver, names }, model, &words);
}

static const struct ingredient idle_table = { "idle_table", choose_table, prepare_table };
INGREDIENT_REGISTER(idle_table);
