#include "host/base/base.h"
#include "host/report/sections/private.h"

char *say_value(double value)
{
	double size = fabs(value);

	if (!isfinite(value))
		return xstrdup("");
	if (size >= 1e10 || size < 1e-4)
		return xasprintf("%.4g", value);
	return xasprintf("%.*f", (int)fmax(0, 4 - floor(log10(size * (1 + 5e-6)))), value);
}

char *say_bytes(double bytes)
{
	static const char *const units[] = { "B", "KiB", "MiB", "GiB" };
	size_t unit = 0;

	if (!isfinite(bytes))
		return xstrdup("");
	for (; bytes >= 1000 && unit + 1 < ARRAY_SIZE(units); unit++)
		bytes /= 1024;
	return xasprintf("%.3g %s", bytes, units[unit]);
}

static char *say_figure(double percent, bool with_sign, const char *suffix)
{
	double size = fabs(percent);
	const char *sign = percent < 0 ? "-" : with_sign ? "+" : "";

	if (!isfinite(percent))
		return xstrdup("");
	if (size >= 1e6)
		return xasprintf("%s%.1e%s", sign, size, suffix);
	return xasprintf("%s%.*f%s", sign, size >= 100 ? 0 : size >= 10 ? 1 : 2, size, suffix);
}

char *say_change(double percent)
{
	return say_figure(percent, true, "%");
}

char *say_percent(double percent)
{
	return say_figure(percent, false, "%");
}

char *say_size(double percent)
{
	double ratio = 1 + percent / 100;

	if (ratio >= 3 || (ratio > 0 && ratio <= 1.0 / 3))
		return say_figure(fmax(ratio, 1 / ratio), false, " times");
	return say_percent(fabs(percent));
}

static char *say_end(const struct metric *metric, double percent)
{
	char *text = say_size(percent);

	xappend(&text, " %s",
		verdict_word(metric, (percent > 0) == metric->higher_is_better ? VERDICT_FASTER
									       : VERDICT_SLOWER));
	return text;
}

char *say_range(const struct metric *metric, const struct estimate *estimate)
{
	auto_free char *low = say_end(metric, estimate->low),
		       *high = say_end(metric, estimate->high);

	if (!isfinite(estimate->low) || !isfinite(estimate->high))
		return xstrdup("too noisy to tell");
	return xasprintf("between %s and %s", metric->higher_is_better ? high : low,
			 metric->higher_is_better ? low : high);
}

const char *say_kind(const struct study *study)
{
	return study->counted ? " (instructions)" : study->emulated ? " (emulated)" : "";
}

char *say_interval(const struct estimate *estimate)
{
	auto_free char *low = say_figure(estimate->low, true, "");
	auto_free char *high = say_figure(estimate->high, true, "");

	return *low && *high ? xasprintf("%s to %s", low, high) : xstrdup("");
}

char *say_estimate(const struct estimate *estimate)
{
	auto_free char *interval = say_interval(estimate);
	char *text = say_change(estimate->change);

	if (*interval)
		xappend(&text, " (%s)", interval);
	return text;
}

char *say_p(double p)
{
	if (isnan(p))
		return xstrdup("");
	return p < 1e-8 ? xstrdup("<1e-8") : xasprintf(p < 1e-3 ? "%.1e" : "%.4f", p);
}

char *say_metric(const struct metric *metric)
{
	if (!metric->unit || !*metric->unit)
		return xstrdup(metric->name);
	return xasprintf("%s (%s)", metric->name, metric->unit);
}

char *say_names(const struct strlist *names, size_t limit)
{
	struct strlist head = *names;
	char *text;

	if (limit && head.count > limit + 1)
		head.count = limit;
	text = xjoin(&head, ", ");
	if (head.count < names->count)
		xappend(&text, " and %zu more", names->count - head.count);
	return text;
}

bool is_difference(enum verdict verdict)
{
	return verdict == VERDICT_FASTER || verdict == VERDICT_SLOWER;
}

const char *verdict_word(const struct metric *metric, enum verdict verdict)
{
	if (metric_is_timed(metric) || !is_difference(verdict))
		return verdict_name(verdict);
	return verdict == VERDICT_FASTER ? "better" : "worse";
}

char *say_verdict(const struct analysis *analysis, const struct versus *versus)
{
	const char *word = verdict_word(analysis->metric, versus->pair.verdict);

	if (versus->pair.withheld == WITHHELD_ONE_BOOT)
		return xstrdup("none (one boot)");
	if (versus->pair.withheld == WITHHELD_EMULATED)
		return xstrdup("none (emulated)");
	if (versus->pair.withheld)
		return xasprintf("withheld (%s)", withheld_name(versus->pair.withheld));
	if (versus->pair.layout)
		return xasprintf("%s (layout?)", word);
	return xstrdup(word);
}

enum tone verdict_tone(enum verdict verdict)
{
	return verdict == VERDICT_FASTER   ? TONE_GOOD
	       : verdict == VERDICT_SLOWER ? TONE_BAD
					   : TONE_PLAIN;
}

enum tone status_tone(enum slot_status status)
{
	return status == SLOT_OK ? TONE_GOOD : slot_status_failed(status) ? TONE_BAD : TONE_CAUTION;
}

static int compare_ranks(const void *left, const void *right, void *context)
{
	const struct analysis *analysis = context;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	double lead = gain_of(analysis, analysis->groups[b].mean - analysis->groups[a].mean);

	return lead != 0 ? (lead > 0) - (lead < 0) : (a > b) - (a < b);
}

uint32_t *rank_variants(const struct analysis *analysis)
{
	uint32_t *ranks = xcalloc(analysis->measured, sizeof(*ranks));
	size_t count = 0;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++)
		if (analysis->groups[i].count)
			ranks[count++] = i;
	qsort_r(ranks, count, sizeof(*ranks), compare_ranks, (void *)analysis);
	return ranks;
}
