/*
 * Enough of a tree's Kconfig files to tell which symbols it has, and why one didn't get the value
 * that was asked for. The values themselves are always worked out by the tree's own Kconfig.
 */
#pragma once

#include "lib/strlist.h"

#define KCONFIG_NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* One "config" entry. Its conditions are expressions as they are written, and must all hold. */
struct kconfig_symbol {
	char *name;		 /* with "CONFIG_" */
	char *type;		 /* "bool", "tristate", "int", "hex" or "string"; or NULL */
	bool has_prompt;	 /* without one, it can't be set */
	bool transitional;	 /* an old name, which is read from a .config and never written */
	struct strlist defaults; /* "VALUE", or "VALUE if CONDITION" */
	struct strlist depends;	 /* those of the menus and blocks around it too */
	struct strlist visible;	 /* for its prompt alone */
	struct strlist selects;	 /* "NAME", or "NAME if CONDITION" */
	struct strlist ranges;	 /* "LOW HIGH", or "LOW HIGH if CONDITION" */
	unsigned int choice;	 /* the same number for the members of one choice; else 0 */
};

/* In the order of the files. A symbol may have several entries. */
struct kconfig {
	struct kconfig_symbol *symbols;
	size_t count;
};

/* For x86. A file that can't be read adds nothing. */
struct kconfig *kconfig_read(const char *tree);
void kconfig_free(struct kconfig *kconfig);
/* The symbol's entry, and one with a prompt if there is one; or NULL. */
const struct kconfig_symbol *kconfig_find(const struct kconfig *kconfig, const char *name);
/* The symbol that takes its value from that transitional one; or NULL. */
const struct kconfig_symbol *kconfig_successor(const struct kconfig *kconfig, const char *name);
/* The member of the symbol's choice that is on in a .config; or NULL. */
const struct kconfig_symbol *kconfig_chosen(const struct kconfig *kconfig,
					    const struct kconfig_symbol *symbol,
					    const char *config);

/* Whether a symbol that is on in a .config selects this one, given with "CONFIG_". */
bool kconfig_is_selected(const struct kconfig *kconfig, const char *config, const char *name);
/* Why a .config lacks an option, such as "CONFIG_X=y", and what to do. New memory. */
char *kconfig_explain(const struct kconfig *kconfig, const char *config, const char *option);
