/* What the files of this folder share, and keep from other folders. */
#pragma once

#include "host/search/search.h"

/*
 * journal.c
 *
 * A folder of rounds has a journal that says what each was for and what it took.
 */

json_t *journal_new(const char *command);
bool journal_exists(const char *folder);
/* NULL unless the folder has a journal of ours. Prints nothing. */
json_t *journal_read(const char *folder);
int journal_write(const char *folder, const json_t *journal);
/* The entry of the round that is armed for another boot than QEMU's, or NULL. */
json_t *journal_find_armed(const json_t *journal, size_t *index);
/* Notes that the round is armed from now on. No more than so long will count against the budget. */
void entry_set_armed(json_t *entry, uint64_t sweep, double most_seconds);
bool entry_is_of(const json_t *entry, uint64_t sweep);
/* Counts the time since it was armed. */
void entry_stop_clock(json_t *entry);
void entry_end(json_t *entry, bool finished);
/* Where a later round than "run"'s first one lies. Rounds count from 0. In new memory. */
char *numbered_folder(const char *folder, size_t index);

/* These give "" and 0 for what the object lacks. */
const char *text_in(const json_t *object, const char *key);
double number_in(const json_t *object, const char *key);
void add_to(json_t *object, const char *key, double number);
int put_json(const char *path, const json_t *value);

/*
 * rounds.c
 *
 * A command's folder of rounds.
 */

/* The budget where no QEMU boots the rounds, unless the sweep sets one. */
#define USUAL_BUDGET "12h"

struct rounds {
	const char *command;
	const struct sweep *sweep;
	const struct rounds_options *asked;
	struct qemu_options options; /* those that were asked for, with what was left open */
	char *own_folder;
	char *by_hand;	/* why a person must start each round, or NULL */
	double outlook; /* the seconds that later rounds than the next may take; NAN if not known */
	bool first_on_top; /* the first round is in the folder itself, as that of "run" is */
	int lock;
	json_t *journal;
	json_t *entries; /* the journal's, one for each round */
	bool *used;	 /* by entry: its results have served this command */
	size_t used_count, served;
	struct index paid;    /* the builds that have been counted against the budget */
	bool discarded;	      /* --force has done its work */
	double spent, budget; /* seconds */
	bool counts;	      /* after rounds_check_measure() */
};

static inline bool in_qemu(const struct rounds *rounds)
{
	return rounds->asked->place == ROUNDS_IN_QEMU;
}

/* The command sees each round to its end. */
static inline bool is_driven(const struct rounds *rounds)
{
	return in_qemu(rounds) || rounds->asked->place == ROUNDS_IN_LAB;
}

/* Reads the folder's journal, if it has one, and takes the results of a round that was armed. */
int rounds_open(struct rounds *rounds, const char *command, const struct sweep *sweep,
		const struct rounds_options *options);
int rounds_save(struct rounds *rounds);
void rounds_close(struct rounds *rounds);
/* The exit status of a command that ended with that error. -EINPROGRESS means a round is armed. */
enum exit_status rounds_unanswered(const struct rounds *rounds, int err);
/* Once in a command. */
void rounds_discard_if_forced(struct rounds *rounds);
/* The sweep file that the folder was run from, in new memory; or NULL. Prints nothing. */
char *rounds_sweep_path(const char *folder);

/* Rounds count from 0 here. */
bool round_is_finished(const struct rounds *rounds, size_t index);
/* Counts a round of an earlier command against the budget. */
void rounds_use(struct rounds *rounds, size_t index);

/*
 * Gives the results of a round like this one that has not served yet, and boots one if there is
 * none. So a command that was stopped comes back to where it was by asking the same again.
 * Returns -ETIME, and says nothing, if the round and so many slots more are past the budget.
 */
int rounds_play(struct rounds *rounds, const struct sweep *part, size_t reserve,
		struct results_list *results);
/*
 * Builds a sweep's only variant stepwise, and gives either its candidate's id or the reason why it
 * does not build. Those live as long as the rounds.
 */
int rounds_build(struct rounds *rounds, const struct sweep *part, const char **id,
		 const char **failure);

/*
 * round.c
 *
 * One round, in whichever place.
 */

/* A round that is prepared, and not yet armed. It must not move. */
struct round {
	size_t index;
	char *folder;
	char *image; /* what is packed for another machine */
	struct qemu_options options;
	struct pack_options packing;
	struct farm_options farm;
	char *url;
	struct medium *medium;
	struct bundle bundle;
	size_t builds;
	double build_seconds;
};

/* These are in new memory. */
char *round_folder(const struct rounds *rounds, size_t index);
char *round_source(const struct rounds *rounds, size_t index);

/* Finds out whether the loads will be counted. With needs_speed, refuses timings of QEMU. */
int rounds_check_measure(struct rounds *rounds, bool needs_speed);
int round_prepare(struct rounds *rounds, size_t index, const struct sweep *part,
		  struct round *round);
/* Starts or resumes it, and marks it finished in the journal. request may be NULL. */
int round_boot(struct rounds *rounds, struct round *round, const char *request,
	       struct results_list *results);
/* Its entry in the journal, not yet finished. */
json_t *round_enter(struct rounds *rounds, const struct round *round, const char *request);
/* A guess at the time that its slots take on a real machine. */
double round_likely_seconds(const struct round *round);
/* For --json, of a round that is armed. */
json_t *json_of_round(const struct rounds *rounds, const struct round *round);
void round_free(struct round *round);

/*
 * budget.c
 *
 * The time that rounds take, and the choices that go by it.
 */

/* What one slot and one build take, going by earlier rounds; else a guess, and 0. */
double rounds_slot_seconds(const struct rounds *rounds);
double rounds_build_seconds(const struct rounds *rounds);
/* How many slots fit into the rest of the budget after so many builds, going by earlier rounds. */
double rounds_slots_left(const struct rounds *rounds, size_t builds);

/*
 * A choice that goes by the clock or the budget must come out the same when the command is
 * repeated. This gives the first value that was ever offered under that name.
 */
uint32_t rounds_recall(struct rounds *rounds, const char *name, uint32_t offered);
/* The boots, from least to most, for a first round of so many variants to fill that share of it. */
uint32_t rounds_fill_budget(struct rounds *rounds, size_t variants, double share, uint32_t least,
			    uint32_t most);
/* Whether the request does not fit now, or did not earlier under the same budget. */
bool rounds_refuse(struct rounds *rounds, const char *request, bool fits);

/*
 * home/rounds.c and packed.c
 *
 * The places where a round is booted once the command has ended. Arming gives -EINPROGRESS.
 */

#define ROUND_STORE "results.store"

/* The folder for a command that names none, in new memory. */
char *home_folder(const char *command, const struct sweep *sweep);
/* Takes over from the service, and the results from the round that is installed. */
int home_open(struct rounds *rounds);
int home_arm(struct rounds *rounds, struct round *round, const char *request);

/* Marks the armed round finished if its folder shows that. */
int packed_open(struct rounds *rounds);
struct medium *packed_round_medium(struct round *round, const char *target);
int packed_arm(struct rounds *rounds, struct round *round, const char *request);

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
	const char *name;	/* of a further layout, that of its variant */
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
