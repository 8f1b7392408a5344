#include "host/search/best/private.h"
#include "lib/image.h"
#include "lib/number.h"

#include <strings.h>

#define WINNER "best"
/* Where a person starts each round, the screening may take this much, to spare follow-ups. */
#define SCREENING_SHARE 0.5
#define MOST_SCREENING_BOOTS 8

/* Cuts the weight off a word of the goal. */
static double take_weight(char *word)
{
	char *colon = strchr(word, ':');
	double weight = 1;

	if (colon) {
		*colon = '\0';
		parse_double(colon + 1, &weight);
	}
	return weight;
}

static bool is_wanted(const struct measured *measured, const struct analysis *analysis,
		      const char *word)
{
	const struct analysis *named = word ? measured_find(measured, word) : NULL;
	const struct metric *metric = analysis->metric;

	if (!analysis->groups[0].count)
		return false;
	if (named)
		return analysis == named;
	return metric->role == ROLE_SPEED && metric->bytes == 0 &&
	       (word ? names_metric(word, metric->name) : !analysis_is_emulated(analysis));
}

/* A load with several metrics shares its weight among them. No word stands for all loads. */
static int add_parts(struct search *search, const struct measured *measured, const char *word,
		     double weight, bool guard)
{
	const struct comparison *comparison = measured->comparison;
	const size_t first = search->parts.count;

	for (uint32_t i = 0; i < comparison->study.metric_count; i++) {
		const struct analysis *analysis = &comparison->analyses[i];
		const struct metric *metric = analysis->metric;

		if (!is_wanted(measured, analysis, word))
			continue;
		if (check_measured(analysis))
			return failure();
		if (!guard && is_share(metric))
			return fail(
				"%s is a share, which can be a guard and no goal; try idle-power",
				word);
		if (guard && search->strategy.guards == MOST_GUARDS)
			return fail("a search may guard %d metrics; name fewer", MOST_GUARDS);
		array_add(&search->parts,
			  (struct cost_part){
				  xstrdup(metric->name), guard ? ++search->strategy.guards : 0,
				  metric->higher_is_better ? -weight : weight, is_share(metric) });
		search->strategy.least_noise = least_noise_of(analysis);
	}
	if (search->parts.count == first)
		return fail("the baseline measured no %s; \"bootvet report %s\" shows what it did",
			    word ? word : "load", search->rounds.options.folder);
	for (size_t i = first; i < search->parts.count && !guard; i++)
		search->parts.items[i].weight /= (double)(search->parts.count - first);
	return 0;
}

static int find_parts(struct search *search, const struct measured *measured)
{
	const struct sweep_keys *keys = &search->rounds.sweep->keys;
	auto_strlist struct strlist words = { 0 };
	double total = 0;
	int err = 0;

	xsplit(&words, keys->goal, MODULE_SEPARATORS);
	if (!words.count)
		err = add_parts(search, measured, NULL, 1, false);
	for (size_t i = 0; i < words.count && !err; i++)
		err = add_parts(search, measured, words.items[i], take_weight(words.items[i]),
				false);
	for (size_t i = 0; i < search->parts.count; i++)
		total += fabs(search->parts.items[i].weight);
	for (size_t i = 0; i < search->parts.count; i++)
		search->parts.items[i].weight /= total;
	for (size_t i = 0; i < keys->guard.count && !err; i++)
		err = add_parts(search, measured, keys->guard.items[i], 1, true);
	return err;
}

static void take_slot(struct search *search, const struct measured *measured,
		      const struct slot_outcome *slot, struct mix_boot boot)
{
	const char *failure_text = slot_failure(slot);

	if (!failure_text && slot->slot->status != SLOT_OK)
		return;
	boot.failure = failure_text ? xstrdup(failure_text) : NULL;
	for (size_t i = 0; i < search->parts.count && !boot.failure; i++) {
		const struct cost_part *part = &search->parts.items[i];
		double level = measured_level(measured_find(measured, part->metric), boot.slot);

		boot.costs[part->cost] += part->weight * level;
		if (isnan(level))
			boot.failure = xasprintf("it gave no value for %s", part->metric);
	}
	array_add(&search->strategy.seen, boot);
}

static int check_baseline(const struct search *search, const struct measured *measured)
{
	const struct outcome *outcome = measured->outcome;
	const char *reason = NULL;

	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		const struct slot_outcome *slot = &outcome->slots[i];

		if (slot->slot->variant)
			continue;
		if (slot->slot->status == SLOT_OK && !slot->excluded)
			return 0;
		reason = reason ? reason : slot_failure(slot);
	}
	return fail("the baseline %s did not run, so there is nothing to improve on: %s",
		    search->rounds.sweep->variants[search->rounds.sweep->baseline].name,
		    reason ? reason : "its slots were stopped");
}

/* Layouts tell nothing of counts, nor of two mixes that boot the same kernel. */
static uint32_t layouts_for(const struct search *search, const struct mix_round *round)
{
	const struct sweep *sweep = search->rounds.sweep;

	for (uint32_t i = 0; i < sweep->factor_count; i++)
		for (size_t j = 0; j < sweep->factors[i].count; j++)
			if (round->stage == STAGE_CONFIRM && !search->strategy.exact &&
			    round->mixes[1] & FACTOR_BIT(i) &&
			    is_build_key(sweep->factors[i].values[j].key))
				return sweep->keys.layouts;
	return 1;
}

/* The boots of a mix in one layout share its luck, so their mean is one observation. */
static void join_layouts(struct strategy *strategy, size_t first)
{
	struct mix_boot *seen = strategy->seen.items;
	size_t kept = first;

	for (size_t i = first; i < strategy->seen.count; i++) {
		struct mix_boot *same = seen + first;

		while (same < seen + kept &&
		       (same->failure || seen[i].failure || same->variant != seen[i].variant))
			same++;
		if (same == seen + kept) {
			seen[kept++] = seen[i];
			continue;
		}
		same->joined++;
		same->slot = (same->slot * same->joined + seen[i].slot) / (same->joined + 1);
		for (size_t j = 0; j < ARRAY_SIZE(same->costs); j++)
			same->costs[j] += (seen[i].costs[j] - same->costs[j]) / (same->joined + 1);
	}
	strategy->seen.count = kept;
}

static int boot_mixes(struct strategy *strategy, const struct mix_round *round, uint32_t number)
{
	static const char *const names[] = { [STAGE_SCREEN] = "screening",
					     [STAGE_FOLLOW] = "follow-up",
					     [STAGE_CONFIRM] = "confirmation" };
	struct search *search = (struct search *)strategy;
	const struct sweep *sweep = search->rounds.sweep;
	auto_free char *name = xasprintf("%s-%u", names[round->stage], number + 1);
	auto_sweep struct sweep part = { 0 };
	CLEANUP(measured_free) struct measured measured = { 0 };
	const uint32_t layouts = layouts_for(search, round);
	const size_t first = strategy->seen.count;
	int err;

	sweep_start_part(sweep, name, (round->boots + layouts - 1) / layouts, &part);
	for (size_t i = 0; i < round->count; i++) {
		CLEANUP(section_free) struct sweep_section section = { 0 };

		sweep_mix(sweep, round->mixes[i], &section);
		if (i && round->stage == STAGE_CONFIRM) {
			free(section.name);
			section.name = xstrdup(WINNER);
		}
		sweep_add_variant(&part, &section);
	}
	err = layouts > 1 ? sweep_add_layouts(&part, part.variant_count) : 0;
	if (!err)
		err = measure_round(&search->rounds, &part, round->reserve, &measured);
	if (!err)
		err = check_baseline(search, &measured);
	if (!err && !search->parts.count)
		err = find_parts(search, &measured);
	if (err)
		return err;
	search->boots += measured.outcome->results->plan.slot_count;
	for (size_t i = 0; i < measured.outcome->results->slot_count; i++) {
		const struct slot_outcome *slot = &measured.outcome->slots[i];

		take_slot(search, &measured, slot,
			  (struct mix_boot){
				  round->mixes[measured.outcome->places[slot->slot->variant]],
				  number, slot->slot->number, .variant = slot->slot->variant });
	}
	if (part.variant_count > round->count)
		join_layouts(strategy, first);
	if (round->stage == STAGE_CONFIRM)
		find_prices(sweep, round->mixes[1], &measured.comparison->study.variants[0],
			    &measured.comparison->study.variants[1], &search->prices);
	return 0;
}

/* A misspelt name should not show only after hours. */
static int check_names(const struct sweep *sweep, const char *key, bool *any_idle, bool *any_other)
{
	auto_strlist struct strlist words = { 0 };
	int err = 0;

	xsplit(&words, section_get(&sweep->section, key, ""), MODULE_SEPARATORS);
	sweep_place(sweep, &sweep->section, key);
	for (size_t i = 0; i < words.count && !err; i++) {
		take_weight(words.items[i]);
		*(names_metric("idle", words.items[i]) ? any_idle : any_other) = true;
		err = strcasecmp(words.items[i], "idle") == 0
			      ? fail("name one metric of the idle probe, such as idle-power")
			      : check_metric_name(sweep, words.items[i]);
	}
	message_place(NULL, 0);
	return err;
}

static int check_sweep(struct search *search)
{
	const struct sweep *sweep = search->rounds.sweep;
	bool idle = false, speed = !*sweep->keys.goal;

	if (!sweep->factor_count)
		return fail(
			"%s has no factor; add [factor NAME] with a change under it, for each idea",
			sweep->path);
	if (speed && !sweep->loads.count)
		return fail("%s has no load, so there is nothing to improve; name some, or set "
			    "search.goal",
			    sweep->path);
	if (strcasecmp(sweep->variants[sweep->baseline].name, WINNER) == 0)
		return fail("the winner will be named \"" WINNER "\"; rename the baseline");
	if (check_names(sweep, "search.goal", &idle, &speed) ||
	    check_names(sweep, "search.guard", &idle, &speed))
		return failure();
	if (sweep->written_count > 1)
		warn("a search boots only the baseline %s and its factors, and no other variant",
		     sweep->variants[sweep->baseline].name);
	if (idle && !search->rounds.options.measure)
		search->rounds.options.measure = "time";
	return rounds_check_measure(&search->rounds, speed);
}

static bool sets_boots(const struct sweep *sweep)
{
	for (size_t i = 0; i < sweep->section.count; i++)
		if (streq(sweep->section.values[i].key, "boots"))
			return sweep->section.values[i].line && !sweep->automatic;
	return false;
}

static void search_free(struct search *search)
{
	for (size_t i = 0; i < search->parts.count; i++)
		free(search->parts.items[i].metric);
	free(search->parts.items);
	strlist_free(&search->factors);
	strlist_free(&search->prices);
	strategy_free(&search->strategy);
	rounds_close(&search->rounds);
}

enum exit_status search_run(const struct sweep *sweep, const struct rounds_options *options)
{
	CLEANUP(search_free)
	struct search search = {
		.strategy = { .factors = sweep->factor_count,
			      .boots = sets_boots(sweep) ? sweep->keys.boots : 0,
			      .least_gain = sweep->keys.least_gain,
			      .margin = sweep->keys.margin,
			      .boot = boot_mixes },
	};
	int err = rounds_open(&search.rounds, "search", sweep, options);

	for (uint32_t i = 0; i < sweep->factor_count; i++)
		xadd(&search.factors, sweep->factors[i].name);
	if (!err)
		err = check_sweep(&search);
	search.strategy.exact = search.rounds.counts;
	if (!err && search.rounds.by_hand && !search.strategy.boots)
		search.strategy.boots =
			rounds_fill_budget(&search.rounds, sweep->mix_count + 1, SCREENING_SHARE,
					   DESIGN_BOOTS, MOST_SCREENING_BOOTS);
	batch_keep_objects();
	if (!err)
		err = strategy_run(&search.strategy);
	if (err)
		return rounds_unanswered(&search.rounds, err);
	(options->json ? search_print_json : search_print_text)(&search);
	return search_status(&search);
}
