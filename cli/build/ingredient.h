/*
 * An ingredient is a key of the sweep file that changes how a kernel is built. It is one file:
 *
 *	SETTING(profile, .key = "profile", .scope = SETTING_VARIANT, .kind = SETTING_PATH,
 *		.choices = "none", .builds = true);
 *
 *	static int choose(struct build *build, const char *path)
 *	{
 *		auto_free char *whole = build_add_file(build, path);
 *
 *		if (!whole)
 *			return -EINVAL;
 *		build_add_option(build, "CONFIG_PROFILED=y");
 *		build_add_argument(build, "PROFILE=%s", whole);
 *		return 0;
 *	}
 *
 *	static const struct ingredient profile = { .key = "profile", .choose = choose };
 *	INGREDIENT_REGISTER(profile);
 *
 * ".builds" makes the key need a source, and turns a comma list into variants. The functions are
 * called where the variant's value is not empty, and get it in its plain form. Each is optional,
 * and refuses with build_fail().
 */
#pragma once

#include "cli/build/build.h"
#include "lib/setting.h"

struct ingredient {
	const char *key;
	/*
	 * Runs every time, even if the cache has the kernel, so it is quick. There is no tree yet,
	 * but there is build->toolchain. A refusal is bad input, and nothing is built.
	 *
	 * The value is one of the build's inputs already, unless it is a path. Whatever else the
	 * kernel depends on must be added here, with build_add_input() or build_add_file().
	 */
	int (*choose)(struct build *build, const char *value);
	/*
	 * Runs before the config step, and before any variant is compiled. build->tree has the
	 * variant's patches. A refusal fails this variant alone.
	 */
	int (*prepare)(struct build *build, const char *value);
};

REGISTRY_DECLARE(bootvet_ingredients, struct ingredient);
#define INGREDIENT_REGISTER(object) REGISTRY_ADD(bootvet_ingredients, struct ingredient, object)

/* In choose(): another text makes it another build. */
void build_add_input(struct build *build, const char *text);
/* The same for a file's contents. Gives its absolute path in new memory, or refuses with NULL. */
char *build_add_file(struct build *build, const char *path);

/* "CONFIG_X=y", "CONFIG_X=n" and so on. It is checked in the final .config. */
void build_add_option(struct build *build, const char *format, ...) PRINTF(2, 3);
/* "NAME=VALUE" for every run of make. */
void build_add_argument(struct build *build, const char *format, ...) PRINTF(2, 3);
/* One word for KCFLAGS. It is checked in a compiler's command line. */
void build_add_cflag(struct build *build, const char *format, ...) PRINTF(2, 3);
/* The same for KRUSTFLAGS, which counts where the config has Rust. */
void build_add_rustflag(struct build *build, const char *format, ...) PRINTF(2, 3);
/* For "patch -p1". It goes to a copy of the tree, once the function has returned. */
void build_add_patch(struct build *build, const char *name, const char *text);

/* In prepare(): a file of the tree, such as "Makefile", in new memory; NULL if it is absent. */
char *build_read_source(const struct build *build, const char *name);
/* In prepare(): whether the tree has a Kconfig symbol, such as "CONFIG_SMP". */
bool build_has_symbol(struct build *build, const char *symbol);

/* A line in what "bootvet build" prints. A caution goes into the report too. */
void build_note(struct build *build, const char *format, ...) PRINTF(2, 3);
void build_caution(struct build *build, const char *format, ...) PRINTF(2, 3);
/* Says what is wrong and what to do, keeps that as the reason, and returns -EINVAL. */
int build_fail(struct build *build, const char *format, ...) PRINTF(2, 3);
