/* From a variant's keys to the inputs of its build. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"
#include "host/sweep/sweep.h"

#include <fnmatch.h>
#include <sys/utsname.h>

/* Raise it when the same inputs should no longer find the kernels that were built before. */
#define BUILD_FORMAT "2"

/* Guesses: the CPU time for each option that is on, and how many the make targets turn on. */
#define SECONDS_AN_OPTION 0.8
#define SHARE_OF_LINKING 0.05
#define TINY_OPTIONS 500
#define USUAL_OPTIONS 1600
#define ALL_OPTIONS 16000

static int read_running_config(struct build *build)
{
	struct utsname system;
	auto_strlist struct strlist places = { 0 };

	uname(&system);
	xadd(&places, "/proc/config.gz");
	xaddf(&places, "/boot/config-%s", system.release);
	xaddf(&places, "/lib/modules/%s/config", system.release);
	xaddf(&places, "/lib/modules/%s/build/.config", system.release);
	build->base = xasprintf("running (%s)", system.release);
	for (size_t i = 0; i < places.count; i++)
		if (is_file(places.items[i]))
			return config_read(places.items[i], &build->base_text);
	return fail("the running kernel's config is neither in %s nor in %s; run \"modprobe "
		    "configs\", or name a file",
		    places.items[0], places.items[1]);
}

/* Those that write a whole config and ask nothing. */
static bool is_base_target(const char *word)
{
	if (strchr(word, '/') || streq(word, "olddefconfig") || streq(word, "savedefconfig"))
		return false;
	return streq(word, "tinyconfig") || streq(word, "defconfig") ||
	       !fnmatch("[a-z]*_defconfig", word, 0) || !fnmatch("all*config", word, 0);
}

static int read_base(struct build *build, const char *word, const char *folder)
{
	auto_free char *path = resolve_path(word, folder);

	if (streq(word, "running"))
		return read_running_config(build);
	build->base = xstrdup(basename(word));
	if (is_base_target(word) && !(strchr(word, '_') && is_file(path))) {
		if (is_file(path))
			warn("%s means the make target; write ./%s for the file", word, word);
		build->base_target = xstrdup(word);
		return 0;
	}
	if (access(path, F_OK))
		return fail(
			"the config %s does not exist; name a file, \"running\", or a make target "
			"that starts from nothing, such as defconfig or tinyconfig",
			path);
	return config_read(path, &build->base_text);
}

static int read_fragments(struct build *build, enum layer_kind kind, char *const *words,
			  const char *folder)
{
	int err = 0;

	for (; words && *words && !err; words++) {
		auto_free char *name = short_name(*words);

		sweep_place(build->sweep, &build->variant->section,
			    kind == LAYER_BASE ? "config" : "fragments");
		err = fragment_read(*words, folder, build_layer(build, kind, name));
	}
	return err;
}

static int read_configs(struct build *build)
{
	const struct variant_keys *keys = &build->variant->keys;
	auto_free char *folder = folder_of(build->sweep->path);
	auto_free char *own = xasprintf("%s/.config", build->source->path);
	auto_strlist struct strlist base = { 0 }, options = { 0 };
	int err;

	for (size_t i = 0; i < keys->config.count; i++)
		xadd(&base, keys->config.items[i]);
	if (!base.count)
		xadd(&base, build->source->kind == SOURCE_TREE && is_file(own) ? own : "defconfig");
	sweep_place(build->sweep, &build->variant->section, "config");
	err = read_base(build, base.items[0], folder);
	if (!err)
		err = read_fragments(build, LAYER_BASE, base.items + 1, folder);
	init_needs_list(&build_layer(build, LAYER_NEEDS, "the init")->options);
	if (!err)
		err = read_fragments(build, LAYER_FRAGMENT, keys->fragments.items, folder);
	split_options(keys->options, &options);
	for (size_t i = 0; i < options.count; i++) {
		auto_free char *option = option_parse(options.items[i]);

		xadd(&build_layer(build, LAYER_KEY, "options")->options, option);
	}
	return err;
}

static int open_toolchain(const struct sweep *sweep, const struct variant *variant,
			  struct toolchain *toolchain)
{
	const char *name = variant->keys.compiler;
	const char *lto = variant->keys.lto;

	sweep_place(sweep, &variant->section, *name ? "compiler" : "lto");
	if (!*name)
		name = *lto && !streq(lto, "none") ? "clang" : "gcc";
	return toolchain_open(toolchain, name);
}

/* It is an input, since a kernel that is fit for one baseline may lack options of another. */
static int open_baseline_toolchain(struct build *build)
{
	const struct variant *baseline = &build->sweep->variants[build->sweep->baseline];
	struct toolchain *toolchain = &build->baseline_toolchain;
	int err;

	if (baseline == build->variant ||
	    !streq(baseline->keys.source, build->variant->keys.source) ||
	    !streq(baseline->keys.ref, build->variant->keys.ref))
		return 0;
	err = open_toolchain(build->sweep, baseline, toolchain);
	if (!err && !streq(toolchain->identity, build->toolchain.identity)) {
		build_add_input(build, toolchain->identity);
		return 0;
	}
	toolchain_free(toolchain);
	*toolchain = (struct toolchain){ 0 };
	return err;
}

static int choose_ingredients(struct build *build)
{
	int err = 0;

	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_ingredients) && !err; i++) {
		const struct ingredient *ingredient = REGISTRY_AT(bootvet_ingredients, i);
		enum key_type kind = key_find(ingredient->key, KEY_OF_VARIANT)->type;
		const char *value = build_value(build, ingredient->key);

		if (!*value)
			continue;
		build->key = ingredient->key;
		build_add_input(build, ingredient->key);
		if (kind != KEY_PATH && kind != KEY_PATHS)
			build_add_input(build, value);
		sweep_place(build->sweep, &build->variant->section, ingredient->key);
		if (ingredient->choose)
			err = ingredient->choose(build, value);
	}
	return err;
}

static void add_layer_inputs(struct build *build, const struct layer *layer)
{
	fingerprint_add(&build->inputs, &layer->kind, sizeof(layer->kind));
	build_add_input(build, layer->name);
	build_add_input(build, layer->lowers_security ? layer->lowers_security : "");
	for (size_t i = 0; i < layer->options.count; i++)
		build_add_input(build, layer->options.items[i]);
	for (size_t i = 0; i < layer->fallbacks.count; i++)
		build_add_input(build, layer->fallbacks.items[i]);
}

static void name_folders(struct build *build)
{
	auto_free char *id = NULL;

	build_add_input(build, BUILD_FORMAT);
	build_add_input(build, build->source->stamp);
	build_add_input(build, build->toolchain.identity);
	build_add_input(build, build->base);
	build_add_input(build, build->base_text ? build->base_text : "");
	for (size_t i = 0; i < build->layer_count; i++)
		add_layer_inputs(build, &build->layers[i]);
	id = fingerprint_text(&build->inputs);
	build->folder = cache_path(id);
	build->log = xasprintf("%s.log", build->folder);
	build->work = xasprintf("%s.work", build->folder);
}

static double options_on(const char *config)
{
	struct config_line line;
	double count = 0;

	while (config_next(&config, &line))
		count += *line.value == 'y' || *line.value == 'm';
	return count;
}

double build_likely_seconds(const struct build *build)
{
	const char *target = build->base_target;
	double options =
		!target ? options_on(build->base_text)
		: streq(target, "tinyconfig") || streq(target, "allnoconfig")  ? TINY_OPTIONS
		: starts_with(target, "all") && !streq(target, "alldefconfig") ? ALL_OPTIONS
									       : USUAL_OPTIONS;

	return options * SECONDS_AN_OPTION / usable_cpus() *
	       (variant_stands_for(build->variant) ? SHARE_OF_LINKING : 1);
}

int build_plan(struct build *build)
{
	int err = open_toolchain(build->sweep, build->variant, &build->toolchain);

	if (!err)
		err = open_baseline_toolchain(build);
	if (!err)
		err = read_configs(build);
	if (!err)
		err = choose_ingredients(build);
	if (!err)
		name_folders(build);
	message_place(NULL, 0);
	return err;
}
