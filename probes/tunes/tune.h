/* One tune.* key: a change to the running kernel, and the reading back that proves it. */
#pragma once

#include "lib/record.h"

#define TUNE_TEXT 256

/* What reading back found. */
struct tune_result {
	bool took;
	char actual[TUNE_TEXT];	 /* empty where nothing could be read */
	char why[2 * TUNE_TEXT]; /* it didn't take; apply() may already set this */
};

struct tune;

struct tune_kind {
	/* apply may be NULL. key is what follows the tune's own key, if that ends in a dot. */
	void (*apply)(const struct tune *tune, const char *key, const char *wanted,
		      struct tune_result *result);
	void (*verify)(const struct tune *tune, const char *key, const char *wanted,
		       struct tune_result *result);
};

/* Files that hold a value; "on" and "off" stand for those of a switch, if it has others. */
struct tune_place {
	const char *pattern; /* as glob() takes it */
	const char *on, *off;
};

struct tune {
	const char *key;
	const struct tune_kind *kind;
	struct tune_place places[3]; /* the first that exists is used */
	const char *needs;	     /* for the message, where none does */
	bool names_numbers;	     /* some numbers read back as names, which depend on the CPU */
};

/* A value in files of sysfs or procfs. */
extern const struct tune_kind tune_by_file, tune_by_sysctl, tune_by_sysfs;
extern const struct tune_kind tune_of_smt, tune_of_itmt, tune_of_pin, tune_of_scratch;

/* Cuts a list of choices, "a [b] c", down to the chosen one. Returns other text as it is. */
char *tune_text_chosen(const char *path, char *text);
/* Cuts the list of scheduler features down to the one that is wanted on or off; NULL if absent. */
char *tune_text_feature(char *text, const char *wanted);
/* Whether a file's text shows that value, in any of the ways in which the kernel prints one. */
bool tune_text_shows(const char *text, const char *wanted);
/* Whether a mount's options, as /proc/mounts has them, show each of those wanted. */
bool tune_mount_shows(const char *shown, const char *wanted);
