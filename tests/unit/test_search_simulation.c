/* Seeded searches whose truth is known. */
#include "host/search/best/private.h"
#include "tests/report/noise.h"
#undef fail
#include "tests/report/testing.h"

#define FACTORS 15
#define NOISE 0.3
#define LARGEST_EFFECT 1.4
#define SEARCHES 400

/* In percent of the cost. */
struct world {
	struct strategy strategy;
	struct noise noise;
	double effects[FACTORS], guarded[FACTORS];
	uint64_t pair; /* that has this on top */
	double interaction;
	uint64_t fatal[2]; /* a mix with all of one of these fails */
	double deviation, drift;
	size_t slots, budget;
};

static double sum_of(const double *effects, uint64_t mix)
{
	double sum = 0;

	for (uint32_t i = 0; i < FACTORS; i++)
		sum += mix & FACTOR_BIT(i) ? effects[i] : 0;
	return sum;
}

static double cost_of(const struct world *world, uint64_t mix)
{
	return sum_of(world->effects, mix) +
	       ((mix & world->pair) == world->pair ? world->interaction : 0);
}

static int boot(struct strategy *strategy, const struct mix_round *round, uint32_t number)
{
	struct world *world = (struct world *)strategy;
	const size_t slots = order_length(round->count - 1, round->boots);
	auto_free uint32_t *order = xcalloc(slots, sizeof(*order));
	const double level = noise_next(&world->noise);
	uint32_t others[MOST_MIXES];

	if (world->budget && number && world->slots + slots + round->reserve > world->budget)
		return -ETIME;
	for (uint32_t i = 1; i < round->count; i++)
		others[i - 1] = i;
	order_fill(0, others, round->count - 1, round->boots, order);
	for (uint32_t slot = 0; slot < slots; slot++) {
		struct mix_boot one = { round->mixes[order[slot]], number, .slot = slot + 1 };

		one.costs[0] = level + world->drift * slot + cost_of(world, one.mix) +
			       world->deviation * noise_next(&world->noise);
		one.costs[1] = sum_of(world->guarded, one.mix) +
			       world->deviation * noise_next(&world->noise);
		for (size_t i = 0; i < ARRAY_SIZE(world->fatal) && !one.failure; i++)
			if (world->fatal[i] && (one.mix & world->fatal[i]) == world->fatal[i])
				one.failure = xstrdup("it died");
		array_add(&strategy->seen, one);
	}
	world->slots += slots;
	return 0;
}

static struct world world_of(uint32_t factors, unsigned int seed)
{
	return (struct world){ { .factors = factors,
				 .least_gain = 0.1,
				 .margin = 1,
				 .least_noise = 1e-4,
				 .boot = boot },
			       noise_from(seed * 7919 + 1),
			       .deviation = NOISE };
}

/* Returns the best possible gain. Each factor helps with that chance, and else does harm. */
static double draw_effects(struct world *world, double helpful)
{
	double best = 0;

	for (uint32_t i = 0; i < FACTORS; i++) {
		double size = LARGEST_EFFECT * erand48(world->noise.state);

		world->effects[i] = erand48(world->noise.state) < helpful ? -size : size;
		best += fmin(world->effects[i], 0);
	}
	return best;
}

/* A sweep with a variant for each factor, which takes those that pass the same test. */
static double share_one_at_a_time(uint32_t boots, double helpful)
{
	const double anchors = (double)(order_length(FACTORS, boots) - (size_t)FACTORS * boots);
	const double reach = t_critical(2 * ALPHA / FACTORS, FACTORS * (boots - 1) + anchors - 1) *
			     NOISE * sqrt(1.0 / boots + 1 / anchors);
	double best = 0, got = 0;

	for (unsigned int seed = 0; seed < SEARCHES; seed++) {
		struct world world = world_of(FACTORS, seed);
		double base;

		best += draw_effects(&world, helpful);
		base = NOISE * noise_next(&world.noise) / sqrt(anchors);
		for (uint32_t i = 0; i < FACTORS; i++)
			if (world.effects[i] + NOISE * noise_next(&world.noise) / sqrt(boots) -
				    base <
			    -fmax(reach, 0.1))
				got += world.effects[i];
	}
	return 100 * got / best;
}

static void check_searches(double helpful, double drift)
{
	double best = 0, got = 0, slots = 0, covered = 0, quoted = 0, share, other_slots;
	uint32_t boots = 1;

	for (unsigned int seed = 0; seed < SEARCHES; seed++) {
		struct world world = world_of(FACTORS, seed);
		struct estimate estimate;
		double truth;

		best += draw_effects(&world, helpful);
		world.drift = drift;
		assert_int_equal(strategy_run(&world.strategy), 0);
		got += cost_of(&world, world.strategy.best);
		truth = 100 * expm1(cost_of(&world, world.strategy.best) / 100);
		estimate = effect_in_percent(world.strategy.changes[0], world.strategy.df, ALPHA);
		quoted += world.strategy.best != 0;
		covered += estimate.low <= truth && truth <= estimate.high;
		slots += (double)world.slots / SEARCHES;
		strategy_free(&world.strategy);
	}
	share = 100 * got / best;
	while (share_one_at_a_time(boots, helpful) < share)
		boots++;
	other_slots = (double)(order_length(FACTORS, boots) + order_length(1, 6));
	print_message(
		"# %.1f%% of the gain in %.0f slots, against %.0f one at a time; %.1f%% covered\n",
		share, slots, other_slots, 100 * covered / quoted);
	assert_between(share, 90, 100);
	assert_between(slots, 0, other_slots / 3);
	/* Within three standard errors of 95. */
	assert_between(100 * covered / quoted, 91.7, 98.3);
}

static void it_gets_most_of_the_gain_with_a_third_of_the_boots(void **state)
{
	(void)state;
	check_searches(0.5, 0);
	check_searches(1, 0);
	check_searches(0.5, 0.03);
}

static void factors_that_do_nothing_are_seldom_confirmed(void **state)
{
	double confirmed = 0;

	(void)state;
	for (unsigned int seed = 0; seed < SEARCHES; seed++) {
		struct world world = world_of(6, seed);

		assert_int_equal(strategy_run(&world.strategy), 0);
		confirmed += world.strategy.ending == ENDING_CONFIRMED;
		strategy_free(&world.strategy);
	}
	assert_between(100 * confirmed / SEARCHES, 0, 2);
}

static struct world quiet_world(void)
{
	struct world world = world_of(8, 1);

	world.deviation = 0.02;
	world.effects[1] = -3;
	world.effects[4] = -2;
	world.effects[6] = -1;
	return world;
}

static void expect_best(struct world *world, uint64_t best, enum ending ending)
{
	assert_int_equal(strategy_run(&world->strategy), 0);
	assert_int_equal(world->strategy.best, best);
	assert_int_equal(world->strategy.ending, ending);
}

static void of_two_factors_that_clash_the_better_is_taken(void **state)
{
	struct world world = quiet_world();

	(void)state;
	world.pair = 0x12;
	world.interaction = 2.5;
	expect_best(&world, 0x42, ENDING_CONFIRMED);
	assert_int_equal(world.strategy.fit.interactions.items[0].pair, 0x12);
	assert_near(world.strategy.fit.interactions.items[0].effect.value, 2.5, 0.1);
	strategy_free(&world.strategy);
}

static void failures_are_traced_to_a_factor_or_a_pair(void **state)
{
	struct world world = quiet_world();

	(void)state;
	world.fatal[0] = 0x08;
	world.fatal[1] = 0x42;
	expect_best(&world, 0x12, ENDING_CONFIRMED);
	assert_int_equal(world.strategy.blame_count, 2);
	assert_int_equal(world.strategy.blames[0].factors, 0x08);
	assert_int_equal(world.strategy.blames[1].factors, 0x42);
	strategy_free(&world.strategy);
}

static void a_guard_bars_the_factor_that_breaks_it(void **state)
{
	struct world world = quiet_world();

	(void)state;
	world.strategy.guards = 1;
	world.guarded[1] = 0.5;
	world.guarded[4] = 3;
	expect_best(&world, 0x42, ENDING_CONFIRMED);
	assert_int_equal(world.strategy.barred, 0x10);
	strategy_free(&world.strategy);
}

static void without_time_to_confirm_no_gain_is_quoted(void **state)
{
	struct world world = quiet_world();

	(void)state;
	world.budget = 20;
	expect_best(&world, 0x52, ENDING_OUT_OF_TIME);
	assert_true(isnan(world.strategy.changes[0].value));
	strategy_free(&world.strategy);
}

static void the_baseline_wins_only_if_noise_hides_no_gain(void **state)
{
	struct world quiet = world_of(8, 1), noisy = world_of(8, 1);

	(void)state;
	noisy.deviation = 10;
	expect_best(&quiet, 0, ENDING_NOTHING_HELPS);
	expect_best(&noisy, 0, ENDING_TOO_NOISY);
	strategy_free(&quiet.strategy);
	strategy_free(&noisy.strategy);
}

/* Factors 0 and 1 always come together, so only their sum is known. */
static void factors_that_the_boots_mix_up_get_no_effect(void **state)
{
	const struct observation boots[] = {
		{ 0, 0, 1, 0 }, { 3, 0, 2, 5 }, { 4, 0, 3, 1 }, { 7, 0, 4, 6 }, { 0, 0, 5, 0 }
	};
	struct factor_fit fit;

	(void)state;
	fit_make(&fit, boots, ARRAY_SIZE(boots), 0.01);
	assert_true(isnan(fit_factor(&fit, 0).value) && isnan(fit_factor(&fit, 1).value));
	assert_near(fit_factor(&fit, 2).value, 1, 1e-9);
	fit_free(&fit);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(it_gets_most_of_the_gain_with_a_third_of_the_boots),
		cmocka_unit_test(factors_that_do_nothing_are_seldom_confirmed),
		cmocka_unit_test(of_two_factors_that_clash_the_better_is_taken),
		cmocka_unit_test(failures_are_traced_to_a_factor_or_a_pair),
		cmocka_unit_test(a_guard_bars_the_factor_that_breaks_it),
		cmocka_unit_test(without_time_to_confirm_no_gain_is_quoted),
		cmocka_unit_test(the_baseline_wins_only_if_noise_hides_no_gain),
		cmocka_unit_test(factors_that_the_boots_mix_up_get_no_effect),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
