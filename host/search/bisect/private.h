/* What the files of "bootvet bisect" share. */
#pragma once

#include "host/search/private.h"

#include <regex.h>

/* How much of a commit's hash names it. */
#define NAME_LENGTH 12

enum answer {
	ANSWER_GOOD,
	ANSWER_BAD,
	ANSWER_SKIP,
};

const char *answer_name(enum answer answer);

/*
 * A space is what lies between the two ends: commits, or configs. Its points have names. A point is
 * bad if the culprit precedes it, or is it.
 */

struct space {
	const struct space_kind *kind;
	char *good, *bad;
	bool has_commits;
};

struct space_kind {
	/* The points that may be the culprit, with those that split them most evenly first. */
	int (*suspects)(struct space *space, const char *bad, const struct strlist *goods,
			struct strlist *suspects);
	int (*parents)(struct space *space, const char *point, struct strlist *parents);
	/* Also true for a point and itself. */
	bool (*precedes)(struct space *space, const char *earlier, const char *later);
	/* Sets the keys that make a variant of that point; or, with undo, of the bad end without
	 * it. */
	int (*apply)(struct space *space, const char *point, bool undo, struct sweep_section *keys);
	/* A line for people, in new memory. */
	char *(*describe)(struct space *space, const char *point);
	void (*free)(struct space *space);
};

/* revisions.c and configs.c: these give NULL after an error. The folder is for their files. */
struct space *revisions_open(const struct sweep *sweep, const struct bisect_request *request,
			     const char *folder);
struct space *configs_open(const struct sweep *sweep, const struct bisect_request *request,
			   const char *folder);

/*
 * line.c
 *
 * A space whose points follow one another. The first is the good end.
 */

struct line {
	struct space space;
	struct strlist points;
	struct index places;
};

void line_add(struct line *line, const char *point);
void line_free(struct line *line);
int line_suspects(struct space *space, const char *bad, const struct strlist *goods,
		  struct strlist *suspects);
int line_parents(struct space *space, const char *point, struct strlist *parents);
bool line_precedes(struct space *space, const char *earlier, const char *later);

/*
 * judge.c
 *
 * Boots a point until it is sure of the answer. It knows nothing but the trials that it is given.
 */

struct levels {
	double count, mean, squares;
};

void levels_add(struct levels *levels, double level);

/* What one round showed of a point. */
struct trial {
	char *obstacle;		   /* it does not build, or fails in another way; or NULL */
	uint32_t faults, clean;	   /* boots, where the test is for a fault */
	struct levels own, anchor; /* where it is for a metric; see measured_level() */
};

struct judge {
	bool of_metric;
	bool exact;   /* the boots are counted */
	bool at_once; /* a round costs more than boots do, so it asks for all that it may need */
	double least_noise;
	/* Boots the point, and between its boots the anchor if there is one. -ETIME is no error. */
	int (*boot)(struct judge *judge, const char *point, const char *anchor, uint32_t boots,
		    struct trial *trial);

	double faults, clean; /* in the boots of all the bad points */
	double squares, df;   /* of the levels, within points and rounds */
	struct effect ends;   /* the bad one against the good one */
	double ends_df;
};

/* *problem, in new memory, says why the ends can't be bisected. */
int judge_ends(struct judge *judge, const struct space *space, char **problem);
/* The boots that judge_point() asks for first. Before judge_ends(), those for each end. */
uint32_t judge_first_boots(const struct judge *judge, bool strict);
/* *note, in new memory, says why it is a skip. A strict answer is wrong ten times less often. */
int judge_point(struct judge *judge, const struct space *space, const char *point, bool strict,
		enum answer *answer, char **note);
/* A metric's change from one point to another, on boots of its own. */
int judge_change(struct judge *judge, const char *from, const char *to, struct effect *change,
		 double *df);

/*
 * hunt.c
 *
 * From the two ends to the culprit.
 */

struct bisect_step {
	char *point, *note;
	const char *code; /* see struct hunt */
	enum answer answer;
	bool confirms;	/* it asks again, or asks a parent, once one suspect is left */
	bool withdrawn; /* a later answer contradicts it */
};

struct hunt {
	struct space *space;
	struct judge *judge;
	/* Optional: is told of each point before it is tried. */
	void (*announce)(struct hunt *hunt, const char *point, size_t suspects);
	/* Optional: gives a name that only points with the same kernel share, or NULL. */
	int (*find_code)(struct hunt *hunt, const char *point, const char **code);
	/* Optional, both: for how many steps from that point on one round should boot, */
	uint32_t (*choose_depth)(struct hunt *hunt, const char *point);
	/* and the points that those steps may ask for, that one first. */
	int (*expect)(struct hunt *hunt, const struct strlist *points, uint32_t boots);

	ARRAY_OF(struct bisect_step) steps;
	struct strlist suspects;
	bool ends_differ, found; /* the one suspect is confirmed */
	char *problem;		 /* why it is not */
	char *parent;		 /* that the culprit's change was measured against */
	struct effect change;
	double df;
};

int hunt_run(struct hunt *hunt);
void hunt_free(struct hunt *hunt);

/*
 * faults.c
 *
 * Tells the fault that is looked for from others.
 */

/* Texts are kept without their numbers. */
struct faults {
	bool has_pattern;
	regex_t pattern;
	struct strlist usual;  /* what the good end complains of too */
	struct strlist sought; /* what only the bad end shows */
	uint32_t deaths;       /* how many of those end a boot */
	char *example;	       /* one of those, whole */
};

enum lesson {
	LESSON_NONE,
	LESSON_GOOD,
	LESSON_BAD,
};

int faults_set_pattern(struct faults *faults, const char *pattern);
/* Counts the slot into the trial. With a lesson, it is a boot of that end, to learn from. */
void faults_take(struct faults *faults, const struct slot_outcome *slot, enum lesson lesson,
		 struct trial *trial);
void faults_free(struct faults *faults);

/*
 * bisect.c
 *
 * The hunt, with real builds and boots.
 */

#define IDLE_TEST "idle"

/* The last round, which may hold the boots of points that the judge has yet to ask for. */
struct stock {
	struct measured measured;
	struct strlist points; /* by variant; "" for the anchor, and once it has been taken */
	char *anchor;
};

struct bisection {
	struct judge judge;
	struct hunt hunt;
	struct rounds rounds;
	struct faults faults;
	struct stock stock;
	json_t *built; /* by point: its "id" or its "obstacle" */
	const char *test;
	char *metric; /* that the test stands for, once it is known */
	bool share, higher_is_better;
	bool undoing; /* the point that is booted stands for the bad end without it */
	size_t boots;

	char *machine, *source;	  /* the latter of the last round */
	struct strlist functions; /* where the change lies */
	char *unit;
	char *config, *log; /* the paths of these files, or NULL */
	bool reverted;	    /* that was tried, and gave this */
	enum answer revert;
	char *revert_note;
};

/*
 * points.c
 *
 * Building and booting points.
 */

/* Adds the variant of that point; with undo, of the bad end without it. */
int points_add(const struct bisection *bisection, const char *point, bool undo, struct sweep *part);
/* For struct judge and struct hunt. */
int points_boot(struct judge *judge, const char *point, const char *anchor, uint32_t boots,
		struct trial *trial);
int points_find_code(struct hunt *hunt, const char *point, const char **code);
uint32_t points_choose_depth(struct hunt *hunt, const char *point);
int points_expect(struct hunt *hunt, const struct strlist *points, uint32_t boots);
void stock_free(struct stock *stock);

/*
 * views.c
 */

/* Writes the standing answers as "git bisect replay" takes them. */
int bisection_write_log(struct bisection *bisection);
void bisection_print_text(const struct bisection *bisection);
void bisection_print_json(const struct bisection *bisection);
