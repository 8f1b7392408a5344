/* Seeded labs whose truth is known, against what the report promises of speed across machines. */
#include "host/base/base.h"
#include "host/report/report.h"
#include "tests/report/noise.h"
#include "tests/report/testing.h"

#define LABS 2000
/* Of a large lab, to keep the test short. */
#define MOST_MACHINE_SWEEPS 40000
#define VARIANTS 3

/* All in percent. */
struct design {
	const char *name;
	uint32_t machines, boots, metrics;
	double noise;	     /* of a boot */
	double noise_spread; /* the noisiest machine has that many times the quietest's */
	double drift;	     /* from the first slot to the last, alike on every machine */
	double cold;	     /* the first slot takes that much longer, on every machine */
	double warm_up;	     /* the same, but it fades by 1/e in each third of the sweep */
	double effect;	     /* of the last variant, as the machines' geometric mean */
	double spread;	     /* how that differs between machines, as a deviation */
};

struct rates {
	double labs, any_false, covered, found;
};

static struct range_cache ranges;

static void add_boots(struct study *study, const struct design *design, struct noise *noise)
{
	const uint32_t slots = VARIANTS * design->boots + 1;
	double level = exp(noise_next(noise));
	double own = (1 + design->effect / 100) * exp(design->spread / 100 * noise_next(noise));
	double deviation = design->noise / 100 * pow(design->noise_spread, erand48(noise->state));

	for (uint32_t i = 0; i < slots; i++) {
		uint32_t round = i / VARIANTS, place = i % VARIANTS;
		uint32_t variant = place ? 1 + (place + round) % (VARIANTS - 1) : 0;
		uint32_t boot =
			study_add_boot(study, (struct study_boot){ variant, 0, .slot = i + 1 });
		double value = level * (variant == VARIANTS - 1 ? own : 1) *
			       (1 + design->drift / 100 * i / (slots - 1)) *
			       (i ? 1 : 1 + design->cold / 100) *
			       (1 + design->warm_up / 100 * exp(-3.0 * i / slots));

		for (uint32_t j = 0; j < study->metric_count; j++)
			metric_add_run(
				&study->metrics[j],
				(struct run){ .boot = boot,
					      .value = value *
						       (1 + deviation * noise_next(noise)) });
	}
}

static void measure_machine(struct comparison *comparison, const struct design *design,
			    const struct fleet *fleet, struct noise *noise)
{
	struct study study = { .in_order = true,
			       .margin = DEFAULT_MARGIN,
			       .drift_limit = DEFAULT_DRIFT_LIMIT };
	bool is_new;

	xadd(&study.sweeps, "sweep");
	for (uint32_t i = 0; i < VARIANTS; i++)
		study_variant(&study, fleet->variants.items[i]);
	for (uint32_t i = 0; i < design->metrics; i++)
		study_metric(&study, (char[]){ (char)('A' + i), 0 }, &is_new);
	add_boots(&study, design, noise);
	comparison_make(comparison, &study, &ranges);
}

static void make_fleet(struct fleet *fleet, uint32_t machines)
{
	for (uint32_t i = 0; i < VARIANTS; i++) {
		xaddf(&fleet->variants, "%u", i);
		index_add(&fleet->variant_index, fleet->variants.items[i], i);
	}
	for (size_t i = 0; i < machines; i++) {
		struct fleet_machine *machine = APPEND(fleet->machines, fleet->count);

		*APPEND(machine->studies, machine->study_count) = i;
	}
}

static void count(const struct across *across, const struct design *design, struct rates *rates)
{
	const struct across_pair *last = &across->metrics[0].pairs[VARIANTS - 1];
	bool any = false, covered = true;

	for (uint32_t i = 1; i < VARIANTS; i++) {
		const struct estimate *estimate = &across->metrics[0].pairs[i].estimate;
		double truth = i == VARIANTS - 1 ? design->effect : 0;

		covered &= estimate->low <= truth && truth <= estimate->high;
		for (size_t j = 0; truth == 0 && j < across->metric_count; j++)
			any |= across->metrics[j].pairs[i].verdict == VERDICT_FASTER ||
			       across->metrics[j].pairs[i].verdict == VERDICT_SLOWER;
	}
	rates->any_false += 100 * any / rates->labs;
	rates->covered += 100 * covered / rates->labs;
	rates->found += 100 * (last->verdict == VERDICT_SLOWER) / rates->labs;
}

static struct rates simulate(const struct design *design)
{
	auto_free struct comparison *comparisons = xcalloc(design->machines, sizeof(*comparisons));
	const uint32_t labs = (uint32_t)fmin(LABS, MOST_MACHINE_SWEEPS / (double)design->machines);
	CLEANUP(fleet_free) struct fleet fleet = { 0 };
	struct noise noise = noise_from(design->machines);
	struct rates rates = { .labs = labs };

	make_fleet(&fleet, design->machines);
	for (uint32_t lab = 0; lab < labs; lab++) {
		CLEANUP(across_free) struct across across = { 0 };

		for (uint32_t i = 0; i < design->machines; i++)
			measure_machine(&comparisons[i], design, &fleet, &noise);
		across_make(&across, &fleet, comparisons);
		count(&across, design, &rates);
		for (uint32_t i = 0; i < design->machines; i++)
			comparison_free(&comparisons[i]);
	}
	print_message("# %s, %u labs: false %.1f%%, covered %.1f%%, found %.1f%%\n", design->name,
		      labs, rates.any_false, rates.covered, rates.found);
	return rates;
}

/* Three standard errors of a rate of 5%. */
static double luck(const struct rates *rates)
{
	return 300 * sqrt(0.05 * 0.95 / rates->labs);
}

static void false_verdicts_are_rare_and_intervals_hold(void **state)
{
	static const struct design designs[] = {
		{ "2 machines", 2, 6, 1, 0.5, 1, .drift = 0 },
		{ "10 machines", 10, 6, 1, 0.5, 1, .drift = 0 },
		{ "10 machines, one boot", 10, 1, 1, 0.5, 1, .drift = 0 },
		{ "5 machines, 8 metrics", 5, 3, 8, 0.5, 1, .drift = 0 },
		{ "10 machines, unequal noise", 10, 3, 1, 0.2, 30, .drift = 0 },
		{ "10 machines, changes that average 0", 10, 3, 1, 0.5, 1, .spread = 3 },
		{ "100 machines, noise of 15%", 100, 2, 1, 15, 1, .drift = 0 },
		{ "100 machines, a shared drift", 100, 3, 1, 0.2, 1, .drift = 1.5 },
		{ "100 machines, a cold first slot", 100, 6, 1, 0.5, 1, .cold = 1 },
	};

	(void)state;
	for (size_t i = 0; i < ARRAY_SIZE(designs); i++) {
		struct rates rates = simulate(&designs[i]);

		assert_between(rates.any_false, 1, 5 + luck(&rates));
		assert_between(rates.covered, 95 - luck(&rates), 99);
	}
}

static void a_change_that_no_one_machine_could_show_is_found(void **state)
{
	struct rates rates = simulate(&(struct design){ "20 machines, a change of 0.5%", 20, 3, 1,
							0.5, 1, .effect = 0.5 });

	(void)state;
	assert_between(rates.found, 90, 100.1);
	assert_between(rates.covered, 95 - luck(&rates), 99);
}

static void a_warm_up_that_all_machines_share_is_no_change(void **state)
{
	struct rates rates = simulate(&(struct design){ "200 machines, a slow warm-up", 200, 3, 1,
							0.2, 1, .warm_up = 1.5 });

	(void)state;
	assert_between(rates.any_false, 0, 5 + luck(&rates));
}

static int free_ranges(void **state)
{
	(void)state;
	range_cache_free(&ranges);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(false_verdicts_are_rare_and_intervals_hold),
		cmocka_unit_test(a_change_that_no_one_machine_could_show_is_found),
		cmocka_unit_test(a_warm_up_that_all_machines_share_is_no_change),
	};

	return cmocka_run_group_tests(tests, NULL, free_ranges);
}
