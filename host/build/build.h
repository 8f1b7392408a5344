/* From variants to candidates: building kernels, and opening their files. */
#pragma once

#include "host/base/base.h"
#include "host/sweep/sweep.h"
#include "host/target/target.h"
#include "lib/strlist.h"

/*
 * Enough of a tree's Kconfig files to tell which symbols it has, and why one didn't get the value
 * that was asked for. The values themselves are always worked out by the tree's own Kconfig.
 */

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

/*
 * source.c
 *
 * Where a kernel's source comes from: a tree, a tarball, or a commit of a git repository.
 */

struct source {
	char *named, *ref; /* as the sweep file has them; ref may be empty */
	char *path;	   /* absolute */
	enum {
		SOURCE_TREE,
		SOURCE_TARBALL,
		SOURCE_COMMIT
	} kind;
	char *stamp;   /* changes when the source does; of a commit, its id */
	bool stepwise; /* see struct batch_options */
	bool lasting;  /* its objects stay, and what is built must outlast a power cut */
	/* What has been worked out from this source in this process: an id, and its base config. */
	struct strlist base_ids, bases;
};

/* Finds out what it is and whether it has changed, quickly. Writes nothing. */
int source_open(struct source *source, const char *path, const char *ref);
/*
 * A clean tree of it, in new memory: the user's own where that will do and in_cache is not set, or
 * else one in the cache, which must be locked. NULL after an error.
 */
char *source_tree(const struct source *source, bool in_cache, const char *log);
/* "6.12.3, git 0123456789ab with changes" for a tree of it, in new memory. */
char *source_revision(const struct source *source, const char *tree);
/* Whether that tree moves from commit to commit, and so may be written to. */
bool source_moves(const struct source *source);
/* Says what such a tree holds now. With NULL, nothing is known of it, and it is made anew. */
int source_mark_tree(const struct source *source, const char *stamp);
/* Where its builds share their objects, in new memory. */
char *source_objects(const struct source *source);
/* Whether it is no longer what its stamp names. */
bool source_has_changed(const struct source *source);
void source_free(struct source *source);

/*
 * toolchain.c
 *
 * The compiler that a variant names, and the linker and tools that go with it.
 */

struct toolchain {
	char *cc; /* the command: "gcc", "clang-19" or a path */
	char *ld;
	bool clang;
	char *version;	/* "gcc 12.2.0" */
	char *identity; /* all that the compiler and the linker say of their versions */
	char *llvm;	/* make's LLVM=, or NULL */
};

/* Adds the paths of PROGRAM-N on the PATH, as distributions install releases side by side. */
void toolchain_list_releases(const char *program, struct strlist *paths);

/* "clang" is the newest that is installed whole. Says what to install if a part is missing. */
int toolchain_open(struct toolchain *toolchain, const char *name);
bool toolchain_accepts(const struct toolchain *toolchain, const char *flag);
bool toolchain_defines(const struct toolchain *toolchain, const char *flag, const char *macro);
/* The name that -march=native stands for, in new memory; NULL if the compiler doesn't say. */
char *toolchain_native(const struct toolchain *toolchain);
void toolchain_free(struct toolchain *toolchain);

/*
 * build.c
 *
 * One kernel to build, which variants with the same inputs share (docs/build.md).
 */

enum layer_kind {
	LAYER_BASE, /* a fragment that "config" names */
	LAYER_NEEDS,
	LAYER_FRAGMENT,
	LAYER_KEY,
};

/* The options that one fragment or key asks for. A later layer overrides an earlier one. */
struct layer {
	enum layer_kind kind;
	char *name;
	struct strlist options; /* "CONFIG_X=VALUE", with "n" for what is not set */
	struct strlist
		fallbacks;     /* of each "first-of": one of those options, and then the others */
	char *lowers_security; /* what a fragment says of that, or NULL */
};

enum build_state {
	BUILD_PLANNED,
	BUILD_CONFIGURED,
	BUILD_BUILT,
	BUILD_UP_TO_DATE, /* the cache had it */
	BUILD_FAILED,
};

struct build {
	const struct sweep *sweep;
	const struct variant *variant; /* the first that needs it */
	const char *key;	       /* of the ingredient that is at work */
	struct source *source;
	struct toolchain toolchain;
	struct toolchain baseline_toolchain; /* if the baseline builds this source with another */

	/* What goes in. */
	struct fingerprint inputs;
	char *base;	   /* what the report calls the base config */
	char *base_target; /* the make target that gives it, */
	char *base_text;   /* or else its text */
	struct layer *layers;
	size_t layer_count;
	struct strlist arguments, cflags;    /* for make, and for its KCFLAGS */
	struct strlist rustflags;	     /* for its KRUSTFLAGS */
	struct strlist files;		     /* that the compiler reads */
	struct strlist patch_names, patches; /* the texts of those that are not applied yet */
	char *march;			     /* with "native" resolved; or NULL */

	/* Where it happens: the result, and beside it the log and the work in progress. */
	char *folder, *log, *work;
	char *tree;		 /* with its patches; make never writes to it */
	char *objects;		 /* make's O= */
	char *patched;		 /* the names of its patches, or NULL */
	struct strlist to_undo;	 /* the texts of those that went into a tree that moves */
	struct kconfig *kconfig; /* see build_kconfig() */

	/* What comes out. */
	enum build_state state;
	char *failure;	      /* why it failed */
	char *config;	      /* the text of the final .config */
	struct strlist facts; /* records: "build", "fragment", "note" and "caution" */
};

/* Reads all that the variant names, and so knows the folder of the result. Writes nothing. */
int build_plan(struct build *build);
/* Makes the tree and the final .config, and checks that each option took effect. */
int build_configure(struct build *build);
/* After that: compiles it, checks the result, and puts that in its folder. */
int build_compile(struct build *build);
/* A rough guess at the time that a planned build takes on this machine. */
double build_likely_seconds(const struct build *build);
void build_free(struct build *build);

/* The variant's value for a key; "" if it has none. */
const char *build_value(const struct build *build, const char *key);
/* Adds a layer, or finds the last one again. */
struct layer *build_layer(struct build *build, enum layer_kind kind, const char *name);
/* The symbols of the build's tree, read on first use. */
const struct kconfig *build_kconfig(struct build *build);

/*
 * batch.c
 *
 * All the builds of a sweep.
 */

struct batch_options {
	bool config_only;
	bool force;	/* build even what the cache has */
	bool plan_only; /* find out what the cache lacks, and write nothing */
	/*
	 * For one build after another that differ little. The repository has one tree, which moves
	 * from commit to commit, and the objects stay. So a batch may have only one build. Its
	 * kernel holds no date, so the same code gives the same file.
	 */
	bool stepwise;
};

struct batch {
	struct build *builds;
	size_t count;
	struct build **of_variant; /* NULL for one that names a kernel */
	struct source *sources;
	size_t source_count;
	bool troubled; /* a build failed for want of a source or of a place to write */
};

/*
 * Builds what the cache lacks. Bad input is an error, before anything is written. A build that
 * fails is none: it has its state and its reason, and the others go on.
 */
int batch_run(struct batch *batch, const struct sweep *sweep, struct batch_options options);
/* From now on, the objects that a batch's builds have shared stay for later batches. */
void batch_keep_objects(void);
/* Removes from the cache all but these builds. */
int batch_prune(const struct batch *batch);
void batch_free(struct batch *batch);

#define auto_batch CLEANUP(batch_free)

/*
 * cache.c
 *
 * The folder that holds the builds and the unpacked sources.
 */

/* Marks that folder, for backup programs (bford.info/cachedir) and for a walk of a tree. */
#define CACHE_TAG "CACHEDIR.TAG"

/* The absolute path of something in it, in new memory. */
char *cache_path(const char *name);
/* The same in the cache of the user who called sudo, which is only ever read. NULL without sudo. */
char *cache_path_of_caller(const char *name);
/*
 * Makes the folder, and waits until no other process builds in it. Returns the lock's descriptor.
 */
int cache_lock(void);
/* Removes the sources, and the builds whose names are not among those. */
int cache_prune(const struct strlist *kept);

/*
 * candidate.c
 *
 * A candidate is a variant resolved to files: its kernel opened, and built first if need be.
 */

struct candidate {
	const struct variant *variant;
	/*
	 * A hash of the kernel, the modules and the firmware, by name and content, and of the
	 * command line and the tunes. Equal ids are the same thing.
	 */
	char *id;

	char *kernel;	 /* a plain bzImage; NULL while it is not built, and if that failed */
	char *kernel_id; /* a hash of that alone */
	char *release;	 /* NULL if the image doesn't say */
	char *config;	 /* the text of its .config, or NULL */
	uint32_t cmdline_max;
	bool efi_stub;

	char *modules; /* the folder of that release's modules, or NULL */
	struct strlist module_files;
	struct strlist firmware_files,
		firmware_names;	  /* the paths, and those below /lib/firmware */
	struct fingerprint stamp; /* of those files' sizes and dates, before they were hashed */

	char *rejected; /* why its build or the pre-flight leaves it out, or NULL */
	/* For the plan: what has been found out about it, and the records of its build. */
	struct sweep_section settings;
	struct strlist records;
};

/* One for each variant, in new memory. Opens those that name a kernel. */
int candidates_open(const struct sweep *sweep, struct candidate **candidates);
/* Says so, if the copy of its kernel or any of its other files is no longer what its id names. */
int candidate_confirm(const struct candidate *candidate, const char *kernel_copy);
/* Builds and opens the others. One whose build fails is rejected. */
int candidates_build(const struct sweep *sweep, const struct target *target,
		     struct candidate *candidates, size_t *builds);
void candidates_free(struct candidate *candidates, size_t count);

/* Fills module_files from the folder, which need not have been through depmod. */
void candidate_list_modules(struct candidate *candidate);
/* The file of a module, in whose name '-' and '_' are alike; or NULL. */
const char *candidate_module_file(const struct candidate *candidate, const char *name);
/* 1 or 0 by the folder's modules.builtin; negative if there is none. */
int candidate_has_built_in(const struct candidate *candidate, const char *name);

/*
 * make.c
 *
 * Running the kernel's own Makefile for a build.
 */

/* 0 is one job for each CPU, as it is at the start. */
void make_set_jobs(uint32_t jobs);
/* Words are targets and variables, and end with NULL. A failure reads "WHAT failed: ...". */
int make_run(struct build *build, const char *what, const char *const *words);
/* The text of a file among the objects, in new memory; NULL if it is absent. */
char *make_read(const struct build *build, const char *name);
/* Runs "make olddefconfig" on a config, and gives the result in new memory, or NULL. */
char *make_settle(struct build *build, const char *config);

/*
 * print.c
 *
 * What "bootvet build" prints.
 */

void batch_print_text(const struct batch *batch, const struct sweep *sweep);
void batch_print_json(const struct batch *batch, const struct sweep *sweep);
