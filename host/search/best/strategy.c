/*
 * One design screens all the factors. Those that may or may not help, or that interact, get a
 * design of their own. The winner then meets the baseline in boots that had no part in choosing it.
 */
#include "host/search/best/private.h"

#include <sys/param.h>

#define MOST_SCREENINGS 3
#define MOST_FOLLOW_UPS 2
/* A design with few mixes is repeated until it has this many boots. */
#define DESIGN_SLOTS 16
/* Counts repeat, or nearly so. */
#define EXACT_DESIGN_SLOTS 6
#define MOST_EXACT_CONFIRMATIONS 6
#define LEAST_CONFIRMATIONS 2
#define USUAL_CONFIRMATIONS 6
#define MOST_CONFIRMATIONS 24
/* An effect of so many standard errors stands out nine times in ten. */
#define CLEAR_ERRORS 3.5

/* The mix's first factor from that one on; MOST_FACTORS if there is none. */
static uint32_t next_in(uint64_t mix, uint32_t from)
{
	return mix >> from ? from + (uint32_t)__builtin_ctzll(mix >> from) : MOST_FACTORS;
}

static int play(struct strategy *strategy, const struct mix_round *round)
{
	int err = strategy->boot(strategy, round, strategy->rounds);

	strategy->rounds += !err;
	return err;
}

static void fit_cost(const struct strategy *strategy, uint32_t cost, struct factor_fit *fit)
{
	auto_free struct observation *observations = NULL;
	size_t count = 0;

	for (size_t i = 0; i < strategy->seen.count; i++) {
		const struct mix_boot *boot = &strategy->seen.items[i];

		if (!boot->failure)
			*APPEND(observations, count) =
				(struct observation){ boot->mix, boot->round, boot->slot,
						      boot->costs[cost] };
	}
	fit_free(fit);
	fit_make(fit, observations, count, strategy->least_noise);
}

static void review(struct strategy *strategy)
{
	auto_free struct mix_fate *fates = xcalloc(strategy->seen.count + 1, sizeof(*fates));

	for (size_t i = 0; i < strategy->seen.count; i++)
		fates[i] = (struct mix_fate){ strategy->seen.items[i].mix,
					      strategy->seen.items[i].failure };
	free(strategy->blames);
	strategy->blame_count = blame_factors(fates, strategy->seen.count, &strategy->blames);
	fit_cost(strategy, 0, &strategy->fit);
}

static uint32_t least_confirmations(const struct strategy *strategy)
{
	return strategy->exact ? LEAST_CONFIRMATIONS : USUAL_CONFIRMATIONS;
}

/* Boots a design of some factors, with others in all its mixes. */
static int play_design(struct strategy *strategy, enum stage stage, uint64_t varied, uint64_t held)
{
	uint64_t mixes[1 + MOST_MIXES] = { 0 }, *design = held ? mixes + 1 : mixes;
	size_t count = design_make(varied, design);
	size_t slots = strategy->exact ? EXACT_DESIGN_SLOTS : DESIGN_SLOTS;
	uint32_t boots = (uint32_t)MAX(1, slots / count);
	int err;

	for (size_t i = 0; i < count; i++)
		design[i] |= held;
	if (stage == STAGE_SCREEN && strategy->boots)
		boots = strategy->boots;
	err = play(strategy, &(struct mix_round){ stage, mixes, count + (held != 0), boots,
						  order_length(1, least_confirmations(strategy)) });
	if (!err)
		review(strategy);
	return err;
}

/* Of a pair that fails together, the one that does less for the goal goes. */
static uint64_t drop_failing(const struct strategy *strategy, uint64_t factors)
{
	for (size_t i = 0; i < strategy->blame_count; i++) {
		const struct blame *blame = &strategy->blames[i];
		uint32_t first = (uint32_t)__builtin_ctzll(blame->factors);
		uint32_t last = 63 - (uint32_t)__builtin_clzll(blame->factors);

		if (blame->traced && (factors & blame->factors) == blame->factors)
			factors &=
				~FACTOR_BIT(fit_factor(&strategy->fit, first).value >
							    fit_factor(&strategy->fit, last).value
						    ? first
						    : last);
	}
	return factors;
}

static int screen(struct strategy *strategy, uint64_t *live)
{
	uint64_t tried = 0;
	int err = 0;

	for (int i = 0; i < MOST_SCREENINGS && !err && *live && *live != tried; i++) {
		tried = *live;
		err = play_design(strategy, STAGE_SCREEN, tried, 0);
		*live = drop_failing(strategy, tried);
	}
	return err;
}

/* The factors share the chance that one which does nothing is taken. */
static bool is_worth_it(const struct strategy *strategy, struct effect effect)
{
	return -effect.value >= strategy->least_gain && effect.value < 0 &&
	       t_two_sided(-effect.value / effect.error, strategy->fit.df) / 2 <
		       ALPHA / strategy->factors;
}

static struct effect effect_in(const struct factor_fit *fit, uint64_t mix, uint32_t factor)
{
	return fit_between(fit, mix & ~FACTOR_BIT(factor), mix | FACTOR_BIT(factor));
}

/* It starts from those that help on average, and then asks what each adds to the others. */
static uint64_t choose(const struct strategy *strategy, uint64_t live)
{
	uint64_t mix = 0, before = ~UINT64_C(0);

	if (strategy->fit.df < 1)
		return 0;
	for (uint32_t factor = next_in(live, 0); factor < MOST_FACTORS;
	     factor = next_in(live, factor + 1))
		if (is_worth_it(strategy, fit_factor(&strategy->fit, factor)))
			mix |= FACTOR_BIT(factor);
	for (uint32_t pass = 0; pass < strategy->factors && mix != before; pass++) {
		before = mix;
		for (uint32_t factor = next_in(live, 0); factor < MOST_FACTORS;
		     factor = next_in(live, factor + 1))
			mix = is_worth_it(strategy, effect_in(&strategy->fit, mix, factor))
				      ? mix | FACTOR_BIT(factor)
				      : mix & ~FACTOR_BIT(factor);
	}
	return mix;
}

/* The factors that seem to help and are not sure to, and the pairs that can't be told apart. */
static uint64_t find_open(const struct strategy *strategy, uint64_t live, uint64_t chosen)
{
	const struct factor_fit *fit = &strategy->fit;
	uint64_t open = 0;

	for (uint32_t factor = next_in(live & ~chosen, 0); factor < MOST_FACTORS;
	     factor = next_in(live & ~chosen, factor + 1)) {
		struct effect effect = effect_in(fit, chosen, factor);

		if (isnan(effect.error) || -effect.value > fmax(strategy->least_gain, effect.error))
			open |= FACTOR_BIT(factor);
	}
	for (size_t i = 0; i < fit->interactions.count; i++) {
		const struct interaction *interaction = &fit->interactions.items[i];

		/* Where only this pair varies, its aliases stand still. */
		if (interaction->aliases.count &&
		    fabs(interaction->effect.value) >= strategy->least_gain)
			open |= interaction->pair;
	}
	return open & live;
}

static int follow(struct strategy *strategy, uint64_t *live)
{
	int err = 0;

	for (int i = 0; i < MOST_FOLLOW_UPS && !err; i++) {
		uint64_t chosen = choose(strategy, *live),
			 open = find_open(strategy, *live, chosen);

		if (!open)
			break;
		err = play_design(strategy, STAGE_FOLLOW, open, chosen & ~open);
		*live = drop_failing(strategy, *live);
	}
	return err;
}

static bool breaks_guard(const struct strategy *strategy, const struct factor_fit *guard,
			 uint64_t mix)
{
	struct effect effect = fit_between(guard, 0, mix);

	return effect.value > strategy->margin && guard->df > 0 &&
	       t_two_sided(effect.value / effect.error, guard->df) / 2 < ALPHA;
}

/* The factor that costs the guard most for what it gains. */
static uint64_t dearest_for(const struct strategy *strategy, const struct factor_fit *guard,
			    uint64_t mix)
{
	uint64_t dearest = mix & -mix;
	double most = 0;

	for (uint32_t factor = next_in(mix, 0); factor < MOST_FACTORS;
	     factor = next_in(mix, factor + 1)) {
		double price = effect_in(guard, mix, factor).value /
			       fabs(effect_in(&strategy->fit, mix, factor).value);

		if (price > most) {
			most = price;
			dearest = FACTOR_BIT(factor);
		}
	}
	return dearest;
}

/* Returns the largest deviation of a guard. */
static double choose_within_guards(struct strategy *strategy, uint64_t live)
{
	struct factor_fit guards[MOST_GUARDS] = { 0 };
	double deviation = 0;

	for (uint32_t i = 0; i < strategy->guards; i++) {
		fit_cost(strategy, 1 + i, &guards[i]);
		deviation = fmax(deviation, guards[i].deviation);
	}
	strategy->best = choose(strategy, live);
	for (uint32_t i = 0; i < strategy->guards;) {
		if (!breaks_guard(strategy, &guards[i++], strategy->best))
			continue;
		strategy->barred |= dearest_for(strategy, &guards[i - 1], strategy->best);
		strategy->best = choose(strategy, live & ~strategy->barred);
		i = 0;
	}
	for (uint32_t i = 0; i < strategy->guards; i++)
		fit_free(&guards[i]);
	return deviation;
}

/* It is fixed before the first of these boots, so their interval needs no correction. */
static uint32_t confirmations(const struct strategy *strategy, double guard_deviation)
{
	double gain = fit_between(&strategy->fit, 0, strategy->best).value;
	double noise =
		fmax(strategy->fit.deviation / fabs(gain), guard_deviation / strategy->margin);
	double boots = 2 * ceil(pow(CLEAR_ERRORS * noise, 2));

	return (uint32_t)fmin(fmax(boots, least_confirmations(strategy)),
			      strategy->exact ? MOST_EXACT_CONFIRMATIONS : MOST_CONFIRMATIONS);
}

static void judge_confirmation(struct strategy *strategy, size_t first)
{
	for (uint32_t cost = 0; cost <= strategy->guards; cost++) {
		auto_free struct observation *observations = NULL;
		CLEANUP(fit_free) struct factor_fit fit = { 0 };
		size_t count = 0;

		for (size_t i = first; i < strategy->seen.count; i++) {
			const struct mix_boot *boot = &strategy->seen.items[i];

			if (!boot->failure)
				*APPEND(observations, count) =
					(struct observation){ boot->mix != 0, 0, boot->slot,
							      boot->costs[cost] };
		}
		fit_make(&fit, observations, count, strategy->least_noise);
		strategy->changes[cost] = fit_factor(&fit, 0);
		strategy->df = fit.df;
	}
	strategy->ending = effect_in_percent(strategy->changes[0], strategy->df, ALPHA).high < 0
				   ? ENDING_CONFIRMED
				   : ENDING_UNCONFIRMED;
	/* A winner that fails now and then is none. */
	for (size_t i = first; i < strategy->seen.count; i++) {
		const struct mix_boot *boot = &strategy->seen.items[i];

		if (!boot->failure || !boot->mix)
			continue;
		strategy->ending = ENDING_UNCONFIRMED;
		*APPEND(strategy->blames, strategy->blame_count) =
			(struct blame){ boot->mix, false, boot->failure };
		break;
	}
}

static int confirm(struct strategy *strategy, uint32_t boots)
{
	const uint64_t mixes[] = { 0, strategy->best };
	const size_t first = strategy->seen.count;
	int err = -ETIME;

	for (; err == -ETIME && boots >= LEAST_CONFIRMATIONS; boots /= 2)
		err = play(strategy, &(struct mix_round){ STAGE_CONFIRM, mixes, 2, boots, 0 });
	if (!err)
		judge_confirmation(strategy, first);
	return err;
}

static bool may_hide_gain(const struct strategy *strategy, uint64_t live)
{
	for (uint32_t factor = next_in(live, 0); factor < MOST_FACTORS;
	     factor = next_in(live, factor + 1)) {
		struct effect effect = effect_in(&strategy->fit, 0, factor);

		if (!(effect_in_percent(effect, strategy->fit.df, ALPHA).low >=
		      -fmax(strategy->margin, strategy->least_gain)))
			return true;
	}
	return false;
}

int strategy_run(struct strategy *strategy)
{
	uint64_t live = FACTOR_BIT(strategy->factors) - 1;
	int err = screen(strategy, &live);
	double guard_deviation;

	for (size_t i = 0; i < ARRAY_SIZE(strategy->changes); i++)
		strategy->changes[i] = (struct effect){ NAN, NAN };
	if (!err)
		err = follow(strategy, &live);
	if (err && (err != -ETIME || !strategy->rounds))
		return err;
	guard_deviation = choose_within_guards(strategy, live);
	strategy->ending = err || strategy->best ? ENDING_OUT_OF_TIME : ENDING_NOTHING_HELPS;
	if (strategy->best)
		err = confirm(strategy, confirmations(strategy, guard_deviation));
	else if (!err && may_hide_gain(strategy, live & ~strategy->barred))
		strategy->ending = ENDING_TOO_NOISY;
	return err == -ETIME ? 0 : err;
}

void strategy_free(struct strategy *strategy)
{
	for (size_t i = 0; i < strategy->seen.count; i++)
		free(strategy->seen.items[i].failure);
	free(strategy->seen.items);
	free(strategy->blames);
	fit_free(&strategy->fit);
}
