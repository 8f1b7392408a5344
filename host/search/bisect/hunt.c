/*
 * A wrong answer leads to a suspect that is not bad, or whose parent is not good. So those are
 * asked again at the end, and an answer that they contradict is withdrawn.
 */
#include "host/search/bisect/private.h"

#define MOST_CONTRADICTIONS 4
#define MOST_SKIPS 24
#define GOLDEN_SECTION 0.381966

static struct bisect_step *add_step(struct hunt *hunt, const char *point, const char *code,
				    enum answer answer)
{
	array_add(&hunt->steps,
		  (struct bisect_step){ .point = xstrdup(point), .code = code, .answer = answer });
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

static int find_code(struct hunt *hunt, const char *point, const char **code)
{
	*code = NULL;
	return hunt->find_code ? hunt->find_code(hunt, point, code) : 0;
}

static bool same_code(const char *a, const char *b)
{
	return a && b && streq(a, b);
}

/* The first answer that stands for that code, or NULL. */
static const struct bisect_step *find_twin(const struct hunt *hunt, const char *code)
{
	for (size_t i = 0; i < hunt->steps.count; i++)
		if (!hunt->steps.items[i].withdrawn && same_code(hunt->steps.items[i].code, code))
			return &hunt->steps.items[i];
	return NULL;
}

/* Adds the points that would be booted in so many steps from that one on, whatever they answer. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the steps are many. */
static int look_ahead(struct hunt *hunt, const char *point, uint32_t depth, struct strlist *points)
{
	const struct bisect_step *twin;
	const char *code;
	int err = find_code(hunt, point, &code);
	enum answer first = ANSWER_GOOD, last = ANSWER_BAD;

	twin = find_twin(hunt, code);
	if (twin || (hunt->find_code && !code))
		first = last = twin ? twin->answer : ANSWER_SKIP;
	else if (!strlist_has(points, point))
		xadd(points, point);
	for (enum answer answer = first; answer <= last && depth > 1 && !err; answer++) {
		auto_free char *next = NULL;

		add_step(hunt, point, code, answer);
		err = find_suspects(hunt);
		if (!err && next_point(hunt))
			next = xstrdup(next_point(hunt));
		if (next)
			err = look_ahead(hunt, next, depth - 1, points);
		free(hunt->steps.items[--hunt->steps.count].point);
	}
	return err;
}

static int expect_steps(struct hunt *hunt, const char *point)
{
	auto_strlist struct strlist points = { 0 };
	int err = look_ahead(hunt, point, hunt->choose_depth(hunt, point), &points);

	if (!err || err == -ETIME)
		err = find_suspects(hunt);
	return err ? err : hunt->expect(hunt, &points, judge_first_boots(hunt->judge, false));
}

/* A point that builds the same kernel as an earlier one has its answer, unless it is to confirm. */
static int ask(struct hunt *hunt, const char *named, bool confirms, enum answer *answer)
{
	auto_free char *point = xstrdup(named), *note = NULL;
	const struct bisect_step *twin = NULL;
	struct bisect_step *step;
	const char *code;
	int err;

	if (hunt->announce)
		hunt->announce(hunt, point, hunt->suspects.count);
	err = find_code(hunt, point, &code);
	if (!err && !confirms)
		twin = find_twin(hunt, code);
	if (!err && !confirms && !twin && hunt->expect)
		err = expect_steps(hunt, point);
	if (twin) {
		*answer = twin->answer;
		note = xasprintf("not booted, since it builds the same kernel as %.*s",
				 hunt->space->has_commits ? NAME_LENGTH : LONGEST_NAME,
				 twin->point);
	} else if (!err) {
		err = judge_point(hunt->judge, hunt->space, point, confirms, answer, &note);
	}
	if (err)
		return err;
	step = add_step(hunt, point, code, *answer);
	step->note = note ? xstrdup(note) : NULL;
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
		    (!same_code(step->code, last->code) &&
		     !hunt->space->kind->precedes(hunt->space, (bad ? last : step)->point,
						  (bad ? step : last)->point)))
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
static bool is_asked_again(const struct hunt *hunt, const char *parent)
{
	return !count_skips(hunt, parent) &&
	       !(hunt->judge->of_metric && streq(parent, hunt->space->good));
}

static int expect_confirmation(struct hunt *hunt, const char *culprit,
			       const struct strlist *parents)
{
	auto_strlist struct strlist points = { 0 };

	xadd(&points, culprit);
	for (size_t i = 0; i < parents->count; i++)
		if (is_asked_again(hunt, parents->items[i]))
			xadd(&points, parents->items[i]);
	return hunt->expect ? hunt->expect(hunt, &points, judge_first_boots(hunt->judge, true)) : 0;
}

static int confirm(struct hunt *hunt, bool *contradicted)
{
	const char *culprit = hunt->suspects.items[0];
	auto_strlist struct strlist parents = { 0 };
	enum answer answer = ANSWER_BAD;
	int err = hunt->space->kind->parents(hunt->space, culprit, &parents);

	free(hunt->parent);
	hunt->parent = xstrdup(hunt->space->good);
	if (!err)
		err = expect_confirmation(hunt, culprit, &parents);
	if (!err)
		err = ask(hunt, culprit, true, &answer);
	if (!err && answer == ANSWER_SKIP)
		hunt->problem =
			xstrdup("the one suspect gave no clear answer when it was booted again");
	*contradicted = answer == ANSWER_GOOD;
	for (size_t i = 0; i < parents.count && !err && !hunt->problem && !*contradicted; i++) {
		if (!is_asked_again(hunt, parents.items[i]))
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

static int compare_ends(struct hunt *hunt, const char **good, const char **bad)
{
	auto_strlist struct strlist ends = { 0 };
	int err = find_code(hunt, hunt->space->good, good);

	if (!err && *good)
		err = find_code(hunt, hunt->space->bad, bad);
	if (!err && same_code(*good, *bad))
		hunt->problem =
			xstrdup("the two ends showed no difference: they build the same kernel");
	if (err || hunt->problem)
		return err;
	xadd(&ends, hunt->space->good);
	xadd(&ends, hunt->space->bad);
	if (hunt->expect && !hunt->judge->of_metric)
		err = hunt->expect(hunt, &ends, judge_first_boots(hunt->judge, false));
	return err ? err : judge_ends(hunt->judge, hunt->space, &hunt->problem);
}

int hunt_run(struct hunt *hunt)
{
	const char *good = NULL, *bad = NULL;
	int err = compare_ends(hunt, &good, &bad);

	hunt->change = (struct effect){ NAN, NAN };
	hunt->ends_differ = !err && !hunt->problem;
	if (hunt->ends_differ) {
		add_step(hunt, hunt->space->good, good, ANSWER_GOOD);
		add_step(hunt, hunt->space->bad, bad, ANSWER_BAD);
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
