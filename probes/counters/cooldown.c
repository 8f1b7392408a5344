#include "lib/clock.h"
#include "probes/counters/counters.h"
#include "probes/counters/private.h"

#include <math.h>

#define DEFAULT_LONGEST_SECONDS 30
#define POLL_NS (250 * NS_PER_MS)

void cooldown_wait(struct probe_context *context)
{
	double target = probe_setting_number(context, "cooldown.celsius", NAN);
	double longest = probe_setting_number(context, "cooldown.seconds",
					      isnan(target) ? 0 : DEFAULT_LONGEST_SECONDS);
	double celsius = isnan(target) ? NAN : cpu_temperature(machine_live());
	uint64_t start = now_ns();
	struct record record;

	if (longest == 0)
		return;
	if (isnan(celsius))
		sleep_ns((uint64_t)(longest * 1e9));
	while (celsius > target && seconds_since(start) < longest) {
		sleep_ns(POLL_NS);
		celsius = cpu_temperature(machine_live());
	}
	record_start(&record, "cooldown");
	record_add_double(&record, "seconds", seconds_since(start));
	record_add_double(&record, "celsius", celsius);
	context->emit(context, &record);

	if (celsius > target)
		probe_finding(context, SEVERITY_WARN, "still-warm",
			      "the CPU did not cool to %g C in %g s; raise cooldown.celsius or "
			      "cooldown.seconds",
			      target, longest);
	else if (isnan(celsius) && !isnan(target))
		probe_finding(context, SEVERITY_NOTE, "no-temperature",
			      "cooldown.celsius needs CONFIG_SENSORS_CORETEMP or "
			      "CONFIG_SENSORS_K10TEMP on real hardware; waited %g s instead",
			      longest);
}
