#include "host/report/charts/chart.h"
#include "host/base/base.h"

#include <stdarg.h>

#define MOST_TICKS 5
#define ROOM 0.04

void axis_include(struct axis *axis, double value)
{
	if (!isfinite(value))
		return;
	axis->low = fmin(axis->low, value);
	axis->high = fmax(axis->high, value);
}

void axis_finish(struct axis *axis, bool from_zero)
{
	double span, unit;

	if (from_zero || axis->low > axis->high)
		axis_include(axis, 0);
	span = axis->high - axis->low;
	if (span <= 1e-9 * fabs(axis->high))
		span = axis->high != 0 ? fabs(axis->high) : 1;
	if (!from_zero) {
		axis->low -= ROOM * span;
		axis->high += ROOM * span;
	} else if (axis->high == axis->low) {
		axis->high += span;
	}
	span = (axis->high - axis->low) / MOST_TICKS;
	unit = pow(10, floor(log10(span)));
	axis->step = unit * (span <= unit ? 1 : span <= 2 * unit ? 2 : span <= 5 * unit ? 5 : 10);
}

double axis_place(const struct axis *axis, double value)
{
	return fmin(100, fmax(0, 100 * (value - axis->low) / (axis->high - axis->low)));
}

/* NAN after the last. */
static double tick_at(const struct axis *axis, int index)
{
	double tick = (ceil(axis->low / axis->step) + index) * axis->step;

	return index <= MOST_TICKS && tick <= axis->high ? tick : NAN;
}

static char *say_tick(const struct axis *axis, double tick, const char *suffix)
{
	if (axis->step >= 1e6 && tick != 0)
		return xasprintf("%.10gM%s", tick / 1e6, suffix);
	if (axis->step >= 1e3 && tick != 0)
		return xasprintf("%.10gk%s", tick / 1e3, suffix);
	return xasprintf("%.10g%s", tick, suffix);
}

void figure_open(FILE *out, const char *format, ...)
{
	auto_free char *caption = NULL;
	va_list arguments;

	va_start(arguments, format);
	if (vasprintf(&caption, format, arguments) < 0)
		caption = NULL;
	va_end(arguments);
	fputs("<figure><figcaption>", out);
	write_markup(out, caption ? caption : format);
	fputs("</figcaption>\n", out);
}

void figure_close(FILE *out)
{
	fputs("</figure>\n", out);
}

static void open_shape(FILE *out, const char *tag, const char *class)
{
	fprintf(out, "<%s", tag);
	if (class)
		fprintf(out, " class=\"%s\"", class);
}

void draw_line(FILE *out, const char *class, double x1, double y1, double x2, double y2)
{
	open_shape(out, "line", class);
	fprintf(out, " x1=\"%.4g%%\" y1=\"%.4g%%\" x2=\"%.4g%%\" y2=\"%.4g%%\"/>", x1, y1, x2, y2);
}

void draw_box(FILE *out, const char *class, double left, double right, double height)
{
	open_shape(out, "rect", class);
	fprintf(out, " x=\"%.4g%%\" width=\"%.4g%%\" y=\"%.4g%%\" height=\"%.4g%%\"/>", left,
		right - left, (100 - height) / 2, height);
}

void draw_point(FILE *out, const char *class, double x, double y, double radius, const char *hint)
{
	/* In whole numbers, which print several times as fast: a page can have 200,000 points. */
	int across = (int)(10 * x + 0.5), down = (int)(10 * y + 0.5), size = (int)(10 * radius);

	open_shape(out, "circle", class);
	fprintf(out, " cx=\"%d.%d%%\" cy=\"%d.%d%%\" r=\"%d.%d\"", across / 10, across % 10,
		down / 10, down % 10, size / 10, size % 10);
	if (!hint) {
		fputs("/>", out);
		return;
	}
	fputs("><title>", out);
	write_markup(out, hint);
	fputs("</title></circle>", out);
}

void rows_open(FILE *out)
{
	fputs("<div class=\"rows\">\n", out);
}

void row_open(FILE *out, const char *label, const struct axis *axis)
{
	double tick;

	fputs("<span class=\"label\">", out);
	write_markup(out, label);
	fputs("</span><svg>", out);
	for (int i = 0; !isnan(tick = tick_at(axis, i)); i++)
		draw_line(out, "grid", axis_place(axis, tick), 0, axis_place(axis, tick), 100);
}

void row_close(FILE *out, enum tone tone, char *value)
{
	fprintf(out, "</svg><span class=\"value %s\">", tone_class(tone));
	write_markup(out, value);
	fputs("</span>\n", out);
	free(value);
}

/* A narrow page shows every other tick, 0 among them. */
static bool is_minor(const struct axis *axis, double tick)
{
	return !isnan(tick_at(axis, 3)) && fmod(round(tick / axis->step), 2) != 0;
}

void rows_close(FILE *out, const struct axis *axis, const char *suffix)
{
	double tick;

	fputs("<span></span><svg>", out);
	for (int i = 0; !isnan(tick = tick_at(axis, i)); i++) {
		auto_free char *label = say_tick(axis, tick, suffix);

		fprintf(out, "<text%s x=\"%.4g%%\" y=\"14\">%s</text>",
			is_minor(axis, tick) ? " class=\"minor\"" : "", axis_place(axis, tick),
			label);
	}
	fputs("</svg><span></span></div>\n", out);
}

void plot_open(FILE *out, const struct axis *side, bool tall, const char *suffix)
{
	double tick;

	fprintf(out, "<div class=\"plot%s\"><svg>", tall ? " tall" : "");
	for (int i = 0; !isnan(tick = tick_at(side, i)); i++) {
		auto_free char *label = say_tick(side, tick, suffix);
		double y = 100 - axis_place(side, tick);

		draw_line(out, "grid", 0, y, 100, y);
		fprintf(out, "<text class=\"side\" x=\"-8\" y=\"%.4g%%\" dy=\"4\">%s</text>", y,
			label);
	}
}

void plot_tick(FILE *out, double x, bool minor, const char *label)
{
	fprintf(out, "<text%s x=\"%.4g%%\" y=\"100%%\" dy=\"18\">", minor ? " class=\"minor\"" : "",
		x);
	write_markup(out, label);
	fputs("</text>", out);
}

void plot_close(FILE *out)
{
	fputs("</svg></div>\n", out);
}

void legend_entry(FILE *out, const char *colour, const char *label)
{
	fprintf(out, "<span><i style=\"color:%s\"></i>", colour);
	write_markup(out, label);
	fputs("</span>", out);
}
