/* demand-missed and demand-unknown: what the user insists on. */
#include "lib/number.h"
#include "probes/idle/judge/judge.h"

#include <math.h>

const char *idle_parse_share(const char *text, double *share)
{
	size_t length = strcspn(text, " %");
	bool percent = streq(text + length + strspn(text + length, " "), "%");
	double value = 0;
	char number[32];

	snprintf(number, sizeof(number), "%.*s", (int)length, text);
	if ((text[length] && !percent) || parse_double(number, &value) || value < 0 ||
	    value > (percent ? 100 : 1))
		return "write a percentage such as 90%, or a share from 0 to 1";
	*share = percent ? value / 100 : value;
	return NULL;
}

/* Starts the message with what was demanded. */
static struct idle_finding *miss(struct idle_judge *judge, bool known, const char *what)
{
	struct idle_finding *finding =
		judge_find(judge, known ? SEVERITY_FAIL : SEVERITY_WARN,
			   known ? "demand-missed" : "demand-unknown", "The %s must ", what);

	*(known ? &judge->demand_missed : &judge->demand_unknown) = true;
	return finding;
}

static void say_unmeasured(struct idle_finding *finding)
{
	say(finding, "that could not be measured. \"bootvet idle\" on this machine says why.");
	say_headline(finding, "a demand could not be measured");
}

static void demand_name(struct idle_judge *judge, const char *what, const char *wanted,
			const char *actual)
{
	bool known = actual && actual[0];

	if (wanted && (!known || strcasecmp(wanted, actual) != 0))
		say(miss(judge, known, what), "be %s, but it is %s.", wanted,
		    known ? actual : "not known");
}

static void demand_share(struct idle_judge *judge, const char *what, double least, double actual)
{
	struct idle_finding *finding;

	if (isnan(least) || actual >= least)
		return;
	finding = miss(judge, !isnan(actual), what);
	say(finding, "sleep deeply for at least %g%% of the time, but ", 100 * least);
	if (isnan(actual)) {
		say_unmeasured(finding);
		return;
	}
	say(finding, "it was %.2f%%.", 100 * actual);
	say_headline(finding, "the %s sleep deeply for %.1f%% of the time, and %g%% is demanded",
		     what, 100 * actual, 100 * least);
}

void judge_demands(struct idle_judge *judge, const struct idle_demands *demands)
{
	const struct idle_study *study = judge->study;
	const char *table = table_name(judge->setup->table);
	double watts = study->window.watts[ENERGY_PACKAGE];
	struct idle_finding *finding;

	if (!table && judge->setup->driver[0] && !streq(judge->setup->driver, "intel_idle"))
		table = "absent, as intel_idle is not the driver";
	demand_name(judge, "driver", demands->driver, judge->setup->driver);
	demand_name(judge, "table", demands->table, table);
	demand_share(judge, "cores", demands->core_deep, window_core_deep(&study->window));
	demand_share(judge, "packages", demands->package_deep, study->window.package_deep);
	if (isnan(demands->watts) || watts <= demands->watts)
		return;
	finding = miss(judge, !isnan(watts), "packages");
	say(finding, "idle at no more than %g W, but ", demands->watts);
	if (isnan(watts)) {
		say_unmeasured(finding);
		return;
	}
	say(finding, "it was %.2f W.", watts);
	say_headline(finding, "the packages idle at %.1f W, and at most %g W is demanded", watts,
		     demands->watts);
}
