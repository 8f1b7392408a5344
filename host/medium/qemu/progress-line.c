#include "host/base/base.h"
#include "host/medium/qemu/private.h"
#include "lib/clock.h"

#include <sys/param.h>

#define REDRAW_INTERVAL (200 * NS_PER_MS)

/* By each variant's own boots so far, and by those of all for one that has not booted. */
static double seconds_from(const struct progress_line *progress_line, uint32_t first_slot)
{
	const struct plan *plan = progress_line->plan;
	double all_seconds = 0, all_boots = 0, total = 0;

	for (uint32_t i = 0; i < plan->variant_count; i++) {
		all_seconds += progress_line->seconds[i];
		all_boots += progress_line->boots[i];
	}
	if (all_boots == 0)
		return -1;
	for (uint32_t slot = first_slot; slot <= plan->slot_count; slot++) {
		uint32_t variant = plan->order[slot - 1];

		total += progress_line->boots[variant]
				 ? progress_line->seconds[variant] / progress_line->boots[variant]
				 : all_seconds / all_boots;
	}
	return total;
}

static char *time_left(double seconds)
{
	if (seconds <= 0)
		return xstrdup("");
	if (seconds < 100)
		return xasprintf("; about %.0f s left", seconds);
	if (seconds < 6000)
		return xasprintf("; about %.0f min left", seconds / 60);
	return xasprintf("; about %.1f h left", seconds / 3600);
}

static const char *variant_of(const struct progress_line *progress_line, uint32_t slot)
{
	return progress_line->plan->variants[progress_line->plan->order[slot - 1]].name;
}

void progress_line_start_boot(struct progress_line *progress_line)
{
	progress_line->slot_start = now_ns();
}

void progress_line_clear(struct progress_line *progress_line)
{
	if (progress_line->live)
		fputs("\r\033[K", stderr);
	progress_line->live = false;
}

void progress_line_update(struct progress_line *progress_line, uint32_t slot, const char *step)
{
	double spent = seconds_since(progress_line->slot_start);
	auto_free char *left = NULL;

	if (!slot || slot > progress_line->plan->slot_count || !isatty(STDERR_FILENO) ||
	    now_ns() - progress_line->drawn < REDRAW_INTERVAL)
		return;
	left = time_left(MAX(seconds_from(progress_line, slot) - spent,
			     seconds_from(progress_line, slot + 1)));
	progress_line_clear(progress_line);
	fprintf(stderr, "slot %u/%u  %.20s: %.16s, %.0f s%s", slot, progress_line->plan->slot_count,
		variant_of(progress_line, slot), step ? step : "booting", spent, left);
	progress_line->live = true;
	progress_line->drawn = now_ns();
}

void progress_line_end_slot(struct progress_line *progress_line, uint32_t slot, const char *result)
{
	uint32_t variant = progress_line->plan->order[slot - 1];
	double spent = seconds_since(progress_line->slot_start);
	auto_free char *left = NULL;

	progress_line->seconds[variant] += spent;
	progress_line->boots[variant]++;
	left = time_left(seconds_from(progress_line, slot + 1));
	progress_line_clear(progress_line);
	progress("slot %u/%u  %s: %s, %.1f s%s", slot, progress_line->plan->slot_count,
		 variant_of(progress_line, slot), result, spent, left);
}
