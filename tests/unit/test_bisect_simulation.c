/* Seeded bisections whose culprit is known. */
#include "host/search/bisect/private.h"
#include "tests/report/noise.h"
#undef fail
#include "tests/report/testing.h"

#define COMMITS 10000
#define BISECTIONS 400

struct world {
	struct judge judge;
	struct noise noise;
	double change, deviation; /* in percent, for a metric */
	double rate;		  /* of the fault, in a bad point's boots */
	bool gradual;		  /* the change builds up evenly over all commits */
	long culprit, broken_from, broken_count;
	long same_code; /* so many commits in a row build one kernel, but for the culprit */
	bool at_home;
	double boots;
};

/* All but the last are in percent. */
struct rates {
	double right, suspected, wrong, boots;
};

static struct line line;

static double level_of(const struct world *world, long commit)
{
	return world->change *
	       (world->gradual ? (double)commit / COMMITS : commit >= world->culprit);
}

static int boot(struct judge *judge, const char *point, const char *anchor, uint32_t boots,
		struct trial *trial)
{
	struct world *world = (struct world *)judge;
	const long commit = strtol(point, NULL, 10);
	const double level = noise_next(&world->noise);

	if (commit >= world->broken_from && commit < world->broken_from + world->broken_count) {
		trial->obstacle = xstrdup("it does not build");
		return 0;
	}
	world->boots += (double)order_length(anchor != NULL, boots);
	for (uint32_t i = 0; i < boots && !anchor; i++)
		++*(commit >= world->culprit && erand48(world->noise.state) < world->rate
			    ? &trial->faults
			    : &trial->clean);
	for (uint32_t i = 0; i < 2 * boots + 1 && anchor; i++)
		levels_add(i % 2 ? &trial->own : &trial->anchor,
			   level + level_of(world, i % 2 ? commit : strtol(anchor, NULL, 10)) +
				   world->deviation * noise_next(&world->noise));
	return 0;
}

static int find_code(struct hunt *hunt, const char *point, const char **code)
{
	const struct world *world = (struct world *)hunt->judge;
	const long commit = strtol(point, NULL, 10), first = commit - commit % world->same_code;

	*code = line.points
			.items[commit >= world->culprit && first < world->culprit ? world->culprit
										  : first];
	return 0;
}

static struct rates simulate(const char *title, struct world model, unsigned int count)
{
	struct rates rates = { 0, 0, 0, 0 };

	for (unsigned int seed = 0; seed < count; seed++) {
		struct world world = model;
		struct hunt hunt = { &line.space, .judge = &world.judge };
		bool suspected;

		world.judge = (struct judge){ .of_metric = model.deviation > 0,
					      .at_once = model.at_home,
					      .least_noise = 1e-4,
					      .boot = boot };
		hunt.find_code = model.same_code ? find_code : NULL;
		world.noise = noise_from(seed * 7919 + 1);
		world.culprit = 1 + nrand48(world.noise.state) % COMMITS;
		if (!world.broken_from)
			world.broken_from = world.culprit - 1;
		assert_int_equal(hunt_run(&hunt), 0);
		suspected = strlist_has(&hunt.suspects, line.points.items[world.culprit]);
		rates.right += 100.0 * (hunt.found && suspected) / count;
		rates.suspected += 100.0 * (!hunt.found && suspected) / count;
		rates.wrong += 100.0 * (hunt.found && !suspected) / count;
		rates.boots += world.boots / count;
		hunt_free(&hunt);
	}
	print_message("# %s: %.1f%% right, %.1f%% among suspects, %.1f%% wrong, %.0f boots\n",
		      title, rates.right, rates.suspected, rates.wrong, rates.boots);
	return rates;
}

static void check_rates(struct rates rates)
{
	assert_between(rates.right, 95, 100.01);
	assert_between(rates.right + rates.suspected, 98, 100.01);
	assert_between(rates.wrong, 0, 2);
}

static void a_small_regression_is_found_in_noise(void **state)
{
	(void)state;
	check_rates(simulate("1% in 0.3% noise", (struct world){ .change = 1, .deviation = 0.3 },
			     BISECTIONS));
	assert_between(
		simulate("-1% in 1% noise", (struct world){ .change = -1, .deviation = 1 }, 100)
			.wrong,
		0, 2);
}

static void a_fault_is_found_that_shows_in_one_boot_of_three(void **state)
{
	(void)state;
	check_rates(simulate("one boot of three", (struct world){ .rate = 1.0 / 3 }, BISECTIONS));
	check_rates(simulate("every boot", (struct world){ .rate = 1 }, 20));
}

static void it_holds_where_a_step_gets_its_boots_at_once(void **state)
{
	const struct world slower = { .change = 1, .deviation = 0.3, .at_home = true };
	const struct world flaky = { .rate = 1.0 / 3, .at_home = true };

	(void)state;
	check_rates(simulate("1% in 0.3% noise, at once", slower, BISECTIONS));
	check_rates(simulate("one boot of three, at once", flaky, BISECTIONS));
}

static void commits_that_leave_the_kernel_as_it_is_cost_no_boot(void **state)
{
	const struct rates each =
		simulate("one boot of three", (struct world){ .rate = 1.0 / 3 }, 100);
	const struct rates few =
		simulate("one boot of three, and one commit in 100 counts",
			 (struct world){ .rate = 1.0 / 3, .same_code = 100 }, BISECTIONS);

	(void)state;
	check_rates(few);
	assert_between(few.boots, 0, 0.85 * each.boots);
}

static void commits_that_do_not_build_are_passed_over(void **state)
{
	const struct world beside = { .rate = 1, .broken_count = 2 };
	const struct world middle = { .rate = 1,
				      .broken_from = COMMITS / 2 - 20,
				      .broken_count = 40 };

	(void)state;
	assert_between(simulate("the culprit does not build", beside, 20).suspected, 99.9, 100.01);
	check_rates(simulate("the middle does not build", middle, 20));
}

static void no_commit_is_named_where_none_is_to_blame(void **state)
{
	const struct world gradual = { .change = 3, .deviation = 0.3, .gradual = true };

	(void)state;
	assert_between(simulate("no change", (struct world){ .deviation = 0.3 }, 100).wrong, 0, 1);
	assert_between(simulate("no fault", (struct world){ .rate = 0 }, 1).wrong, 0, 0);
	assert_between(simulate("a gradual change", gradual, 100).wrong, 0, 5);
}

int main(void)
{
	static const struct space_kind kind = { line_suspects, line_parents,
						.precedes = line_precedes };
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_small_regression_is_found_in_noise),
		cmocka_unit_test(a_fault_is_found_that_shows_in_one_boot_of_three),
		cmocka_unit_test(it_holds_where_a_step_gets_its_boots_at_once),
		cmocka_unit_test(commits_that_leave_the_kernel_as_it_is_cost_no_boot),
		cmocka_unit_test(commits_that_do_not_build_are_passed_over),
		cmocka_unit_test(no_commit_is_named_where_none_is_to_blame),
	};
	int failed;

	line.space.kind = &kind;
	for (int i = 0; i <= COMMITS; i++) {
		auto_free char *name = xasprintf("%d", i);

		line_add(&line, name);
	}
	failed = cmocka_run_group_tests(tests, NULL, NULL);
	line_free(&line);
	return failed;
}
