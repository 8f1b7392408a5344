#include "host/base/base.h"
#include "host/medium/qemu/private.h"
#include "lib/clock.h"

#include <sys/param.h>

#define REDRAW_INTERVAL (200 * NS_PER_MS)

/* By each variant's own boots so far, and by those of all for one that has not booted. */
static double seconds_from(const struct meter *meter, uint32_t first_slot)
{
	const struct plan *plan = meter->plan;
	double all_seconds = 0, all_boots = 0, total = 0;

	for (uint32_t i = 0; i < plan->variant_count; i++) {
		all_seconds += meter->seconds[i];
		all_boots += meter->boots[i];
	}
	if (all_boots == 0)
		return -1;
	for (uint32_t slot = first_slot; slot <= plan->slot_count; slot++) {
		uint32_t variant = plan->order[slot - 1];

		total += meter->boots[variant] ? meter->seconds[variant] / meter->boots[variant]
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

static const char *variant_of(const struct meter *meter, uint32_t slot)
{
	return meter->plan->variants[meter->plan->order[slot - 1]].name;
}

void meter_start_boot(struct meter *meter)
{
	meter->slot_start = now_ns();
}

void meter_clear(struct meter *meter)
{
	if (meter->live)
		fputs("\r\033[K", stderr);
	meter->live = false;
}

void meter_update(struct meter *meter, uint32_t slot, const char *step)
{
	double spent = seconds_since(meter->slot_start);
	auto_free char *left = NULL;

	if (!slot || slot > meter->plan->slot_count || !isatty(STDERR_FILENO) ||
	    now_ns() - meter->drawn < REDRAW_INTERVAL)
		return;
	left = time_left(MAX(seconds_from(meter, slot) - spent, seconds_from(meter, slot + 1)));
	meter_clear(meter);
	fprintf(stderr, "slot %u/%u  %.20s: %.16s, %.0f s%s", slot, meter->plan->slot_count,
		variant_of(meter, slot), step ? step : "booting", spent, left);
	meter->live = true;
	meter->drawn = now_ns();
}

void meter_end_slot(struct meter *meter, uint32_t slot, const char *result)
{
	uint32_t variant = meter->plan->order[slot - 1];
	double spent = seconds_since(meter->slot_start);
	auto_free char *left = NULL;

	meter->seconds[variant] += spent;
	meter->boots[variant]++;
	left = time_left(seconds_from(meter, slot + 1));
	meter_clear(meter);
	progress("slot %u/%u  %s: %s, %.1f s%s", slot, meter->plan->slot_count,
		 variant_of(meter, slot), result, spent, left);
}
