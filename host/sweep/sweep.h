/* The sweep file, as a typed constant. */
#pragma once

#include "lib/macro.h"
#include "lib/strlist.h"

#include <stdbool.h>
#include <stdint.h>

/*
 * keys.c
 *
 * The table of keys (keys.def).
 */

enum key_scope {
	KEY_OF_SWEEP,	/* under [sweep] */
	KEY_OF_VARIANT, /* under [variant NAME], or under [sweep] for every variant */
	KEY_OF_LOAD,	/* under [load NAME]; the plan has it as "load.NAME.KEY" */
};

enum key_type {
	KEY_TEXT,
	KEY_INTEGER, /* from min to max */
	KEY_NUMBER,  /* from min to max */
	KEY_CHOICE,  /* one of choices, in any letter case */
	KEY_SWITCH,  /* yes, true, 1, ... which the plan has as "on" or "off" */
	KEY_PATH,    /* relative to the sweep file; stays on the host, out of the plan */
	KEY_PATHS,   /* the same, with spaces between; in the plain form a newline ends each */
	KEY_WORDS,   /* names or paths, like KEY_PATHS but left as they are written */
	KEY_NAMES,   /* with spaces or commas between */
	KEY_FAMILY,  /* its name ends in '.', and stands for every key that starts so */
};

struct key {
	const char *name;
	const char *help; /* completes "it is ..." */
	enum key_scope scope;
	enum key_type type;
	size_t offset;	       /* of its member */
	const char *preset;    /* the default, in its plain form */
	const char *otherwise; /* or else what holds without it, for the manual */
	double min, max;
	/*
	 * With spaces between. For a path: a word that means no path, and becomes "". For a number:
	 * a word that may stand in its place, and leaves the member 0.
	 */
	const char *choices;
	const char *joiner; /* for a text that is a list: what "+=" puts between the items */
	bool host_only;	    /* the plan doesn't carry it as a setting */
	bool shell_text;    /* a command for the shell, in which a comma makes no list */
	/* It says how to build a kernel: it needs "source", and a comma list makes variants. */
	bool builds;
	/* Optional. Returns NULL, or what is wrong and what to write instead. */
	const char *(*check)(const char *key, const char *value);
};

/* Ends with an empty row. */
extern const struct key key_table[];

/* The row of a key as people may spell it, or NULL. */
const struct key *key_find(const char *key, enum key_scope scope);
bool is_build_key(const char *key);
/* The page docs/keys.md. */
void keys_print_manual(FILE *out);

/* A path of the sweep file, made usable from here. New memory. */
char *resolve_path(const char *path, const char *folder);

/*
 * duration.c
 *
 * Lengths of time, as people write and read them.
 */

/* "8h", "1h 30min" or "90 s" in seconds; negative if the text is no such thing. */
double duration_parse(const char *text);
/* In new memory. */
char *duration_text(double seconds);

/*
 * joins.c
 *
 * Keys whose value is a list, which "+=" adds to.
 */

/* Adds the items of a value in its plain form. False, with none added, if the key takes no list. */
bool value_items(const char *key, const char *value, struct strlist *items);

/*
 * options.c
 *
 * Kernel options and lists of words, as people write them in a sweep file or a fragment.
 */

#define KCONFIG_NAME_CHARACTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

/* Adds the pieces that are not blank. Double quotes shield a separator, and stay. */
void split_outside_quotes(const char *text, const char *separators, struct strlist *pieces);
/* What a name or a message calls a file or an option: "dir/hz.config" is "hz". New memory. */
char *short_name(const char *word);

/* Adds the words of the key "options". */
void split_options(const char *text, struct strlist *words);
/* "CONFIG_X=VALUE" in new memory, with "n" for what is not set; NULL if the text is no option. */
char *option_parse(const char *text);

/*
 * sweep.c
 *
 * A sweep file, read and checked (docs/sweep.md). Nothing changes it afterwards.
 */

#define LONGEST_NAME 80
#define LONGEST_BOOT 86400
#define MOST_FACTORS 32
/* With "boots = auto": the boots of a variant's first round, and the most rounds that it gets. */
#define FIRST_BOOTS 4
#define MOST_LOOKS 6
/* Every boot of a design tells of every factor, so few of each mix will do. */
#define DESIGN_BOOTS 2
#define MOST_LAYOUTS 32
/* Settings of the plan. The first is "a -b c" for a variant that has the factors a and c. */
#define FACTORS_KEY "factors"
#define LOOKS_KEY "rounds.looks"
/* Of a further layout: "N NAME", its number and the variant that it stands for. */
#define LAYOUT_KEY "layout.of"

/* A key with its value as text, as the plan carries it. */
struct sweep_value {
	char *key;
	char *value;	   /* checked and in its plain form; a path is usable from here */
	unsigned int line; /* 0 for what bootvet found out itself */
	bool host_only;	   /* stays out of the plan */
	bool adds;	   /* it was written with "+=", and has yet to be added to anything */
};

struct sweep_section {
	char *name;
	unsigned int line;
	struct sweep_value *values;
	size_t count;
};

/* A key that is not set and has no default is 0, "" or empty. */
#define MEMBER_TEXT const char *
#define MEMBER_CHOICE const char *
#define MEMBER_PATH const char * /* "" also for "none" */
#define MEMBER_INTEGER uint32_t
#define MEMBER_NUMBER double
#define MEMBER_SWITCH bool
#define MEMBER_PATHS struct strlist
#define MEMBER_WORDS struct strlist
#define MEMBER_NAMES struct strlist
#define MEMBER_FAMILY bool /* whether any of its keys is set */

/* NOLINTBEGIN(clang-analyzer-optin.performance.Padding): the table sets the order. */
struct sweep_keys {
#define SWEEP_KEY(member, type, ...) MEMBER_##type member;
#define VARIANT_KEY(...)
#define LOAD_KEY(...)
#include "host/sweep/keys.def"
};

struct variant_keys {
#define SWEEP_KEY(...)
#define VARIANT_KEY(member, type, ...) MEMBER_##type member;
#define LOAD_KEY(...)
#include "host/sweep/keys.def"
};

struct load_keys {
#define SWEEP_KEY(...)
#define VARIANT_KEY(...)
#define LOAD_KEY(member, type, ...) MEMBER_##type member;
#include "host/sweep/keys.def"
};
/* NOLINTEND(clang-analyzer-optin.performance.Padding) */

struct variant {
	const char *name;
	struct variant_keys keys; /* its own, those of "from", and those of [sweep] */
	struct sweep_section section;
};

/* A [load NAME] section, with the keys of its recipe. */
struct payload {
	const char *name;
	struct load_keys keys;
	struct sweep_section section;
};

struct sweep {
	char *path;
	struct sweep_keys keys;
	struct sweep_section section;
	uint32_t baseline;    /* an index into variants */
	struct strlist loads; /* in order, with the named sets spelt out */

	struct variant *variants;
	uint32_t variant_count;
	struct payload *payloads;
	size_t payload_count;

	bool automatic; /* "boots = auto"; keys.boots is then that of the first round */
	struct sweep_section *factors;
	uint32_t factor_count;
	/* Of the variants. After those come the mixes of the factors, and then further layouts. */
	uint32_t written_count, mix_count;
};

/* Says what is wrong, with the file and the line. Looks at no other file but recipes. */
int sweep_read(const char *path, struct sweep *sweep);
/* Makes messages start with the line of that key, or else of its section. */
void sweep_place(const struct sweep *sweep, const struct sweep_section *section, const char *key);
/* These take any letter case, and give NULL if there is none. */
const struct variant *sweep_find_variant(const struct sweep *sweep, const char *name);
const struct payload *sweep_find_payload(const struct sweep *sweep, const char *name);
bool sweep_runs_payload(const struct sweep *sweep, const struct payload *payload);
void sweep_free(struct sweep *sweep);

#define auto_sweep CLEANUP(sweep_free)

/* Whether the key is set at all, where that differs from having its default. */
bool section_has(const struct sweep_section *section, const char *key);
/* For code that goes through keys by name. */
const char *section_get(const struct sweep_section *section, const char *key, const char *fallback);
/* Adds or replaces a value, in a section of settings that bootvet has found out itself. */
struct sweep_value *section_set(struct sweep_section *section, const char *key, const char *value);
void section_set_number(struct sweep_section *section, const char *key, uint64_t number);
/* Adds or replaces every value of the other. */
void section_copy(struct sweep_section *section, const struct sweep_section *other);
void section_remove(struct sweep_section *section, const char *key);
void section_free(struct sweep_section *section);

/*
 * factors.c
 *
 * A mix is a set of a sweep's factors, a bit each. A design is a list of mixes.
 */

#define MOST_MIXES (2 * MOST_FACTORS)
#define FACTOR_BIT(factor) (UINT64_C(1) << (factor))

/*
 * A design of these factors in which no factor's effect is mixed up with another's, or with that
 * of a pair. The empty mix comes first. Returns the number of mixes.
 */
size_t design_make(uint64_t factors, uint64_t mixes[MOST_MIXES]);
/* The baseline with those factors, as a section for sweep_add_variant(). */
void sweep_mix(const struct sweep *sweep, uint64_t mix, struct sweep_section *section);
/* The mix that a value of FACTORS_KEY stands for. False if it names a factor that is not there. */
bool sweep_find_mix(const struct sweep *sweep, const char *setting, uint64_t *mix);

/*
 * layouts.c
 *
 * With "layouts", a built variant is followed by variants that differ only in how they are linked.
 */

/* Adds those of the first so many variants, at the end. */
int sweep_add_layouts(struct sweep *sweep, uint32_t count);
/* The name in a value of LAYOUT_KEY, or NULL. Both arguments may be NULL. */
const char *layout_parse(const char *setting, uint32_t *number);
/* The name of the variant that it is a further layout of, or NULL. */
const char *variant_stands_for(const struct variant *variant);

/*
 * part.c
 *
 * A sweep that the host puts together from another, for one round.
 */

/* It has the other's keys and loads, a fixed number of boots, no budget and no variant yet. */
void sweep_start_part(const struct sweep *whole, const char *name, uint32_t boots,
		      struct sweep *part);
/* Copies the section. The first variant is the baseline. */
void sweep_add_variant(struct sweep *sweep, const struct sweep_section *section);
