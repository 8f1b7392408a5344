/* How often each built-in load runs in a boot, where the sweep file does not say. */
#include "host/bundle/private.h"
#include "host/sweep/sweep.h"
#include "probes/loads/loads.h"

#include <math.h>

#define RUN_SECONDS 0.15
#define MOST_RUNS 20
/* From the end of one slot to the init of the next. */
#define FIRMWARE_SECONDS 30
#define QEMU_SECONDS 5
/* A slow machine must still stay within the timeouts. */
#define SLOWEST_MACHINE 10

/*
 * With a boot's noise b, a run's noise r and n runs, a slot gives a variance of b^2 + r^2 / n and
 * costs overhead + n * pass seconds. For a night of fixed length their product is least at
 * n = r / b * sqrt(overhead / pass). The noise is not known yet, so this takes r = b.
 */
uint32_t runs_for(const struct bundle *bundle)
{
	const struct sweep *sweep = bundle->sweep;
	const struct variant_keys *keys = &sweep->variants[sweep->baseline].keys;
	const bool qemu = bundle->target->place == TARGET_QEMU;
	double overhead = qemu ? QEMU_SECONDS : FIRMWARE_SECONDS, pass = 0, longest = 0, runs;

	if (section_has(&sweep->section, "runs") || (qemu && !bundle->target->kvm))
		return sweep->keys.runs;
	if (keys->idle_window > 0)
		overhead += keys->idle_settle + keys->idle_window;
	for (size_t i = 0; i < sweep->loads.count; i++) {
		const struct load *load;
		double seconds = 0;

		if (sweep_find_payload(sweep, sweep->loads.items[i]))
			continue;
		load = probe_find(sweep->loads.items[i])->data;
		for (const struct load_case *part = load->cases; part->rounds; part++)
			seconds += RUN_SECONDS * fmax(1, sweep->keys.work);
		pass += seconds;
		longest = fmax(longest, seconds);
	}
	if (pass == 0)
		return sweep->keys.runs;
	runs = fmin(round(sqrt(overhead / pass)), sweep->keys.timeout / pass / SLOWEST_MACHINE);
	if (sweep->keys.load_timeout)
		runs = fmin(runs, sweep->keys.load_timeout / longest / SLOWEST_MACHINE);
	return (uint32_t)fmax(sweep->keys.runs, fmin(runs, MOST_RUNS));
}
