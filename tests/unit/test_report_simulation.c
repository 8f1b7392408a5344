/* Thousands of seeded sweeps whose truth is known, against what the report promises of them. */
#include "host/report/report.h"
#include "tests/report/noise.h"
#include "tests/report/testing.h"

#define SWEEPS 2000
#define RUNS 2
#define RUN_NOISE 0.5
/* In percent: three standard errors of a rate of 5% in that many sweeps. */
#define LUCK 1.5

/* Noise, drift and the effect are in percent. */
struct design {
	uint32_t variants, boots, metrics;
	double boot_noise, drift;
	double effect;	   /* of the last variant */
	bool two_sweeps;   /* the last variant runs in a second one, where all takes 10% longer */
	bool shared_noise; /* a boot's luck is the same in all its metrics */
};

/* In percent of the sweeps, of the first metric's last pair unless they say "any". */
struct rates {
	double any_false, covered, all_covered, anchored_covered, robust_covered, overall_covered;
	double found, settled, same, drifted, doubted;
	double detectable, width; /* means */
};

static struct range_cache ranges;

static void add_boot(struct study *study, const struct design *design, struct study_boot boot,
		     double level, struct noise *noise)
{
	uint32_t index = study_add_boot(study, boot);
	double luck = noise_next(noise);

	if (boot.variant == design->variants - 1)
		level *= 1 + design->effect / 100;
	for (uint32_t i = 0; i < study->metric_count; i++) {
		if (!design->shared_noise)
			luck = noise_next(noise);
		for (int run = 0; run < RUNS; run++)
			metric_add_run(
				&study->metrics[i],
				(struct run){ .boot = index,
					      .value = level * (100 + design->boot_noise * luck +
								RUN_NOISE * noise_next(noise)) });
	}
}

/* Rounds of the baseline and then so many others in turns, and the baseline at the end. */
static void add_sweep(struct study *study, const struct design *design, uint32_t first,
		      uint32_t others, struct noise *noise)
{
	uint32_t slots = (others + 1) * design->boots + 1, sweep = (uint32_t)study->sweeps.count;

	assert_int_equal(strlist_add(&study->sweeps, "sweep"), 0);
	for (uint32_t i = 0; i < slots; i++) {
		uint32_t round = i / (others + 1), place = i % (others + 1);
		struct study_boot boot = { place ? first + (place + round) % others : 0, sweep,
					   i + 1 };

		add_boot(study, design, boot,
			 (1 + 0.1 * sweep) * (1 + design->drift / 100 * i / (slots - 1)), noise);
	}
}

static struct study make_study(const struct design *design, struct noise *noise)
{
	struct study study = { .in_order = true,
			       .margin = DEFAULT_MARGIN,
			       .drift_limit = DEFAULT_DRIFT_LIMIT };
	char name[16];
	bool is_new;

	for (uint32_t i = 0; i < design->variants || i < design->metrics; i++) {
		snprintf(name, sizeof(name), "%u", i);
		if (i < design->variants)
			study_variant(&study, name);
		if (i < design->metrics)
			study_metric(&study, name, &is_new);
	}
	add_sweep(&study, design, 1, design->variants - 1 - design->two_sweeps, noise);
	if (design->two_sweeps)
		add_sweep(&study, design, design->variants - 1, 1, noise);
	return study;
}

static bool covers(const struct estimate *estimate, double truth)
{
	return estimate->low <= truth && truth <= estimate->high;
}

static bool has_false_verdict(const struct analysis *analysis, const struct design *design)
{
	for (uint32_t b = 1; b < design->variants - (design->effect != 0); b++) {
		for (uint32_t a = 0; a < b; a++) {
			enum verdict verdict = pair_compare(analysis, a, b).verdict;

			if (verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER)
				return true;
		}
	}
	return false;
}

static bool covers_all(const struct analysis *analysis, const struct design *design)
{
	for (uint32_t b = 1; b < design->variants; b++) {
		for (uint32_t a = 0; a < b; a++) {
			struct pair pair = pair_compare(analysis, a, b);

			if (!covers(&pair.estimate, b == design->variants - 1 ? design->effect : 0))
				return false;
		}
	}
	return true;
}

static void count(const struct comparison *comparison, const struct design *design,
		  struct rates *rates)
{
	const struct analysis *first = &comparison->analyses[0];
	const struct versus *versus = &first->groups[design->variants - 1].versus;
	struct pair last = pair_compare(first, design->variants - 2, design->variants - 1);
	bool any = comparison->overall && has_false_verdict(comparison->overall, design);
	const double share = 100.0 / SWEEPS;

	for (uint32_t i = 0; i < design->metrics && !any; i++)
		any = has_false_verdict(&comparison->analyses[i], design);
	rates->any_false += share * any;
	rates->covered += share * covers(&versus->pair.estimate, design->effect);
	rates->all_covered += share * covers_all(first, design);
	rates->anchored_covered += share * covers(&versus->anchored, design->effect);
	rates->robust_covered += share * covers(&versus->robust, design->effect);
	if (comparison->overall)
		rates->overall_covered += share * covers_all(comparison->overall, design);
	rates->found += share * (versus->pair.verdict == VERDICT_SLOWER);
	rates->same += share * (versus->pair.verdict == VERDICT_SAME);
	rates->settled += share * (versus->pair.verdict != VERDICT_INCONCLUSIVE);
	rates->drifted += share * first->drift.past_limit;
	rates->doubted += share * analysis_doubtful(first);
	rates->detectable += versus->detectable / SWEEPS;
	rates->width += (last.estimate.high - last.estimate.low) / SWEEPS;
}

static struct rates simulate(struct design design)
{
	static unsigned int seed;
	struct noise noise = noise_from(++seed);
	struct rates rates = { 0 };

	for (int i = 0; i < SWEEPS; i++) {
		struct study study = make_study(&design, &noise);
		struct comparison comparison;

		comparison_make(&comparison, &study, &ranges);
		count(&comparison, &design, &rates);
		comparison_free(&comparison);
	}
	printf("# %u variants, %u boots, %u metrics, boot noise %g, drift %g, effect %.2f%s: false "
	       "%.1f, covered %.1f (all pairs %.1f, anchored %.1f, robust %.1f, overall %.1f), "
	       "found "
	       "%.1f, same %.1f, drifted %.1f, doubted %.1f\n",
	       design.variants, design.boots, design.metrics, design.boot_noise, design.drift,
	       design.effect, design.two_sweeps ? ", two sweeps" : "", rates.any_false,
	       rates.covered, rates.all_covered, rates.anchored_covered, rates.robust_covered,
	       rates.overall_covered, rates.found, rates.same, rates.drifted, rates.doubted);
	return rates;
}

static void identical_variants_at_any_boot_noise(void **state)
{
	static const double ratios[] = { 0, 0.5, 1, 2 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(ratios); i++) {
		for (uint32_t variants = 2; variants <= 5; variants += 3) {
			struct rates rates =
				simulate((struct design){ .variants = variants,
							  .boots = 6,
							  .metrics = 1,
							  .boot_noise = ratios[i] * RUN_NOISE });

			assert_between(rates.any_false, 5 - LUCK, 5 + LUCK);
			assert_between(rates.drifted, 0, 2.5);
			assert_between(rates.doubted, 0, 5);
		}
	}
}

static void many_variants_with_few_boots(void **state)
{
	struct rates rates = simulate((struct design){ .variants = 30, .boots = 4, .metrics = 1 });

	(void)state;
	assert_between(rates.any_false, 5 - LUCK, 5 + LUCK);
	assert_between(rates.doubted, 0, 5);
}

static void identical_variants_with_drift(void **state)
{
	struct design design = { .variants = 3, .boots = 6, .metrics = 1, .boot_noise = 0.25 };
	struct rates rates;

	(void)state;
	design.drift = 1;
	rates = simulate(design);
	assert_between(rates.any_false, 0, 5 + LUCK);
	assert_between(rates.drifted, 0, 5);
	design.drift = 10;
	rates = simulate(design);
	assert_between(rates.any_false, 0, 0);
	assert_between(rates.drifted, 99, 101);
}

static void identical_variants_with_40_metrics(void **state)
{
	struct design design = { .variants = 3, .boots = 6, .metrics = 40, .boot_noise = 0.5 };

	(void)state;
	assert_between(simulate(design).any_false, 5 - LUCK, 5 + LUCK);
	design.shared_noise = true;
	design.drift = 1;
	assert_between(simulate(design).any_false, 0, 5 + LUCK);
}

static void intervals_cover_the_truth(void **state)
{
	struct design design = { .variants = 2,
				 .boots = 6,
				 .metrics = 5,
				 .boot_noise = 1,
				 .effect = 3,
				 .shared_noise = true };
	struct rates rates = simulate(design);

	(void)state;
	assert_near(rates.covered, 95, LUCK);
	assert_near(rates.anchored_covered, 95, LUCK);
	assert_near(rates.robust_covered, 95, LUCK);
	assert_near(rates.overall_covered, 95, LUCK);
	design.variants = 5;
	assert_near(simulate(design).all_covered, 95, LUCK);
	design.variants = 2;
	design.drift = 4;
	assert_near(simulate(design).anchored_covered, 95, LUCK);
}

static void two_sweeps_give_wider_intervals_that_cover(void **state)
{
	struct design design = {
		.variants = 3, .boots = 6, .metrics = 1, .boot_noise = 1, .effect = 3
	};
	struct rates together = simulate(design), apart;

	(void)state;
	design.two_sweeps = true;
	apart = simulate(design);
	assert_near(apart.all_covered, 95, LUCK);
	assert_between(apart.width / together.width, 1.25, 1.45);
}

static void the_detectable_effect_is_found_4_times_in_5(void **state)
{
	struct design designs[] = {
		{ .variants = 2, .boots = 6, .metrics = 1, .boot_noise = 0.5 },
		{ .variants = 3, .boots = 3, .metrics = 5, .boot_noise = 1 },
		{ .variants = 5, .boots = 10, .metrics = 5, .boot_noise = 0 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(designs); i++) {
		designs[i].effect = simulate(designs[i]).detectable;
		assert_near(simulate(designs[i]).found, 80, 4);
	}
}

static void a_change_at_the_margin_is_seldom_the_same(void **state)
{
	struct design design = {
		.variants = 2, .boots = 6, .metrics = 1, .effect = DEFAULT_MARGIN
	};

	(void)state;
	assert_between(simulate(design).same, 0, 5);
	design.effect = 0;
	assert_between(simulate(design).same, 90, 100);
}

/* Takes an open case's change and noise for the truth, and runs the boots that it asked for. */
static void the_boots_asked_for_settle_the_case(void **state)
{
	struct design design = {
		.variants = 3, .boots = 6, .metrics = 1, .boot_noise = 2, .effect = 1.5
	};
	struct noise noise = noise_from(1000);
	int cases = 0;

	(void)state;
	while (cases < 3) {
		struct study study = make_study(&design, &noise);
		struct design larger = design;
		struct comparison comparison;
		const struct analysis *analysis;
		const struct versus *versus;

		comparison_make(&comparison, &study, &ranges);
		analysis = &comparison.analyses[0];
		versus = &analysis->groups[2].versus;
		if (versus->more_boots < 60 && versus->pair.estimate.change > 1) {
			larger.boots += (uint32_t)versus->more_boots;
			larger.effect = versus->pair.estimate.change;
			larger.boot_noise = sqrt(analysis->variance - RUN_NOISE * RUN_NOISE / RUNS);
			assert_near(simulate(larger).settled, 80, 7);
			cases++;
		}
		comparison_free(&comparison);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(identical_variants_at_any_boot_noise),
		cmocka_unit_test(many_variants_with_few_boots),
		cmocka_unit_test(identical_variants_with_drift),
		cmocka_unit_test(identical_variants_with_40_metrics),
		cmocka_unit_test(intervals_cover_the_truth),
		cmocka_unit_test(two_sweeps_give_wider_intervals_that_cover),
		cmocka_unit_test(the_detectable_effect_is_found_4_times_in_5),
		cmocka_unit_test(a_change_at_the_margin_is_seldom_the_same),
		cmocka_unit_test(the_boots_asked_for_settle_the_case),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	range_cache_free(&ranges);
	return failed;
}
