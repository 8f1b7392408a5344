/* Thousands of seeded sweeps whose truth is known, against what the report promises of them. */
#include "host/bundle/private.h"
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
	uint32_t counters; /* further metrics, which are no loads */
	double boot_noise, drift;
	double effect;	   /* of the last variant */
	double noisy;	   /* variant 1, or the baseline, has this noise in place of the others' */
	double outlier;	   /* one boot of the baseline or the last variant is off by this */
	double step;	   /* everything is slower by this, from a slot in the middle third on */
	double wander;	   /* the machine's speed takes a random step of this size in each slot */
	double hump;	   /* half of all boots are slower by this */
	double missing;	   /* the share of slots that leave nothing, after the first two rounds */
	bool two_sweeps;   /* the last variant runs in a second one, where all takes 10% longer */
	bool shared_noise; /* a boot's luck is the same in all its metrics */
	bool exact_runs;   /* all noise is the boot's */
	bool heavy_tails;  /* Student's t with 3 degrees of freedom */
	bool noisy_baseline, counted;
};

/* In percent of the sweeps, of the first metric's last pair unless they say "any". */
struct rates {
	double any_false, covered, all_covered, anchored_covered, robust_covered, overall_covered;
	double false_on_baseline, found, settled, same, drifted, doubted;
	double detectable, width; /* means */
};

static struct range_cache ranges;

static double luck_of(const struct design *design, uint32_t variant, struct noise *noise)
{
	double luck = noise_next(noise), squares = 0;

	for (int i = 0; design->heavy_tails && i < 3; i++)
		squares += pow(noise_next(noise), 2) / 3;
	if (design->heavy_tails)
		luck /= sqrt(squares);
	luck *= design->noisy > 0 && variant == !design->noisy_baseline ? design->noisy
									: design->boot_noise;
	return luck + (design->hump > 0 && erand48(noise->state) < 0.5 ? design->hump : 0);
}

static void add_boot(struct study *study, const struct design *design, struct study_boot boot,
		     double level, struct noise *noise)
{
	uint32_t index = study_add_boot(study, boot);
	double luck = luck_of(design, boot.variant, noise);
	double run_noise = design->exact_runs ? 0 : RUN_NOISE;

	if (boot.variant == design->variants - 1)
		level *= 1 + design->effect / 100;
	for (uint32_t i = 0; i < study->metric_count; i++) {
		if (!design->shared_noise)
			luck = luck_of(design, boot.variant, noise);
		for (int run = 0; run < RUNS; run++)
			metric_add_run(
				&study->metrics[i],
				(struct run){ .boot = index,
					      .value = level * (100 + luck +
								run_noise * noise_next(noise)) });
	}
}

/* In the order of a real plan. */
static void add_sweep(struct study *study, const struct design *design, uint32_t first,
		      uint32_t others, struct noise *noise)
{
	const size_t slots = order_length(others, design->boots);
	const uint32_t sweep = (uint32_t)study->sweeps.count;
	const double step_at = (1 + erand48(noise->state)) * (double)slots / 3;
	auto_free uint32_t *order = xcalloc(slots, sizeof(*order));
	uint32_t names[PLAN_MAX_VARIANTS];
	double wandered = 1;
	size_t odd;

	assert_int_equal(strlist_add(&study->sweeps, "sweep"), 0);
	for (uint32_t i = 0; i < others; i++)
		names[i] = first + i;
	order_fill(0, names, others, design->boots, order);
	do
		odd = (size_t)nrand48(noise->state) % slots;
	while (order[odd] && order[odd] != first + others - 1);
	for (uint32_t i = 0; i < slots; i++) {
		double level =
			(1 + 0.1 * sweep) * (1 + design->drift / 100 * i / (double)(slots - 1));

		wandered *= 1 + design->wander / 100 * noise_next(noise);
		if (i > step_at)
			level *= 1 + design->step / 100;
		if (i == odd)
			level *= 1 + copysign(design->outlier, noise_next(noise)) / 100;
		if (i <= 2 * others + 2 || erand48(noise->state) >= design->missing)
			add_boot(study, design,
				 (struct study_boot){ order[i], sweep, .slot = i + 1 },
				 level * wandered, noise);
	}
}

static struct study make_study(const struct design *design, struct noise *noise)
{
	struct study study = { .in_order = true,
			       .margin = DEFAULT_MARGIN,
			       .drift_limit = DEFAULT_DRIFT_LIMIT };
	char name[32];
	bool is_new;

	for (uint32_t i = 0; i < design->variants || i < design->metrics; i++) {
		snprintf(name, sizeof(name), "%u", i);
		if (i < design->variants)
			study_variant(&study, name);
		if (i < design->metrics)
			study_metric(&study, name, &is_new);
	}
	for (uint32_t i = 0; i < design->counters; i++) {
		snprintf(name, sizeof(name), "counter %u", i);
		study_metric(&study, name, &is_new)->role = ROLE_COUNTER;
	}
	study.counted = study.emulated = design->counted;
	for (uint32_t i = 0; i < design->metrics; i++)
		study.metrics[i].counted = design->counted;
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

/* All pairs of many variants take long. */
static int sweeps_of(const struct design *design)
{
	return design->variants > 5 || design->metrics + design->counters > 10 ? SWEEPS / 2
									       : SWEEPS;
}

static void count(const struct comparison *comparison, const struct design *design,
		  struct rates *rates)
{
	const struct analysis *first = &comparison->analyses[0];
	const struct versus *versus = &first->groups[design->variants - 1].versus;
	struct pair last = pair_compare(first, design->variants - 2, design->variants - 1);
	bool any = comparison->overall && has_false_verdict(comparison->overall, design);
	const double share = 100.0 / sweeps_of(design);
	bool on_baseline = false;

	for (uint32_t i = 0; i < design->metrics && !any; i++)
		any = has_false_verdict(&comparison->analyses[i], design);
	for (uint32_t i = 1; i < design->variants - (design->effect != 0); i++)
		on_baseline |= first->groups[i].versus.pair.verdict == VERDICT_FASTER ||
			       first->groups[i].versus.pair.verdict == VERDICT_SLOWER;
	rates->false_on_baseline += share * on_baseline;
	rates->any_false += share * any;
	rates->covered += share * covers(&versus->pair.estimate, design->effect);
	if (design->effect != 0 && !design->exact_runs)
		rates->all_covered += share * covers_all(first, design);
	rates->anchored_covered += share * covers(&versus->anchored, design->effect);
	rates->robust_covered += share * covers(&versus->robust, design->effect);
	if (comparison->overall && design->effect != 0)
		rates->overall_covered += share * covers_all(comparison->overall, design);
	rates->found += share * (versus->pair.verdict ==
				 (design->effect < 0 ? VERDICT_FASTER : VERDICT_SLOWER));
	rates->same += share * (versus->pair.verdict == VERDICT_SAME);
	rates->settled += share * (versus->pair.verdict != VERDICT_INCONCLUSIVE);
	rates->drifted += share * first->drift.past_limit;
	rates->doubted += share * analysis_doubtful(first);
	rates->detectable += versus->detectable * share / 100;
	rates->width += (last.estimate.high - last.estimate.low) * share / 100;
}

static struct rates simulate(struct design design)
{
	static unsigned int seed;
	struct noise noise = noise_from(++seed);
	struct rates rates = { 0 };

	for (int i = 0; i < sweeps_of(&design); i++) {
		struct study study = make_study(&design, &noise);
		struct comparison comparison;

		comparison_make(&comparison, &study, &ranges);
		count(&comparison, &design, &rates);
		comparison_free(&comparison);
	}
	printf("# %u variants, %u boots, %u metrics, boot noise %g, drift %g, effect %.2f%s: false "
	       "%.1f (%.1f on the baseline), covered %.1f (all pairs %.1f, anchored %.1f, robust "
	       "%.1f, overall %.1f), found %.1f, same %.1f, drifted %.1f, doubted %.1f\n",
	       design.variants, design.boots, design.metrics, design.boot_noise, design.drift,
	       design.effect, design.two_sweeps ? ", two sweeps" : "", rates.any_false,
	       rates.false_on_baseline, rates.covered, rates.all_covered, rates.anchored_covered,
	       rates.robust_covered, rates.overall_covered, rates.found, rates.same, rates.drifted,
	       rates.doubted);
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
	assert_between(rates.any_false, 1, 5 + LUCK);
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
	assert_between(rates.any_false, 0, 1);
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
	assert_between(apart.width / together.width, 1.1, 1.45);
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

/* Six boots of one load, with no noise but the boots'. */
#define NIGHT(...) \
	simulate((struct design){ .boots = 6, .metrics = 1, .exact_runs = true, __VA_ARGS__ })

static void a_noisy_variant_gets_no_more_false_verdicts(void **state)
{
	static const uint32_t counts[] = { 3, 8, 31 };

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(counts); i++)
		assert_between(
			NIGHT(.variants = counts[i], .boot_noise = 0.3, .noisy = 1.5).any_false, 2,
			5 + LUCK);
	assert_between(NIGHT(.variants = 3, .boot_noise = 0.3, .noisy = 1.5, .noisy_baseline = true)
			       .any_false,
		       2, 5 + LUCK);
}

static void untidy_noise_gets_no_more_false_verdicts(void **state)
{
	(void)state;
	for (uint32_t variants = 2; variants <= 8; variants += 6) {
		const struct rates rates[] = {
			NIGHT(.variants = variants, .boot_noise = 0.3, .outlier = 5),
			NIGHT(.variants = variants, .boot_noise = 0.2, .step = 1.5),
			NIGHT(.variants = variants, .boot_noise = 0.1, .drift = 1.8),
			NIGHT(.variants = variants, .boot_noise = 0.2, .wander = 0.3),
			NIGHT(.variants = variants, .boot_noise = 0.3, .heavy_tails = true),
			NIGHT(.variants = variants, .boot_noise = 0.1, .hump = 3),
			NIGHT(.variants = variants, .boot_noise = 0.3, .drift = 1.5,
			      .missing = 0.2),
		};

		for (size_t i = 0; i < ARRAY_SIZE(rates); i++)
			assert_between(rates[i].any_false, 0, 5 + LUCK);
	}
}

static void a_change_is_found_on_an_untidy_night(void **state)
{
	(void)state;
	for (int sign = -1; sign <= 1; sign += 2) {
		const struct rates rates[] = {
			NIGHT(.variants = 3, .effect = 2 * sign, .boot_noise = 0.3, .outlier = 5),
			NIGHT(.variants = 3, .effect = sign, .boot_noise = 0.2, .step = 1.5),
			NIGHT(.variants = 3, .effect = sign, .boot_noise = 0.2, .noisy = 2),
			NIGHT(.variants = 3, .effect = 2 * sign, .boot_noise = 0.2, .wander = 0.3),
			NIGHT(.variants = 3, .effect = 2 * sign, .boot_noise = 0.3,
			      .heavy_tails = true),
			NIGHT(.variants = 3, .effect = 2 * sign, .boot_noise = 0.3, .missing = 0.2),
			NIGHT(.variants = 3, .effect = 30 * sign, .boot_noise = 0.3, .drift = 3),
			NIGHT(.variants = 4, .effect = 2 * sign, .boot_noise = 0.2, .noisy = 2,
			      .outlier = 5, .drift = -1.5),
		};

		for (size_t i = 0; i < ARRAY_SIZE(rates); i++)
			assert_between(rates[i].found, 90, 100.1);
	}
}

static void a_few_boots_show_a_large_change(void **state)
{
	struct design design = { .metrics = 1, .exact_runs = true, .boot_noise = 0.3 };

	(void)state;
	for (design.boots = 2; design.boots <= 4; design.boots++) {
		for (design.variants = 3; design.variants <= 8; design.variants += 5) {
			design.effect = 0;
			design.noisy = 1.5;
			assert_between(simulate(design).any_false, 0, 5 + LUCK);
			design.effect = 4;
			design.noisy = 0;
			assert_between(simulate(design).found, 90, 100.1);
		}
	}
}

static void counters_cost_the_loads_no_power(void **state)
{
	double alone = NIGHT(.variants = 2, .effect = 0.6, .boot_noise = 0.5).found;

	(void)state;
	assert_near(NIGHT(.variants = 2, .effect = 0.6, .boot_noise = 0.5, .counters = 20).found,
		    alone, 6);
}

static void two_boots_of_counts_are_enough(void **state)
{
	struct design design = {
		.variants = 2, .boots = 2, .metrics = 1, .exact_runs = true, .counted = true
	};

	(void)state;
	design.boot_noise = 0.4;
	assert_between(simulate(design).any_false, 0, 2);
	design.boot_noise = 0.01;
	assert_between(simulate(design).same, 99.5, 100.1);
	design.effect = 0.2;
	assert_between(simulate(design).found, 99.5, 100.1);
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
		cmocka_unit_test(a_noisy_variant_gets_no_more_false_verdicts),
		cmocka_unit_test(untidy_noise_gets_no_more_false_verdicts),
		cmocka_unit_test(a_change_is_found_on_an_untidy_night),
		cmocka_unit_test(a_few_boots_show_a_large_change),
		cmocka_unit_test(counters_cost_the_loads_no_power),
		cmocka_unit_test(two_boots_of_counts_are_enough),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	range_cache_free(&ranges);
	return failed;
}
