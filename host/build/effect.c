#include "host/base/base.h"
#include "host/build/private.h"
#include "host/kernel/kernel.h"

#define MOST_NAMED 8

/* Whether the later option takes the earlier one's place: the same symbol, or the same choice. */
static bool replaces(struct build *build, const char *later, const char *earlier)
{
	auto_free char *later_name = option_symbol(later), *earlier_name = option_symbol(earlier);
	const struct kconfig_symbol *a, *b;

	if (streq(later_name, earlier_name))
		return !option_holds(later, earlier);
	a = kconfig_find(build_kconfig(build), later_name);
	b = kconfig_find(build_kconfig(build), earlier_name);
	return a && b && a->choice && a->choice == b->choice &&
	       config_is_built_in(later, later_name) && config_is_built_in(earlier, earlier_name);
}

/* Looks through the rest of the option's own layer, and the layers that are settled with it. */
static const struct layer *find_overrider(struct build *build, const struct layer *own,
					  size_t index)
{
	for (const struct layer *layer = own; layer < build->layers + build->layer_count; layer++) {
		if ((layer->kind == LAYER_BASE) != (own->kind == LAYER_BASE))
			break;
		for (size_t i = layer == own ? index + 1 : 0; i < layer->options.count; i++)
			if (replaces(build, layer->options.items[i], own->options.items[index]))
				return layer;
	}
	return NULL;
}

static char *title_of(const struct layer *layer)
{
	bool fragment = layer->kind == LAYER_BASE || layer->kind == LAYER_FRAGMENT;

	return xasprintf("%s%s", fragment ? "the fragment " : "", layer->name);
}

/* A misspelt name is "not set" in any config. A fragment may well name other versions' symbols. */
static bool is_vacuous(struct build *build, const struct layer *layer, const char *option)
{
	auto_free char *symbol = option_symbol(option);

	if (!streq(option + strlen(symbol), "=n") || build_has_symbol(build, symbol))
		return false;
	if (layer->kind != LAYER_KEY)
		build_note(build, "the fragment %s turns off %s, which this tree doesn't have",
			   layer->name, symbol);
	return layer->kind == LAYER_KEY;
}

static void check_option(struct build *build, const struct layer *layer, size_t index,
			 const char *config, size_t *dropped)
{
	const char *option = layer->options.items[index];
	auto_free char *title = title_of(layer), *other = NULL, *reason = NULL;
	const struct layer *overrider;

	if (option_holds(option, config) && !is_vacuous(build, layer, option))
		return;
	overrider = find_overrider(build, layer, index);
	if (overrider) {
		other = title_of(overrider);
		build_caution(build, "%s overrides %s of %s", other, option, title);
	} else if (++*dropped <= MOST_NAMED) {
		reason = kconfig_explain(build_kconfig(build), config, option);
		build_fail(build, "%s of %s did not take effect: %s", option, title, reason);
	}
}

static void tell_of_needs(struct build *build, const struct layer *needs, const char *base)
{
	auto_free char *added = NULL;

	for (size_t i = 0; i < needs->options.count; i++) {
		const char *option = needs->options.items[i];

		if (!option_holds(option, base) && option_holds(option, build->config))
			xappend(&added, " %s", option);
	}
	if (added)
		build_note(build, "added for the init:%s", added);
}

int effect_check(struct build *build, const char *base)
{
	size_t dropped = 0;

	for (size_t i = 0; i < build->layer_count; i++) {
		const struct layer *layer = &build->layers[i];

		for (size_t j = 0; j < layer->options.count; j++)
			check_option(build, layer, j,
				     layer->kind == LAYER_BASE ? base : build->config, &dropped);
		if (layer->kind == LAYER_NEEDS)
			tell_of_needs(build, layer, base);
	}
	if (dropped > MOST_NAMED)
		build_fail(build, "nor did %zu more options; the final config is %s.config",
			   dropped - MOST_NAMED, build->folder);
	if (build->base_text && config_is_built_in(build->base_text, "CONFIG_CC_IS_CLANG") &&
	    !*build->variant->keys.compiler && !build->toolchain.clang)
		build_caution(build, "the base config is Clang's, and this kernel is GCC's; "
				     "\"compiler = clang\" keeps the compiler");
	return dropped ? failure() : 0;
}
