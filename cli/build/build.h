/* One kernel to build, which variants with the same inputs share (docs/build.md). */
#pragma once

#include "cli/build/kconfig/kconfig.h"
#include "cli/build/source.h"
#include "cli/build/toolchain.h"
#include "cli/pack/fingerprint.h"
#include "cli/sweep/sweep.h"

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
	char *tree;    /* with its patches; never written to */
	char *objects; /* make's O= */
	char *patched; /* the names of its patches; NULL for a tree that other builds share */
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
void build_free(struct build *build);

/* The variant's value for a key; "" if it has none. */
const char *build_value(const struct build *build, const char *key);
/* Adds a layer, or finds the last one again. */
struct layer *build_layer(struct build *build, enum layer_kind kind, const char *name);
/* The symbols of the build's tree, read on first use. */
const struct kconfig *build_kconfig(struct build *build);
