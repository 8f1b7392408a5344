/* From runs to samples: a mean for each boot, sorted into cells and groups. */
#include "host/base/base.h"
#include "host/report/analysis/private.h"

/* Welford's running mean, which is exact for equal values. */
struct moments {
	uint32_t count;
	double mean, squares;
};

static void moments_add(struct moments *moments, double value)
{
	double step = value - moments->mean;

	moments->mean += step / ++moments->count;
	moments->squares += step * (value - moments->mean);
}

static struct moments moments_of(const struct sample *samples, size_t count)
{
	struct moments moments = { 0 };

	for (size_t i = 0; i < count; i++)
		moments_add(&moments, samples[i].value);
	return moments;
}

static void count_left_out(struct analysis *analysis, const struct run *run)
{
	uint32_t variant = analysis->study->boots[run->boot].variant;
	struct left_out *entry = NULL;

	for (size_t i = 0; i < analysis->left_out_count && !entry; i++)
		if (analysis->left_out[i].variant == variant &&
		    analysis->left_out[i].reason == run->left_out)
			entry = &analysis->left_out[i];
	if (!entry) {
		entry = APPEND(analysis->left_out, analysis->left_out_count);
		*entry = (struct left_out){ variant, run->left_out, .last_boot = NOWHERE };
	}
	entry->boots += entry->last_boot != run->boot;
	entry->last_boot = run->boot;
	entry->mean += (run->value - entry->mean) / ++entry->runs;
}

static struct cell *cell_of_boot(const struct analysis *analysis, uint32_t boot)
{
	const struct study_boot *place = &analysis->study->boots[boot];

	return cell_at(analysis, place->variant, place->sweep);
}

static void sort_into_cells(struct analysis *analysis, const struct moments *boots)
{
	const struct study *study = analysis->study;
	size_t cell_count = study->variant_count * study->sweeps.count;
	double squares = 0, df = 0;
	struct sample *next;

	analysis->cells = xcalloc(cell_count, sizeof(*analysis->cells));
	for (uint32_t i = 0; i < study->boot_count; i++) {
		cell_of_boot(analysis, i)->count += boots[i].count > 0;
		analysis->sample_count += boots[i].count > 0;
	}
	analysis->samples = next = xcalloc(analysis->sample_count, sizeof(*next));
	for (size_t i = 0; i < cell_count; i++) {
		analysis->cells[i].samples = next;
		next += analysis->cells[i].count;
		analysis->cells[i].count = 0;
	}
	for (uint32_t i = 0; i < study->boot_count; i++) {
		struct cell *cell = cell_of_boot(analysis, i);

		if (!boots[i].count)
			continue;
		cell->samples[cell->count++] = (struct sample){ .value = boots[i].mean,
								.boot = i,
								.runs = boots[i].count };
		squares += boots[i].squares;
		df += boots[i].count - 1;
	}
	analysis->run_variance = df > 0 ? squares / df : NAN;
}

/* Scales each later sweep so that its baseline has the mean that it had in the first. */
static void level_sweeps(const struct analysis *analysis)
{
	const struct study *study = analysis->study;
	double level = NAN;

	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++) {
		const struct cell *anchors = cell_at(analysis, study->baseline, sweep);
		double mean = moments_of(anchors->samples, anchors->count).mean;

		if (!anchors->count)
			continue;
		if (isnan(level)) {
			level = mean;
			continue;
		}
		for (uint32_t variant = 0; variant < study->variant_count; variant++) {
			const struct cell *cell = cell_at(analysis, variant, sweep);

			for (uint32_t i = 0; i < cell->count; i++)
				cell->samples[i].value *= level / mean;
		}
	}
}

static void summarise_cell(struct cell *cell, const struct cell *anchors, const double *sorted)
{
	struct moments moments = moments_of(cell->samples, cell->count);

	cell->mean = moments.mean;
	cell->squares = moments.squares;
	cell->median = quantile(sorted, cell->count, 0.5);
	/* By the precision of its difference from the baseline. */
	cell->weight = anchors->count ? 1 / (1.0 / cell->count + 1.0 / anchors->count) : 1;
}

static void summarise_group(struct analysis *analysis, uint32_t variant)
{
	const struct study *study = analysis->study;
	struct group *group = &analysis->groups[variant];
	auto_free double *sorted = NULL;
	double weights = 0;

	group->samples = cell_at(analysis, variant, 0)->samples;
	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++)
		group->count += cell_at(analysis, variant, sweep)->count;
	if (!group->count)
		return;
	analysis->measured++;
	sorted = sorted_values(group->samples, group->count);
	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++) {
		struct cell *cell = cell_at(analysis, variant, sweep);
		auto_free double *own = NULL;

		if (!cell->count)
			continue;
		if (cell->count < group->count)
			own = sorted_values(cell->samples, cell->count);
		summarise_cell(cell, cell_at(analysis, study->baseline, sweep), own ? own : sorted);
		weights += cell->weight;
	}
	for (size_t sweep = 0; sweep < study->sweeps.count; sweep++) {
		struct cell *cell = cell_at(analysis, variant, sweep);

		cell->weight /= weights;
		group->mean += cell->weight * cell->mean;
	}
	group->deviation =
		sqrt(moments_of(group->samples, group->count).squares / (group->count - 1));
	group->trimmed = trim_mean(sorted, group->count);
	group->min = sorted[0];
	group->lower_quartile = quantile(sorted, group->count, 0.25);
	group->median = quantile(sorted, group->count, 0.5);
	group->upper_quartile = quantile(sorted, group->count, 0.75);
	group->max = sorted[group->count - 1];
}

static void rank_groups(const struct analysis *analysis)
{
	bool higher = analysis->metric->higher_is_better;
	double best = NAN;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++)
		if (analysis->groups[i].count)
			best = (higher ? fmax : fmin)(best, analysis->groups[i].mean);
	for (uint32_t i = 0; i < analysis->study->variant_count; i++) {
		struct group *group = &analysis->groups[i];

		group->factor = NAN;
		if (group->mean > 0 && best > 0)
			group->factor = higher ? best / group->mean : group->mean / best;
	}
}

void take_samples(struct analysis *analysis)
{
	const struct study *study = analysis->study;
	auto_free struct moments *boots = xcalloc(study->boot_count, sizeof(*boots));

	for (size_t i = 0; i < analysis->metric->run_count; i++) {
		const struct run *run = &analysis->metric->runs[i];

		if (run->left_out) {
			count_left_out(analysis, run);
			continue;
		}
		moments_add(&boots[run->boot], run->value);
		analysis->throttled_runs += run->throttled;
	}
	sort_into_cells(analysis, boots);
	level_sweeps(analysis);
	analysis->groups = xcalloc(study->variant_count, sizeof(*analysis->groups));
	for (uint32_t i = 0; i < study->variant_count; i++)
		summarise_group(analysis, i);
	rank_groups(analysis);
	choose_scale(analysis);
}

double analysis_spread(const struct analysis *analysis)
{
	double most = 0;

	for (uint32_t i = 0; i < analysis->study->variant_count; i++) {
		const struct group *group = &analysis->groups[i];

		if (group->count)
			most = fmax(most, 100 * (group->max - group->min) / fabs(group->mean));
	}
	return most;
}
