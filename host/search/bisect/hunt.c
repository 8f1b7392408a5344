/*
 * A wrong answer leads to a suspect that is not bad, or whose parent is not good. So those are
 * asked again at the end, and an answer that they contradict is withdrawn.
 */
#include "host/search/bisect/private.h"

#define MOST_CONTRADICTIONS 4
#define MOST_SKIPS 24
#define GOLDEN_SECTION 0.381966

static struct bisect_step *add_step(struct hunt *hunt, const char *point, enum answer answer)
{
	array_add(&hunt->steps, (struct bisect_step){ .point = xstrdup(point), .answer = answer });
	return &hunt->steps.items[hunt->steps.count - 1];
}

/* Each bad point precedes those before it. */
static const char *latest_bad(const struct hunt *hunt)
{
	const struct bisect_step *step = hunt->steps.items + hunt->steps.count - 1;

	while (step->answer != ANSWER_BAD || step->withdrawn)
		step--;
	return step->point;
}

static int find_suspects(struct hunt *hunt)
{
	auto_strlist struct strlist goods = { 0 };

	for (size_t i = 0; i < hunt->steps.count; i++)
		if (hunt->steps.items[i].answer == ANSWER_GOOD && !hunt->steps.items[i].withdrawn)
			xadd(&goods, hunt->steps.items[i].point);
	strlist_free(&hunt->suspects);
	return hunt->space->kind->suspects(hunt->space, latest_bad(hunt), &goods, &hunt->suspects);
}

static size_t count_skips(const struct hunt *hunt, const char *point)
{
	size_t count = 0;

	for (size_t i = 0; i < hunt->steps.count; i++)
		count += hunt->steps.items[i].answer == ANSWER_SKIP &&
			 (!point || streq(hunt->steps.items[i].point, point));
	return count;
}

/* The neighbours of a point that does not build seldom do, so after a skip it looks further off. */
static const char *next_point(const struct hunt *hunt)
{
	const struct strlist *suspects = &hunt->suspects;
	size_t skips = 0, start;

	while (hunt->steps.items[hunt->steps.count - 1 - skips].answer == ANSWER_SKIP)
		skips++;
	start = (size_t)(pow(fmod((double)skips * GOLDEN_SECTION, 1), 2) * (double)suspects->count);
	for (size_t i = 0; i < suspects->count && count_skips(hunt, NULL) < MOST_SKIPS; i++) {
		const char *point = suspects->items[(start + i) % suspects->count];

		if (!count_skips(hunt, point) && !streq(point, latest_bad(hunt)))
			return point;
	}
	return NULL;
}

static int ask(struct hunt *hunt, const char *point, bool confirms, enum answer *answer)
{
	struct bisect_step *step;
	char *note = NULL;
	int err;

	if (hunt->announce)
		hunt->announce(hunt, point, hunt->suspects.count);
	err = judge_point(hunt->judge, hunt->space, point, confirms, answer, &note);
	if (err) {
		free(note);
		return err;
	}
	step = add_step(hunt, point, *answer);
	step->note = note;
	step->confirms = confirms;
	return 0;
}

static int narrow(struct hunt *hunt)
{
	const char *point;
	enum answer answer;
	int err = find_suspects(hunt);

	while (!err && (point = next_point(hunt))) {
		err = ask(hunt, point, false, &answer);
		if (!err)
			err = find_suspects(hunt);
	}
	return err;
}

/* Returns false, and withdraws the last answer itself, if that contradicts one of the ends. */
static bool withdraw_contradicted(struct hunt *hunt)
{
	struct bisect_step *steps = hunt->steps.items, *last = &steps[hunt->steps.count - 1];
	const bool bad = last->answer == ANSWER_BAD;

	for (struct bisect_step *step = steps; step < last; step++) {
		if (step->answer != (bad ? ANSWER_GOOD : ANSWER_BAD) ||
		    !hunt->space->kind->precedes(hunt->space, (bad ? last : step)->point,
						 (bad ? step : last)->point))
			continue;
		if (step < steps + 2) {
			last->withdrawn = true;
			return false;
		}
		step->withdrawn = true;
	}
	return true;
}

/* A change that builds up over many points has none that is to blame. */
static int measure_culprit(struct hunt *hunt, const char *culprit)
{
	int err = judge_change(hunt->judge, hunt->parent, culprit, &hunt->change, &hunt->df);

	hunt->found = !err && hunt->change.value * hunt->judge->ends.value > 0 &&
		      t_two_sided(fabs(hunt->change.value) / hunt->change.error, hunt->df) < ALPHA;
	if (!err && !hunt->found)
		hunt->problem =
			xstrdup("the one suspect does not differ from its parent, so the change "
				"may have built up in small steps");
	return err;
}

/* A parent that can't be tested is good, since it precedes a point that is. */
static int confirm(struct hunt *hunt, bool *contradicted)
{
	const char *culprit = hunt->suspects.items[0];
	auto_strlist struct strlist parents = { 0 };
	enum answer answer = ANSWER_BAD;
	int err = hunt->space->kind->parents(hunt->space, culprit, &parents);

	free(hunt->parent);
	hunt->parent = xstrdup(hunt->space->good);
	if (!err)
		err = ask(hunt, culprit, true, &answer);
	if (!err && answer == ANSWER_SKIP)
		hunt->problem =
			xstrdup("the one suspect gave no clear answer when it was booted again");
	*contradicted = answer == ANSWER_GOOD;
	for (size_t i = 0; i < parents.count && !err && !hunt->problem && !*contradicted; i++) {
		if (count_skips(hunt, parents.items[i]) ||
		    (hunt->judge->of_metric && streq(parents.items[i], hunt->space->good)))
			continue;
		err = ask(hunt, parents.items[i], true, &answer);
		*contradicted = answer == ANSWER_BAD;
		if (!i && answer == ANSWER_GOOD) {
			free(hunt->parent);
			hunt->parent = xstrdup(parents.items[i]);
		}
	}
	if (err || hunt->problem || *contradicted)
		return err;
	hunt->found = true;
	return hunt->judge->of_metric ? measure_culprit(hunt, culprit) : 0;
}

/* Nothing is known then but the ends. */
static int give_up(struct hunt *hunt)
{
	for (size_t i = 2; i < hunt->steps.count; i++)
		hunt->steps.items[i].withdrawn = true;
	hunt->problem = xstrdup("the answers contradict each other, so the test does not repeat");
	return find_suspects(hunt);
}

static int search_culprit(struct hunt *hunt)
{
	for (int contradictions = 0; contradictions <= MOST_CONTRADICTIONS; contradictions++) {
		bool contradicted = false;
		int err = narrow(hunt);

		if (!err && hunt->suspects.count == 1)
			err = confirm(hunt, &contradicted);
		else if (!err)
			hunt->problem = xstrdup(
				"the points that would tell the suspects apart were skipped");
		if (err || !contradicted)
			return err;
		if (!withdraw_contradicted(hunt))
			break;
	}
	return give_up(hunt);
}

int hunt_run(struct hunt *hunt)
{
	int err = judge_ends(hunt->judge, hunt->space, &hunt->problem);

	hunt->change = (struct effect){ NAN, NAN };
	hunt->ends_differ = !err && !hunt->problem;
	if (hunt->ends_differ) {
		add_step(hunt, hunt->space->good, ANSWER_GOOD);
		add_step(hunt, hunt->space->bad, ANSWER_BAD);
		err = search_culprit(hunt);
	}
	if (err != -ETIME)
		return err;
	hunt->problem = xstrdup("the budget ran out; with a larger one, the same command goes on");
	return 0;
}

void hunt_free(struct hunt *hunt)
{
	for (size_t i = 0; i < hunt->steps.count; i++) {
		free(hunt->steps.items[i].point);
		free(hunt->steps.items[i].note);
	}
	free(hunt->steps.items);
	strlist_free(&hunt->suspects);
	free(hunt->problem);
	free(hunt->parent);
}
