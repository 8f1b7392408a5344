/* Memory latency against the size of the working set. */
#include "host/base/base.h"
#include "host/report/charts/chart.h"

/* As many as the style sheet has. Later variants are grey. */
#define COLOURS 8
#define MOST_LABELS 8

struct point {
	const struct analysis *analysis;
	double octave; /* log2 of its bytes */
};

struct curve {
	struct point *points;
	size_t count;
	struct axis across, side;
};

static int compare_points(const void *left, const void *right)
{
	double a = ((const struct point *)left)->octave, b = ((const struct point *)right)->octave;

	return (a > b) - (a < b);
}

static void draw_variant(FILE *out, const struct curve *curve, uint32_t variant, const char *colour)
{
	double x = NAN, y = NAN;

	if (colour)
		fprintf(out, "<g style=\"color:%s\">", colour);
	else
		fputs("<g class=\"others\">", out);
	for (size_t i = 0; i < curve->count; i++) {
		const struct analysis *analysis = curve->points[i].analysis;
		const struct group *group = &analysis->groups[variant];
		double last_x = x, last_y = y;
		auto_free char *size = NULL, *value = NULL, *hint = NULL;

		if (!group->count)
			continue;
		x = axis_place(&curve->across, curve->points[i].octave);
		y = 100 - axis_place(&curve->side, group->mean);
		if (!isnan(last_x))
			draw_line(out, NULL, last_x, last_y, x, y);
		size = say_bytes(analysis->metric->bytes);
		value = say_value(group->mean);
		hint = xasprintf("%s, %s: %s", analysis->study->variants[variant].name, size,
				 value);
		draw_point(out, NULL, x, y, 3, hint);
	}
	fputs("</g>", out);
}

/* The baseline has the first colour. NULL for grey. */
static char *variant_colour(const struct study *study, uint32_t variant)
{
	uint32_t number = variant == study->baseline ? 0 : variant + (variant < study->baseline);

	return number < COLOURS ? xasprintf("var(--c%u)", number) : NULL;
}

static void draw_legend(FILE *out, const struct curve *curve)
{
	const struct analysis *first = curve->points[0].analysis;

	fputs("<div class=\"legend\">", out);
	for (uint32_t i = 0; i < first->study->variant_count; i++) {
		auto_free char *colour = variant_colour(first->study, i);

		if (colour && first->groups[i].count)
			legend_entry(out, colour, first->study->variants[i].name);
	}
	if (first->study->variant_count > COLOURS)
		legend_entry(out, "var(--faint)", "the others");
	fputs("</div>", out);
}

static void draw(FILE *out, const struct curve *curve)
{
	const struct study *study = curve->points[0].analysis->study;
	const char *unit = curve->points[0].analysis->metric->unit;
	size_t stride = (curve->count + MOST_LABELS - 1) / MOST_LABELS;

	figure_open(out, "Mean latency%s%s, by the size of the working set", unit ? " in " : "",
		    unit ? unit : "");
	plot_open(out, &curve->side, true, "");
	for (uint32_t i = study->variant_count; i-- > 0;) {
		auto_free char *colour = variant_colour(study, i);

		draw_variant(out, curve, i, colour);
	}
	for (size_t i = 0; i < curve->count; i += stride) {
		auto_free char *label = say_bytes(curve->points[i].analysis->metric->bytes);

		plot_tick(out, axis_place(&curve->across, curve->points[i].octave), i / stride % 2,
			  label);
	}
	plot_close(out);
	draw_legend(out, curve);
	figure_close(out);
}

void chart_curve(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	struct curve curve = { .across = EMPTY_AXIS, .side = EMPTY_AXIS };

	for (uint32_t i = 0; i < study->metric_count; i++) {
		const struct analysis *analysis = &context->comparison->analyses[i];

		if (!(analysis->metric->bytes > 0) || !analysis->measured)
			continue;
		*APPEND(curve.points, curve.count) =
			(struct point){ analysis, log2(analysis->metric->bytes) };
		axis_include(&curve.across, log2(analysis->metric->bytes));
		for (uint32_t j = 0; j < study->variant_count; j++)
			axis_include(&curve.side, 1.05 * analysis->groups[j].mean);
	}
	if (!curve.count)
		return;
	qsort(curve.points, curve.count, sizeof(*curve.points), compare_points);
	axis_finish(&curve.across, false);
	axis_finish(&curve.side, true);
	page_heading(context->page, 2, "Memory latency");
	draw(context->page->out, &curve);
	free(curve.points);
}
