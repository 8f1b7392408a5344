#include "host/search/bisect/private.h"

#define MOST_SHOWN 20

int bisection_write_log(struct bisection *bisection)
{
	const struct hunt *hunt = &bisection->hunt;
	auto_free char *text = xstrdup("git bisect start\n");

	if (!hunt->space->has_commits || !hunt->ends_differ)
		return 0;
	for (size_t i = 0; i < hunt->steps.count; i++) {
		const struct bisect_step *step = &hunt->steps.items[i];

		if (!step->withdrawn && !(step->confirms && step->answer == ANSWER_SKIP))
			xappend(&text, "git bisect %s %s\n", answer_name(step->answer),
				step->point);
	}
	bisection->log = xasprintf("%s/replay.txt", bisection->rounds.options.folder);
	return put_text(bisection->log, text);
}

/* Of a share it is in points. */
static struct estimate change_of(const struct bisection *bisection, struct effect effect, double df)
{
	double reach = df > 0 ? effect.error * t_critical(ALPHA, df) : NAN;

	if (bisection->share)
		return (struct estimate){ effect.value, effect.value - reach,
					  effect.value + reach };
	return effect_in_percent(effect, df, ALPHA);
}

static void print_suspects(const struct hunt *hunt)
{
	for (size_t i = 0; i < hunt->suspects.count && i < MOST_SHOWN; i++) {
		auto_free char *words =
			hunt->space->kind->describe(hunt->space, hunt->suspects.items[i]);

		print_field("suspect", "%s", words);
	}
	if (hunt->suspects.count > MOST_SHOWN)
		print_field("suspect", "and %zu more, which --json lists",
			    hunt->suspects.count - MOST_SHOWN);
}

static void print_evidence(const struct bisection *bisection)
{
	const struct judge *judge = &bisection->judge;
	const struct estimate ends = change_of(bisection, judge->ends, judge->ends_df);
	const struct estimate own =
		change_of(bisection, bisection->hunt.change, bisection->hunt.df);
	auto_free char *of_ends = say_estimate(&ends), *of_culprit = say_estimate(&own);
	auto_free char *functions = xjoin(&bisection->functions, ", ");

	if (bisection->faults.example) {
		print_field("fault", "%s", bisection->faults.example);
		if (judge->faults > 0)
			print_field("rate", "%.0f of %.0f boots of bad kernels", judge->faults,
				    judge->faults + judge->clean);
	}
	if (bisection->metric && !isnan(own.change))
		print_field("change", "%s %s against its parent", bisection->metric, of_culprit);
	if (bisection->metric && !isnan(ends.change))
		print_field("ends", "%s %s from the good end to the bad one, where %s is better",
			    bisection->metric, of_ends,
			    bisection->higher_is_better ? "more" : "less");
	if (*functions)
		print_field("where", "%s (%s for one operation)", functions, bisection->unit);
}

static void print_revert(const struct bisection *bisection)
{
	if (bisection->revert == ANSWER_SKIP)
		print_field("revert", "not tested: %s", bisection->revert_note);
	else if (bisection->revert == ANSWER_GOOD)
		print_field("revert", "without it, the bad end is good");
	else
		print_field("revert",
			    "without it, the bad end is still bad, so something else plays a part");
}

static void print_steps(const struct hunt *hunt)
{
	if (hunt->steps.count)
		putchar('\n');
	for (size_t i = 0; i < hunt->steps.count; i++) {
		const struct bisect_step *step = &hunt->steps.items[i];
		auto_free char *words = hunt->space->kind->describe(hunt->space, step->point);
		auto_free char *label = xasprintf("  %s", answer_name(step->answer));

		print_wrapped(label, FIELD_INDENT, "%s%s%s%s", words,
			      step->withdrawn  ? ", withdrawn"
			      : step->confirms ? ", to confirm"
					       : "",
			      step->note ? "; " : "", step->note ? step->note : "");
	}
}

void bisection_print_text(const struct bisection *bisection)
{
	const struct hunt *hunt = &bisection->hunt;
	auto_free char *culprit =
		hunt->found ? hunt->space->kind->describe(hunt->space, hunt->suspects.items[0])
			    : NULL;

	if (culprit)
		print_wrapped("", 0, "The %s is %s.",
			      hunt->space->has_commits ? "first bad commit" : "culprit", culprit);
	else
		print_wrapped("", 0, "No culprit is named: %s.", hunt->problem);
	if (culprit && hunt->space->has_commits)
		print_field("commit", "%s", hunt->suspects.items[0]);
	if (!culprit)
		print_suspects(hunt);
	print_evidence(bisection);
	if (bisection->reverted)
		print_revert(bisection);
	if (bisection->machine)
		print_field("machine", "%s", bisection->machine);
	if (bisection->config)
		print_field("config", "%s", bisection->config);
	if (bisection->log)
		print_field("log", "%s, for \"git bisect replay\"", bisection->log);
	print_field("boots", "%zu", bisection->boots);
	print_steps(hunt);
}

void bisection_print_json(const struct bisection *bisection)
{
	const struct hunt *hunt = &bisection->hunt;
	const struct judge *judge = &bisection->judge;
	json_t *steps = json_array(), *all;

	for (size_t i = 0; i < hunt->steps.count; i++) {
		const struct bisect_step *step = &hunt->steps.items[i];

		json_array_append_new(steps,
				      json_pack("{sosssosbsb}", "revision", json_text(step->point),
						"answer", answer_name(step->answer), "reason",
						json_text(step->note), "confirms", step->confirms,
						"withdrawn", step->withdrawn));
	}
	all = json_pack("{so so so so so so so so so so so so sI}", "first_bad",
			json_text(hunt->found ? hunt->suspects.items[0] : NULL), "suspects",
			json_texts(&hunt->suspects), "steps", steps, "problem",
			json_text(hunt->problem), "fault", json_text(bisection->faults.example),
			"metric", json_text(bisection->metric), "ends",
			json_of_estimate(change_of(bisection, judge->ends, judge->ends_df)),
			"functions", json_texts(&bisection->functions), "revert",
			json_text(bisection->reverted ? answer_name(bisection->revert) : NULL),
			"machine", json_text(bisection->machine), "config",
			json_text(bisection->config), "log", json_text(bisection->log), "boots",
			(json_int_t)bisection->boots);
	json_object_update_new(all, json_of_estimate(change_of(bisection, hunt->change, hunt->df)));
	json_print(stdout, all);
}
