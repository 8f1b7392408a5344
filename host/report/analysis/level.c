/*
 * The machine's own speed during a sweep. All variants take turns, so a change that they share is
 * the machine's, and is taken out of the samples before any two variants are compared.
 */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

#define MOST_SHAPES 3
/* The chance of taking noise for a shape. That costs little, so the level is a lenient one. */
#define SHAPE_ALPHA 0.02
/* With fewer boots a variant's noise is unknown, and so is the weight that it deserves. */
#define LEAST_BOOTS 3

struct point {
	struct sample *sample;
	double slot, time; /* time runs from -1 to 1 */
	double residue;	   /* from its cell's mean */
	uint32_t variant;
};

struct track {
	double count, weight; /* the weight is 0 for a variant that has no say */
	double seen, sum, squares;
};

struct timeline {
	struct point *points; /* by slot */
	size_t count;
	struct track *tracks; /* by variant */
	uint32_t variants, voters;
	double squares, df;
};

struct shape {
	enum {
		SHAPE_LINE,
		SHAPE_BOW,
		SHAPE_STEP
	} kind;
	double last_slot; /* before the step */
	double xx, xy;	  /* weighted sums about the cells' means */
};

static double shape_at(const struct shape *shape, const struct point *point)
{
	if (shape->kind == SHAPE_STEP)
		return point->slot <= shape->last_slot;
	return shape->kind == SHAPE_LINE ? point->time : point->time * point->time;
}

static double explained(const struct shape *shape)
{
	return shape->xx > 0 ? shape->xy * shape->xy / shape->xx : 0;
}

static void clear_sums(const struct timeline *line)
{
	for (uint32_t i = 0; i < line->variants; i++)
		line->tracks[i].seen = line->tracks[i].sum = line->tracks[i].squares = 0;
}

/* By its own variance, so that a noisy variant or a disturbed boot can't bend the fit. */
static void weigh_variants(struct timeline *line, double least_variance)
{
	clear_sums(line);
	for (size_t i = 0; i < line->count; i++)
		line->tracks[line->points[i].variant].sum += line->points[i].sample->steady;
	for (size_t i = 0; i < line->count; i++) {
		struct point *point = &line->points[i];
		struct track *track = &line->tracks[point->variant];

		point->residue = point->sample->steady - track->sum / track->count;
		track->squares += point->residue * point->residue;
	}
	line->squares = line->df = line->voters = 0;
	for (uint32_t i = 0; i < line->variants; i++) {
		struct track *track = &line->tracks[i];

		if (track->count < LEAST_BOOTS)
			continue;
		track->weight = 1 / fmax(track->squares / (track->count - 1), least_variance);
		line->squares += track->weight * track->squares;
		line->df += track->count - 1;
		line->voters++;
	}
}

static struct shape fit_curve(const struct timeline *line, struct shape shape)
{
	clear_sums(line);
	for (size_t i = 0; i < line->count; i++) {
		const struct point *point = &line->points[i];
		struct track *track = &line->tracks[point->variant];
		double x = shape_at(&shape, point), step = x - track->sum / fmax(1, track->seen);

		shape.xx += track->weight * step * step * track->seen / (track->seen + 1);
		shape.xy += track->weight * x * point->residue;
		track->sum += x;
		track->seen++;
	}
	return shape;
}

/* A step counts only where two variants have boots on both sides of it. */
static struct shape fit_step(const struct timeline *line)
{
	struct shape shape = { .kind = SHAPE_STEP }, best = shape;
	uint32_t divided = 0;

	clear_sums(line);
	for (size_t i = 0; i < line->count; i++) {
		const struct point *point = &line->points[i];
		struct track *track = &line->tracks[point->variant];

		if (track->count < LEAST_BOOTS)
			continue;
		shape.last_slot = point->slot;
		shape.xx += track->weight * (1 - (2 * track->seen + 1) / track->count);
		shape.xy += track->weight * point->residue;
		divided += ++track->seen == 1;
		divided -= track->seen == track->count;
		if (divided > 1 && explained(&shape) > explained(&best))
			best = shape;
	}
	return best;
}

static double chance_of(const struct timeline *line, const struct shape *shape, double df)
{
	double rest = fmax(line->squares - explained(shape), 1e-12 * line->squares);
	double tries = shape->kind == SHAPE_STEP ? (double)line->count / 2 : 1;

	return tries * f_upper(explained(shape) / rest * df, 1, df);
}

/* Takes out the shape that is least likely to be noise. False if each of them may well be. */
static bool remove_shape(const struct timeline *line, double df)
{
	const struct shape shapes[] = { fit_curve(line, (struct shape){ .kind = SHAPE_LINE }),
					fit_curve(line, (struct shape){ .kind = SHAPE_BOW }),
					fit_step(line) };
	const struct shape *best = NULL;
	double least = SHAPE_ALPHA;

	for (size_t i = 0; i < ARRAY_SIZE(shapes); i++) {
		double chance = chance_of(line, &shapes[i], df);

		if (chance < least) {
			least = chance;
			best = &shapes[i];
		}
	}
	for (size_t i = 0; best && i < line->count; i++)
		line->points[i].sample->steady -=
			best->xy / best->xx * shape_at(best, &line->points[i]);
	return best;
}

static int compare_slots(const void *left, const void *right)
{
	double a = ((const struct point *)left)->slot, b = ((const struct point *)right)->slot;

	return (a > b) - (a < b);
}

static void lay_out(struct timeline *line, const struct analysis *analysis, size_t sweep)
{
	for (uint32_t variant = 0; variant < line->variants; variant++) {
		const struct cell *cell = cell_at(analysis, variant, sweep);

		line->tracks[variant].count = cell->count;
		for (uint32_t i = 0; i < cell->count; i++)
			*APPEND(line->points, line->count) =
				(struct point){ .sample = &cell->samples[i],
						.slot = slot_of(analysis, &cell->samples[i]),
						.variant = variant };
	}
	if (line->count < 2)
		return;
	qsort(line->points, line->count, sizeof(*line->points), compare_slots);
	for (size_t i = 0; i < line->count; i++) {
		double first = line->points[0].slot, last = line->points[line->count - 1].slot;

		line->points[i].time = 2 * (line->points[i].slot - first) / (last - first) - 1;
	}
}

double remove_machine_level(const struct analysis *analysis, size_t sweep)
{
	struct timeline line = { .variants = analysis->study->variant_count };
	double tick = tick_at(analysis, analysis->groups[analysis->study->baseline].mean);
	uint32_t shapes = 0;

	line.tracks = xcalloc(line.variants, sizeof(*line.tracks));
	lay_out(&line, analysis, sweep);
	for (; shapes < MOST_SHAPES; shapes++) {
		weigh_variants(&line, isfinite(tick) ? fmax(tick * tick / 12, 1e-24) : 1e-24);
		if (line.voters < 2 || !remove_shape(&line, line.df - shapes - 1))
			break;
	}
	free(line.points);
	free(line.tracks);
	return shapes ? (double)shapes / line.voters : 0;
}
