/*
 * "stress-ng --metrics --yaml FILE". It is read by lines, since a paste may have lost its indents.
 */
#include "host/report/tools/tools.h"

#include <math.h>

#define STRESSOR "- stressor: "
#define RATE "bogo-ops-per-second-real-time: "

static bool recognise(const char *text)
{
	return strstr(text, STRESSOR) || strstr(text, "stress-ng-version: ");
}

static int read_text(const char *path, char *text, struct measurements *list)
{
	const char *stressor = NULL;

	if (!strstr(text, RATE))
		return fail("%s has no metrics; run stress-ng with --metrics and --yaml", path);
	for (char *line; (line = strsep(&text, "\n"));) {
		const char *rate = strstr(line, RATE);
		double value;
		char *end;

		if (strstr(line, STRESSOR))
			stressor = text_trim(strstr(line, STRESSOR) + strlen(STRESSOR));
		if (!rate)
			continue;
		value = strtod(rate + strlen(RATE), &end);
		/* More of the stressor's lines always follow. */
		if (!stressor || !text || end == rate + strlen(RATE) ||
		    !(value >= 0 && value < 1e30))
			return fail("%s: stress-ng's YAML is damaged or cut short", path);
		measurements_add(list, round(value * 1e6) / 1e6, "bogo ops/s", "%s", stressor)
			->higher_is_better = true;
		stressor = NULL;
	}
	return 0;
}

const struct tool tool_stress_ng = { "stress-ng", recognise, read_text };
