/* An explanation for a terminal. */
#include "host/explain/explain.h"

#include <inttypes.h>
#include <math.h>

#define MOST_FUNCTIONS 10
#define MOST_CHANGES 12
/* Below this, a difference prints as 0.00. */
#define LEAST_DIFFERENCE 0.005

static void put_bytes(FILE *out, const struct function_cost *function)
{
	const int64_t *bytes = function->bytes;

	if (function->margin > 0)
		fprintf(out, "  +/-%.2f%s", function->margin,
			function->margin < fabs(function_difference(function))
				? ""
				: ", so it may be noise");
	else if (function_fate(function))
		fprintf(out, "  %s", function_fate(function));
	else if (bytes[SIDE_BASELINE] != bytes[SIDE_VARIANT])
		fprintf(out, "  %" PRId64 " to %" PRId64, bytes[SIDE_BASELINE],
			bytes[SIDE_VARIANT]);
	else if (bytes[SIDE_BASELINE] >= 0)
		fprintf(out, "  %" PRId64, bytes[SIDE_BASELINE]);
	fputc('\n', out);
}

static void put_functions(FILE *out, const struct metric_costs *metric, bool all)
{
	const int decimals = metric_figure(metric, SIDE_BASELINE, "total") < 1e6 ? 2 : 0;
	size_t others = 0;
	double rest = 0;

	for (size_t i = 0; i < metric->function_count; i++) {
		const struct function_cost *function = &metric->functions[i];
		double difference = function_difference(function);

		if (fabs(difference) < LEAST_DIFFERENCE) {
			if (!i)
				fputs("  No function differs.\n", out);
			break;
		}
		if (!all && i >= MOST_FUNCTIONS) {
			others++;
			rest += difference;
			continue;
		}
		if (!i)
			fprintf(out, "  %-36s %11s %11s %11s  %s\n", "function", "baseline",
				"variant", "difference",
				function->margin > 0 ? "95% margin" : "bytes");
		fprintf(out, "  %-36.36s %11.*f %11.*f %+11.*f", function->name, decimals,
			function->cost[SIDE_BASELINE], decimals, function->cost[SIDE_VARIANT],
			decimals, difference);
		put_bytes(out, function);
	}
	if (others)
		fprintf(out, "  %5zu more %-49s %+11.*f\n", others, "(--all lists them)", decimals,
			rest);
}

static void put_pair(FILE *out, const char *label, double baseline, double variant)
{
	fprintf(out, "  %-36s %11.6g %11.6g\n", label, baseline, variant);
}

static void put_metric(FILE *out, const struct explanation *explanation,
		       const struct metric_costs *metric)
{
	double base = metric_figure(metric, SIDE_BASELINE, "total");
	double own = metric_figure(metric, SIDE_VARIANT, "total");

	fprintf(out, "\n%s: from %.2f to %.2f %s (%+.2f, or %+.2f%%)\n", metric->name, base, own,
		explanation->unit, own - base, base > 0 ? 100 * (own - base) / base : 0);
	put_functions(out, metric, explanation->all);
	if (explanation->sampled)
		return;
	put_pair(out, "cache lines of code touched", metric_total(metric, SIDE_BASELINE, "lines"),
		 metric_total(metric, SIDE_VARIANT, "lines"));
	put_pair(out, "pages of code touched", metric_total(metric, SIDE_BASELINE, "pages"),
		 metric_total(metric, SIDE_VARIANT, "pages"));
	/* The boot's window follows no stacks, and models no cache. */
	if (streq(metric->name, "boot"))
		return;
	put_pair(out, "modelled instruction cache misses",
		 metric_figure(metric, SIDE_BASELINE, "cache_misses"),
		 metric_figure(metric, SIDE_VARIANT, "cache_misses"));
	put_pair(out, "modelled iTLB misses", metric_figure(metric, SIDE_BASELINE, "tlb_misses"),
		 metric_figure(metric, SIDE_VARIANT, "tlb_misses"));
	put_pair(out, "interrupts and threads, set apart",
		 metric_figure(metric, SIDE_BASELINE, "apart"),
		 metric_figure(metric, SIDE_VARIANT, "apart"));
}

void explanation_write_text(FILE *out, const struct explanation *explanation)
{
	const struct strlist *changes = &explanation->changes;
	size_t shown =
		explanation->all || changes->count <= MOST_CHANGES ? changes->count : MOST_CHANGES;

	fprintf(out, "The variant %s against the baseline %s\n", explanation->names[SIDE_VARIANT],
		explanation->names[SIDE_BASELINE]);
	if (explanation->sampled)
		fprintf(out,
			"The figures are %s in kernel mode for one operation, estimated from "
			"samples.\n",
			explanation->unit);
	else
		fputs("The figures are instructions of kernel mode for one operation. They are not "
		      "time.\n",
		      out);
	if (shown)
		fputs("\nHow it differs\n", out);
	for (size_t i = 0; i < shown; i++)
		fprintf(out, "  %.98s\n", changes->items[i]);
	if (shown < changes->count)
		fprintf(out, "  and in %zu more ways (--all lists them)\n", changes->count - shown);
	for (size_t i = 0; i < explanation->metric_count; i++)
		put_metric(out, explanation, &explanation->metrics[i]);
}
