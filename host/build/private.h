/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/base/base.h"
#include "host/build/build.h"
#include "host/sweep/sweep.h"
#include "lib/strlist.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * adapt.c
 *
 * Fits the options that were asked for to a tree, whose release may name or offer them otherwise.
 */

/*
 * Replaces old names by the tree's, and passes over what a "first-of" line has and the tree lacks.
 */
void adapt_names(struct build *build);
/*
 * Goes on to the next option of each "first-of" line whose present one is ruled out in a
 * settled config. Looks at the base's layers or at the others, and returns whether any changed.
 */
bool adapt_to_config(struct build *build, bool of_base, const char *config);

/*
 * candidate-files.c
 *
 * The files of candidates, and their ids.
 */

/* Where a candidate's files are. modules is NULL for the kernel's own, and "" for none. */
struct candidate_origin {
	const char *kernel, *modules;
};

/* Opens each candidate whose origin has a kernel. Each file is read once, however many share it. */
int candidates_read_files(const struct sweep *sweep, const struct candidate_origin *origins,
			  struct candidate *candidates);
/* Fills the lists of firmware from the variant's key. */
int candidate_list_firmware(struct candidate *candidate);

/*
 * code-size.c
 *
 * How much code a vmlinux holds.
 */

/*
 * The bytes of its code sections, less the linker's fill. With page table isolation, .text is
 * padded to 2 MiB twice, so its own size hides a change of a fifth.
 */
uint64_t code_size(const char *vmlinux);

/*
 * effect.c
 *
 * Whether each option that was asked for is in the config that Kconfig made of them.
 */

/* Fails the build for each that is not, with the reason. base is the settled base config. */
int effect_check(struct build *build, const char *base);

/*
 * facts.c
 *
 * What is kept about a build for the report: the record "build" and the remarks beside it.
 */

/* In bytes, with the flags that gave them. */
struct build_sizes {
	const char *flags;
	uint64_t text, image, modules;
};

/* The keys of the record "build". The lists end with NULL. */
extern const char *const facts_texts[], *const facts_sizes[];

/*
 * Puts the record first among the facts. Without sizes, it has what the config step knows.
 */
void facts_describe(struct build *build, const struct build_sizes *sizes);
int facts_save(const struct build *build, const char *folder);
/* Takes the facts of a finished build, and that folder as the build's, if it holds a whole one. */
bool facts_load(struct build *build, const char *folder);

/*
 * fragment.c
 *
 * Kconfig options as people write them, singly and in fragments.
 */

/* "CONFIG_X" of "CONFIG_X=y", in new memory. */
char *option_symbol(const char *option);
/* Whether a .config has the option's value. */
bool option_holds(const char *option, const char *config);
/* Adds the option to a .config, where the last line about a symbol wins. */
void option_append(char **config, const char *option);

/* Reads a file in folder, or else the shipped fragment of that name, into a layer. */
int fragment_read(const char *word, const char *folder, struct layer *layer);
void layer_free(struct layer *layer);

/*
 * An ingredient is a key of the sweep file that changes how a kernel is built. It is a row with
 * ".builds" in host/sweep/keys.def, and one file:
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

/*
 * isa.c
 *
 * The key "march": which instructions a kernel is built to use, and whether it does.
 */

bool isa_is_native(const struct build *build);
/* Fails a configured build whose Rust code can't be given its CPU. rustc itself only warns. */
int isa_check_rust(struct build *build);
/* Scans the kernel, and the modules if that is not NULL, and fails the build on a contradiction. */
int isa_confirm(struct build *build, const char *kernel, const char *modules);

/*
 * job.c
 *
 * A long run of another program, whose output goes to a log and which Ctrl-C ends.
 */

struct job {
	const char *const *argv;
	const char *log;		   /* is added to */
	const char *folder;		   /* where it runs; NULL for here */
	const struct strlist *environment; /* NAME=VALUE to add, or NULL */
	const char *title; /* with one, the files that it compiles are counted aloud */
};

/*
 * Variables that would steer the kernel's build are kept from it. If it fails, *problem is the
 * line that best says why and the log's name, in new memory. -EINTR has no problem.
 */
int job_run(const struct job *job, char **problem);

/*
 * layout.c
 *
 * The key "layout". Both do nothing for the linker's own order.
 */

/* Once the folder of the objects is there. */
int layout_prepare(struct build *build);
/* Fails a linked build whose functions have not moved. */
int layout_confirm(struct build *build);

/*
 * loss.c
 *
 * Options that a build would lose though nobody asked for that (docs/build.md, "Lost options").
 */

/* The configs on the way to build->config. All but the first two are settled by Kconfig. */
struct stages {
	const char *written; /* the base as the user has it; NULL for a make target */
	const char *asked;   /* the options of all layers, and no others */
	const char *base;
	const char
		*baseline; /* the base under the baseline's compiler, if that is another; or NULL */
	const char *chosen; /* the base with the fragments and "options", but with no other key */
};

/* Fails the build for what it loses to a tool or to a key, and tells of the other losses. */
int loss_check(struct build *build, const struct stages *stages);

/*
 * named-files.c
 *
 * Symbols whose value names a file, which a config from another machine may not have brought.
 */

/* Resets the keys and certificates that only a distribution's own build machines have. */
void named_files_reset(struct build *build, char **base);
/* Fails the build for each file that the final config names and that is absent. */
int named_files_check(struct build *build);

/*
 * patches.c
 *
 * Patching a build's own copy of the tree.
 */

/* Applies the patches that are waiting: to a copy of the tree, unless that is one that moves. */
int patches_apply(struct build *build);
/* Takes them out of a tree that moves. */
void patches_undo(struct build *build);

/*
 * post-link.c
 *
 * The key "post_link": a command that rewrites vmlinux before it is packed, such as BOLT.
 */

/* What newer trees link. They take both vmlinux and its table of relocations from it. */
#define POST_LINK_UNSTRIPPED "vmlinux.unstripped"

/* Makes the bzImage by way of that command. also is one more target for make, or NULL. */
int post_link_make_image(struct build *build, const char *also);

/*
 * tree.c
 *
 * Kernel source trees as folders: telling whether one has changed, and copying one.
 */

bool is_kernel_tree(const char *folder);
/* Whether the kernel's Makefile would build from it out of tree, as it stands. */
bool tree_is_usable(const char *tree);
/* Adds the name, size and time of each source file. It reads none of them. */
int tree_stamp(const char *tree, struct fingerprint *stamp);
/* Leaves out .git and the bulk of earlier builds. With links, the files are hard links. */
int tree_copy(const char *from, const char *to, bool links);
