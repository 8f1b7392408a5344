/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/search/search.h"

/*
 * rounds.c
 *
 * A folder of rounds under QEMU, with a journal that says what each was for and what it took.
 */

struct rounds {
	const char *command;
	const struct sweep *sweep;
	struct qemu_options options;
	bool first_on_top; /* the first round is in the folder itself, as that of "run" is */
	int lock;
	json_t *journal;
	json_t *entries; /* the journal's, one for each round */
	bool *used;	 /* by entry: its results have served this command */
	size_t used_count;
	struct index paid;    /* the builds that have been counted against the budget */
	bool discarded;	      /* --force has done its work */
	double spent, budget; /* seconds */
	bool counts;	      /* after rounds_check_measure() */
};

#define auto_rounds CLEANUP(rounds_close)

/* Reads the folder's journal, if it has one. Writes nothing. */
int rounds_open(struct rounds *rounds, const char *command, const struct sweep *sweep,
		const struct qemu_options *options);
void rounds_close(struct rounds *rounds);
/* Finds out whether the loads will be counted. With needs_speed, refuses timings of QEMU. */
int rounds_check_measure(struct rounds *rounds, bool needs_speed);
/* The sweep file that the folder was run from, in new memory; or NULL. Prints nothing. */
char *rounds_sweep_path(const char *folder);

/* Rounds count from 0 here. These are in new memory. */
char *round_folder(const struct rounds *rounds, size_t index);
char *round_source(const struct rounds *rounds, size_t index);

/* A round that is prepared, and not yet armed. It must not move. */
struct round {
	size_t index;
	char *folder;
	struct qemu_options options;
	struct medium *medium;
	struct bundle bundle;
	size_t builds;
	double build_seconds;
};

int round_prepare(struct rounds *rounds, size_t index, const struct sweep *part,
		  struct round *round);
/* Starts or resumes it, and marks it finished in the journal. request may be NULL. */
int round_boot(struct rounds *rounds, struct round *round, const char *request,
	       struct results_list *results);
void round_free(struct round *round);
bool round_is_finished(const struct rounds *rounds, size_t index);
/* Counts a round of an earlier command against the budget. */
void rounds_use(struct rounds *rounds, size_t index);

/* How many slots fit into the rest of the budget after so many builds, going by earlier rounds. */
double rounds_slots_left(const struct rounds *rounds, size_t builds);

/*
 * Gives the results of a round like this one that has not served yet, and boots one if there is
 * none. So a command that was stopped comes back to where it was by asking the same again.
 * Returns -ETIME, and says nothing, if the round and so many slots more are past the budget.
 */
int rounds_play(struct rounds *rounds, const struct sweep *part, size_t reserve,
		struct results_list *results);
/* Builds a sweep's only variant stepwise. *failure, in new memory, says why it does not build. */
int rounds_build(struct rounds *rounds, const struct sweep *part, char **failure);

/*
 * request.c
 *
 * What makes two rounds the same.
 */

/* A hash of all that bears on its results, in new memory; and the builds that the cache lacks. */
int request_of(const struct sweep *part, const struct qemu_options *options, char **request,
	       size_t *builds);

/*
 * settle.c
 *
 * "boots = auto": which variants the next round is for.
 */

struct standing {
	const char *name;
	uint32_t boots, rounds; /* that were planned for it so far */
	bool open;		/* its comparison with the baseline has no verdict */
	bool chosen;
};

/* Fills "open" and "chosen". Returns the boots of the next round, or 0 if none would help. */
uint32_t settle_next(const struct comparison *comparison, uint32_t first_boots,
		     struct standing *standings, size_t count);

/*
 * measure.c
 *
 * One round's results, boot by boot.
 */

struct measured {
	struct results_list list;
	struct report report;
	const struct outcome *outcome;
	const struct comparison *comparison;
};

/* As rounds_play(). It must not move afterwards. */
int measure_round(struct rounds *rounds, const struct sweep *part, size_t reserve,
		  struct measured *measured);
void measured_free(struct measured *measured);
/* The metric of that name in any letter case, or NULL. */
const struct analysis *measured_find(const struct measured *measured, const char *name);
/*
 * A slot's value on a scale where differences are about percent: 100 times its logarithm, or the
 * value itself for a share. NAN if the slot has none.
 */
double measured_level(const struct analysis *analysis, uint32_t slot);
bool is_share(const struct metric *metric);
/* Whether the word names that metric, or the load that it is from. */
bool names_metric(const char *word, const char *metric);
/* Says so if no load or probe of the sweep can give such a metric. */
int check_metric_name(const struct sweep *sweep, const char *word);
/* With "change", "low" and "high". */
json_t *json_of_estimate(struct estimate estimate);
/* Says so if the metric tells only how fast QEMU is. */
int check_measured(const struct analysis *analysis);
