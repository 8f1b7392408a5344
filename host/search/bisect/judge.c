/*
 * One fault makes a point bad. It is good once so many boots were clean that a bad point would
 * hardly have done that. A metric gets Wald's sequential test between the levels of the two ends.
 */
#include "host/search/bisect/private.h"

#include <sys/param.h>

/* The chance of a wrong answer. */
#define STEP_RISK 0.01
#define STRICT_RISK 0.001
/* Of taking two equal ends for different, in each of the rounds that they get. */
#define ENDS_RISK 0.002

#define MOST_BOOTS 64
#define MOST_CLEAN_BOOTS 200
/* A bad end with so many faults has shown how often it fails, well enough to start with. */
#define ENOUGH_FAULTS 3
/* The ends are measured until they lie so many standard errors apart. */
#define ENDS_ERRORS 6
/* Counts that differ by less than this many times their noise are the same. */
#define LEAST_CHANGE 2.5

static void trial_free(struct trial *trial)
{
	free(trial->obstacle);
}

#define auto_trial CLEANUP(trial_free)

const char *answer_name(enum answer answer)
{
	return answer == ANSWER_GOOD ? "good" : answer == ANSWER_BAD ? "bad" : "skip";
}

void levels_add(struct levels *levels, double level)
{
	double step = level - levels->mean;

	levels->mean += step / ++levels->count;
	levels->squares += step * (level - levels->mean);
}

/* The rate of faults is known only roughly, so this averages over it, with Jeffreys's prior. */
static uint32_t clean_boots_needed(const struct judge *judge, double risk)
{
	uint32_t boots = 0;

	for (double chance = 1; chance > risk && boots < MOST_CLEAN_BOOTS; boots++)
		chance *= (judge->clean + 0.5 + boots) / (judge->faults + judge->clean + 1 + boots);
	return boots;
}

/* A round that was stopped from outside shows nothing, and must not be asked for without end. */
static int boot_for_fault(struct judge *judge, const char *point, uint32_t boots, struct trial *sum)
{
	struct trial trial = { 0 };
	int err = judge->boot(judge, point, NULL, boots, &trial);

	sum->faults += trial.faults;
	sum->clean += trial.clean;
	/* A power cut ends one boot like a death. Those that ran still tell of the fault. */
	if (trial.clean)
		free(trial.obstacle);
	sum->obstacle = trial.clean ? NULL : trial.obstacle;
	if (!err && !sum->obstacle && !trial.faults && !trial.clean)
		sum->obstacle = xstrdup("none of its slots ran to its end");
	return err;
}

/* A hang takes long, so the first round has only as many boots as one fault needs. */
static uint32_t first_boots_for_fault(const struct judge *judge, double risk)
{
	const uint32_t needed = clean_boots_needed(judge, risk);
	const uint32_t one = (uint32_t)lround((judge->faults + judge->clean) / judge->faults);

	return judge->at_once ? needed : MIN(one, needed);
}

static int judge_fault(struct judge *judge, const char *point, double risk, enum answer *answer,
		       char **note)
{
	const uint32_t needed = clean_boots_needed(judge, risk);
	uint32_t boots = first_boots_for_fault(judge, risk);
	struct trial sum = { 0 };
	int err = 0;

	for (; !err && !sum.faults && !sum.obstacle && sum.clean < needed; boots *= 2)
		err = boot_for_fault(judge, point, MIN(boots, needed - sum.clean), &sum);
	*answer = sum.faults ? ANSWER_BAD : sum.obstacle ? ANSWER_SKIP : ANSWER_GOOD;
	if (sum.faults) {
		judge->faults += sum.faults;
		judge->clean += sum.clean;
		free(sum.obstacle);
	} else {
		*note = sum.obstacle;
	}
	return err;
}

/* The loader gives up on a kernel that has died twice, and a third fault would cost a round. */
static bool shows_its_rate(const struct judge *judge, const struct trial *bad)
{
	return bad->faults >= ENOUGH_FAULTS - (judge->at_once && !bad->clean ? 1U : 0U);
}

static int judge_faulty_ends(struct judge *judge, const struct space *space, char **problem)
{
	auto_trial struct trial good = { 0 }, bad = { 0 };
	auto_free char *note = NULL;
	enum answer answer = ANSWER_GOOD;
	int err = boot_for_fault(judge, space->good, 2, &good);

	while (!err && !good.faults && !good.obstacle && !bad.obstacle &&
	       !shows_its_rate(judge, &bad) && bad.faults + bad.clean < MOST_BOOTS / 2)
		err = boot_for_fault(judge, space->bad, MAX(ENOUGH_FAULTS - bad.faults, bad.clean),
				     &bad);
	judge->faults = bad.faults;
	judge->clean = bad.clean;
	if (!err && bad.faults)
		err = judge_fault(judge, space->good, STRICT_RISK, &answer, &note);
	if (err)
		return err;
	if (good.obstacle || note)
		*problem = xasprintf("the good end does not run: %s", note ? note : good.obstacle);
	else if (good.faults || answer == ANSWER_BAD)
		*problem = xstrdup("the good end shows the fault too");
	else if (!bad.faults && bad.obstacle)
		*problem = xasprintf("the bad end can't be tested: %s", bad.obstacle);
	else if (!bad.faults)
		*problem = xasprintf("the bad end showed no fault in %u boots", bad.clean);
	return 0;
}

/* The differences within rounds, each weighed by its precision. */
struct difference_sum {
	double weight, sum;
	uint32_t boots;
	char *obstacle;
};

static void difference_free(struct difference_sum *difference)
{
	free(difference->obstacle);
}

static int boot_for_metric(struct judge *judge, const char *point, const char *anchor,
			   uint32_t boots, struct difference_sum *difference)
{
	struct trial trial = { 0 };
	int err = judge->boot(judge, point, anchor, boots, &trial);
	double weight;

	difference->boots += boots;
	if (err || trial.own.count < 1 || trial.anchor.count < 1) {
		difference->obstacle =
			trial.obstacle ? trial.obstacle : xstrdup("it gave no value");
		return err;
	}
	weight = 1 / (1 / trial.own.count + 1 / trial.anchor.count);
	difference->weight += weight;
	difference->sum += weight * (trial.own.mean - trial.anchor.mean);
	judge->squares += trial.own.squares + trial.anchor.squares;
	judge->df += trial.own.count + trial.anchor.count - 2;
	free(trial.obstacle);
	return 0;
}

static double variance_of(const struct judge *judge)
{
	return fmax(judge->squares / fmax(judge->df, 1), judge->least_noise * judge->least_noise);
}

static struct effect effect_of(const struct judge *judge, const struct difference_sum *difference)
{
	if (!(difference->weight > 0))
		return (struct effect){ NAN, NAN };
	return (struct effect){ difference->sum / difference->weight,
				sqrt(variance_of(judge) / difference->weight) };
}

static bool ends_differ(const struct judge *judge)
{
	double size = fabs(judge->ends.value);

	return size > LEAST_CHANGE * judge->least_noise && judge->df > 0 &&
	       t_two_sided(size / judge->ends.error, judge->df) < ENDS_RISK;
}

static int judge_measured_ends(struct judge *judge, const struct space *space, char **problem)
{
	CLEANUP(difference_free) struct difference_sum difference = { 0 };
	const uint32_t first = judge->exact ? 2 : 4, most = judge->exact ? 2 * first : MOST_BOOTS;
	int err;

	do {
		err = boot_for_metric(judge, space->bad, space->good, MAX(first, difference.boots),
				      &difference);
		judge->ends = effect_of(judge, &difference);
		judge->ends_df = judge->df;
	} while (
		!err && !difference.obstacle && difference.boots < most &&
		!(ends_differ(judge) && fabs(judge->ends.value) > ENDS_ERRORS * judge->ends.error));
	if (!err && difference.obstacle)
		*problem = xasprintf("the ends can't be compared: %s", difference.obstacle);
	else if (!err && !ends_differ(judge))
		*problem = xasprintf("the two ends showed no difference in %u boots each",
				     difference.boots);
	return err;
}

/* At once, it is as many as are expected to give twice the odds that an answer needs. */
static uint32_t first_boots_for_metric(const struct judge *judge, double risk)
{
	const double least = judge->exact ? 1 : 2;
	const double enough = -8 * log(risk) * variance_of(judge) / pow(judge->ends.value, 2);

	return (uint32_t)(judge->at_once ? fmin(fmax(ceil(enough), least), MOST_BOOTS / 2.0)
					 : least);
}

static int judge_metric(struct judge *judge, const struct space *space, const char *point,
			double risk, enum answer *answer, char **note)
{
	struct difference_sum difference = { 0 };
	const double size = judge->ends.value;
	double odds = 0; /* the logarithm of those for a bad point */
	int err = 0;

	while (!err && !difference.obstacle && fabs(odds) < -log(risk) &&
	       difference.boots < MOST_BOOTS) {
		err = boot_for_metric(judge, point, space->good,
				      MAX(first_boots_for_metric(judge, risk), difference.boots),
				      &difference);
		odds = size * (difference.sum - difference.weight * size / 2) / variance_of(judge);
	}
	*note = difference.obstacle;
	if (!*note && fabs(odds) < -log(risk))
		*note = xasprintf("after %u boots it still lies halfway between the ends",
				  difference.boots);
	*answer = *note ? ANSWER_SKIP : odds > 0 ? ANSWER_BAD : ANSWER_GOOD;
	return err;
}

int judge_ends(struct judge *judge, const struct space *space, char **problem)
{
	return (judge->of_metric ? judge_measured_ends : judge_faulty_ends)(judge, space, problem);
}

uint32_t judge_first_boots(const struct judge *judge, bool strict)
{
	const double risk = strict ? STRICT_RISK : STEP_RISK;

	if (judge->of_metric)
		return first_boots_for_metric(judge, risk);
	return judge->faults > 0 ? first_boots_for_fault(judge, risk) : ENOUGH_FAULTS;
}

int judge_point(struct judge *judge, const struct space *space, const char *point, bool strict,
		enum answer *answer, char **note)
{
	const double risk = strict ? STRICT_RISK : STEP_RISK;

	return judge->of_metric ? judge_metric(judge, space, point, risk, answer, note)
				: judge_fault(judge, point, risk, answer, note);
}

int judge_change(struct judge *judge, const char *from, const char *to, struct effect *change,
		 double *df)
{
	CLEANUP(difference_free) struct difference_sum difference = { 0 };
	double boots = 2 * ceil(variance_of(judge) * pow(ENDS_ERRORS / judge->ends.value, 2));
	int err = boot_for_metric(judge, to, from,
				  (uint32_t)fmin(fmax(boots, judge->exact ? 2 : 4), MOST_BOOTS),
				  &difference);

	*change = effect_of(judge, &difference);
	*df = judge->df;
	return err;
}
