/* The test that decides: which measure of a difference holds, and how far it may be off. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

/* Of a metric's chance of a false verdict, the pairs with the baseline get this much. */
#define BASELINE_SHARE 0.8
/* Below this, a variant's boots can fall on one of two humps by luck. */
#define BOOTS_TO_SEE_HUMPS 20
#define LEAST_ROUNDS 4
#define FEW_BOOTS 5
/* Few counts vary at all, so their level is not shared among the loads. */
#define COUNT_ALPHA 0.01

/*
 * Each method's share of a pair's level. They mostly err together, so the shares add up to more
 * than 1; tests/unit/test_report_simulation.c holds the sum to its promise.
 */
static const double shares[] = {
	[METHOD_MEANS] = 0.8,	[METHOD_TRIMMED] = 0.25, [METHOD_ROUNDS] = 0.25,
	[METHOD_POOLED] = 0.25, [METHOD_LAYOUTS] = 1,
};

const char *method_name(enum method method)
{
	static const char *const names[] = {
		[METHOD_MEANS] = "means",   [METHOD_TRIMMED] = "trimmed",
		[METHOD_ROUNDS] = "rounds", [METHOD_POOLED] = "pooled",
		[METHOD_COUNTS] = "counts", [METHOD_LAYOUTS] = "layouts"
	};

	return names[method];
}

static double share_of_pair(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	const uint32_t baseline = analysis->study->baseline;
	double others = analysis->measured - 1.0;

	if (!analysis->groups[baseline].count || analysis->measured == 2)
		return 2 / (others * analysis->measured);
	if (a == baseline || b == baseline)
		return BASELINE_SHARE / others;
	return (1 - BASELINE_SHARE) * 2 / (others * (others - 1));
}

static struct decision decision_at(const struct analysis *analysis, struct contrast contrast,
				   double share)
{
	struct decision decision = { .contrast = contrast,
				     .share = share * shares[contrast.method] };

	decision.level = analysis->alpha * decision.share;
	decision.reach = sqrt(contrast.variance) * t_critical(decision.level, contrast.df);
	return decision;
}

static void take_if_sharper(const struct analysis *analysis, struct contrast contrast, double share,
			    struct decision *best)
{
	struct decision other;

	if (!(contrast.variance < best->contrast.variance) && !(contrast.df > best->contrast.df))
		return;
	other = decision_at(analysis, contrast, share);
	if (other.reach < best->reach)
		*best = other;
}

/* Whether some boot of the variant lies where the other's do, which is so far from its own. */
static bool visits(const struct analysis *analysis, uint32_t variant, double distance)
{
	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++) {
		const struct cell *cell = cell_at(analysis, variant, sweep);
		double there = cell->centres[METHOD_TRIMMED].value + distance;

		for (uint32_t i = 0; cell->count < BOOTS_TO_SEE_HUMPS && i < cell->count; i++)
			if (fabs(cell->samples[i].steady - there) < fabs(distance) / 2)
				return true;
	}
	return false;
}

/* Where boots fall on two humps, trimming can leave each variant with another of them. */
static bool may_trim(const struct analysis *analysis, uint32_t a, uint32_t b,
		     const struct contrast *trimmed, const struct decision *plain)
{
	if (!visits(analysis, a, trimmed->value) && !visits(analysis, b, -trimmed->value))
		return true;
	/* It may still show that there is no difference. */
	return trimmed->value * trimmed->value < 4 * trimmed->variance &&
	       4 * trimmed->variance < plain->contrast.variance;
}

/* Both variants run the same load on the same emulator, so here they do share their spread. */
static struct decision decide_counts(const struct analysis *analysis, struct contrast contrast,
				     const struct term terms[2])
{
	double squares = 0, floor = log1p(COUNT_FLOOR / 100);

	contrast.df = 0;
	for (size_t i = 0; i < 2; i++) {
		for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++) {
			const struct cell *cell = cell_at(analysis, terms[i].variant, sweep);

			squares += cell->centres[METHOD_MEANS].squares;
			contrast.df += cell->centres[METHOD_MEANS].df;
		}
	}
	contrast.method = METHOD_COUNTS;
	contrast.variance = squares / contrast.df * sum_variance(analysis, terms, 2);
	if (!analysis->logarithms)
		floor *= fabs(analysis->groups[terms[0].variant].mean);
	return (struct decision){
		.contrast = contrast,
		.level = COUNT_ALPHA,
		.reach =
			fmax(floor, sqrt(contrast.variance) * t_critical(COUNT_ALPHA, contrast.df)),
	};
}

static struct decision decide_in(const struct analysis *analysis, uint32_t a, uint32_t b,
				 size_t sweep)
{
	const struct term terms[] = { { a, -1 }, { b, 1 } };
	struct contrast means = contrast_of(analysis, METHOD_MEANS, terms, 2, sweep), other;
	const double share = share_of_pair(analysis, a, b);
	struct decision best;

	if (analysis->metric->counted)
		return decide_counts(analysis, means, terms);
	best = decision_at(analysis, means, share);
	/* A few boots say so little of their noise that even a huge change may be lost. */
	if (analysis->groups[a].count <= FEW_BOOTS || analysis->groups[b].count <= FEW_BOOTS)
		take_if_sharper(analysis, contrast_of(analysis, METHOD_POOLED, terms, 2, sweep),
				share, &best);
	other = contrast_of(analysis, METHOD_TRIMMED, terms, 2, sweep);
	if (may_trim(analysis, a, b, &other, &best))
		take_if_sharper(analysis, other, share, &best);
	if (!analysis->study->in_order || sweep != ALL_SWEEPS)
		return best;
	other = contrast_in_rounds(analysis, a, b);
	if (other.df + 1 >= LEAST_ROUNDS)
		take_if_sharper(analysis, other, share, &best);
	return best;
}

static struct bounds bounds_at(const struct decision *decision, double reach)
{
	return (struct bounds){ decision->contrast.value - reach,
				decision->contrast.value + reach };
}

static void find_bounds(struct decision *decision, double alpha)
{
	const struct contrast *contrast = &decision->contrast;

	decision->sure = decision->likely = bounds_at(decision, decision->reach);
	if (contrast->method != METHOD_COUNTS && decision->level < alpha * decision->share)
		decision->likely = bounds_at(
			decision, sqrt(contrast->variance) *
					  t_critical(alpha * decision->share, contrast->df));
}

static void widen(struct bounds *bounds, struct bounds other)
{
	bounds->low = fmin(bounds->low, other.low);
	bounds->high = fmax(bounds->high, other.high);
}

/* Sweeps whose own intervals share no value measured different things, so all of those stand. */
static void check_sweeps(const struct analysis *analysis, uint32_t a, uint32_t b,
			 struct decision *decision)
{
	struct bounds shared = { -INFINITY, INFINITY }, sure = decision->sure,
		      likely = decision->likely;

	for (size_t sweep = 0; sweep < analysis->study->sweeps.count; sweep++) {
		struct decision own;

		if (!cell_at(analysis, a, sweep)->count || !cell_at(analysis, b, sweep)->count)
			continue;
		own = decide_in(analysis, a, b, sweep);
		find_bounds(&own, study_alpha(analysis->study));
		shared.low = fmax(shared.low, own.likely.low);
		shared.high = fmin(shared.high, own.likely.high);
		widen(&sure, own.sure);
		widen(&likely, own.likely);
	}
	if (shared.low <= shared.high)
		return;
	decision->sweeps_differ = true;
	decision->sure = sure;
	decision->likely = likely;
}

struct decision decide(const struct analysis *analysis, uint32_t a, uint32_t b)
{
	const bool by_layouts = !analysis->metric->counted &&
				(count_layouts(analysis, a) > 1 || count_layouts(analysis, b) > 1);
	struct decision decision =
		by_layouts ? decision_at(analysis, contrast_of_layouts(analysis, a, b),
					 share_of_pair(analysis, a, b))
			   : decide_in(analysis, a, b, ALL_SWEEPS);

	find_bounds(&decision, study_alpha(analysis->study));
	if (analysis->study->sweeps.count > 1 && !by_layouts)
		check_sweeps(analysis, a, b, &decision);
	return decision;
}
