/* What the files of "bootvet search" share. */
#pragma once

#include "host/search/private.h"

/*
 * strategy.c
 *
 * Which mixes to boot, and which one wins. It knows nothing but the boots that it is given.
 */

#define MOST_GUARDS 16

enum stage {
	STAGE_SCREEN,
	STAGE_FOLLOW,
	STAGE_CONFIRM,
};

struct mix_round {
	enum stage stage;
	const uint64_t *mixes; /* the first is the baseline's */
	size_t count;
	uint32_t boots;
	size_t reserve; /* slots that the budget must leave room for after it */
};

/* Costs are on the scale of measured_level(), and lower is better. */
struct mix_boot {
	uint64_t mix;
	uint32_t round, slot;
	char *failure;		       /* or NULL */
	double costs[1 + MOST_GUARDS]; /* the goal's, and then each guard's */
	uint32_t variant, joined;      /* of its round; and how many more boots it is the mean of */
};

enum ending {
	ENDING_CONFIRMED,
	ENDING_NOTHING_HELPS,
	ENDING_TOO_NOISY,   /* nothing showed a gain, and one above the margin may be hidden */
	ENDING_UNCONFIRMED, /* fresh boots did not bear the gain out */
	ENDING_OUT_OF_TIME,
};

struct strategy {
	uint32_t factors, guards;
	uint32_t boots; /* of each mix in the screening; 0 leaves that to the strategy */
	bool exact;	/* the boots are counted */
	double least_gain, margin, least_noise; /* percent */
	/* Adds the round's boots to "seen", with this number. -ETIME if the budget forbids it. */
	int (*boot)(struct strategy *strategy, const struct mix_round *round, uint32_t number);
	ARRAY_OF(struct mix_boot) seen;
	uint32_t rounds;

	enum ending ending;
	uint64_t best;
	uint64_t barred;       /* the factors that would help, but for a guard */
	struct factor_fit fit; /* of the goal, before the confirmation */
	struct blame *blames;
	size_t blame_count;
	/* The best mix against the baseline, on the fresh boots alone. */
	struct effect changes[1 + MOST_GUARDS];
	double df;
};

int strategy_run(struct strategy *strategy);
void strategy_free(struct strategy *strategy);

/*
 * search.c
 *
 * The strategy, with real boots.
 */

/* A metric, and what its level counts in one of the costs. */
struct cost_part {
	char *metric;
	uint32_t cost;
	double weight; /* negative where higher is better */
	bool share;
};

struct search {
	struct strategy strategy;
	struct rounds rounds;
	struct strlist factors;
	ARRAY_OF(struct cost_part) parts;
	size_t boots;
	struct strlist prices; /* what the winner gives up */
};

/*
 * prices.c
 *
 * What a mix gives up in security and features.
 */

/* The last two are the baseline and the mix, as the report describes them. */
void find_prices(const struct sweep *sweep, uint64_t mix, const struct study_variant *baseline,
		 const struct study_variant *winner, struct strlist *prices);

/*
 * views.c
 */

void search_print_text(const struct search *search);
void search_print_json(const struct search *search);
enum exit_status search_status(const struct search *search);
