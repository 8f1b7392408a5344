/* The config step: from the base config and the layers to the final .config. */
#include "host/base/base.h"
#include "host/build/build.h"
#include "host/build/private.h"
#include "lib/record.h"

static int prepare_tree(struct build *build)
{
	int err;

	build->tree = source_tree(build->source, build->patches.count, build->log);
	err = build->tree ? patches_apply(build) : failure();
	for (size_t i = 0; i < REGISTRY_SIZE(bootvet_ingredients) && !err; i++) {
		const struct ingredient *ingredient = REGISTRY_AT(bootvet_ingredients, i);
		const char *value = build_value(build, ingredient->key);

		build->key = ingredient->key;
		if (*value && ingredient->prepare)
			err = ingredient->prepare(build, value);
		if (!err)
			err = patches_apply(build);
	}
	return err;
}

/* Builds from the same tree and compiler share Kconfig's programs, also as a tree moves. */
static char *config_folder(const struct build *build)
{
	const bool moves = source_moves(build->source);
	struct fingerprint place = { 0 };
	auto_free char *id = NULL, *name = NULL;

	fingerprint_add_text(&place, build->tree);
	fingerprint_add_text(&place, moves ? "" : build->source->stamp);
	fingerprint_add_text(&place, build->toolchain.identity);
	id = fingerprint_text(&place);
	name = xasprintf("kconfig/%s", id);
	return build->patched && !moves ? xasprintf("%s/%s", build->work, name) : cache_path(name);
}

static void add_layers(const struct build *build, bool of_base, const struct layer *left_out,
		       char **config)
{
	for (size_t i = 0; i < build->layer_count; i++) {
		const struct layer *layer = &build->layers[i];

		if (layer != left_out && (layer->kind == LAYER_BASE) == of_base)
			for (size_t j = 0; j < layer->options.count; j++)
				option_append(config, layer->options.items[j]);
	}
}

static char *make_base(struct build *build)
{
	auto_free char *old = xasprintf("%s/.config", build->objects), *config = NULL;

	unlink(old);
	if (build->base_text)
		config = xstrdup(build->base_text);
	else if (!make_run(build, "the config step", (const char *[]){ build->base_target, NULL }))
		config = make_read(build, ".config");
	if (!config)
		return NULL;
	add_layers(build, true, NULL, &config);
	return make_settle(build, config);
}

/* The base as this tree and compiler take it. The variants of an ablation all have the same. */
static char *settled_base(struct build *build)
{
	struct source *source = build->source;
	auto_free char *id = xasprintf("%s\n%s", build->objects,
				       build->base_text ? build->base_text : build->base_target);
	char *base;

	add_layers(build, true, NULL, &id);
	for (size_t i = 0; i < source->base_ids.count; i++)
		if (streq(source->base_ids.items[i], id))
			return xstrdup(source->bases.items[i]);
	base = make_base(build);
	if (base) {
		xadd(&source->base_ids, id);
		xadd(&source->bases, base);
	}
	return base;
}

static char *settle_layers(struct build *build, const char *base, const struct layer *left_out)
{
	auto_free char *config = xstrdup(base);

	add_layers(build, false, left_out, &config);
	return make_settle(build, config);
}

/*
 * A fragment whose options all hold in the base may still undo what another layer does, so the
 * config is then made again without it.
 */
static int weigh_fragment(struct build *build, const char *base, const struct layer *layer)
{
	auto_free char *without = NULL;
	struct record record;
	bool effect = false;

	for (size_t i = 0; i < layer->options.count && !effect; i++)
		effect = !option_holds(layer->options.items[i], base);
	if (!effect) {
		without = settle_layers(build, base, layer);
		if (!without)
			return failure();
		effect = !streq(without, build->config);
	}
	if (!effect)
		build_caution(
			build,
			"the fragment %s has no effect: it changes no symbol of the base config",
			layer->name);
	record_start(&record, "fragment");
	record_add(&record, "name", layer->name);
	record_add_u64(&record, "effect", effect);
	record_add(&record, "lowers_security", layer->lowers_security);
	xadd(&build->facts, record.text);
	return 0;
}

static int weigh_fragments(struct build *build, const char *base)
{
	int err = 0;

	for (size_t i = 0; i < build->layer_count && !err; i++) {
		const struct layer *layer = &build->layers[i];

		if (layer->kind == LAYER_FRAGMENT)
			err = weigh_fragment(build, base, layer);
		if (layer->lowers_security)
			build_caution(build, "the fragment %s lowers security: %s", layer->name,
				      layer->lowers_security);
	}
	return err;
}

static char *base_in_own_folder(struct build *build)
{
	free(build->objects);
	build->objects = config_folder(build);
	return make_folders(build->objects) ? NULL : settled_base(build);
}

/* What is on by default depends on the compiler too, and no config file shows that. */
static char *base_of_baseline(struct build *build)
{
	struct toolchain own = build->toolchain;
	char *objects = build->objects, *base;

	build->toolchain = build->baseline_toolchain;
	build->objects = NULL;
	base = base_in_own_folder(build);
	free(build->objects);
	build->objects = objects;
	build->toolchain = own;
	return base;
}

/* The final config as it would be without the options of keys such as "lto". */
static char *settle_without_keys(struct build *build, const char *base)
{
	auto_free char *config = xstrdup(base);
	bool differs = false;

	for (size_t i = 0; i < build->layer_count; i++) {
		const struct layer *layer = &build->layers[i];
		bool of_key = layer->kind == LAYER_KEY && !streq(layer->name, "options");

		for (size_t j = 0; j < layer->options.count && layer->kind != LAYER_BASE; j++)
			if (of_key)
				differs |= !option_holds(layer->options.items[j], config);
			else
				option_append(&config, layer->options.items[j]);
	}
	return differs ? make_settle(build, config) : xstrdup(build->config);
}

static int check_losses(struct build *build, const char *base)
{
	auto_free char *asked = xstrdup(""), *baseline = NULL;
	auto_free char *chosen = settle_without_keys(build, base);

	if (!chosen)
		return failure();
	if (build->baseline_toolchain.cc) {
		baseline = base_of_baseline(build);
		if (!baseline)
			return failure();
	}
	add_layers(build, true, NULL, &asked);
	add_layers(build, false, NULL, &asked);
	return loss_check(build,
			  &(struct stages){ build->base_text, asked, base, baseline, chosen });
}

static int settle_all(struct build *build, char **base)
{
	adapt_names(build);
	do {
		free(*base);
		*base = base_in_own_folder(build);
	} while (*base && adapt_to_config(build, true, *base));
	if (!*base)
		return failure();
	named_files_reset(build, base);
	do {
		free(build->config);
		build->config = settle_layers(build, *base, NULL);
	} while (build->config && adapt_to_config(build, false, build->config));
	return build->config ? 0 : failure();
}

int build_configure(struct build *build)
{
	auto_free char *base = NULL, *copy = xasprintf("%s.config", build->folder);
	int err;

	unlink(build->log);
	err = prepare_tree(build);
	if (!err)
		err = settle_all(build, &base);
	if (!err)
		err = put_text(copy, build->config);
	if (!err)
		err = effect_check(build, base);
	if (!err)
		err = check_losses(build, base);
	if (!err)
		err = named_files_check(build);
	if (!err)
		err = isa_check_rust(build);
	return err ? err : weigh_fragments(build, base);
}
