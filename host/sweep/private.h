/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/sweep/sweep.h"

/*
 * checks.c
 *
 * The checks that rows of keys.def name: see "check" in struct key.
 */

const char *check_name(const char *key, const char *value);
const char *check_cmdline(const char *key, const char *value);
const char *check_console(const char *key, const char *value);
const char *check_ipxe_home(const char *key, const char *value);
const char *check_receiver(const char *key, const char *value);
const char *check_ref(const char *key, const char *value);
const char *check_options(const char *key, const char *value);
const char *check_compiler(const char *key, const char *value);
const char *check_idle_table(const char *key, const char *value);
const char *check_share(const char *key, const char *value);
const char *check_pin(const char *key, const char *value);
const char *check_kernel_name(const char *key, const char *value);
const char *check_epp(const char *key, const char *value);
const char *check_tune_path(const char *key, const char *value);
const char *check_variable(const char *key, const char *value);
const char *check_metric(const char *key, const char *value);
const char *check_packages(const char *key, const char *value);
const char *check_words(const char *key, const char *value);
const char *check_needs(const char *key, const char *value);
const char *check_budget(const char *key, const char *value);
const char *check_goal(const char *key, const char *value);

/*
 * factors.c
 *
 * The [factor] sections.
 */

/* Checks them, and adds the variants of their design. */
int sweep_resolve_factors(struct sweep *sweep);

/*
 * ini.c
 *
 * The syntax of a sweep file, as people and their editors write it. It is not left to inih, which
 * reports neither a section with no keys nor the line of a section, and cuts long lines and names.
 */

struct ini_handler {
	int (*on_section)(void *data, char *header, unsigned int line);
	int (*on_value)(void *data, char *key, char *value, unsigned int line);
	void *data;
};

/* Stops at the first error. While a handler runs, messages start with the file and the line. */
int ini_read(const char *path, const struct ini_handler *handler);
/* Takes white space from both ends, and then a pair of quotes around the whole. */
char *ini_unquote(char *text);

/*
 * joins.c
 *
 * Adding one list to another.
 */

bool key_takes_list(const struct key *row);
/* The items of the first, and then those of the second. With merge, a common start comes once. */
char *values_join(const struct key *row, const char *first, const char *second, bool merge);

/*
 * lists.c
 *
 * One section that stands for several variants: comma lists in build keys, and ablations.
 */

/* Between the plain values of a list, until it is expanded. No line of a sweep file can hold it. */
#define LIST_SEPARATOR "\x1e"

struct sections {
	struct sweep_section *items;
	size_t count;
};

/* Adds a section for each variant, in order: just a copy if there is nothing to expand. */
int lists_expand(const struct sweep *sweep, const struct sweep_section *section,
		 struct sections *variants);
void sections_free(struct sections *sections);

/*
 * parents.c
 *
 * What a variant inherits.
 */

struct parent {
	const struct sweep_section *keys;
	/* Its own keys, those of all its ancestors, and those of [sweep]. */
	const struct sweep_section **line;
	size_t length;
};

/*
 * Takes the keys that the heir doesn't set, and puts the lists in front of those that it adds to.
 */
void inherit(struct sweep_section *heir, const struct sweep_section *from);
/* The same from several, each of which brings what it has changed. Says so if two disagree. */
int inherit_from_all(struct sweep_section *heir, const struct parent *parents, size_t count);
/* Says so, unless the keys either name a kernel or build one. */
int check_origin(const struct sweep *sweep, const struct sweep_section *keys);

/*
 * recipe.c
 *
 * A recipe is a file with one [load] section, from which a sweep's own takes its keys.
 */

/* Adds the names of the recipes that come with bootvet. */
void recipe_names(struct strlist *names);
/* If the load has the key "recipe", adds the keys that it doesn't set, and joins the lists. */
int recipe_apply(const struct sweep *sweep, struct sweep_section *load);

/*
 * section.c
 *
 * Changing a section while the file is read.
 */

const struct sweep_value *section_find(const struct sweep_section *section, const char *key);
/* Adds a copy of a value of another section. */
void section_copy_value(struct sweep_section *section, const struct sweep_value *value);

/*
 * values.c
 *
 * From what people type to a plain value, and from that to a typed member.
 */

bool key_matches(const struct key *row, const char *key);
bool key_allowed_in(const struct key *row, enum key_scope scope);
bool takes_shell_text(const char *key);

/*
 * Adds the value in its plain form, or says what is wrong. Paths are relative to folder. The key
 * ends with the '+' of a "+=".
 */
int section_take(struct sweep_section *section, enum key_scope scope, const char *written,
		 const char *value, unsigned int line, const char *folder);

/* Fills the struct of that scope's keys. Its texts stay the section's. */
void members_fill(const struct sweep_section *section, enum key_scope scope, void *members);
void members_free(enum key_scope scope, void *members);

/*
 * variants.c
 *
 * From the [variant] sections as they are written to the variants of the sweep.
 */

/* Follows "from", adds what [sweep] sets, expands lists and ablations, and finds the baseline. */
int sweep_resolve_variants(struct sweep *sweep);
/* Spells out the sets in "loads", and applies the recipes. */
int sweep_resolve_loads(struct sweep *sweep);
