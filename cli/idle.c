/* bootvet idle */
#include "cli/command.h"
#include "host/base/base.h"
#include "host/target/target.h"
#include "lib/number.h"

#include <math.h>

#define DEFAULT_SETTLE 1
#define DEFAULT_WINDOW 5

struct arguments {
	const char *window, *settle;
	const char *driver, *table, *core_deep, *package_deep, *watts;
	bool no_timers, json;
};

static int read_seconds(const char *option, const char *text, double *seconds)
{
	if (text && (parse_double(text, seconds) || *seconds < 0 || *seconds > IDLE_MAX_SECONDS))
		return fail("--%s is \"%s\"; give seconds from 0 to %d", option, text,
			    IDLE_MAX_SECONDS);
	return 0;
}

static int read_share(const char *option, const char *text, double *share)
{
	const char *problem = text ? idle_parse_share(text, share) : NULL;

	return problem ? fail("--%s is \"%s\"; %s", option, text, problem) : 0;
}

static int read_choice(const char *option, const char *text, const char *choices)
{
	auto_strlist struct strlist words = { 0 };

	if (!text || strlist_split(&words, choices, " ") || strlist_has(&words, text))
		return 0;
	return fail("--%s is \"%s\"; give one of: %s", option, text, choices);
}

static int read_demands(const struct arguments *arguments, struct idle_demands *demands)
{
	*demands = (struct idle_demands){ arguments->driver, arguments->table, NAN, NAN, NAN };
	if (read_choice("driver", arguments->driver, IDLE_DRIVERS) ||
	    read_choice("table", arguments->table, IDLE_TABLES) ||
	    read_share("min-core-deep", arguments->core_deep, &demands->core_deep) ||
	    read_share("min-package-deep", arguments->package_deep, &demands->package_deep))
		return failure();
	if (arguments->watts &&
	    (parse_double(arguments->watts, &demands->watts) || demands->watts <= 0))
		return fail("--max-watts is \"%s\"; give a number above 0", arguments->watts);
	return 0;
}

static int study_live(const struct arguments *arguments, struct idle_study *study)
{
	double settle = DEFAULT_SETTLE, window = DEFAULT_WINDOW;
	int err;

	if (read_seconds("settle", arguments->settle, &settle) ||
	    read_seconds("window", arguments->window, &window))
		return failure();
	err = setup_read(machine_live(), &study->setup);
	if (!err && window > 0 && (arguments->window || study_can_measure(study))) {
		/* Before settling: printing wakes the terminal and the display. */
		progress("measuring for %g s; leave the machine alone", settle + window);
		err = study_measure(study, settle, window);
		if (!err && !arguments->no_timers)
			timers_run(&study->setup, &study->timers);
	} else if (!err) {
		err = study_compare(study, NULL, machine_live());
	}
	return err ? fail("can't measure this machine: %s", strerror(-err)) : 0;
}

static void print_studies(const struct idle_study *study, const struct idle_study *before,
			  bool json)
{
	if (json) {
		json_t *root = study_json(study);

		json_object_set_new(root, "before", before ? study_json(before) : json_null());
		json_print(stdout, root);
		return;
	}
	if (before) {
		printf("Before\n\n");
		study_print(before);
		printf("\nAfter\n\n");
	}
	study_print(study);
}

static enum exit_status run(const struct command *command, int argc, char **argv)
{
	static const enum exit_status statuses[] = {
		[IDLE_PASS] = EXIT_WELL,
		[IDLE_UNKNOWN] = EXIT_UNKNOWN,
		[IDLE_WARN] = EXIT_WELL,
		[IDLE_FAIL] = EXIT_PROBLEM,
	};
	struct arguments given = { 0 };
	const struct command_option options[] = {
		{ "window", 0, "SECONDS", "how long to measure (5); 0 shows the totals since boot",
		  .value = &given.window },
		{ "settle", 0, "SECONDS", "how long to wait before that (1)",
		  .value = &given.settle },
		{ "no-timers", 0, NULL, "leave out the timer sweep", .flag = &given.no_timers },
		{ "driver", 0, "NAME", "fail unless this is the driver", .value = &given.driver },
		{ "table", 0, "TABLE", "fail unless intel_idle's table is this: native or acpi",
		  .value = &given.table },
		{ "min-core-deep", 0, "SHARE",
		  "fail unless the cores sleep deeply that long, as in 90%",
		  .value = &given.core_deep },
		{ "min-package-deep", 0, "SHARE", "the same for each package",
		  .value = &given.package_deep },
		{ "max-watts", 0, "WATTS", "fail if the packages draw more",
		  .value = &given.watts },
		{ "json", 0, NULL, "print JSON", .flag = &given.json },
		{ 0 },
	};
	CLEANUP(study_free) struct idle_study study = { 0 }, before = { 0 };
	auto_strlist struct strlist captures = { 0 };
	struct idle_demands demands;

	command_parse(command, options, argc, argv, &captures);
	if (captures.count && (given.window || given.settle)) {
		fail("--window and --settle are for the live machine; two captures make a window");
		return EXIT_ERROR;
	}
	if (read_demands(&given, &demands) ||
	    (captures.count ? study_from_captures(&captures, &study, &before)
			    : study_live(&given, &study)))
		return EXIT_ERROR;
	study_judge(&study, &demands);
	if (before.setup.cpus)
		study_judge(&before, &demands);
	print_studies(&study, before.setup.cpus ? &before : NULL, given.json);
	return statuses[study.verdict];
}

static const struct command idle = {
	.name = "idle",
	.operands = "[CAPTURE [LATER_CAPTURE]]",
	.max_operands = 2,
	.summary = "Tell whether the CPU reaches its deep idle states, live or from captures",
	.example = "sudo bootvet idle --window 30",
	.run = run,
};
COMMAND_REGISTER(idle);
