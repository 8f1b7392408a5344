#include "host/base/base.h"
#include "host/report/analysis/private.h"
#include "host/report/model/private.h"

const char *addition_name(enum addition addition)
{
	static const char *const names[] = { [ADDITION_INCONCLUSIVE] = "inconclusive",
					     [ADDITION_ADDS_UP] = "adds-up",
					     [ADDITION_BETTER] = "better-together",
					     [ADDITION_WORSE] = "worse-together" };

	return names[addition];
}

/* Two sweeps can chain the same variants in opposite ways, so the walk is bounded. */
static uint32_t root_of(const struct study *study, uint32_t variant)
{
	for (uint32_t i = 0; i < study->variant_count && study->variants[variant].from != NOWHERE;
	     i++)
		variant = study->variants[variant].from;
	return variant;
}

bool ablation_step(const struct analysis *analysis, uint32_t variant, struct ablation_step *step)
{
	uint32_t from = analysis->study->variants[variant].from;
	uint32_t root = root_of(analysis->study, variant);

	if (from == NOWHERE || from == variant || root == variant ||
	    !analysis->groups[variant].count || !analysis->groups[from].count ||
	    !analysis->groups[root].count)
		return false;
	step->own = pair_compare(analysis, from, variant);
	step->total = pair_compare(analysis, root, variant);
	return true;
}

/* A variant's changes from its root, each as a number that stands for it. */
struct change_set {
	uint32_t root;
	uint32_t *members;
	size_t count;
};

static void add_member(struct change_set *set, struct index *numbers, const char *kind,
		       const char *item)
{
	auto_free char *name = xasprintf("%s %s", kind, item);

	if (index_find(numbers, name) == NOWHERE)
		index_add(numbers, name, json_object_size(numbers->places));
	*APPEND(set->members, set->count) = index_find(numbers, name);
}

static struct change_set change_set_of(const struct study *study, uint32_t variant,
				       struct index *numbers)
{
	struct change_set set = { .root = root_of(study, variant) };
	CLEANUP(changes_free)
	struct changes changes = changes_between(study, set.root, variant);

	for (size_t i = 0; i < changes.cmdline.count; i++)
		add_member(&set, numbers, "cmdline", changes.cmdline.items[i]);
	for (size_t i = 0; i < changes.settings.count; i++)
		add_member(&set, numbers, "setting", changes.settings.items[i]);
	for (size_t i = 0; i < changes.config.count; i++)
		add_member(&set, numbers, "config", changes.config.items[i]);
	if (changes.other_build && !changes.config.count)
		add_member(&set, numbers, "build", study->variants[variant].kernel_id);
	return set;
}

static bool fits(const struct change_set *part, const bool *open)
{
	for (size_t i = 0; i < part->count; i++)
		if (!open[part->members[i]])
			return false;
	return true;
}

/* Covers the variant's changes with those of others, taking the smallest or the largest first. */
static bool cover(const struct change_set *sets, uint32_t count, size_t numbers, bool smallest,
		  struct combination *combination)
{
	const struct change_set *whole = &sets[combination->variant];
	auto_free bool *open = xcalloc(numbers, sizeof(*open));
	size_t left = whole->count;

	for (size_t i = 0; i < whole->count; i++)
		open[whole->members[i]] = true;
	combination->part_count = 0;
	for (size_t step = 1; step < whole->count && left; step++) {
		size_t size = smallest ? step : whole->count - step;

		for (uint32_t i = 0; i < count; i++) {
			if (sets[i].count != size || sets[i].root != whole->root || size > left ||
			    !fits(&sets[i], open))
				continue;
			for (size_t j = 0; j < size; j++)
				open[sets[i].members[j]] = false;
			left -= size;
			*APPEND(combination->parts, combination->part_count) = i;
		}
	}
	return !left && combination->part_count > 1;
}

void find_combinations(struct comparison *comparison)
{
	const struct study *study = &comparison->study;
	auto_free struct change_set *sets = xcalloc(study->variant_count, sizeof(*sets));
	struct index numbers = { 0 };
	size_t number_count;

	for (uint32_t i = 0; i < study->variant_count; i++)
		sets[i] = change_set_of(study, i, &numbers);
	number_count = json_object_size(numbers.places);
	for (uint32_t i = 0; i < study->variant_count; i++) {
		struct combination combination = { .variant = i, .root = sets[i].root };

		if (cover(sets, study->variant_count, number_count, true, &combination) ||
		    cover(sets, study->variant_count, number_count, false, &combination))
			*APPEND(comparison->combinations, comparison->combination_count) =
				combination;
		else
			free(combination.parts);
	}
	for (uint32_t i = 0; i < study->variant_count; i++)
		free(sets[i].members);
	index_free(&numbers);
}

static enum addition judge_sum(const struct analysis *analysis, double excess, double reach)
{
	if (fabs(excess) > reach)
		return gain_of(analysis, excess) > 0 ? ADDITION_BETTER : ADDITION_WORSE;
	return 100 * expm1(fabs(excess) + reach) <= analysis->study->margin ? ADDITION_ADDS_UP
									    : ADDITION_INCONCLUSIVE;
}

static double reach_of(const struct analysis *analysis, const struct contrast *contrast,
		       double alpha)
{
	double reach = sqrt(contrast->variance) * t_critical(alpha, contrast->df);

	return analysis->metric->counted && reach < COUNT_FLOOR / 100 ? COUNT_FLOOR / 100 : reach;
}

/* Gains that are independent multiply, so this is a sum of logarithms. */
bool add_up(const struct analysis *analysis, const struct combination *combination,
	    struct sum_of_parts *sum)
{
	size_t count = combination->part_count + 2;
	auto_free struct term *terms = xcalloc(count, sizeof(*terms));
	const struct term whole[] = { { combination->root, -1 }, { combination->variant, 1 } };
	struct contrast excess;
	double reach, combined;

	terms[0] = (struct term){ combination->variant, 1 };
	terms[1] = (struct term){ combination->root, (double)combination->part_count - 1 };
	for (size_t i = 2; i < count; i++)
		terms[i] = (struct term){ combination->parts[i - 2], -1 };
	for (size_t i = 0; i < count; i++)
		if (!analysis->logarithms || !analysis->groups[terms[i].variant].count)
			return false;
	excess = contrast_of(analysis, METHOD_MEANS, terms, count, ALL_SWEEPS);
	combined = contrast_of(analysis, METHOD_MEANS, whole, 2, ALL_SWEEPS).value;
	reach = reach_of(analysis, &excess, ALPHA);
	*sum = (struct sum_of_parts){
		.separate = 100 * expm1(combined - excess.value),
		.combined = 100 * expm1(combined),
		.difference = { 100 * expm1(excess.value), 100 * expm1(excess.value - reach),
				100 * expm1(excess.value + reach) },
	};
	if (!analysis->drift.past_limit && !analysis_is_emulated(analysis))
		sum->verdict = judge_sum(analysis, excess.value,
					 reach_of(analysis, &excess, analysis->alpha));
	return true;
}
