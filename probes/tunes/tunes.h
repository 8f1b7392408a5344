/* Run-time settings of a variant. */
#pragma once

#include "lib/machine.h"
#include "lib/record.h"

#include <limits.h>

/*
 * pin.c
 *
 * Which CPUs a load runs on. Each function returns 0 or a negative errno.
 */

/* NULL if the text is a value for tune.pin, else what to write instead. */
const char *pin_check(const char *wanted);

/*
 * Narrows cpus to what tune.pin asks for: "all" (or NULL), "p-cores", "e-cores" or a list.
 * -ENODEV if that leaves none, or if the list names one that is not among them.
 */
int pin_narrow(const struct machine *machine, const char *wanted, struct cpu_list *cpus);
/* Narrows cpus to the one for a load that needs no more, such that every variant picks the same. */
int pin_narrow_to_one(const struct machine *machine, struct cpu_list *cpus);

/* The CPUs that this process may run on now, into an empty list. */
int pin_current(struct cpu_list *cpus);
/* Binds this process and its future children. */
int pin_apply(const struct cpu_list *cpus);
/* All three steps for a value of tune.pin. Leaves the CPUs in an empty list. */
int pin_take(const char *wanted, struct cpu_list *cpus);

/*
 * scratch.c
 *
 * Where loads keep their files. Each function returns 0 or a negative errno.
 */

/* In a sweep. A variant with tune.scratch has a tmpfs with those options mounted here. */
#define SCRATCH_ROOT "/tmp"

/* Makes a new, empty folder inside parent. */
int scratch_make(const char *parent, char path[PATH_MAX]);
/* Removes it with all that it holds. Follows no link and enters no other file system. */
int scratch_remove(const char *path);

/* Mounts with options as mount(8) takes them, such as "noatime,size=1g". Only for a sweep. */
int scratch_mount(const char *source, const char *type, const char *folder, const char *options);

/*
 * One tune.* key: a change to the running kernel, and the reading back that proves it.
 */

#define TUNE_TEXT 256

/* What reading back found. */
struct tune_result {
	bool took;
	bool already;		 /* it was so before it was applied */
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

/* The tunes in the order of applying; NULL after the last. */
const struct tune *tune_at(size_t index);
bool tune_has_key(const struct tune *tune, const char *key);
/* Tells of each pattern of files that a setting may be written to. False if there is none. */
bool tune_list_writes(const struct tune *tune, const char *key, const char *wanted,
		      void (*tell)(void *data, const char *pattern, const char *value), void *data);

/* Cuts a list of choices, "a [b] c", down to the chosen one. Returns other text as it is. */
char *tune_text_chosen(const char *path, char *text);
/* Cuts the list of scheduler features down to the one that is wanted on or off; NULL if absent. */
char *tune_text_feature(char *text, const char *wanted);
/* Whether a file's text shows that value, in any of the ways in which the kernel prints one. */
bool tune_text_shows(const char *text, const char *wanted);
/* Whether a mount's options, as /proc/mounts has them, show each of those wanted. */
bool tune_mount_shows(const char *shown, const char *wanted);
