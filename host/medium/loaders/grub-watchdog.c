/* The watchdog's recipes as GRUB script. */
#include "host/base/base.h"
#include "host/medium/loaders/private.h"
#include "lib/recipe.h"

/* Where setpci finds no device, or lockdown forbids it, the variable stays empty. */
static void put_expect(FILE *out, const struct recipe_access *access, char size)
{
	fprintf(out,
		"\tset bootvet_register=\n"
		"\tsetpci -s 0:%x.%x -v bootvet_register %x.%c\n"
		"\tif [ \"$bootvet_register\" != %x ]; then\n\t\treturn\n\tfi\n",
		access->address >> 11, access->address >> 8 & 7, access->address & 0xff, size,
		access->value);
}

static void put_function(FILE *out, const char *name, const char *recipe)
{
	static const char *const sizes[] = { "byte", "word", "dword" };
	struct recipe_access access;

	fprintf(out, "function %s {\n", name);
	while (recipe_next(&recipe, &access)) {
		char size = "bwl"[access.width / 2];

		if (access.action == RECIPE_EXPECT) {
			put_expect(out, &access, size);
			continue;
		}
		if (access.space == RECIPE_PORT)
			fprintf(out, "\tout%c", size);
		else
			fprintf(out, "\twrite_%s", sizes[access.width / 2]);
		fprintf(out, " 0x%x 0x%x 0x%x\n", access.address, access.value, access.mask);
	}
	fputs("}\n\n", out);
}

void grub_put_watchdog(FILE *out, const struct chip *watchdog)
{
	auto_strlist struct strlist modules = { 0 };

	if (!watchdog->arm)
		return;
	xsplit(&modules, WATCHDOG_GRUB_MODULES, " ");
	for (size_t i = 0; i < modules.count; i++)
		fprintf(out, "insmod %s\n", modules.items[i]);
	fputs("\n# These write nothing unless the chipset is the one that they were made for.\n",
	      out);
	put_function(out, GRUB_ARM_WATCHDOG, watchdog->arm);
	put_function(out, GRUB_DISARM_WATCHDOG, watchdog->disarm);
	fputs(GRUB_DISARM_WATCHDOG "\n\n", out);
}
