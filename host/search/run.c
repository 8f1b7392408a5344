#include "host/search/private.h"
#include "lib/record.h"

#include <sys/param.h>

/* Fewer tell nothing of the noise. */
#define LEAST_BOOTS 2
/* Of a first round that a person must start. */
#define MOST_FIRST_BOOTS 32

struct running {
	struct rounds rounds;
	const struct bundle *whole; /* the sweep file as it is now */
	struct standing *standings; /* by its variants */
	struct strlist sources;	    /* of the rounds so far */
};

static uint32_t find_variant(const struct plan *plan, const char *name)
{
	for (uint32_t i = 0; name && i < plan->variant_count; i++)
		if (streq(plan->variants[i].name, name))
			return i;
	return NOWHERE;
}

/* Whether all that one plan sets for a variant, or for the whole sweep, the other sets alike. */
static bool has_settings(const struct plan *plan, uint32_t owner, const struct plan *other,
			 uint32_t others_owner)
{
	for (size_t i = 0; i < other->setting_count; i++) {
		const struct plan_setting *setting = &other->settings[i];
		const char *own = plan_setting(plan, owner, setting->key);

		if (setting->variant == others_owner && !streq(setting->key, LOOKS_KEY) &&
		    (!own || !streq(own, plan_setting(other, others_owner, setting->key))))
			return false;
	}
	return true;
}

static bool same_settings(const struct plan *a, uint32_t in_a, const struct plan *b, uint32_t in_b)
{
	return has_settings(a, in_a, b, in_b) && has_settings(b, in_b, a, in_a);
}

static bool same_frame(const struct plan *a, const struct plan *b)
{
	if (a->runs != b->runs || a->timeout != b->timeout || a->step_count != b->step_count ||
	    !streq(a->loader, b->loader) ||
	    !streq(a->variants[a->baseline].name, b->variants[b->baseline].name))
		return false;
	for (uint32_t i = 0; i < a->step_count; i++)
		if (!streq(a->steps[i].name, b->steps[i].name) ||
		    a->steps[i].timeout != b->steps[i].timeout)
			return false;
	return same_settings(a, PLAN_WHOLE_SWEEP, b, PLAN_WHOLE_SWEEP);
}

static bool has_archive(const struct strlist *records, const char *record)
{
	auto_free char *id = record_dup(record, "id");

	for (size_t i = 0; id && i < records->count; i++)
		if (record_is(records->items[i], "archive") &&
		    record_has(records->items[i], "id", id))
			return true;
	return false;
}

/* Whether a stored round has only variants of this sweep, measured in the same way. */
static bool is_part_of(const struct results *stored, const struct bundle *whole)
{
	const struct plan *old = &stored->plan, *new = &whole->plan;

	if (!same_frame(old, new))
		return false;
	for (uint32_t i = 0; i < old->variant_count; i++) {
		uint32_t now = find_variant(new, old->variants[i].name);

		if (now == NOWHERE || !same_settings(old, i, new, now) ||
		    !old->variants[i].rejected != !new->variants[now].rejected)
			return false;
	}
	for (size_t i = 0; i < stored->records.count; i++)
		if (record_is(stored->records.items[i], "archive") &&
		    !has_archive(&whole->records, stored->records.items[i]))
			return false;
	return true;
}

static void count_round(struct running *running, const struct plan *plan)
{
	auto_free char *source = round_source(&running->rounds, running->sources.count);

	for (uint32_t i = 0; i < plan->variant_count; i++) {
		uint32_t variant = find_variant(&running->whole->plan, plan->variants[i].name);

		running->standings[variant].boots += plan->boots;
		running->standings[variant].rounds++;
	}
	xadd(&running->sources, source);
}

/* What the folder holds stays if the sweep only adds to it. Otherwise the medium decides. */
static int first_round(struct running *running, struct round *round)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	struct rounds *rounds = &running->rounds;
	struct medium *medium = round->medium;
	struct progress held;
	int err = medium->kind->progress(medium, &held);

	if (err)
		return err;
	if (!rounds->options.force && held.sweep && held.used)
		medium->kind->collect(medium, &list);
	if (list.count && list.sweeps->home && is_part_of(list.sweeps, running->whole) &&
	    (rounds->sweep->automatic || list.sweeps->plan.boots <= running->whole->plan.boots)) {
		if (!json_array_size(rounds->entries))
			json_array_append_new(rounds->entries, json_object());
		rounds_use(rounds, 0);
	} else {
		results_list_free(&list);
		err = round_boot(rounds, round, NULL, &list);
	}
	if (!err)
		count_round(running, &list.sweeps->plan);
	return err;
}

static int refuse_round(const struct running *running)
{
	auto_free char *folder = round_folder(&running->rounds, running->sources.count);

	return fail(
		"%s holds the results of another sweep: the file, a kernel or an option differs; "
		"choose another -o, or add --force to discard them",
		folder);
}

/* In any of its layouts. */
static bool is_baseline(const struct running *running, uint32_t variant)
{
	return streq(running->standings[variant].name,
		     running->standings[running->whole->plan.baseline].name);
}

static int boot_chosen(struct running *running, uint32_t boots)
{
	const struct sweep *sweep = running->rounds.sweep;
	const uint32_t baseline = running->whole->plan.baseline;
	auto_free char *name = xasprintf("round %zu", running->sources.count + 1), *names = NULL;
	CLEANUP(results_list_free) struct results_list list = { 0 };
	auto_sweep struct sweep part = { 0 };
	CLEANUP(round_free) struct round round = { 0 };
	int err;

	sweep_start_part(sweep, name, boots, &part);
	sweep_add_variant(&part, &sweep->variants[baseline].section);
	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		if (i == baseline || (!running->standings[i].chosen && !is_baseline(running, i)))
			continue;
		sweep_add_variant(&part, &sweep->variants[i].section);
		if (!variant_stands_for(&sweep->variants[i]))
			xappend(&names, "%s%s", names ? ", " : "", sweep->variants[i].name);
	}
	progress("Round %zu: %u more boot%s of %s", running->sources.count + 1, boots,
		 boots == 1 ? "" : "s", names ? names : part.variants[0].name);
	err = round_prepare(&running->rounds, running->sources.count, &part, &round);
	if (!err)
		err = round_boot(&running->rounds, &round, NULL, &list);
	if (!err)
		count_round(running, &list.sweeps->plan);
	return err;
}

static int resume_round(struct running *running, const json_t *entry)
{
	const struct plan *plan = &running->whole->plan;
	json_int_t boots = json_integer_value(json_object_get(entry, "boots"));
	const json_t *names = json_object_get(entry, "variants");

	for (size_t i = 0; i < json_array_size(names); i++) {
		uint32_t variant = find_variant(plan, json_string_value(json_array_get(names, i)));

		if (variant == NOWHERE)
			return refuse_round(running);
		running->standings[variant].chosen = true;
	}
	return boots < 1 || boots > PLAN_MAX_SLOTS ? refuse_round(running)
						   : boot_chosen(running, (uint32_t)boots);
}

static int take_stored_round(struct running *running)
{
	const size_t index = running->sources.count;
	auto_free char *source = round_source(&running->rounds, index);
	CLEANUP(results_list_free) struct results_list list = { 0 };

	if (!round_is_finished(&running->rounds, index))
		return resume_round(running, json_array_get(running->rounds.entries, index));
	if (results_read_one(source, &list))
		return failure();
	if (!is_part_of(list.sweeps, running->whole))
		return refuse_round(running);
	rounds_use(&running->rounds, index);
	count_round(running, &list.sweeps->plan);
	return 0;
}

/* The baseline comes along in every round. A rejected variant needs one, to be told of. */
static uint32_t choose_lacking(const struct running *running)
{
	const struct plan *plan = &running->whole->plan;
	uint32_t boots = 0;

	for (uint32_t i = 0; i < plan->variant_count; i++) {
		struct standing *one = &running->standings[i];

		one->chosen = one->boots < plan->boots &&
			      !(plan->variants[i].rejected && one->rounds) &&
			      (i != plan->baseline || plan->variant_count == 1);
		if (one->chosen && (!boots || plan->boots - one->boots < boots))
			boots = plan->boots - one->boots;
	}
	return boots;
}

static int choose_open(const struct running *running, uint32_t *boots)
{
	const struct plan *plan = &running->whole->plan;
	CLEANUP(results_list_free) struct results_list list = { 0 };
	CLEANUP(report_free) struct report report = { .options = REPORT_DEFAULTS };
	const char *budget = running->rounds.sweep->keys.budget;
	size_t chosen = 0;
	double slots;

	if (results_read(&running->sources, &list) || report_add_sweeps(&report, &list))
		return failure();
	*boots = settle_next(report.comparisons, plan->boots, running->standings,
			     plan->variant_count);
	for (uint32_t i = 0; i < plan->variant_count; i++)
		chosen += running->standings[i].chosen ||
			  (i != plan->baseline && is_baseline(running, i));
	/* More rounds that can't be pooled with the first would settle nothing. */
	if (!*boots || report.comparison_count > 1) {
		*boots = 0;
		return 0;
	}
	slots = fmin(rounds_slots_left(&running->rounds, 0), PLAN_MAX_SLOTS);
	while (*boots && (double)order_length(chosen, *boots) > slots)
		--*boots;
	if (*boots < LEAST_BOOTS) {
		*boots = 0;
		progress("The budget of %s has no room for another round. With a larger one, the "
			 "same command goes on.",
			 *budget ? budget : USUAL_BUDGET);
	}
	return 0;
}

/* Away from QEMU the first round is stored like any other. */
static int first_round_away(struct running *running, struct round *round)
{
	struct rounds *rounds = &running->rounds;

	if (round_is_finished(rounds, 0) && !rounds->options.force)
		return take_stored_round(running);
	return round_boot(rounds, round, NULL, NULL);
}

static int later_rounds(struct running *running)
{
	uint32_t boots = 1;
	int err = 0;

	while (!err && running->sources.count < json_array_size(running->rounds.entries))
		err = take_stored_round(running);
	while (!err && boots) {
		if (running->rounds.sweep->automatic)
			err = choose_open(running, &boots);
		else
			boots = choose_lacking(running);
		if (!err && boots)
			err = boot_chosen(running, boots);
	}
	return err;
}

static bool tell_of_open(const struct running *running)
{
	auto_free char *names = NULL;

	for (uint32_t i = 0; i < running->whole->plan.variant_count; i++)
		if (running->standings[i].open &&
		    !variant_stands_for(&running->rounds.sweep->variants[i]))
			xappend(&names, "%s%s", names ? ", " : "", running->standings[i].name);
	if (names)
		warn("not every comparison is settled; these are still open: %s", names);
	return names;
}

static int start_automatic(struct rounds *rounds, struct sweep *first)
{
	const struct sweep *sweep = rounds->sweep;
	uint32_t boots = sweep->keys.boots;

	if (rounds_check_measure(rounds, true))
		return failure();
	if (rounds->by_hand)
		boots = rounds_fill_budget(rounds, sweep->variant_count, 1, boots,
					   MOST_FIRST_BOOTS);
	sweep_start_part(sweep, sweep->keys.name, rounds->counts ? LEAST_BOOTS : boots, first);
	for (uint32_t i = 0; i < sweep->variant_count; i++)
		sweep_add_variant(first, &sweep->variants[i].section);
	first->baseline = sweep->baseline;
	return 0;
}

enum exit_status rounds_run_sweep(const struct sweep *sweep, const struct rounds_options *options)
{
	CLEANUP(results_list_free) struct results_list results = { 0 };
	auto_free struct standing *standings = xcalloc(sweep->variant_count, sizeof(*standings));
	auto_sweep struct sweep first = { 0 };
	CLEANUP(round_free) struct round round = { 0 };
	struct running running = { .whole = &round.bundle, .standings = standings };
	enum exit_status status;
	bool open;
	int err = rounds_open(&running.rounds, "run", sweep, options);

	for (uint32_t i = 0; i < sweep->variant_count; i++) {
		const char *original = variant_stands_for(&sweep->variants[i]);

		standings[i].name = original ? original : sweep->variants[i].name;
	}
	if (!err && sweep->automatic)
		err = start_automatic(&running.rounds, &first);
	if (!err)
		err = round_prepare(&running.rounds, 0, sweep->automatic ? &first : sweep, &round);
	if (!err)
		err = (running.rounds.first_on_top ? first_round : first_round_away)(&running,
										     &round);
	if (!err)
		err = later_rounds(&running);
	if (!err)
		err = results_read(&running.sources, &results);
	open = !err && tell_of_open(&running);
	status = err ? rounds_unanswered(&running.rounds, err)
		     : report_print(&results, options->json);
	strlist_free(&running.sources);
	rounds_close(&running.rounds);
	return status == EXIT_WELL && open ? EXIT_UNKNOWN : status;
}
