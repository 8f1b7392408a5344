#include "host/search/best/private.h"

static struct estimate goal_change(const struct strategy *strategy)
{
	if (strategy->ending == ENDING_NOTHING_HELPS)
		return (struct estimate){ 0, 0, 0 };
	return effect_in_percent(strategy->changes[0], strategy->df, ALPHA);
}

/* Of its cost, so that more is worse. */
static struct estimate guard_change(const struct strategy *strategy, const struct cost_part *part)
{
	struct effect effect = strategy->changes[part->cost];
	double reach = strategy->df > 0 ? effect.error * t_critical(ALPHA, strategy->df) : NAN;

	if (part->share)
		return (struct estimate){ effect.value, effect.value - reach,
					  effect.value + reach };
	return effect_in_percent(effect, strategy->df, ALPHA);
}

static const char *guard_verdict(const struct strategy *strategy, const struct cost_part *part)
{
	struct estimate estimate = guard_change(strategy, part);

	if (!strategy->best || estimate.high <= strategy->margin)
		return "pass";
	return estimate.low > 0 && estimate.change > strategy->margin ? "fail" : "unknown";
}

static bool any_guard(const struct search *search, const char *verdict)
{
	for (size_t i = 0; i < search->parts.count; i++)
		if (search->parts.items[i].cost &&
		    streq(guard_verdict(&search->strategy, &search->parts.items[i]), verdict))
			return true;
	return false;
}

enum exit_status search_status(const struct search *search)
{
	const struct strategy *strategy = &search->strategy;

	if (strategy->blame_count || any_guard(search, "fail"))
		return EXIT_PROBLEM;
	if ((strategy->ending != ENDING_CONFIRMED && strategy->ending != ENDING_NOTHING_HELPS) ||
	    any_guard(search, "unknown"))
		return EXIT_UNKNOWN;
	return EXIT_WELL;
}

static struct estimate factor_change(const struct strategy *strategy, uint32_t factor)
{
	return effect_in_percent(fit_factor(&strategy->fit, factor), strategy->fit.df,
				 ALPHA / strategy->factors);
}

static void print_answer(const struct search *search, const char *names)
{
	const struct strategy *strategy = &search->strategy;

	if (strategy->ending == ENDING_CONFIRMED)
		print_wrapped("", 0, "The best mix is %s.", names);
	else if (strategy->ending == ENDING_NOTHING_HELPS)
		print_wrapped("", 0,
			      "No factor that could be taken showed a gain of %g%% or more. Keep "
			      "the baseline.",
			      strategy->least_gain);
	else if (strategy->ending == ENDING_TOO_NOISY)
		print_wrapped("", 0,
			      "No factor showed a gain, but the noise could hide one of over %g%%. "
			      "Set \"boots\" to screen each mix more often.",
			      strategy->margin);
	else if (strategy->ending == ENDING_UNCONFIRMED)
		print_wrapped("", 0,
			      "The mix %s seemed best, but fresh boots did not bear that out.",
			      names);
	else
		print_wrapped("", 0,
			      "The budget ran out before the search could end. With a larger one, "
			      "the same command goes on.%s%s%s",
			      strategy->best ? " So far the best mix is " : "", names,
			      strategy->best ? "." : "");
}

static void print_guards(const struct search *search)
{
	const struct strategy *strategy = &search->strategy;

	for (const struct cost_part *part = search->parts.items;
	     part < search->parts.items + search->parts.count; part++) {
		auto_free char *change = NULL;
		struct estimate estimate = guard_change(strategy, part);

		if (!part->cost || isnan(estimate.change))
			continue;
		change = say_estimate(&estimate);
		print_field("guard", "%s: %s; its cost changes by %s", part->metric,
			    guard_verdict(strategy, part), change);
	}
}

static void print_factors(const struct search *search)
{
	const struct strategy *strategy = &search->strategy;
	int width = (int)strlen("factor");

	for (size_t i = 0; i < search->factors.count; i++)
		width = (int)fmax(width, (double)strlen(search->factors.items[i]));
	printf("\n  %-*s  change in cost, before the confirmation\n", width, "factor");
	for (uint32_t i = 0; i < strategy->factors; i++) {
		struct estimate estimate = factor_change(strategy, i);
		auto_free char *change =
			isnan(estimate.change) ? xstrdup("not measured") : say_estimate(&estimate);
		const char *fate = strategy->best & FACTOR_BIT(i)     ? "taken"
				   : strategy->barred & FACTOR_BIT(i) ? "left out for a guard"
								      : "left out";

		printf("  %-*s  %-28s %s\n", width, search->factors.items[i], change, fate);
	}
}

void search_print_text(const struct search *search)
{
	const struct strategy *strategy = &search->strategy;
	const struct estimate estimate = goal_change(strategy);
	const char *folder = search->rounds.options.folder;
	auto_strlist struct strlist best = { 0 }, goal = { 0 };
	auto_free char *change = say_estimate(&estimate), *names = NULL, *metrics = NULL;

	mix_names(&search->factors, strategy->best, &best);
	names = xjoin(&best, " + ");
	for (size_t i = 0; i < search->parts.count; i++)
		if (!search->parts.items[i].cost)
			xadd(&goal, search->parts.items[i].metric);
	metrics = xjoin(&goal, ", ");
	print_answer(search, names);
	print_field("goal", "%s%s", metrics,
		    search->rounds.counts ? ", in counted instructions" : "");
	if (strategy->best && !isnan(estimate.change))
		print_field("change", "%s in its cost, on fresh boots", change);
	print_guards(search);
	for (size_t i = 0; i < search->prices.count; i++)
		print_field("price", "%s", search->prices.items[i]);
	for (size_t i = 0; i < strategy->blame_count; i++) {
		auto_free char *text = say_blame(&search->factors, &strategy->blames[i]);

		print_field("failed", "%s", text);
	}
	print_field("boots", "%zu in %u round%s; \"bootvet report %s\" has them all", search->boots,
		    strategy->rounds, strategy->rounds == 1 ? "" : "s", folder);
	if (strategy->ending == ENDING_CONFIRMED)
		print_field("next", "bootvet keep %s --variant best -o DIR", folder);
	print_factors(search);
}

static json_t *with_estimate(json_t *object, struct estimate estimate)
{
	json_object_update_new(object, json_of_estimate(estimate));
	return object;
}

void search_print_json(const struct search *search)
{
	const struct strategy *strategy = &search->strategy;
	json_t *factors = json_array(), *guards = json_array(), *failures = json_array();
	auto_strlist struct strlist best = { 0 };

	mix_names(&search->factors, strategy->best, &best);
	for (uint32_t i = 0; i < strategy->factors; i++)
		json_array_append_new(
			factors, with_estimate(json_pack("{ss}", "name", search->factors.items[i]),
					       factor_change(strategy, i)));
	for (const struct cost_part *part = search->parts.items;
	     part < search->parts.items + search->parts.count; part++)
		if (part->cost)
			json_array_append_new(
				guards,
				with_estimate(json_pack("{soss}", "name", json_text(part->metric),
							"verdict", guard_verdict(strategy, part)),
					      guard_change(strategy, part)));
	for (size_t i = 0; i < strategy->blame_count; i++)
		json_array_append_new(failures,
				      json_of_blame(&search->factors, &strategy->blames[i]));
	json_print(
		stdout,
		with_estimate(json_pack("{sosbsIsisosososo}", "best", json_texts(&best),
					"confirmed", strategy->ending == ENDING_CONFIRMED, "boots",
					(json_int_t)search->boots, "rounds", (int)strategy->rounds,
					"factors", factors, "guards", guards, "prices",
					json_texts(&search->prices), "factor_failures", failures),
			      goal_change(strategy)));
}
