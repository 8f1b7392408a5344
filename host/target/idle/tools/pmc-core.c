/* /sys/kernel/debug/pmc_core/package_cstate_show: microseconds since boot, "Package C2 : 88214". */
#include "host/target/idle/tools/readout.h"

#include <math.h>

int read_pmc_core(const char *name, struct lines *lines, struct readout *readout)
{
	double *times = readout->package_us;
	bool found = false;

	for (size_t i = 0; i < lines->count; i++) {
		const char *start = strstr(lines->items[i], "Package C");
		char level[4], time[24];
		enum idle_counter counter;

		if (!start || sscanf(start, "Package C%3[0-9] : %23[0-9]", level, time) != 2)
			continue;
		counter = counter_of_level(true, level);
		if (counter == COUNTER_COUNT)
			continue;
		if (!isnan(times[counter]))
			return refuse_second_reading(name, i + 1, "pmc_core's counters");
		times[counter] = figure_of(time);
		lines->items[i][0] = '\0';
		found = true;
	}
	/* The driver lists all seven. A lost one may be the deepest that was reached. */
	for (enum idle_counter counter = COUNTER_PC10; found && counter >= COUNTER_PC2; counter--) {
		if (times[counter] > 0)
			break;
		if (isnan(times[counter])) {
			warn("%s: pmc_core's list lacks %s, so it doesn't show how deep the "
			     "package went",
			     name, idle_counter_kinds[counter].name);
			times[COUNTER_PC10] = NAN;
			break;
		}
	}
	return found ? 0 : -ENOMSG;
}
