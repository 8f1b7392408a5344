#include "host/search/bisect/private.h"

/* The metric "boot", whose own name is taken. */
#define BOOT_TIME_TEST "boot-time"
/* A round for so many steps has 2^n - 1 points. */
#define DEEPEST 3
/* A guess at a boot of home, and at installing a round. */
#define HOME_SECONDS (2 * REBOOT_SECONDS)

static struct bisection *bisection_of(struct hunt *hunt)
{
	return (struct bisection *)hunt->judge;
}

int points_add(const struct bisection *bisection, const char *point, bool undo, struct sweep *part)
{
	struct space *space = bisection->hunt.space;
	const struct sweep_section *own = &bisection->rounds.sweep->variants[0].section;
	CLEANUP(section_free)
	struct sweep_section keys = {
		.name = xasprintf("%s%.*s", undo ? "without-" : "",
				  space->has_commits ? NAME_LENGTH : LONGEST_NAME - NAME_LENGTH,
				  point),
		.line = own->line,
	};
	int err;

	section_copy(&keys, own);
	err = space->kind->apply(space, point, undo, &keys);
	if (!err)
		sweep_add_variant(part, &keys);
	return err;
}

/* One by one, since they share a tree. Gives the point's entry in "built". */
static int build_point(struct bisection *bisection, const char *point, bool undo,
		       const json_t **built)
{
	auto_free char *key = xasprintf("%s%s", undo ? "-" : "", point), *obstacle = NULL;
	auto_sweep struct sweep part = { 0 };
	const char *id = NULL, *reason = NULL;
	int err;

	*built = json_object_get(bisection->built, key);
	if (*built)
		return 0;
	sweep_start_part(bisection->rounds.sweep, "build", 1, &part);
	err = points_add(bisection, point, undo, &part);
	if (!err)
		err = rounds_build(&bisection->rounds, &part, &id, &reason);
	if (err)
		return err;
	if (reason)
		obstacle = xasprintf("%s does not build: %s", part.variants[0].name, reason);
	json_object_set_new(
		bisection->built, key,
		json_pack("{soso}", "id", json_text(id), "obstacle", json_text(obstacle)));
	*built = json_object_get(bisection->built, key);
	return 0;
}

int points_find_code(struct hunt *hunt, const char *point, const char **code)
{
	const json_t *built = NULL;
	int err = build_point(bisection_of(hunt), point, false, &built);

	*code = json_string_value(json_object_get(built, "id"));
	return err;
}

static const struct analysis *find_metric(const struct bisection *bisection,
					  const struct measured *measured)
{
	static const char *const of_idle[] = { "idle-power", "idle-package-deep", "idle-core-deep",
					       "idle-asked-deep", "idle-wakeups" };
	const struct analysis *found = NULL;

	if (bisection->metric)
		return measured_find(measured, bisection->metric);
	if (!streq(bisection->test, IDLE_TEST))
		return measured_find(measured, streq(bisection->test, BOOT_TIME_TEST)
						       ? "boot"
						       : bisection->test);
	for (size_t i = measured->outcome->emulated ? ARRAY_SIZE(of_idle) - 1 : 0;
	     i < ARRAY_SIZE(of_idle) && !found; i++)
		found = measured_find(measured, of_idle[i]);
	return found;
}

static int refuse_metric(const struct bisection *bisection, const struct measured *measured)
{
	const struct study *study = &measured->comparison->study;
	auto_free char *names = NULL;

	for (uint32_t i = 0; i < study->metric_count; i++)
		if (study->metrics[i].role != ROLE_COUNTER)
			xappend(&names, "%s%s", names ? ", " : "", study->metrics[i].name);
	return fail("neither end measured \"%s\"; they measured %s", bisection->test,
		    names ? names : "nothing");
}

static int take_levels(struct bisection *bisection, const struct measured *measured,
		       uint32_t variant, struct trial *trial)
{
	const struct analysis *analysis = find_metric(bisection, measured);
	const struct outcome *outcome = measured->outcome;

	for (const struct slot_outcome *slot = outcome->slots;
	     slot < outcome->slots + outcome->results->slot_count; slot++) {
		double level = measured_level(analysis, slot->slot->number);

		if (slot->slot->variant && slot->slot->variant != variant)
			continue;
		if (!isnan(level))
			levels_add(slot->slot->variant ? &trial->own : &trial->anchor, level);
		else if (!trial->obstacle && slot_failure(slot))
			trial->obstacle =
				xasprintf("%s does not run: %s", slot->variant, slot_failure(slot));
	}
	if (bisection->metric || (!analysis && trial->obstacle))
		return 0;
	if (!analysis)
		return refuse_metric(bisection, measured);
	bisection->metric = xstrdup(analysis->metric->name);
	bisection->share = is_share(analysis->metric);
	bisection->higher_is_better = analysis->metric->higher_is_better;
	bisection->judge.least_noise = least_noise_of(analysis);
	return check_measured(analysis);
}

/* Until the judge has a rate of faults, it is booting the ends for the first time. */
static void take_faults(struct bisection *bisection, const struct outcome *outcome,
			const char *point, uint32_t variant, struct trial *trial)
{
	enum lesson lesson = bisection->judge.faults > 0		 ? LESSON_NONE
			     : streq(point, bisection->hunt.space->good) ? LESSON_GOOD
									 : LESSON_BAD;

	for (const struct slot_outcome *slot = outcome->slots;
	     slot < outcome->slots + outcome->results->slot_count; slot++) {
		if (slot->slot->variant != variant)
			continue;
		faults_take(&bisection->faults, slot, lesson, trial);
		/* Each boot of a kernel that hangs so costs more than a round does. */
		if (slot->slot->status == SLOT_TIMEOUT && !bisection->rounds.by_hand)
			bisection->judge.at_once = false;
	}
}

static void note_round(struct bisection *bisection, const struct outcome *outcome)
{
	auto_free char *platform = outcome_platform(outcome);

	bisection->boots +=
		outcome->results->plan.slot_count - outcome_count(outcome, SLOT_SKIPPED);
	free(bisection->source);
	bisection->source = xstrdup(outcome->results->source);
	if (!bisection->machine && outcome->cpu_model)
		bisection->machine = xasprintf("%s%s%s", outcome->cpu_model, platform ? ", " : "",
					       platform ? platform : "");
}

void stock_free(struct stock *stock)
{
	measured_free(&stock->measured);
	strlist_free(&stock->points);
	free(stock->anchor);
	*stock = (struct stock){ 0 };
}

static uint32_t find_in_stock(const struct bisection *bisection, const char *point,
			      const char *anchor)
{
	const struct stock *stock = &bisection->stock;

	if (bisection->undoing || !streq(anchor ? anchor : "", stock->anchor ? stock->anchor : ""))
		return NOWHERE;
	for (uint32_t i = 0; i < stock->points.count; i++)
		if (streq(stock->points.items[i], point))
			return i;
	return NOWHERE;
}

/* The points are built already. */
static int boot_round(struct bisection *bisection, const struct strlist *points, const char *anchor,
		      uint32_t boots)
{
	struct stock *stock = &bisection->stock;
	auto_free char *name =
		xasprintf("%.*s", bisection->hunt.space->has_commits ? NAME_LENGTH : LONGEST_NAME,
			  points->items[0]);
	auto_sweep struct sweep part = { 0 };
	int err = 0;

	stock_free(stock);
	sweep_start_part(bisection->rounds.sweep, name, boots, &part);
	if (anchor)
		err = points_add(bisection, anchor, false, &part);
	for (size_t i = 0; i < points->count && !err; i++)
		err = points_add(bisection, points->items[i], bisection->undoing, &part);
	if (!err)
		err = measure_round(&bisection->rounds, &part, 0, &stock->measured);
	if (err)
		return err;
	note_round(bisection, stock->measured.outcome);
	stock->anchor = anchor ? xstrdup(anchor) : NULL;
	if (anchor)
		xadd(&stock->points, "");
	for (size_t i = 0; i < points->count; i++)
		xadd(&stock->points, points->items[i]);
	return 0;
}

int points_boot(struct judge *judge, const char *point, const char *anchor, uint32_t boots,
		struct trial *trial)
{
	struct bisection *bisection = (struct bisection *)judge;
	const struct measured *measured = &bisection->stock.measured;
	uint32_t variant = find_in_stock(bisection, point, anchor);
	auto_strlist struct strlist points = { 0 };
	const json_t *built = NULL;
	int err = anchor ? build_point(bisection, anchor, false, &built) : 0;

	if (!err && !*text_in(built, "obstacle"))
		err = build_point(bisection, point, bisection->undoing, &built);
	if (*text_in(built, "obstacle"))
		trial->obstacle = xstrdup(text_in(built, "obstacle"));
	if (err || trial->obstacle)
		return err;
	if (variant == NOWHERE) {
		xadd(&points, point);
		variant = anchor != NULL;
		err = boot_round(bisection, &points, anchor, boots);
	}
	if (err)
		return err;
	*bisection->stock.points.items[variant] = '\0';
	if (judge->of_metric)
		return take_levels(bisection, measured, variant, trial);
	take_faults(bisection, measured->outcome, point, variant, trial);
	return 0;
}

static const char *anchor_of(const struct bisection *bisection)
{
	return bisection->judge.of_metric ? bisection->hunt.space->good : NULL;
}

/*
 * A round for n steps takes the way home once, and builds and boots 2^n - 1 points. This finds the
 * n with the least time for each step. A person who must come for each round counts as hours.
 */
uint32_t points_choose_depth(struct hunt *hunt, const char *point)
{
	struct bisection *bisection = bisection_of(hunt);
	struct rounds *rounds = &bisection->rounds;
	auto_free char *name = xasprintf("depth of step %zu, %s", hunt->steps.count, point);
	const double way_home = HOME_SECONDS + rounds->sweep->keys.home_wait;
	const double each = rounds_build_seconds(rounds) +
			    judge_first_boots(hunt->judge, false) * rounds_slot_seconds(rounds);
	uint32_t depth = rounds->by_hand ? DEEPEST : 1;

	if (find_in_stock(bisection, point, anchor_of(bisection)) != NOWHERE)
		return 1;
	while (depth < DEEPEST && (way_home + each * ((2U << depth) - 1)) / (depth + 1) <
					  (way_home + each * ((1U << depth) - 1)) / depth)
		depth++;
	return rounds_recall(rounds, name, depth);
}

/* Where the budget has no room for them all, the judge goes on to ask for the first alone. */
int points_expect(struct hunt *hunt, const struct strlist *points, uint32_t boots)
{
	struct bisection *bisection = bisection_of(hunt);
	const char *anchor = anchor_of(bisection), *code = NULL;
	auto_strlist struct strlist fit = { 0 };
	int err = 0;

	if (!points->count || find_in_stock(bisection, points->items[0], anchor) != NOWHERE)
		return 0;
	for (size_t i = 0; i < points->count && !err; i++) {
		err = points_find_code(hunt, points->items[i], &code);
		if (!err && !code && !i)
			return 0;
		if (!err && code)
			xadd(&fit, points->items[i]);
	}
	if (!err && fit.count > 1)
		err = boot_round(bisection, &fit, anchor, boots);
	return err == -ETIME ? 0 : err;
}
