/* From each PMU's counts to the figures of a load. */
#include "probes/counters/counters.h"

#include <math.h>

static double or_zero(double value)
{
	return isnan(value) ? 0 : value;
}

/* Multiplexing can push a difference below zero. Unlike fmax(), this keeps a NAN. */
static double at_least_zero(double value)
{
	return value < 0 ? 0 : value;
}

/* Level 1 of Yasin's top-down method, in slots. Returns their total. */
static double split_slots(const double *of, struct topdown *slots)
{
	*slots = (struct topdown){ of[PMU_RETIRING], of[PMU_BAD_SPECULATION], of[PMU_FRONTEND],
				   of[PMU_BACKEND] };
	if (!isnan(slots->bad))
		return slots->retiring + slots->bad + slots->frontend + slots->backend;
	slots->bad = at_least_zero(of[PMU_ISSUED] - slots->retiring + or_zero(of[PMU_RECOVERY]));
	if (isnan(slots->backend))
		slots->backend = at_least_zero(of[PMU_SLOTS] - slots->retiring - slots->bad -
					       slots->frontend);
	return of[PMU_SLOTS];
}

void pmu_summarise(const struct pmu_counts *counts, size_t pmu_count, struct pmu_summary *summary)
{
	double all_slots = 0, all_cycles = 0, e_core_cycles = 0;
	struct topdown sum = { 0 };

	*summary = (struct pmu_summary){ 0 };
	for (size_t i = 0; i < pmu_count; i++) {
		const double *of = counts[i].of;
		double cycles = or_zero(of[PMU_CYCLES]) + or_zero(of[PMU_CYCLES + 1]);
		struct topdown slots;

		if (cycles == 0)
			continue;
		all_cycles += cycles;
		e_core_cycles += i ? cycles : 0;
		for (size_t j = 0; j < PMU_PLAIN_COUNTS; j++)
			summary->plain[j] += of[j];
		all_slots += split_slots(of, &slots);
		sum = (struct topdown){ sum.retiring + slots.retiring, sum.bad + slots.bad,
					sum.frontend + slots.frontend,
					sum.backend + slots.backend };
	}
	for (size_t j = 0; j < PMU_PLAIN_COUNTS && all_cycles == 0; j++)
		summary->plain[j] = NAN;
	if (all_slots == 0)
		all_slots = NAN;
	summary->topdown = (struct topdown){ sum.retiring / all_slots, sum.bad / all_slots,
					     sum.frontend / all_slots, sum.backend / all_slots };
	summary->e_core_share = pmu_count > 1 && all_cycles > 0 ? e_core_cycles / all_cycles : NAN;
}
