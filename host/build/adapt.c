#include "host/base/base.h"
#include "host/build/kconfig/private.h"
#include "host/build/private.h"

static const struct kconfig_symbol *symbol_of(struct build *build, const char *option)
{
	auto_free char *name = option_symbol(option);

	return kconfig_find(build_kconfig(build), name);
}

static bool can_be_set(struct build *build, const char *option)
{
	const struct kconfig_symbol *symbol = symbol_of(build, option);

	return symbol && symbol->has_prompt;
}

/* Puts the next one that the tree has in the option's place. A line keeps what is left to try. */
static bool fall_back(struct build *build, struct layer *layer, char **option)
{
	auto_free char *start = xasprintf("%s\n", *option);

	for (size_t i = 0; i < layer->fallbacks.count; i++) {
		char *line = layer->fallbacks.items[i];

		if (!starts_with(line, start))
			continue;
		for (const char *at = line + strlen(start); *at; at = strchr(at, '\n') + 1) {
			auto_free char *next = xasprintf("%.*s", (int)strcspn(at, "\n"), at);

			if (!can_be_set(build, next))
				continue;
			free(*option);
			*option = xstrdup(next);
			memmove(line, at, strlen(at) + 1);
			return true;
		}
	}
	return false;
}

/* Kconfig reads a transitional symbol only where the config lacks its successor. */
static void rename_option(struct build *build, char **option)
{
	auto_free char *name = option_symbol(*option), *old = NULL;
	const struct kconfig_symbol *successor = kconfig_successor(build_kconfig(build), name);

	if (!successor)
		return;
	build_note(build, "%s is %s in this tree", name, successor->name);
	old = *option;
	*option = xasprintf("%s%s", successor->name, old + strlen(name));
}

void adapt_names(struct build *build)
{
	for (struct layer *layer = build->layers; layer < build->layers + build->layer_count;
	     layer++)
		for (char **option = layer->options.items; option && *option; option++)
			if (!can_be_set(build, *option) && !fall_back(build, layer, option))
				rename_option(build, option);
}

static bool adapt_option(struct build *build, struct layer *layer, char **option,
			 const char *config)
{
	const struct kconfig_symbol *symbol = symbol_of(build, *option);
	auto_free char *wanted = xstrdup(*option), *reason = NULL;
	auto_strlist struct strlist unmet = { 0 };

	if (!symbol || option_holds(wanted, config))
		return false;
	expression_find_unmet(&symbol->depends, TRISTATE_MODULE, config, &unmet);
	if (!unmet.count && !kconfig_is_selected(build_kconfig(build), config, symbol->name))
		return false;
	if (!fall_back(build, layer, option))
		return false;
	reason = kconfig_explain(build_kconfig(build), config, wanted);
	build_caution(build, "the fragment %s takes %s, since %s can't be had: %s", layer->name,
		      *option, wanted, reason);
	return true;
}

bool adapt_to_config(struct build *build, bool of_base, const char *config)
{
	bool changed = false;

	for (struct layer *layer = build->layers; layer < build->layers + build->layer_count;
	     layer++)
		if (layer->fallbacks.count && (layer->kind == LAYER_BASE) == of_base)
			for (char **option = layer->options.items; *option; option++)
				changed |= adapt_option(build, layer, option, config);
	return changed;
}
