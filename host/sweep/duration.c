#include "host/base/base.h"
#include "host/sweep/sweep.h"

#include <ctype.h>
#include <math.h>
#include <strings.h>

#define BLANKS " \t"
#define LONGEST_SECONDS (1000 * 86400.0)

static double unit_seconds(const char *unit, size_t length)
{
	static const struct {
		const char *names;
		double seconds;
	} units[] = { { "s sec secs second seconds", 1 },
		      { "m min mins minute minutes", 60 },
		      { "h hr hrs hour hours", 3600 },
		      { "d day days", 86400 } };

	for (size_t i = 0; i < ARRAY_SIZE(units); i++) {
		auto_strlist struct strlist names = { 0 };

		xsplit(&names, units[i].names, " ");
		for (size_t j = 0; j < names.count; j++)
			if (strlen(names.items[j]) == length &&
			    !strncasecmp(names.items[j], unit, length))
				return units[i].seconds;
	}
	return NAN;
}

double duration_parse(const char *text)
{
	double seconds = 0;

	while (isdigit((unsigned char)*text)) {
		const char *unit = text + strspn(text, "0123456789.");
		char *end;
		double number = strtod(text, &end);

		if (end != unit)
			return -1;
		unit += strspn(unit, BLANKS);
		for (text = unit; isalpha((unsigned char)*text);)
			text++;
		seconds += number * unit_seconds(unit, (size_t)(text - unit));
		text += strspn(text, BLANKS);
	}
	return !*text && seconds <= LONGEST_SECONDS ? seconds : -1;
}

char *duration_text(double seconds)
{
	unsigned long minutes = (unsigned long)ceil(seconds / 60);

	if (seconds < 59)
		return xasprintf("%.0f s", ceil(seconds));
	if (minutes < 60)
		return xasprintf("%lu min", minutes);
	return xasprintf("%lu h %lu min", minutes / 60, minutes % 60);
}
