/*
 * Charts in inline SVG. Places are percentages, so a chart takes any width while its text and
 * marks keep their size, with no script.
 */
#pragma once

#include "host/report/sections/private.h"

struct axis {
	double low, high;
	double step; /* between ticks */
};

#define EMPTY_AXIS ((struct axis){ .low = INFINITY, .high = -INFINITY })

/* Widens the axis to hold the value, if that is finite. */
void axis_include(struct axis *axis, double value);
/* Leaves some room at the ends, and chooses the ticks. */
void axis_finish(struct axis *axis, bool from_zero);
/* From 0 to 100, and never outside. */
double axis_place(const struct axis *axis, double value);

void figure_open(FILE *out, const char *format, ...) PRINTF(2, 3);
void figure_close(FILE *out);

/* A chart of rows, each with a label, a strip to draw in, and a value in words. */
void rows_open(FILE *out);
void row_open(FILE *out, const char *label, const struct axis *axis);
/* Takes the text. */
void row_close(FILE *out, enum tone tone, char *value);
void rows_close(FILE *out, const struct axis *axis, const char *suffix);

/* A chart with values up its side. The caller draws the ticks below it with plot_tick(). */
void plot_open(FILE *out, const struct axis *side, bool tall, const char *suffix);
void plot_tick(FILE *out, double x, bool minor, const char *label);
void plot_close(FILE *out);

void draw_line(FILE *out, const char *class, double x1, double y1, double x2, double y2);
void draw_box(FILE *out, const char *class, double left, double right, double height);
/* The hint shows under the pointer. It and the class may be NULL. */
void draw_point(FILE *out, const char *class, double x, double y, double radius, const char *hint);
/* The colour is CSS of bootvet's own. */
void legend_entry(FILE *out, const char *colour, const char *label);

void chart_boxes(FILE *out, const struct analysis *analysis);
void chart_changes(FILE *out, const struct analysis *analysis);
void chart_anchors(FILE *out, const struct analysis *analysis);

/* These are sections: each has its heading, and shows nothing without data. */
void chart_residency(const struct section_context *context);
void chart_curve(const struct section_context *context);
void chart_sizes(const struct section_context *context);
