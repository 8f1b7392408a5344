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

static enum addition judge_sum(const struct analysis *analysis, double excess, double error)
{
	double reach = error * t_critical(analysis->alpha, analysis->df);

	if (fabs(excess) > reach)
		return gain_of(analysis, excess) > 0 ? ADDITION_BETTER : ADDITION_WORSE;
	return 100 * expm1(fabs(excess) + reach) <= analysis->study->margin ? ADDITION_ADDS_UP
									    : ADDITION_INCONCLUSIVE;
}

/* Gains that are independent multiply, so this is a sum of logarithms, by the delta method. */
bool add_up(const struct analysis *analysis, const struct combination *combination,
	    struct sum_of_parts *sum)
{
	size_t count = combination->part_count + 2;
	auto_free struct term *terms = xcalloc(count, sizeof(*terms));
	bool withheld = analysis->drift.past_limit || !analysis->range;
	double excess = 0, error, reach, combined;

	terms[0] = (struct term){ combination->variant, 1 };
	terms[1] = (struct term){ combination->root, (double)combination->part_count - 1 };
	for (size_t i = 2; i < count; i++)
		terms[i] = (struct term){ combination->parts[i - 2], -1 };
	for (size_t i = 0; i < count; i++) {
		const struct group *group = &analysis->groups[terms[i].variant];

		if (!(group->mean > 0))
			return false;
		withheld |= group->count < 2;
		excess += terms[i].factor * log(group->mean);
		terms[i].factor /= group->mean;
	}
	error = sqrt(analysis->variance * sum_variance(analysis, terms, count));
	reach = analysis->range ? error * t_critical(ALPHA, analysis->df) : NAN;
	combined = log(analysis->groups[combination->variant].mean /
		       analysis->groups[combination->root].mean);
	*sum = (struct sum_of_parts){
		.separate = 100 * expm1(combined - excess),
		.combined = 100 * expm1(combined),
		.difference = { 100 * expm1(excess), 100 * expm1(excess - reach),
				100 * expm1(excess + reach) },
		.verdict = withheld ? ADDITION_INCONCLUSIVE : judge_sum(analysis, excess, error),
	};
	return true;
}
