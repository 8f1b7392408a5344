#include "host/base/base.h"
#include "host/kernel/kernel.h"
#include "host/kernel/private.h"
#include "lib/io.h"

#define BUILT_IMAGE "arch/x86/boot/bzImage"
#define ORDER_SIZE_MAX (16 * MIB)

static bool holds(const char *folder, const char *name)
{
	auto_free char *path = xasprintf("%s/%s", folder, name);

	return access(path, F_OK) == 0;
}

char *tree_image(const char *path)
{
	static const char *const places[] = { BUILT_IMAGE, "bzImage", "vmlinuz", "vmlinux" };

	if (!is_folder(path))
		return xstrdup(path);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		if (holds(path, places[i]))
			return xasprintf("%s/%s", path, places[i]);
	return NULL;
}

bool tree_is_build(const char *path)
{
	return holds(path, BUILT_IMAGE) || holds(path, "include/config");
}

bool tree_list_modules(const char *folder, const char *config, struct strlist *modules)
{
	auto_free char *order = xasprintf("%s/modules.order", folder), *text = NULL;
	auto_strlist struct strlist lines = { 0 };

	/* The list of an earlier build stays where modules were turned off since. */
	if (config && !config_has_modules(config))
		return true;
	if (!is_file(order) || read_file(order, ORDER_SIZE_MAX, &text, NULL))
		return !config;
	xsplit(&lines, text, "\n");
	/* Since Linux 6.2 the lines end in .o, and before that in .ko. */
	for (size_t i = 0; i < lines.count; i++) {
		const char *line = lines.items[i], *suffix = strrchr(line, '.');

		if (suffix)
			xaddf(modules, "%.*s.ko", (int)(suffix - line), line);
	}
	return true;
}
