#include "host/explain/explain.h"
#include "host/search/bisect/private.h"

#define FAULT_TEST "boot"
#define IDLE_TEST "idle"
/* The metric "boot", whose own name is taken. */
#define BOOT_TIME_TEST "boot-time"
#define NAME_LENGTH 12
#define MOST_FUNCTIONS 8

static int add_point(const struct bisection *bisection, const char *point, bool undo,
		     struct sweep *part)
{
	struct space *space = bisection->hunt.space;
	const struct sweep_section *own = &bisection->rounds.sweep->variants[0].section;
	CLEANUP(section_free)
	struct sweep_section keys = {
		.name = xasprintf("%s%.*s", undo ? "without-" : "",
				  space->has_commits ? NAME_LENGTH : LONGEST_NAME - NAME_LENGTH,
				  point),
		.line = own->line,
	};
	int err;

	section_copy(&keys, own);
	err = space->kind->apply(space, point, undo, &keys);
	if (!err)
		sweep_add_variant(part, &keys);
	return err;
}

/* One by one, since they share a tree. */
static int build_point(struct bisection *bisection, const char *point, bool undo, char **obstacle)
{
	auto_sweep struct sweep part = { 0 };
	auto_free char *reason = NULL;
	int err;

	sweep_start_part(bisection->rounds.sweep, "build", 1, &part);
	err = add_point(bisection, point, undo, &part);
	if (!err)
		err = rounds_build(&bisection->rounds, &part, &reason);
	if (reason)
		*obstacle = xasprintf("%s does not build: %s", part.variants[0].name, reason);
	return err;
}

static const struct analysis *find_metric(const struct bisection *bisection,
					  const struct measured *measured)
{
	static const char *const of_idle[] = { "idle-power", "idle-package-deep", "idle-core-deep",
					       "idle-asked-deep", "idle-wakeups" };
	const struct analysis *found = NULL;

	if (bisection->metric)
		return measured_find(measured, bisection->metric);
	if (!streq(bisection->test, IDLE_TEST))
		return measured_find(measured, streq(bisection->test, BOOT_TIME_TEST)
						       ? "boot"
						       : bisection->test);
	for (size_t i = measured->outcome->emulated ? ARRAY_SIZE(of_idle) - 1 : 0;
	     i < ARRAY_SIZE(of_idle) && !found; i++)
		found = measured_find(measured, of_idle[i]);
	return found;
}

static int refuse_metric(const struct bisection *bisection, const struct measured *measured)
{
	const struct study *study = &measured->comparison->study;
	auto_free char *names = NULL;

	for (uint32_t i = 0; i < study->metric_count; i++)
		if (study->metrics[i].role != ROLE_COUNTER)
			xappend(&names, "%s%s", names ? ", " : "", study->metrics[i].name);
	return fail("neither end measured \"%s\"; they measured %s", bisection->test,
		    names ? names : "nothing");
}

static int take_levels(struct bisection *bisection, const struct measured *measured,
		       struct trial *trial)
{
	const struct analysis *analysis = find_metric(bisection, measured);
	const struct outcome *outcome = measured->outcome;

	for (const struct slot_outcome *slot = outcome->slots;
	     slot < outcome->slots + outcome->results->slot_count; slot++) {
		double level = measured_level(analysis, slot->slot->number);

		if (!isnan(level))
			levels_add(slot->slot->variant ? &trial->own : &trial->anchor, level);
		else if (!trial->obstacle && slot_failure(slot))
			trial->obstacle =
				xasprintf("%s does not run: %s", slot->variant, slot_failure(slot));
	}
	if (bisection->metric || (!analysis && trial->obstacle))
		return 0;
	if (!analysis)
		return refuse_metric(bisection, measured);
	bisection->metric = xstrdup(analysis->metric->name);
	bisection->share = is_share(analysis->metric);
	bisection->higher_is_better = analysis->metric->higher_is_better;
	bisection->judge.least_noise = least_noise_of(analysis);
	return check_measured(analysis);
}

/* Until the judge has a rate of faults, it is booting the ends for the first time. */
static void take_faults(struct bisection *bisection, const struct outcome *outcome,
			const char *point, struct trial *trial)
{
	enum lesson lesson = bisection->judge.faults > 0		 ? LESSON_NONE
			     : streq(point, bisection->hunt.space->good) ? LESSON_GOOD
									 : LESSON_BAD;

	for (size_t i = 0; i < outcome->results->slot_count; i++)
		faults_take(&bisection->faults, &outcome->slots[i], lesson, trial);
}

static void note_round(struct bisection *bisection, const struct outcome *outcome)
{
	auto_free char *platform = outcome_platform(outcome);

	bisection->boots +=
		outcome->results->plan.slot_count - outcome_count(outcome, SLOT_SKIPPED);
	free(bisection->source);
	bisection->source = xstrdup(outcome->results->source);
	if (!bisection->machine && outcome->cpu_model)
		bisection->machine = xasprintf("%s%s%s", outcome->cpu_model, platform ? ", " : "",
					       platform ? platform : "");
}

static int boot_point(struct judge *judge, const char *point, const char *anchor, uint32_t boots,
		      struct trial *trial)
{
	struct bisection *bisection = (struct bisection *)judge;
	auto_free char *name = xasprintf(
		"%.*s", bisection->hunt.space->has_commits ? NAME_LENGTH : LONGEST_NAME, point);
	auto_sweep struct sweep part = { 0 };
	CLEANUP(measured_free) struct measured measured = { 0 };
	int err = anchor ? build_point(bisection, anchor, false, &trial->obstacle) : 0;

	if (!err && !trial->obstacle)
		err = build_point(bisection, point, bisection->undoing, &trial->obstacle);
	if (err || trial->obstacle)
		return err;
	sweep_start_part(bisection->rounds.sweep, name, boots, &part);
	err = anchor ? add_point(bisection, anchor, false, &part) : 0;
	if (!err)
		err = add_point(bisection, point, bisection->undoing, &part);
	if (!err)
		err = measure_round(&bisection->rounds, &part, 0, &measured);
	if (err)
		return err;
	note_round(bisection, measured.outcome);
	if (judge->of_metric)
		return take_levels(bisection, &measured, trial);
	take_faults(bisection, measured.outcome, point, trial);
	return 0;
}

static void announce(struct hunt *hunt, const char *point, size_t suspects)
{
	const struct bisect_step *last = &hunt->steps.items[hunt->steps.count - 1];
	auto_free char *words = hunt->space->kind->describe(hunt->space, point);

	if (hunt->steps.count > 2)
		progress("The answer is %s%s%s.", answer_name(last->answer), last->note ? ": " : "",
			 last->note ? last->note : "");
	if (suspects > 1)
		progress("%zu suspects are left (steps to go: about %.0f). Trying %s", suspects,
			 ceil(log2((double)suspects)), words);
	else
		progress("Confirming %s", words);
}

/* The folder of a point's build, which is NULL if the cache lacks it; and how long that would take.
 */
static int find_build(const struct bisection *bisection, const char *point, char **folder,
		      double *seconds)
{
	auto_sweep struct sweep part = { 0 };
	auto_batch struct batch batch = { 0 };
	int err;

	sweep_start_part(bisection->rounds.sweep, "build", 1, &part);
	err = add_point(bisection, point, false, &part);
	if (!err)
		err = batch_run(&batch, &part, (struct batch_options){ .plan_only = true });
	if (err)
		return err;
	*folder =
		batch.builds[0].state == BUILD_UP_TO_DATE ? xstrdup(batch.builds[0].folder) : NULL;
	*seconds = build_likely_seconds(&batch.builds[0]);
	return 0;
}

static int tell_cost(const struct bisection *bisection)
{
	struct space *space = bisection->hunt.space;
	auto_strlist struct strlist goods = { 0 }, suspects = { 0 };
	auto_free char *folder = NULL, *whole = NULL;
	double seconds = 0, builds;

	xadd(&goods, space->good);
	if (space->kind->suspects(space, space->bad, &goods, &suspects) ||
	    find_build(bisection, space->bad, &folder, &seconds))
		return failure();
	builds = 3 + ceil(log2((double)suspects.count));
	whole = duration_text(builds * seconds);
	progress("%zu %s%s under suspicion. That takes about %.0f builds: roughly %s if each "
		 "compiles "
		 "everything, and less as the steps shrink.",
		 suspects.count, space->has_commits ? "commit" : "symbol",
		 suspects.count == 1 ? " is" : "s are", builds, whole);
	return 0;
}

/* The last round had the culprit against its parent. */
static int find_functions(struct bisection *bisection)
{
	const struct explain_request request = { bisection->source, .metric = bisection->metric };
	CLEANUP(results_list_free) struct results_list list = { 0 };
	CLEANUP(explanation_free) struct explanation explanation = { 0 };

	if (results_read_one(bisection->source, &list) || explain(&list, &request, &explanation))
		return failure();
	for (size_t i = 0; explanation.metric_count && i < explanation.metrics->function_count &&
			   i < MOST_FUNCTIONS;
	     i++) {
		const struct function_cost *function = &explanation.metrics->functions[i];

		if (fabs(function_difference(function)) >= 0.005)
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

	if (!err && bisection->judge.of_metric && bisection->judge.exact)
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
	rounds_close(&bisection->rounds);
	free(bisection->metric);
	free(bisection->machine);
	free(bisection->source);
	free(bisection->config);
	free(bisection->log);
	free(bisection->revert_note);
}

enum exit_status bisect_run(const struct sweep *sweep, const struct qemu_options *options,
			    const struct bisect_request *request)
{
	CLEANUP(bisection_free)
	struct bisection bisection = {
		.judge = { .boot = boot_point, .ends = { NAN, NAN } },
		.hunt = { .judge = &bisection.judge, .announce = announce },
	};
	int err = rounds_open(&bisection.rounds, "bisect", sweep, options);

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
	if (err == -EINTR)
		progress("Stopped. The same command resumes the bisection.");
	if (err)
		return EXIT_ERROR;
	(request->json ? bisection_print_json : bisection_print_text)(&bisection);
	return bisection.hunt.found ? EXIT_WELL : EXIT_UNKNOWN;
}
