/* How large each variant's kernel and modules are. */
#include "host/report/charts/chart.h"

static double mebibytes(const struct study_variant *variant, bool modules)
{
	return (modules ? variant->module_bytes : variant->kernel_bytes) / (double)MIB;
}

static struct axis size_axis(const struct study *study, bool modules)
{
	struct axis axis = EMPTY_AXIS;

	for (uint32_t i = 0; i < study->variant_count; i++)
		axis_include(&axis, mebibytes(&study->variants[i], modules));
	return axis;
}

static void draw(FILE *out, const struct study *study, bool modules)
{
	struct axis axis = size_axis(study, modules);

	if (!(axis.high > 0))
		return;
	axis_finish(&axis, true);
	figure_open(out, "%s, in MiB", modules ? "Modules" : "Kernel image");
	rows_open(out);
	for (uint32_t i = 0; i < study->variant_count; i++) {
		double size = mebibytes(&study->variants[i], modules);

		row_open(out, study->variants[i].name, &axis);
		if (size > 0)
			draw_box(out, "bar", 0, axis_place(&axis, size), 60);
		row_close(out, TONE_PLAIN, say_bytes(size * (double)MIB));
	}
	rows_close(out, &axis, "");
	figure_close(out);
}

void chart_sizes(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	FILE *out = context->page->out;

	if (!(size_axis(study, false).high > 0))
		return;
	page_heading(context->page, 2, "Sizes");
	fputs("<div class=\"panels\">\n", out);
	draw(out, study, false);
	draw(out, study, true);
	fputs("</div>\n", out);
}
