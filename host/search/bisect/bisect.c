#include "host/explain/explain.h"
#include "host/search/bisect/private.h"

#define FAULT_TEST "boot"
#define MOST_FUNCTIONS 8
/* A guess, for each step. */
#define USUAL_BOOTS 5

static void announce(struct hunt *hunt, const char *point, size_t suspects)
{
	const struct bisect_step *last = &hunt->steps.items[hunt->steps.count - 1];
	auto_free char *words = hunt->space->kind->describe(hunt->space, point);
	struct bisection *bisection = (struct bisection *)hunt->judge;
	const struct rounds *rounds = &bisection->rounds;

	/* With the confirmation and the revert. */
	bisection->rounds.outlook =
		(ceil(log2((double)suspects)) + 2) *
		(rounds_build_seconds(rounds) +
		 judge_first_boots(hunt->judge, false) * rounds_slot_seconds(rounds));
	if (hunt->steps.count > 2)
		progress("The answer is %s%s%s.", answer_name(last->answer), last->note ? ": " : "",
			 last->note ? last->note : "");
	if (suspects > 1)
		progress("%zu suspects are left (steps to go: about %.0f). Trying %s", suspects,
			 ceil(log2((double)suspects)), words);
	else
		progress("Confirming %s", words);
}

/*
 * The folder of a point's build, which is NULL if the cache lacks it; and how long that would take.
 */
static int find_build(const struct bisection *bisection, const char *point, char **folder,
		      double *seconds)
{
	auto_sweep struct sweep part = { 0 };
	auto_batch struct batch batch = { 0 };
	int err;

	sweep_start_part(bisection->rounds.sweep, "build", 1, &part);
	err = points_add(bisection, point, false, &part);
	if (!err)
		err = batch_run(&batch, &part, (struct batch_options){ .plan_only = true });
	if (err)
		return err;
	*folder =
		batch.builds[0].state == BUILD_UP_TO_DATE ? xstrdup(batch.builds[0].folder) : NULL;
	*seconds = build_likely_seconds(&batch.builds[0]);
	return 0;
}

static int tell_cost(struct bisection *bisection)
{
	struct space *space = bisection->hunt.space;
	auto_strlist struct strlist goods = { 0 }, suspects = { 0 };
	auto_free char *folder = NULL, *whole = NULL, *booting = NULL;
	double seconds = 0, builds, boots;

	xadd(&goods, space->good);
	if (space->kind->suspects(space, space->bad, &goods, &suspects) ||
	    find_build(bisection, space->bad, &folder, &seconds))
		return failure();
	builds = 3 + ceil(log2((double)suspects.count));
	whole = duration_text(builds * seconds);
	boots = builds * USUAL_BOOTS * rounds_slot_seconds(&bisection->rounds);
	booting = duration_text(boots);
	bisection->rounds.outlook = builds * seconds + boots;
	progress("%zu %s%s under suspicion. That takes about %.0f builds: roughly %s if each "
		 "compiles everything, and less as the steps shrink. The boots take roughly %s.",
		 suspects.count, space->has_commits ? "commit" : "symbol",
		 suspects.count == 1 ? " is" : "s are", builds, whole, booting);
	return 0;
}

/* The last round had the culprit against its parent. Not every metric has functions. */
static int find_functions(struct bisection *bisection)
{
	const struct explain_request request = { .source = bisection->source };
	const struct metric_costs *costs = NULL;
	CLEANUP(results_list_free) struct results_list list = { 0 };
	CLEANUP(explanation_free) struct explanation explanation = { 0 };

	if (results_read_one(bisection->source, &list) || explain(&list, &request, &explanation))
		return failure();
	for (size_t i = 0; i < explanation.metric_count; i++)
		if (streq(explanation.metrics[i].name, bisection->metric))
			costs = &explanation.metrics[i];
	bisection->unit = costs ? xstrdup(explanation.unit) : NULL;
	for (size_t i = 0; costs && i < costs->function_count && i < MOST_FUNCTIONS; i++) {
		const struct function_cost *function = &costs->functions[i];

		if (fabs(function_difference(function)) >= fmax(function->margin, 0.005))
			xaddf(&bisection->functions, "%s %+.2f", function->name,
			      function_difference(function));
	}
	return 0;
}

static int keep_config(struct bisection *bisection, const char *culprit)
{
	auto_free char *folder = NULL, *config = NULL;
	double seconds;
	int err = find_build(bisection, culprit, &folder, &seconds);

	if (err || !folder)
		return err;
	config = xasprintf("%s/config", folder);
	bisection->config = xasprintf("%s/culprit.config", bisection->rounds.options.folder);
	return copy_file(config, bisection->config);
}

/* A merge has no one parent to go back to. */
static int try_revert(struct bisection *bisection, const char *culprit)
{
	struct space *space = bisection->hunt.space;
	auto_strlist struct strlist parents = { 0 };
	int err = space->kind->parents(space, culprit, &parents);

	if (err || parents.count != 1 || streq(culprit, space->bad))
		return err;
	progress("Trying the bad end without the culprit");
	bisection->undoing = true;
	err = judge_point(&bisection->judge, space, culprit, false, &bisection->revert,
			  &bisection->revert_note);
	bisection->reverted = !err;
	return err == -ETIME ? 0 : err;
}

static int study_culprit(struct bisection *bisection)
{
	const char *culprit = bisection->hunt.suspects.items[0];
	int err = keep_config(bisection, culprit);

	if (!err && bisection->judge.of_metric)
		err = find_functions(bisection);
	return err ? err : try_revert(bisection, culprit);
}

/* Counted boots all go the same way, so they would hide a fault that comes and goes. */
static int choose_test(struct bisection *bisection, const struct bisect_request *request)
{
	const char *test = bisection->test = request->test ? request->test : FAULT_TEST;
	const bool of_fault = streq(test, FAULT_TEST), of_idle = names_metric(IDLE_TEST, test);
	struct rounds *rounds = &bisection->rounds;

	bisection->judge.of_metric = !of_fault;
	if (request->pattern && !of_fault)
		return fail("--pattern picks a fault, so it goes only with --test boot");
	if (request->pattern && faults_set_pattern(&bisection->faults, request->pattern))
		return failure();
	if (check_metric_name(rounds->sweep, test))
		return failure();
	if ((of_fault || of_idle) && !rounds->options.measure)
		rounds->options.measure = "time";
	if (rounds_check_measure(rounds, !of_fault && !of_idle))
		return failure();
	bisection->judge.exact = rounds->counts;
	if (rounds->asked->place != ROUNDS_IN_QEMU) {
		bisection->judge.at_once = true;
		bisection->hunt.choose_depth = points_choose_depth;
		bisection->hunt.expect = points_expect;
	}
	return 0;
}

static int open_space(struct bisection *bisection, const struct bisect_request *request)
{
	const struct sweep *sweep = bisection->rounds.sweep;
	auto_free char *here = get_current_dir_name();
	auto_free char *folder =
		*bisection->rounds.options.folder == '/' || !here
			? xstrdup(bisection->rounds.options.folder)
			: xasprintf("%s/%s", here, bisection->rounds.options.folder);

	if (sweep->keys.layouts > 1)
		return fail(
			"a bisection boots each step as its tree links it; remove layouts from %s",
			sweep->path);
	if (sweep->variant_count != 1 || !*sweep->variants[0].keys.source)
		return fail(
			"%s must have one variant, with \"source = TREE\", and no list or factor",
			sweep->path);
	if (is_file(request->good) != is_file(request->bad))
		return fail("%s is a file and %s is none; name two config files, or two revisions",
			    is_file(request->good) ? request->good : request->bad,
			    is_file(request->good) ? request->bad : request->good);
	bisection->hunt.space =
		(is_file(request->good) ? configs_open : revisions_open)(sweep, request, folder);
	return bisection->hunt.space ? 0 : stop_asked() ? -EINTR : failure();
}

static void bisection_free(struct bisection *bisection)
{
	if (bisection->hunt.space)
		bisection->hunt.space->kind->free(bisection->hunt.space);
	hunt_free(&bisection->hunt);
	faults_free(&bisection->faults);
	strlist_free(&bisection->functions);
	stock_free(&bisection->stock);
	json_decref(bisection->built);
	rounds_close(&bisection->rounds);
	free(bisection->metric);
	free(bisection->unit);
	free(bisection->machine);
	free(bisection->source);
	free(bisection->config);
	free(bisection->log);
	free(bisection->revert_note);
}

enum exit_status bisect_run(const struct sweep *sweep, const struct rounds_options *options)
{
	const struct bisect_request *request = &options->bisect;
	CLEANUP(bisection_free)
	struct bisection bisection = {
		.judge = { .boot = points_boot, .ends = { NAN, NAN } },
		.hunt = { .judge = &bisection.judge,
			  .announce = announce,
			  .find_code = points_find_code },
		.built = json_object(),
	};
	int err =
		request->good && request->bad
			? rounds_open(&bisection.rounds, "bisect", sweep, options)
			: fail("bisect needs --good and --bad: two revisions, or two config files");

	if (!err)
		err = choose_test(&bisection, request);
	if (!err)
		err = open_space(&bisection, request);
	if (!err)
		err = tell_cost(&bisection);
	if (!err)
		err = hunt_run(&bisection.hunt);
	if (!err && bisection.hunt.found)
		err = study_culprit(&bisection);
	if (!err)
		err = bisection_write_log(&bisection);
	if (err)
		return rounds_unanswered(&bisection.rounds, err);
	(options->json ? bisection_print_json : bisection_print_text)(&bisection);
	return bisection.hunt.found ? EXIT_WELL : EXIT_UNKNOWN;
}
