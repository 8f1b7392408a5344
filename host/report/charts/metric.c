/* A metric's three charts: its boots, its changes, and its anchors over time. */
#include "host/base/base.h"
#include "host/report/charts/chart.h"

/* Past this many boots, points lie too close to point at, and only anchors show over time. */
#define MAX_HINTED 500

static char *say_sample(const struct analysis *analysis, const struct sample *sample)
{
	const struct study *study = analysis->study;
	const struct study_boot *boot = &study->boots[sample->boot];
	auto_free char *value = NULL;

	if (analysis->sample_count > MAX_HINTED && !sample->outlier)
		return NULL;
	value = say_value(sample->value);
	return xasprintf("%s, %s %u: %s%s", study->variants[boot->variant].name,
			 study->from_csv ? "sample" : "slot", boot->slot, value,
			 sample->outlier ? " (an outlier)" : "");
}

/* The baseline, then the others from best to worst. */
static uint32_t *row_order(const struct analysis *analysis)
{
	uint32_t *order = rank_variants(analysis);

	for (uint32_t i = analysis->measured; i-- > 1;) {
		if (order[i] != analysis->study->baseline)
			continue;
		order[i] = order[i - 1];
		order[i - 1] = analysis->study->baseline;
	}
	return order;
}

static void draw_group(FILE *out, const struct analysis *analysis, const struct group *group,
		       const struct axis *axis)
{
	double median = axis_place(axis, group->median);

	draw_line(out, "thin", axis_place(axis, group->min), 50, axis_place(axis, group->max), 50);
	draw_box(out, "box", axis_place(axis, group->lower_quartile),
		 axis_place(axis, group->upper_quartile), 70);
	draw_line(out, NULL, median, 15, median, 85);
	fputs("<g class=\"points\">", out);
	for (uint32_t i = 0; i < group->count; i++) {
		const struct sample *sample = &group->samples[i];
		auto_free char *hint = say_sample(analysis, sample);

		/* From top to bottom in the order of time, which also keeps equal points apart. */
		draw_point(out, sample->outlier ? "outlier" : NULL, axis_place(axis, sample->value),
			   28 + 44 * (i + 0.5) / group->count, 3, hint);
	}
	fputs("</g>", out);
}

void chart_boxes(FILE *out, const struct analysis *analysis)
{
	auto_free uint32_t *order = row_order(analysis);
	struct axis axis = EMPTY_AXIS;

	for (size_t i = 0; i < analysis->sample_count; i++)
		axis_include(&axis, analysis->samples[i].value);
	axis_finish(&axis, false);
	figure_open(out, "Each boot, with quartiles and range, and the mean");
	rows_open(out);
	for (uint32_t i = 0; i < analysis->measured; i++) {
		const struct group *group = &analysis->groups[order[i]];

		row_open(out, analysis->study->variants[order[i]].name, &axis);
		draw_group(out, analysis, group, &axis);
		row_close(out, TONE_PLAIN, say_value(group->mean));
	}
	rows_close(out, &axis, "");
	figure_close(out);
}

static void draw_change(FILE *out, const struct pair *pair, const struct axis *axis)
{
	const struct estimate *estimate = &pair->estimate;
	auto_free char *hint = say_estimate(estimate);

	fprintf(out, "<g class=\"%s\">", tone_class(verdict_tone(pair->verdict)));
	if (isfinite(estimate->low))
		draw_line(out, NULL, axis_place(axis, estimate->low), 50,
			  axis_place(axis, estimate->high), 50);
	if (isfinite(estimate->change))
		draw_point(out, NULL, axis_place(axis, estimate->change), 50, 4, hint);
	fputs("</g>", out);
}

void chart_changes(FILE *out, const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	auto_free uint32_t *order = row_order(analysis);
	struct axis axis = { .low = -study->margin, .high = study->margin };

	if (analysis->measured < 2 || !analysis->groups[study->baseline].count)
		return;
	for (uint32_t i = 1; i < analysis->measured; i++) {
		const struct estimate *estimate = &analysis->groups[order[i]].versus.pair.estimate;

		axis_include(&axis, estimate->change);
		axis_include(&axis, estimate->low);
		axis_include(&axis, estimate->high);
	}
	axis_finish(&axis, false);
	figure_open(out, "Change and its 95%% interval; the band is the margin, %g%%",
		    study->margin);
	rows_open(out);
	for (uint32_t i = 0; i < analysis->measured; i++) {
		const struct versus *versus = &analysis->groups[order[i]].versus;

		row_open(out, study->variants[order[i]].name, &axis);
		draw_box(out, "band", axis_place(&axis, -study->margin),
			 axis_place(&axis, study->margin), 100);
		draw_line(out, "thin", axis_place(&axis, 0), 0, axis_place(&axis, 0), 100);
		if (i)
			draw_change(out, &versus->pair, &axis);
		row_close(out, verdict_tone(versus->pair.verdict),
			  i ? say_verdict(analysis, versus) : xstrdup("baseline"));
	}
	rows_close(out, &axis, "%");
	figure_close(out);
}

/* In percent of its own variant's mean, so that drift shows in every variant alike. */
static double level_of(const struct analysis *analysis, const struct sample *sample)
{
	double mean = analysis->groups[analysis->study->boots[sample->boot].variant].mean;

	return 100 * (sample->value - mean) / fabs(mean);
}

static double time_of(const struct analysis *analysis, const struct sample *sample)
{
	return 100.0 * sample->boot / (analysis->study->boot_count - 1);
}

static void draw_levels(FILE *out, const struct analysis *analysis, const struct sample *samples,
			size_t count, const struct axis *axis, bool anchors)
{
	const struct study_boot *boots = analysis->study->boots;

	fprintf(out, "<g class=\"%s\">", anchors ? "bar" : "others");
	for (size_t i = 0; i < count; i++) {
		double x = time_of(analysis, &samples[i]), level = level_of(analysis, &samples[i]);
		auto_free char *hint = say_sample(analysis, &samples[i]);

		if (!isfinite(level) ||
		    anchors != (boots[samples[i].boot].variant == analysis->study->baseline))
			continue;
		if (anchors && i &&
		    boots[samples[i].boot].sweep == boots[samples[i - 1].boot].sweep)
			draw_line(out, NULL, time_of(analysis, &samples[i - 1]),
				  100 - axis_place(axis, level_of(analysis, &samples[i - 1])), x,
				  100 - axis_place(axis, level));
		draw_point(out, NULL, x, 100 - axis_place(axis, level), anchors ? 3.5 : 2.5, hint);
	}
	fputs("</g>", out);
}

void chart_anchors(FILE *out, const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	const struct group *anchors = &analysis->groups[study->baseline];
	bool crowded = analysis->sample_count > MAX_HINTED;
	const struct sample *samples = crowded ? anchors->samples : analysis->samples;
	size_t count = crowded ? anchors->count : analysis->sample_count;
	auto_free char *drift = say_estimate(&analysis->drift.trend);
	struct axis axis = EMPTY_AXIS;

	if (!*drift)
		return;
	for (size_t i = 0; i < count; i++)
		axis_include(&axis, level_of(analysis, &samples[i]));
	axis_finish(&axis, false);
	figure_open(out, "The anchors over time%s. Drift: %s%s",
		    crowded ? "" : "; in grey, the other boots, each against its variant's mean",
		    drift, analysis->drift.past_limit ? ", past the limit" : "");
	plot_open(out, &axis, false, "%");
	draw_levels(out, analysis, samples, count, &axis, false);
	draw_levels(out, analysis, anchors->samples, anchors->count, &axis, true);
	plot_tick(out, 0, false, "first");
	plot_tick(out, 100, false, "last");
	plot_close(out);
	figure_close(out);
}
