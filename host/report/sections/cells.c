#include "host/base/base.h"
#include "host/report/sections/private.h"

struct cell_words say_boot_cell(const struct fleet_cell *cell)
{
	struct cell_words words = { 0 };

	if (!cell->worst)
		return words;
	words.text = xstrdup(slot_status_name(cell->worst->status));
	words.tone = status_tone(cell->worst->status);
	if (cell->worst->number && cell->worst->status != SLOT_OK)
		xappend(&words.text, " %u/%u", cell->as_worst, cell->slots);
	return words;
}

struct cell_words say_isa_cell(const struct fleet_cell *cell)
{
	static const enum tone tones[] = {
		[ISA_UNKNOWN] = TONE_CAUTION, [ISA_RUNS] = TONE_GOOD, [ISA_INCOMPATIBLE] = TONE_BAD
	};

	if (!cell->worst)
		return (struct cell_words){ 0 };
	return (struct cell_words){ cell->missing ? xasprintf("lacks %s", cell->missing)
						  : xstrdup(isa_verdict_name(cell->isa)),
				    tones[cell->isa] };
}

struct cell_words say_idle_cell(const struct fleet_cell *cell)
{
	static const enum tone tones[] = {
		[SLEEP_PASS] = TONE_GOOD, [SLEEP_WARN] = TONE_CAUTION, [SLEEP_FAIL] = TONE_BAD
	};
	struct cell_words words = { .tone = tones[cell->idle] };

	if (cell->idle)
		words.text = xstrdup(sleep_verdict_name(cell->idle));
	if (cell->deepest_hint)
		xappend(&words.text, " %s", cell->deepest_hint);
	return words;
}

char *say_across_verdict(const struct across_pair *pair)
{
	if (pair->withheld)
		return xstrdup("none (emulated)");
	if (pair->machines < 2)
		return xstrdup("none (one machine)");
	return xasprintf("%s%s", verdict_name(pair->verdict), pair->layout ? " (layout?)" : "");
}
