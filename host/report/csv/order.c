/* When a CSV's boots ran, as far as it tells. */
#include "host/base/base.h"
#include "host/report/csv/private.h"

#include <math.h>

static int compare_numbers(const void *left, const void *right, void *context)
{
	const double *numbers = context;
	double a = numbers[*(const uint32_t *)left], b = numbers[*(const uint32_t *)right];

	return (a > b) - (a < b);
}

/* Numbers that no two boots share count the boots of all variants, and so tell their order. */
static bool sort_by_number(struct study *study, double *numbers)
{
	auto_free uint32_t *order = xcalloc(study->boot_count, sizeof(*order));
	auto_free uint32_t *places = xcalloc(study->boot_count, sizeof(*places));
	struct study_boot *boots;

	for (uint32_t i = 0; i < study->boot_count; i++) {
		if (isnan(numbers[i]))
			return false;
		order[i] = i;
	}
	qsort_r(order, study->boot_count, sizeof(*order), compare_numbers, numbers);
	for (uint32_t i = 1; i < study->boot_count; i++)
		if (numbers[order[i]] == numbers[order[i - 1]])
			return false;
	boots = xcalloc(study->boot_count, sizeof(*boots));
	for (uint32_t i = 0; i < study->boot_count; i++) {
		places[order[i]] = i;
		boots[i] = (struct study_boot){ .variant = study->boots[order[i]].variant,
						.slot = i + 1 };
	}
	memcpy(study->boots, boots, study->boot_count * sizeof(*boots));
	free(boots);
	for (uint32_t i = 0; i < study->metric_count; i++)
		for (size_t j = 0; j < study->metrics[i].run_count; j++)
			study->metrics[i].runs[j].boot = places[study->metrics[i].runs[j].boot];
	return true;
}

/* Whether every other variant has a boot between the baseline's first and last. */
static bool is_interleaved(const struct study *study)
{
	auto_free bool *between = xcalloc(study->variant_count, sizeof(*between));
	uint32_t first = NOWHERE, last = 0, count = 0;

	for (uint32_t i = 0; i < study->boot_count; i++) {
		if (study->boots[i].variant != study->baseline)
			continue;
		if (first == NOWHERE)
			first = i;
		last = i;
	}
	for (uint32_t i = first; i <= last; i++) {
		count += !between[study->boots[i].variant];
		between[study->boots[i].variant] = true;
	}
	return count == study->variant_count;
}

void order_boots(const struct importer *importer)
{
	struct study *study = importer->study;
	bool numbered = sort_by_number(study, importer->boot_numbers);

	if (study->variant_count < 2 || study->boot_count == study->variant_count)
		return;
	study->in_order = is_interleaved(study);
	if (study->in_order)
		xaddf(&study->notes, "Drift is measured with the %s as the order of time.",
		      numbered ? "boots' numbers" : "order of the rows");
	else
		xadd(&study->notes, "The variants don't take turns in the file, so drift can't be "
				    "measured. If they ran one after another, a machine that "
				    "warmed up looks like a difference.");
}
