#include "host/base/base.h"
#include "host/sweep/private.h"

#include <strings.h>

#define SUFFIX ".ini"

struct recipe {
	struct sweep_section keys;
	char *folder;
};

static int is_recipe(const struct dirent *entry)
{
	const char *dot = strrchr(entry->d_name, '.');

	return dot && streq(dot, SUFFIX);
}

void recipe_names(struct strlist *names)
{
	auto_free char *folder = find_part("recipes");
	auto_free struct dirent **entries = NULL;
	int count = folder ? scandir(folder, &entries, is_recipe, alphasort) : 0;

	for (int i = 0; i < count; i++) {
		const char *file = entries[i]->d_name;

		xaddf(names, "%.*s", (int)(strlen(file) - strlen(SUFFIX)), file);
		free(entries[i]);
	}
}

static char *find_shipped(const char *name)
{
	auto_strlist struct strlist names = { 0 };
	struct suggestion suggestion = { .word = name };

	recipe_names(&names);
	for (size_t i = 0; i < names.count; i++) {
		auto_free char *part = xasprintf("recipes/%s" SUFFIX, names.items[i]);

		if (strcasecmp(names.items[i], name) == 0)
			return find_part(part);
		suggest(&suggestion, names.items[i]);
	}
	fail("unknown recipe \"%.80s\"; %s", name,
	     suggestion_or(&suggestion, "bootvet-payloads(7) lists them"));
	return NULL;
}

static char *find_recipe(const struct sweep *sweep, const char *name)
{
	auto_free char *folder = folder_of(sweep->path);
	const char *home = getenv("HOME");
	char *path;

	if (!strpbrk(name, "/."))
		return find_shipped(name);
	if (starts_with(name, "~/") && home)
		path = xasprintf("%s%s", home, name + 1);
	else
		path = *name == '/' ? xstrdup(name) : xasprintf("%s/%s", folder, name);
	if (is_file(path))
		return path;
	fail("there is no recipe %s; correct the path", path);
	free(path);
	return NULL;
}

static int on_section(void *data, char *header, unsigned int line)
{
	struct recipe *recipe = data;
	const char *kind = strsep(&header, " \t");

	if (recipe->keys.name || strcasecmp(kind, "load") != 0)
		return fail(
			"a recipe has one section, [load NAME]; move this one to the sweep file");
	recipe->keys.name = xstrdup(header ? header : "");
	recipe->keys.line = line;
	return 0;
}

static int on_value(void *data, char *key, char *value, unsigned int line)
{
	struct recipe *recipe = data;

	if (!recipe->keys.name)
		return fail("\"%.80s\" stands before any section; put [load NAME] above it", key);
	if (strcasecmp(key, "recipe") == 0)
		return fail("a recipe can't name another; copy the keys that it needs");
	return section_take(&recipe->keys, KEY_OF_LOAD, key, value, line, recipe->folder);
}

/* The names of variables and metrics keep their case, so this is no way to replace one. */
static void warn_of_near_miss(const struct sweep *sweep, const struct sweep_section *load,
			      const char *key)
{
	for (size_t i = 0; i < load->count && !section_find(load, key); i++) {
		if (strcasecmp(load->values[i].key, key) != 0)
			continue;
		sweep_place(sweep, load, load->values[i].key);
		warn("%s does not replace the recipe's %s; write it in that letter case",
		     load->values[i].key, key);
	}
}

static void take_value(struct sweep_section *load, const struct sweep_value *value,
		       unsigned int line)
{
	auto_strlist struct strlist lists = { 0 };
	const struct sweep_value *own = section_find(load, value->key);
	struct sweep_value *copy;

	xsplit(&lists, "exclude files modules needs packages programs", " ");
	if (own && (own->adds || strlist_has(&lists, value->key))) {
		auto_free char *both = values_join(key_find(value->key, KEY_OF_LOAD), own->value,
						   value->value, false);

		section_set(load, value->key, both);
	} else if (!own) {
		copy = section_set(load, value->key, value->value);
		copy->host_only = value->host_only;
		copy->line = line;
	}
}

int recipe_apply(const struct sweep *sweep, struct sweep_section *load)
{
	const struct sweep_value *named = section_find(load, "recipe");
	unsigned int line = named ? named->line : 0;
	struct recipe recipe = { 0 };
	auto_free char *path = NULL;
	int err;

	if (!named)
		return 0;
	sweep_place(sweep, load, "recipe");
	path = find_recipe(sweep, named->value);
	if (!path)
		return -EINVAL;
	recipe.folder = folder_of(path);
	err = ini_read(path, &(struct ini_handler){ on_section, on_value, &recipe });
	for (size_t i = 0; i < recipe.keys.count && !err; i++)
		warn_of_near_miss(sweep, load, recipe.keys.values[i].key);
	for (size_t i = 0; i < recipe.keys.count && !err; i++)
		take_value(load, &recipe.keys.values[i], line);
	section_free(&recipe.keys);
	free(recipe.folder);
	return err;
}
