/*
 * The model has a level and a steady drift for each round, an effect for each factor, and the
 * interactions that stand out. Its columns are made orthogonal one by one (Gram and Schmidt), which
 * also shows which of them the boots can't tell apart.
 */
#include "host/report/report.h"
#include "host/sweep/sweep.h"

/* What is left of a column, as a share of its length squared, if the earlier ones explain it. */
#define NOTHING_LEFT 1e-12
/* With fewer degrees of freedom, a variance is too rough to judge by. */
#define ENOUGH_DF 8
#define LEAST_DF 3
/* In percent. */
#define COUNTED_NOISE 0.02
#define TIMED_NOISE 0.0001

struct column_term {
	uint64_t factors; /* one, two, or none for a round's own terms */
	double *unit;	  /* what the earlier ones leave of its column, with length 1 */
	double *parts;	  /* its column, in terms of their units and its own */
	double share;	  /* of the values, along its unit */
};

struct basis {
	size_t count;
	ARRAY_OF(struct column_term) terms;
	double *residue; /* of the values */
	uint64_t untold; /* the factors whose effects are not known, or mixed up */
};

/* While the fit is made. */
struct fitting {
	struct factor_fit *fit;
	const struct observation *observations;
	double least_variance;
	ARRAY_OF(uint64_t) pairs; /* the likeliest to interact first */
};

static double dot(const double *a, const double *b, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += a[i] * b[i];
	return sum;
}

static void subtract(double *from, double times, const double *other, size_t count)
{
	for (size_t i = 0; i < count; i++)
		from[i] -= times * other[i];
}

/* A factor is -1/2 or 1/2, so its coefficient is its effect. A pair has the product. */
static double level_in(uint64_t factors, uint64_t mix)
{
	double level = 1;

	for (; factors; factors &= factors - 1)
		level *= mix & factors & -factors ? 0.5 : -0.5;
	return level;
}

static double *column_of(const struct fitting *fitting, uint64_t factors)
{
	size_t count = fitting->fit->basis->count;
	double *column = xcalloc(count + 1, sizeof(*column));

	for (size_t i = 0; i < count; i++)
		column[i] = level_in(factors, fitting->observations[i].mix);
	return column;
}

/* Takes the column. The term has no unit if nothing is left of that. */
static struct column_term term_make(const struct basis *basis, uint64_t factors, double *column)
{
	const size_t count = basis->count, terms = basis->terms.count;
	struct column_term term = { factors, column, xcalloc(terms + 1, sizeof(double)), 0 };
	double whole = dot(column, column, count), left;

	for (size_t i = 0; i < terms; i++) {
		term.parts[i] = dot(column, basis->terms.items[i].unit, count);
		subtract(column, term.parts[i], basis->terms.items[i].unit, count);
	}
	left = dot(column, column, count);
	if (left <= NOTHING_LEFT * whole) {
		free(column);
		term.unit = NULL;
		return term;
	}
	term.parts[terms] = sqrt(left);
	for (size_t i = 0; i < count; i++)
		column[i] /= term.parts[terms];
	term.share = dot(column, basis->residue, count);
	return term;
}

static void term_free(struct column_term *term)
{
	free(term->unit);
	free(term->parts);
}

/* Takes the term. */
static bool term_add(struct basis *basis, struct column_term term)
{
	if (!term.unit) {
		term_free(&term);
		return false;
	}
	subtract(basis->residue, term.share, term.unit, basis->count);
	array_add(&basis->terms, term);
	return true;
}

static void drop_last_term(struct basis *basis)
{
	struct column_term *term = &basis->terms.items[--basis->terms.count];

	subtract(basis->residue, -term->share, term->unit, basis->count);
	term_free(term);
}

static double df_of(const struct basis *basis)
{
	return (double)(basis->count - basis->terms.count);
}

static double squares_of(const struct basis *basis)
{
	return dot(basis->residue, basis->residue, basis->count);
}

static void add_rounds(const struct fitting *fitting, bool drift)
{
	const struct observation *all = fitting->observations;
	struct basis *basis = fitting->fit->basis;
	auto_free bool *done = xcalloc(basis->count + 1, sizeof(*done));

	for (size_t first = 0; first < basis->count && !(drift && df_of(basis) <= LEAST_DF);
	     first++) {
		double *column;

		if (done[first])
			continue;
		column = xcalloc(basis->count, sizeof(*column));
		for (size_t i = first; i < basis->count; i++) {
			if (all[i].round != all[first].round)
				continue;
			column[i] = drift ? all[i].slot : 1;
			done[i] = true;
		}
		term_add(basis, term_make(basis, 0, column));
	}
}

/* A factor that the earlier terms explain spoils those factors among them that it is made of. */
static void note_untold(struct basis *basis, struct column_term *term)
{
	basis->untold |= term->factors;
	for (size_t i = basis->terms.count; i--;) {
		const struct column_term *earlier = &basis->terms.items[i];
		double times = term->parts[i] / earlier->parts[i];

		if (fabs(times) > sqrt(NOTHING_LEFT))
			basis->untold |= earlier->factors;
		subtract(term->parts, times, earlier->parts, i);
	}
}

static void add_factors(const struct fitting *fitting)
{
	struct basis *basis = fitting->fit->basis;

	for (uint32_t i = 0; i < MOST_FACTORS; i++) {
		struct column_term term =
			term_make(basis, FACTOR_BIT(i), column_of(fitting, FACTOR_BIT(i)));

		if (!term.unit)
			note_untold(basis, &term);
		term_add(basis, term);
	}
}

/* The sum of the terms' coefficients, each times its weight. */
static struct effect weigh(const struct factor_fit *fit, double *weights)
{
	const struct basis *basis = fit->basis;
	struct effect effect = { 0, 0 };

	for (size_t i = 0; i < basis->terms.count; i++) {
		const struct column_term *term = &basis->terms.items[i];

		weights[i] = (weights[i] - dot(weights, term->parts, i)) / term->parts[i];
		effect.value += weights[i] * term->share;
	}
	effect.error = fit->deviation * sqrt(dot(weights, weights, basis->terms.count));
	return effect;
}

static struct effect coefficient_of(const struct factor_fit *fit, uint64_t factors)
{
	const struct basis *basis = fit->basis;
	auto_free double *weights = xcalloc(basis->terms.count + 1, sizeof(*weights));

	for (size_t i = 0; i < basis->terms.count; i++)
		weights[i] = basis->terms.items[i].factors == factors;
	return basis->untold & factors ? (struct effect){ NAN, NAN } : weigh(fit, weights);
}

struct effect fit_factor(const struct factor_fit *fit, uint32_t factor)
{
	return coefficient_of(fit, FACTOR_BIT(factor));
}

struct effect fit_between(const struct factor_fit *fit, uint64_t from, uint64_t to)
{
	const struct basis *basis = fit->basis;
	auto_free double *weights = xcalloc(basis->terms.count + 1, sizeof(*weights));

	for (size_t i = 0; i < basis->terms.count; i++)
		weights[i] = level_in(basis->terms.items[i].factors, to) -
			     level_in(basis->terms.items[i].factors, from);
	return basis->untold & (from ^ to) ? (struct effect){ NAN, NAN } : weigh(fit, weights);
}

static int by_sizes(const void *left, const void *right, void *data)
{
	const uint64_t pairs[] = { *(const uint64_t *)left, *(const uint64_t *)right };
	const double *sizes = data;
	double products[2];

	for (size_t i = 0; i < ARRAY_SIZE(pairs); i++)
		products[i] =
			sizes[__builtin_ctzll(pairs[i])] * sizes[63 - __builtin_clzll(pairs[i])];
	if (products[0] != products[1])
		return products[0] > products[1] ? -1 : 1;
	return (pairs[0] > pairs[1]) - (pairs[0] < pairs[1]);
}

/* Of pairs that can't be told apart, that with the largest effects of its own is the likeliest. */
static void list_pairs(struct fitting *fitting)
{
	double sizes[MOST_FACTORS];

	for (uint32_t a = 0; a < MOST_FACTORS; a++) {
		sizes[a] = fabs(fit_factor(fitting->fit, a).value);
		for (uint32_t b = 0; b < a && !isnan(sizes[a]); b++)
			if (!isnan(sizes[b]))
				array_add(&fitting->pairs, FACTOR_BIT(a) | FACTOR_BIT(b));
	}
	if (fitting->pairs.count)
		qsort_r(fitting->pairs.items, fitting->pairs.count, sizeof(uint64_t), by_sizes,
			sizes);
}

static struct column_term pair_term(const struct fitting *fitting, size_t index)
{
	uint64_t pair = fitting->pairs.items[index];

	return term_make(fitting->fit->basis, pair, column_of(fitting, pair));
}

/* The model with every interaction that can be told from the others. */
struct full_model {
	double interactions, variance, df;
};

static struct full_model try_all_pairs(const struct fitting *fitting)
{
	struct basis *basis = fitting->fit->basis;
	const size_t before = basis->terms.count;
	struct full_model full = { 0, 0, 0 };

	for (size_t i = 0; i < fitting->pairs.count; i++)
		full.interactions += term_add(basis, pair_term(fitting, i));
	full.df = df_of(basis);
	full.variance = squares_of(basis) / fmax(full.df, 1);
	while (basis->terms.count > before)
		drop_last_term(basis);
	return full;
}

static bool stands_clear(const struct fitting *fitting, const struct full_model *full, double share)
{
	const struct basis *basis = fitting->fit->basis;
	double df = full->df, variance = full->variance;

	if (df < ENOUGH_DF) {
		df = df_of(basis) - 1;
		variance = (squares_of(basis) - share * share) / fmax(df, 1);
	}
	return df >= LEAST_DF &&
	       t_two_sided(fabs(share) / sqrt(fmax(variance, fitting->least_variance)), df) <
		       ALPHA / full->interactions;
}

static bool add_largest_pair(const struct fitting *fitting, const struct full_model *full)
{
	struct basis *basis = fitting->fit->basis;
	struct interaction interaction = { 0 };
	struct column_term best = { 0 };

	for (size_t i = 0; i < fitting->pairs.count; i++) {
		struct column_term term = pair_term(fitting, i);

		if (term.unit && best.unit &&
		    fabs(dot(term.unit, best.unit, basis->count)) > 1 - sqrt(NOTHING_LEFT)) {
			array_add(&interaction.aliases, term.factors);
		} else if (fabs(term.share) > fabs(best.share)) {
			struct column_term lesser = best;

			best = term;
			term = lesser;
			interaction.aliases.count = 0;
		}
		term_free(&term);
	}
	if (!best.unit || !stands_clear(fitting, full, best.share)) {
		term_free(&best);
		free(interaction.aliases.items);
		return false;
	}
	interaction.pair = best.factors;
	array_add(&fitting->fit->interactions, interaction);
	return term_add(basis, best);
}

void fit_make(struct factor_fit *fit, const struct observation *observations, size_t count,
	      double least_noise)
{
	struct fitting fitting = { fit, observations, .least_variance = least_noise * least_noise };
	struct basis *basis = xcalloc(1, sizeof(*basis));
	struct full_model full;

	*fit = (struct factor_fit){ .deviation = NAN, .basis = basis };
	basis->count = count;
	basis->residue = xcalloc(count + 1, sizeof(*basis->residue));
	for (size_t i = 0; i < count; i++)
		basis->residue[i] = observations[i].value - observations[0].value;
	add_rounds(&fitting, false);
	add_factors(&fitting);
	add_rounds(&fitting, true);
	list_pairs(&fitting);
	full = try_all_pairs(&fitting);
	while (fit->interactions.count < MOST_FACTORS && add_largest_pair(&fitting, &full))
		;
	free(fitting.pairs.items);
	fit->df = df_of(basis);
	if (fit->df > 0)
		fit->deviation = fmax(least_noise, sqrt(squares_of(basis) / fit->df));
	for (size_t i = 0; i < fit->interactions.count; i++)
		fit->interactions.items[i].effect =
			coefficient_of(fit, fit->interactions.items[i].pair);
}

void fit_free(struct factor_fit *fit)
{
	for (size_t i = 0; i < fit->interactions.count; i++)
		free(fit->interactions.items[i].aliases.items);
	free(fit->interactions.items);
	if (fit->basis) {
		for (size_t i = 0; i < fit->basis->terms.count; i++)
			term_free(&fit->basis->terms.items[i]);
		free(fit->basis->terms.items);
		free(fit->basis->residue);
	}
	free(fit->basis);
	*fit = (struct factor_fit){ 0 };
}

struct estimate effect_in_percent(struct effect effect, double df, double alpha)
{
	double reach = df > 0 ? effect.error * t_critical(alpha, df) : NAN;

	return (struct estimate){ 100 * expm1(effect.value / 100),
				  100 * expm1((effect.value - reach) / 100),
				  100 * expm1((effect.value + reach) / 100) };
}

double least_noise_of(const struct analysis *analysis)
{
	return analysis->study->counted ? COUNTED_NOISE : TIMED_NOISE;
}
