/* Which idle states each variant asked for, as stacked shares of its idle time. */
#include "host/base/base.h"
#include "host/report/charts/chart.h"
#include "lib/record.h"

struct state {
	char *name;
	double hint;   /* below 0 for a state that has none, such as POLL */
	size_t number; /* in the order of first sight */
	double *sums;  /* of shares, by variant */
};

struct residency {
	struct state *states;
	size_t count;
	uint32_t *slots; /* by variant */
	struct index names;
};

static bool add_share(struct residency *residency, const char *record, uint32_t variant,
		      uint32_t variant_count)
{
	auto_free char *name = field_of(record, "name");
	double share = 0;
	size_t place;

	if (!name || !record_get_double(record, "share", &share) || share < 0 || share > 1)
		return false;
	place = index_find(&residency->names, name);
	if (place >= residency->count) {
		place = residency->count;
		index_add(&residency->names, name, place);
		*APPEND(residency->states, residency->count) =
			(struct state){ xstrdup(name), -1, place,
					xcalloc(variant_count, sizeof(double)) };
		record_get_double(record, "hint", &residency->states[place].hint);
	}
	residency->states[place].sums[variant] += share;
	return true;
}

static void add_sweep(struct residency *residency, const struct outcome *outcome,
		      uint32_t variant_count)
{
	for (size_t i = 0; i < outcome->results->slot_count; i++) {
		const struct slot_outcome *slot = &outcome->slots[i];
		uint32_t variant = outcome->places[slot->slot->variant];
		bool counted = false;

		for (size_t j = 0; j < slot->detail_count && !slot->excluded; j++)
			if (record_is(slot->details[j], "idle_state"))
				counted |= add_share(residency, slot->details[j], variant,
						     variant_count);
		residency->slots[variant] += counted;
	}
}

static int compare_depths(const void *left, const void *right)
{
	const struct state *a = left, *b = right;

	if (a->hint != b->hint)
		return a->hint < b->hint ? -1 : 1;
	return (a->number > b->number) - (a->number < b->number);
}

static char *state_colour(const struct residency *residency, size_t place)
{
	return xasprintf("color-mix(in oklab,var(--deep) %zu%%,var(--shallow))",
			 residency->count > 1 ? 100 * place / (residency->count - 1) : 100);
}

/* Returns the largest share in words. */
static char *draw_shares(FILE *out, const struct residency *residency, uint32_t variant)
{
	const struct state *largest = &residency->states[0];
	double left = 0;

	for (size_t i = 0; i < residency->count; i++) {
		const struct state *state = &residency->states[i];
		double width = 100 * state->sums[variant] / residency->slots[variant];
		auto_free char *colour = state_colour(residency, i);

		if (state->sums[variant] > largest->sums[variant])
			largest = state;
		if (width == 0)
			continue;
		fprintf(out, "<g style=\"color:%s\"><title>", colour);
		write_markup(out, state->name);
		fprintf(out, ": %.2f%%</title>", width);
		draw_box(out, "state", fmin(left, 100), fmin(left + width, 100), 76);
		fputs("</g>", out);
		left += width;
	}
	return xasprintf("%s %.1f%%", largest->name,
			 100 * largest->sums[variant] / residency->slots[variant]);
}

static void draw(FILE *out, const struct study *study, const struct residency *residency)
{
	const struct axis axis = { .low = 0, .high = 100, .step = 25 };

	figure_open(out, "Shares of idle time that the kernel asked for, from shallow to deep");
	rows_open(out);
	for (uint32_t i = 0; i < study->variant_count; i++) {
		if (!residency->slots[i])
			continue;
		row_open(out, study->variants[i].name, &axis);
		row_close(out, TONE_PLAIN, draw_shares(out, residency, i));
	}
	rows_close(out, &axis, "%");
	fputs("<div class=\"legend\">", out);
	for (size_t i = 0; i < residency->count; i++) {
		auto_free char *colour = state_colour(residency, i);

		legend_entry(out, colour, residency->states[i].name);
	}
	fputs("</div>", out);
	figure_close(out);
}

void chart_residency(const struct section_context *context)
{
	const struct study *study = &context->comparison->study;
	struct residency residency = { .slots = xcalloc(study->variant_count, sizeof(uint32_t)) };
	const struct outcome *outcome = NULL;

	while ((outcome = next_outcome(context, outcome)))
		add_sweep(&residency, outcome, study->variant_count);
	if (residency.count) {
		qsort(residency.states, residency.count, sizeof(struct state), compare_depths);
		page_heading(context->page, 2, "C-state residency");
		draw(context->page->out, study, &residency);
	}
	for (size_t i = 0; i < residency.count; i++) {
		free(residency.states[i].name);
		free(residency.states[i].sums);
	}
	free(residency.states);
	free(residency.slots);
	index_free(&residency.names);
}
