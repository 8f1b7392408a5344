/* Seeded sweeps in which each layout of a build has a luck of its own. */
#include "host/search/private.h"
#include "tests/report/noise.h"
#undef fail
#include "tests/report/testing.h"

#define SWEEPS 400
#define BOOTS_IN_ALL 16

/* In percent. */
struct world {
	uint32_t layouts;
	double effect, luck, noise;
	bool same_kernel;
};

static struct range_cache ranges;

static void compare(const struct world *world, struct noise *noise, struct comparison *comparison)
{
	struct study study = { .title = xstrdup("s"),
			       .in_order = true,
			       .margin = 0.01,
			       .drift_limit = DEFAULT_DRIFT_LIMIT };
	const uint32_t count = 2 * world->layouts, boots = BOOTS_IN_ALL / world->layouts;
	uint32_t others[2 * MOST_LAYOUTS], order[4 * BOOTS_IN_ALL];
	double luck[2 * MOST_LAYOUTS];
	bool is_new;
	struct metric *metric = study_metric(&study, "load", &is_new);

	study_variant(&study, "a");
	study_variant(&study, "b");
	study.variants[0].kernel_id = xstrdup("1");
	study.variants[1].kernel_id = xstrdup(world->same_kernel ? "1" : "2");
	xadd(&study.sweeps, "s");
	for (uint32_t i = 0; i < count; i++) {
		others[i] = i + 1;
		luck[i] =
			world->same_kernel && i % 2 ? luck[i - 1] : world->luck * noise_next(noise);
	}
	order_fill(0, others, count - 1, boots, order);
	for (uint32_t slot = 0; slot < order_length(count - 1, boots); slot++) {
		const uint32_t one = order[slot];
		const struct study_boot boot = { one % 2, 0, slot + 1, one / 2 };

		metric_add_run(metric, (struct run){ 100 + (one % 2) * world->effect + luck[one] +
							     world->noise * noise_next(noise),
						     .boot = study_add_boot(&study, boot) });
	}
	comparison_make(comparison, &study, &ranges);
}

/* The share of sweeps, in percent, that call b faster or slower. */
static double simulate(struct world world)
{
	double verdicts = 0;

	for (unsigned int seed = 0; seed < SWEEPS; seed++) {
		struct noise noise = noise_from(seed * 7919 + 1);
		struct comparison comparison;
		const struct pair *pair;

		compare(&world, &noise, &comparison);
		pair = &comparison.analyses[0].groups[1].versus.pair;
		verdicts += pair->verdict == VERDICT_FASTER || pair->verdict == VERDICT_SLOWER;
		assert_true(world.layouts == 1 ||
			    (pair->method == METHOD_LAYOUTS && !pair->layout));
		comparison_free(&comparison);
	}
	print_message("# %u layouts, a change of %g%%%s: %.1f%% get a verdict\n", world.layouts,
		      world.effect, world.same_kernel ? " on the same kernels" : "",
		      100 * verdicts / SWEEPS);
	return 100 * verdicts / SWEEPS;
}

static void luck_of_layout_gets_no_verdict(void **state)
{
	(void)state;
	assert_between(simulate((struct world){ 1, 0, 1, 0.3, false }), 70, 100);
	assert_between(simulate((struct world){ 4, 0, 1, 0.3, false }), 0, 7);
	assert_between(simulate((struct world){ 4, 0, 1, 0.3, true }), 0, 7);
}

static void a_real_change_still_does(void **state)
{
	(void)state;
	assert_between(simulate((struct world){ 4, 3, 1, 0.3, false }), 85, 100);
	assert_between(simulate((struct world){ 8, 2, 1, 0.3, false }), 90, 100);
	assert_between(simulate((struct world){ 4, 0.6, 1, 0.3, true }), 90, 100);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(luck_of_layout_gets_no_verdict),
		cmocka_unit_test(a_real_change_still_does),
	};
	int failed = cmocka_run_group_tests(tests, NULL, NULL);

	range_cache_free(&ranges);
	return failed;
}
