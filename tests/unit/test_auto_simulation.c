/* Seeded sweeps with "boots = auto", whose truth is known. */
#include "host/search/private.h"
#include "tests/report/noise.h"
#undef fail
#include "tests/report/testing.h"

#define MOST_VARIANTS 12

/* In percent. Variant 0 is the baseline. */
struct world {
	uint32_t variants;
	double noise, margin;
	double effects[MOST_VARIANTS];
};

struct played {
	struct {
		uint32_t variant, round, slot;
		double value;
	} boots[MOST_VARIANTS * 200];
	size_t count;
	uint32_t rounds;
};

/* Means over the sweeps. The first three are in percent. */
struct rates {
	double any_false, found, covered, slots;
};

static struct range_cache ranges;
static const char *const names[MOST_VARIANTS] = { "a", "b", "c", "d", "e", "f",
						  "g", "h", "i", "j", "k", "l" };

/* Each round finds the machine at a speed of its own. */
static void play(const struct world *world, const struct standing *standings, uint32_t boots,
		 struct played *played, struct noise *noise)
{
	const double level = 100 + noise_next(noise);
	uint32_t others[MOST_VARIANTS], count = 0, order[MOST_VARIANTS * 100];

	for (uint32_t i = 1; i < world->variants; i++)
		if (standings[i].chosen)
			others[count++] = i;
	order_fill(0, others, count, boots, order);
	for (uint32_t slot = 0; slot < order_length(count, boots); slot++, played->count++) {
		played->boots[played->count].variant = order[slot];
		played->boots[played->count].round = played->rounds;
		played->boots[played->count].slot = slot + 1;
		played->boots[played->count].value = level * (100 + world->effects[order[slot]] +
							      world->noise * noise_next(noise));
	}
	played->rounds++;
}

static void compare(const struct world *world, const struct played *played, uint32_t looks,
		    struct comparison *comparison)
{
	struct study study = { .title = xstrdup("s"),
			       .in_order = true,
			       .margin = world->margin,
			       .drift_limit = DEFAULT_DRIFT_LIMIT,
			       .extra_looks = looks - 1 };
	bool is_new;
	struct metric *metric = study_metric(&study, "load", &is_new);

	for (uint32_t i = 0; i < world->variants; i++)
		study_variant(&study, names[i]);
	for (uint32_t i = 0; i < played->rounds; i++)
		xadd(&study.sweeps, "round");
	for (size_t i = 0; i < played->count; i++) {
		struct study_boot boot = { played->boots[i].variant, played->boots[i].round,
					   .slot = played->boots[i].slot };

		metric_add_run(metric, (struct run){ played->boots[i].value,
						     .boot = study_add_boot(&study, boot) });
	}
	comparison_make(comparison, &study, &ranges);
}

/* The last variant is the one that is hard to find. */
static void score(const struct world *world, const struct comparison *comparison,
		  struct rates *rates)
{
	bool any_false = false, covered = true;

	for (uint32_t i = 1; i < world->variants; i++) {
		const struct pair *pair = &comparison->analyses[0].groups[i].versus.pair;
		const double truth = world->effects[i];

		any_false |= (pair->verdict == VERDICT_SLOWER && truth <= 0) ||
			     (pair->verdict == VERDICT_FASTER && truth >= 0) ||
			     (pair->verdict == VERDICT_SAME && fabs(truth) > world->margin);
		covered &= pair->estimate.low <= truth && truth <= pair->estimate.high;
		rates->found += i == world->variants - 1 && pair->verdict == VERDICT_SLOWER;
	}
	rates->any_false += any_false;
	rates->covered += covered;
}

/* With "fixed", that many boots in one round. Otherwise the report allows for so many looks. */
static struct rates simulate(const struct world *world, uint32_t fixed, uint32_t looks,
			     unsigned int sweeps)
{
	auto_free struct played *played = xcalloc(1, sizeof(*played));
	struct rates rates = { 0, 0, 0, 0 };

	for (unsigned int seed = 0; seed < sweeps; seed++) {
		struct standing standings[MOST_VARIANTS];
		struct noise noise = noise_from(seed * 7919 + 1);

		played->count = played->rounds = 0;
		for (uint32_t i = 0; i < world->variants; i++)
			standings[i] = (struct standing){ names[i], .chosen = true };
		for (uint32_t boots = fixed ? fixed : FIRST_BOOTS; boots;) {
			struct comparison comparison;

			play(world, standings, boots, played, &noise);
			for (uint32_t i = 0; i < world->variants; i++) {
				standings[i].boots += standings[i].chosen ? boots : 0;
				standings[i].rounds += standings[i].chosen;
			}
			compare(world, played, looks, &comparison);
			boots = fixed ? 0
				      : settle_next(&comparison, FIRST_BOOTS, standings,
						    world->variants);
			if (!boots)
				score(world, &comparison, &rates);
			comparison_free(&comparison);
		}
		rates.slots += (double)played->count;
	}
	rates = (struct rates){ 100 * rates.any_false / sweeps, 100 * rates.found / sweeps,
				100 * rates.covered / sweeps, rates.slots / sweeps };
	print_message("# %u variants, %u fixed boots, %u looks: %.1f%% false, %.1f%% found, %.1f%% "
		      "covered, %.0f slots\n",
		      world->variants, fixed, looks, rates.any_false, rates.found, rates.covered,
		      rates.slots);
	return rates;
}

/* With so narrow a margin, equal variants use up all their looks. */
static void looking_again_gives_no_more_false_verdicts(void **state)
{
	const struct world pair = { 2, 1, 0.01, { 0 } }, four = { 4, 1, 0.01, { 0 } };
	struct rates rates = simulate(&pair, 0, MOST_LOOKS, 1000);

	(void)state;
	assert_between(rates.any_false, 0, 5);
	assert_between(rates.covered, 95, 100);
	assert_between(simulate(&four, 0, MOST_LOOKS, 300).any_false, 0, 5);
	assert_between(simulate(&pair, 0, 1, 500).any_false, 10, 100);
}

static void a_change_just_past_the_margin_is_seldom_called_the_same(void **state)
{
	(void)state;
	assert_between(
		simulate(&(struct world){ 2, 1, 1, { 0, 1.001 } }, 0, MOST_LOOKS, 500).any_false, 0,
		5);
}

static void it_needs_half_the_boots_of_a_fixed_plan(void **state)
{
	const struct world world = { 12, 1, 1, { 0, -12, -10, -8, 6, 7, 8, 10, 12, 15, 0, 1 } };
	const struct rates automatic = simulate(&world, 0, MOST_LOOKS, 200);
	const uint32_t twice =
		(uint32_t)ceil(2 * automatic.slots / (double)(order_length(11, 1) - 1));

	(void)state;
	assert_between(automatic.found, 95, 100);
	assert_between(simulate(&world, twice, 1, 200).found, 0, automatic.found);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(looking_again_gives_no_more_false_verdicts),
		cmocka_unit_test(a_change_just_past_the_margin_is_seldom_called_the_same),
		cmocka_unit_test(it_needs_half_the_boots_of_a_fixed_plan),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	range_cache_free(&ranges);
	return failed;
}
