#include "host/search/private.h"
#include "lib/clock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/param.h>

static const char *const place_options[] = {
	[ROUNDS_IN_QEMU] = "",
	[ROUNDS_IN_LAB] = "in a lab",
	[ROUNDS_AT_HOME] = "--install",
	[ROUNDS_PACKED] = "--pack",
};

char *rounds_sweep_path(const char *folder)
{
	json_t *journal = journal_read(folder);
	char *path = *text_in(journal, "sweep") ? xstrdup(text_in(journal, "sweep")) : NULL;

	json_decref(journal);
	return path;
}

static int take_lock(struct rounds *rounds)
{
	if (rounds->lock >= 0 || rounds->first_on_top)
		return 0;
	rounds->lock = open(rounds->options.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (rounds->lock >= 0 && flock(rounds->lock, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		return fail("another bootvet is at work in %s; wait for it, or choose another -o",
			    rounds->options.folder);
	return 0;
}

int rounds_save(struct rounds *rounds)
{
	auto_free char *sweep = realpath(rounds->sweep->path, NULL);

	if (rounds->asked->dry_run)
		return 0;
	json_object_set_new(rounds->journal, "sweep", json_text(sweep));
	json_object_set_new(rounds->journal, "place",
			    json_string(place_options[rounds->asked->place]));
	if (make_folders(rounds->options.folder) || take_lock(rounds))
		return failure();
	return journal_write(rounds->options.folder, rounds->journal);
}

static int read_journal(struct rounds *rounds)
{
	const char *folder = rounds->options.folder, *place;
	auto_free char *log = xasprintf("%s/console.log", folder);

	json_decref(rounds->journal);
	rounds->journal = journal_read(folder);
	place = text_in(rounds->journal, "place");
	if (!rounds->journal && journal_exists(folder))
		return fail("%s/rounds.json is no journal of this bootvet, so it stays as it is; "
			    "choose another -o", folder);
	if (rounds->journal ? !streq(text_in(rounds->journal, "command"), rounds->command) ||
				      !streq(place, place_options[rounds->asked->place])
			    : !rounds->first_on_top && is_file(log))
		return fail("%s holds the results of \"bootvet %s%s%s\"; choose another -o", folder,
			    rounds->journal ? text_in(rounds->journal, "command") : "run",
			    *place ? " " : "", place);
	if (!rounds->journal)
		rounds->journal = journal_new(rounds->command);
	rounds->entries = json_object_get(rounds->journal, "rounds");
	return 0;
}

static bool in_qemu(const struct rounds *rounds)
{
	return rounds->asked->place == ROUNDS_IN_QEMU;
}

/* The command sees each round to its end. */
static bool is_driven(const struct rounds *rounds)
{
	return in_qemu(rounds) || rounds->asked->place == ROUNDS_IN_LAB;
}

int rounds_open(struct rounds *rounds, const char *command, const struct sweep *sweep,
		const struct rounds_options *options)
{
	const char *budget = sweep->keys.budget;
	int err;

	*rounds = (struct rounds){ command, sweep, options, options->qemu, .outlook = NAN,
				   .lock = -1 };
	rounds->first_on_top = is_driven(rounds) && streq(command, "run");
	rounds->budget = *budget	   ? duration_parse(budget)
			 : in_qemu(rounds) ? INFINITY
					   : duration_parse(USUAL_BUDGET);
	if (!rounds->options.folder)
		rounds->options.folder = rounds->own_folder = home_folder(command, sweep);
	err = read_journal(rounds);
	if (!err && options->place == ROUNDS_AT_HOME)
		err = home_open(rounds);
	/* Only with the lock does the journal stay as it was read. */
	if (err || take_lock(rounds) || read_journal(rounds))
		return err ? err : failure();
	return options->place == ROUNDS_PACKED ? packed_open(rounds) : 0;
}

enum exit_status rounds_unanswered(const struct rounds *rounds, int err)
{
	if (err == -EINTR && rounds->asked->place != ROUNDS_IN_LAB)
		progress("Stopped. The same command resumes the %s.",
			 streq(rounds->command, "run")	    ? "sweep"
			 : streq(rounds->command, "bisect") ? "bisection"
							    : "search");
	if (err != -EINPROGRESS)
		return EXIT_ERROR;
	return rounds->asked->place == ROUNDS_AT_HOME ? EXIT_WELL : EXIT_UNKNOWN;
}

void rounds_close(struct rounds *rounds)
{
	if (!rounds->command)
		return;
	json_decref(rounds->journal);
	free(rounds->used);
	free(rounds->own_folder);
	free(rounds->by_hand);
	index_free(&rounds->paid);
	close_fd(&rounds->lock);
}

char *round_folder(const struct rounds *rounds, size_t index)
{
	if (rounds->first_on_top && !index)
		return xstrdup(rounds->options.folder);
	return numbered_folder(rounds->options.folder, index);
}

/* A guest that boots from the network has no disk. */
char *round_source(const struct rounds *rounds, size_t index)
{
	auto_free char *folder = round_folder(rounds, index),
		       *disk = xasprintf("%s/disk.img", folder);

	if (rounds->asked->place == ROUNDS_IN_LAB)
		return xasprintf("%s/logs", folder);
	if (rounds->asked->place == ROUNDS_PACKED)
		return xstrdup(folder);
	if (rounds->asked->place == ROUNDS_AT_HOME)
		return xasprintf("%s/" ROUND_STORE, folder);
	return is_file(disk) ? xstrdup(disk) : xasprintf("%s/console.log", folder);
}

/* The URL is that of the first round's "files". Those of the others lie in folders beside it. */
static struct medium *lab_medium(const struct farm_options *whole, struct round *round)
{
	const char *url = whole->settings.url;
	const char *files = strstr(url + strlen(url) - MIN(strlen(url), strlen("/files/")), "/files");

	if (!files || whole->choice.devices.count != 1 || whole->choice.types.count ||
	    whole->choice.all_of.count) {
		fail("rounds need one --device, and a --url that ends in /files");
		return NULL;
	}
	round->farm = *whole;
	round->farm.output = round->folder;
	if (round->index)
		round->farm.settings.url = round->url = xasprintf(
			"%.*s/%s/files", (int)(files - url), url, basename(round->folder));
	return lava_medium(&round->farm);
}

static void round_start(const struct rounds *rounds, size_t index, struct round *round)
{
	const struct rounds_options *asked = rounds->asked;

	*round = (struct round){ index, round_folder(rounds, index), .options = rounds->options };
	round->options.folder = round->folder;
	round->medium = asked->place == ROUNDS_IN_QEMU	 ? qemu_medium(&round->options)
			: asked->place == ROUNDS_IN_LAB	 ? lab_medium(asked->farm, round)
			: asked->place == ROUNDS_AT_HOME ? machine_medium(&asked->machine)
							 : packed_round_medium(round);
}

int rounds_check_measure(struct rounds *rounds, bool needs_speed)
{
	CLEANUP(round_free) struct round round = { 0 };

	round_start(rounds, 0, &round);
	if (!round.medium || round.medium->kind->open(round.medium, rounds->sweep))
		return failure();
	rounds->counts = round.medium->target.counts;
	rounds->options.measure = rounds->counts ? "count" : "time";
	if (needs_speed && in_qemu(rounds) && !rounds->counts && !round.medium->target.kvm)
		return fail(
			"timings under software emulation get no verdict, so rounds would settle "
			"nothing; use --measure count, or a machine with KVM");
	return 0;
}

static void discard_if_forced(struct rounds *rounds)
{
	if (!rounds->options.force || rounds->discarded)
		return;
	for (size_t i = rounds->first_on_top;
	     i < json_array_size(rounds->entries) && !rounds->asked->dry_run; i++) {
		auto_free char *folder = round_folder(rounds, i);

		remove_tree(folder);
	}
	json_array_clear(rounds->entries);
	json_object_clear(json_object_get(rounds->journal, "builds"));
	json_object_del(rounds->journal, "choices");
	rounds->discarded = true;
}

uint32_t rounds_recall(struct rounds *rounds, const char *name, uint32_t offered)
{
	json_t *choices;
	double stored;

	discard_if_forced(rounds);
	if (!json_is_object(json_object_get(rounds->journal, "choices")))
		json_object_set_new(rounds->journal, "choices", json_object());
	choices = json_object_get(rounds->journal, "choices");
	stored = number_in(choices, name);
	if (stored >= 1 && stored <= PLAN_MAX_SLOTS)
		return (uint32_t)stored;
	json_object_set_new(choices, name, json_integer(offered));
	return offered;
}

uint32_t rounds_fill_budget(struct rounds *rounds, size_t variants, double share, uint32_t least,
			    uint32_t most)
{
	double slots = fmin(share * rounds->budget / rounds_slot_seconds(rounds), PLAN_MAX_SLOTS);

	while (most > least && (double)order_length(variants - 1, most) > slots)
		most--;
	return rounds_recall(rounds, "first boots", most);
}

int round_prepare(struct rounds *rounds, size_t index, const struct sweep *part,
		  struct round *round)
{
	uint64_t start = now_ns();
	int err;

	round_start(rounds, index, round);
	err = round->medium ? medium_prepare(round->medium, part, &round->bundle) : failure();
	round->build_seconds = seconds_since(start);
	round->builds = round->bundle.builds;
	return err;
}

double round_likely_seconds(const struct round *round)
{
	const struct sweep *part = round->bundle.sweep;
	double seconds = 0;

	for (uint32_t i = 0; i < round->bundle.plan.slot_count; i++)
		seconds += slot_likely_seconds(part, &part->variants[round->bundle.plan.order[i]]);
	return seconds;
}

json_t *json_of_round(const struct rounds *rounds, const struct round *round)
{
	return json_pack("{sssIsIsososo}", "state", rounds->asked->dry_run ? "none" : "armed",
			 "round", (json_int_t)round->index + 1, "slot_count",
			 (json_int_t)round->bundle.plan.slot_count, "folder",
			 json_text(rounds->options.folder), "image", json_text(round->image),
			 "by_hand", json_text(rounds->by_hand));
}

void round_free(struct round *round)
{
	bundle_free(&round->bundle);
	medium_free(&round->medium);
	free(round->folder);
	free(round->image);
	free(round->url);
}

bool round_is_finished(const struct rounds *rounds, size_t index)
{
	return json_is_true(json_object_get(json_array_get(rounds->entries, index), "finished"));
}

void rounds_use(struct rounds *rounds, size_t index)
{
	const json_t *entry = json_array_get(rounds->entries, index);

	while (rounds->used_count <= index)
		*APPEND(rounds->used, rounds->used_count) = false;
	rounds->used[index] = true;
	rounds->served++;
	rounds->spent += number_in(entry, "build_seconds") + number_in(entry, "boot_seconds");
}

json_t *round_enter(struct rounds *rounds, const struct round *round, const char *request)
{
	const struct plan *plan = &round->bundle.plan;
	json_t *entry, *names = json_array();

	if (round->index == json_array_size(rounds->entries))
		json_array_append_new(rounds->entries, json_object());
	entry = json_array_get(rounds->entries, round->index);
	for (uint32_t i = 0; i < plan->variant_count; i++)
		json_array_append_new(names, json_text(plan->variants[i].name));
	json_object_update_new(entry, json_pack("{sososisisb}", "request", json_text(request),
						"variants", names, "boots", (int)plan->boots,
						"slots", (int)plan->slot_count, "finished", false));
	add_to(entry, "builds", (double)round->builds);
	add_to(entry, round->builds ? "build_seconds" : "boot_seconds", round->build_seconds);
	return entry;
}

/* The medium has said why not. */
static int check_lab_is_through(struct medium *medium)
{
	struct progress progress;
	int err = medium->kind->progress(medium, &progress);

	return err || progress.stage == PROGRESS_FINISHED ? err : -EINPROGRESS;
}

int round_boot(struct rounds *rounds, struct round *round, const char *request,
	       struct results_list *results)
{
	struct medium *medium = round->medium;
	uint64_t start = now_ns();
	json_t *entry;
	int err;

	if (!is_driven(rounds)) {
		discard_if_forced(rounds);
		return (rounds->asked->place == ROUNDS_PACKED ? packed_arm : home_arm)(rounds, round,
										       request);
	}
	err = medium->kind->arm(medium, &round->bundle);
	if (err)
		return err;
	discard_if_forced(rounds);
	entry = round_enter(rounds, round, request);
	if (rounds_save(rounds))
		return failure();
	err = medium->kind->drive(medium, &round->bundle);
	if (!err)
		err = medium->kind->collect(medium, results);
	if (!err && !in_qemu(rounds))
		err = check_lab_is_through(medium);
	add_to(entry, "boot_seconds", seconds_since(start));
	json_object_set_new(entry, "finished", json_boolean(!err));
	rounds_use(rounds, round->index);
	return rounds_save(rounds) ? failure() : err;
}

struct pace {
	double slots, boot_seconds, builds, build_seconds;
};

static void add_pace(struct pace *pace, const json_t *entry)
{
	pace->slots += number_in(entry, "slots");
	pace->boot_seconds += number_in(entry, "boot_seconds");
	pace->builds += number_in(entry, "builds");
	pace->build_seconds += number_in(entry, "build_seconds");
}

static struct pace pace_of(const struct rounds *rounds)
{
	struct pace pace = { 0, 0, 0, 0 };
	json_t *builds = json_object_get(rounds->journal, "builds");

	for (size_t i = 0; i < json_array_size(rounds->entries); i++)
		if (round_is_finished(rounds, i))
			add_pace(&pace, json_array_get(rounds->entries, i));
	for (void *at = json_object_iter(builds); at; at = json_object_iter_next(builds, at))
		add_pace(&pace, json_object_iter_value(at));
	return pace;
}

double rounds_slot_seconds(const struct rounds *rounds)
{
	const struct pace pace = pace_of(rounds);

	return pace.boot_seconds > 0 && pace.slots > 0
		       ? pace.boot_seconds / pace.slots
		       : slot_likely_seconds(rounds->sweep, rounds->sweep->variants);
}

double rounds_build_seconds(const struct rounds *rounds)
{
	const struct pace pace = pace_of(rounds);

	return pace.build_seconds / fmax(pace.builds, 1);
}

double rounds_slots_left(const struct rounds *rounds, size_t builds)
{
	double left = rounds->budget - rounds->spent - (double)builds * rounds_build_seconds(rounds);

	if (left <= 0)
		return 0;
	return pace_of(rounds).boot_seconds > 0 ? left / rounds_slot_seconds(rounds) : INFINITY;
}

/* The pace changes with each round, so a refusal stands until the budget changes. */
static bool is_refused(struct rounds *rounds, const char *request, bool fits)
{
	auto_free char *name = xasprintf("no room in %.0f s for %s", rounds->budget, request);

	if (!fits)
		rounds_recall(rounds, name, 1);
	return json_object_get(json_object_get(rounds->journal, "choices"), name);
}

static size_t find_round(const struct rounds *rounds, const char *request)
{
	size_t index = 0;

	while (index < json_array_size(rounds->entries) &&
	       ((index < rounds->used_count && rounds->used[index]) ||
		!streq(text_in(json_array_get(rounds->entries, index), "request"), request)))
		index++;
	return index;
}

int rounds_play(struct rounds *rounds, const struct sweep *part, size_t reserve,
		struct results_list *results)
{
	const size_t slots = order_length(part->variant_count - 1, part->keys.boots);
	CLEANUP(round_free) struct round round = { 0 };
	auto_free char *request = NULL, *source = NULL;
	size_t builds = 0, index;
	int err = stop_asked() ? -EINTR : request_of(part, &rounds->options, &request, &builds);

	if (err)
		return err;
	discard_if_forced(rounds);
	index = find_round(rounds, request);
	if (round_is_finished(rounds, index)) {
		rounds_use(rounds, index);
		source = round_source(rounds, index);
		return results_read_one(source, results);
	}
	if (index == json_array_size(rounds->entries) && rounds->used_count &&
	    is_refused(rounds, request, rounds_slots_left(rounds, builds) >= (double)(slots + reserve)))
		return -ETIME;
	progress("Round %zu has %zu slot%s%s.", index + 1, slots, slots == 1 ? "" : "s",
		 builds ? ", and kernels to build first" : "");
	if (reserve)
		rounds->outlook = (double)reserve * rounds_slot_seconds(rounds);
	err = round_prepare(rounds, index, part, &round);
	return err ? err : round_boot(rounds, &round, request, results);
}

/* The journal keeps a failure, which the cache does not, and an id, which takes long to find. */
static int build_and_enter(const struct sweep *part, json_t *entry)
{
	auto_batch struct batch batch = { 0 };
	struct candidate *candidate = NULL;
	uint64_t start = now_ns();
	size_t builds = 0;
	int err = batch_run(&batch, part, (struct batch_options){ .stepwise = true });

	if (err || batch.troubled)
		return err ? err : failure();
	if (batch.builds[0].state != BUILD_UP_TO_DATE)
		json_object_update_new(entry, json_pack("{sisfso}", "builds", 1, "build_seconds",
							seconds_since(start), "failure",
							json_text(batch.builds[0].failure)));
	if (batch.builds[0].failure)
		return 0;
	err = candidates_open(part, &candidate);
	if (!err)
		err = candidates_build(part, &(struct target){ .cpu = "host" }, candidate, &builds);
	if (!err)
		json_object_set_new(entry, "id", json_string(candidate->id));
	candidates_free(candidate, 1);
	return err;
}

int rounds_build(struct rounds *rounds, const struct sweep *part, const char **id,
		 const char **failure_text)
{
	json_t *builds = json_object_get(rounds->journal, "builds"), *entry;
	auto_free char *request = NULL;
	size_t lacking = 0;
	int err = request_of(part, &rounds->options, &request, &lacking);

	if (err)
		return err;
	discard_if_forced(rounds);
	if (!json_is_object(json_object_get(builds, request)))
		json_object_set_new(builds, request, json_object());
	entry = json_object_get(builds, request);
	if ((lacking || !*text_in(entry, "id")) && !*text_in(entry, "failure")) {
		if (lacking && is_refused(rounds, request, rounds_slots_left(rounds, 1) >= 1))
			return -ETIME;
		err = build_and_enter(part, entry);
		if (!err)
			err = rounds_save(rounds);
	}
	if (index_find(&rounds->paid, request) == NOWHERE)
		rounds->spent += number_in(entry, "build_seconds");
	index_add(&rounds->paid, request, 0);
	*failure_text = *text_in(entry, "failure") ? text_in(entry, "failure") : NULL;
	*id = *failure_text ? NULL : text_in(entry, "id");
	return err;
}
