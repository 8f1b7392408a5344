#include "host/search/private.h"
#include "lib/clock.h"

#include <fcntl.h>
#include <sys/file.h>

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
			    "choose another -o",
			    folder);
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

int rounds_open(struct rounds *rounds, const char *command, const struct sweep *sweep,
		const struct rounds_options *options)
{
	const char *budget = sweep->keys.budget;
	int err;

	*rounds = (struct rounds){ command,	  sweep,	  options,
				   options->qemu, .outlook = NAN, .lock = -1 };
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

void rounds_discard_if_forced(struct rounds *rounds)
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
	rounds_discard_if_forced(rounds);
	index = find_round(rounds, request);
	if (round_is_finished(rounds, index)) {
		rounds_use(rounds, index);
		source = round_source(rounds, index);
		return results_read_one(source, results);
	}
	if (index == json_array_size(rounds->entries) && rounds->used_count &&
	    rounds_refuse(rounds, request,
			  rounds_slots_left(rounds, builds) >= (double)(slots + reserve)))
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
	rounds_discard_if_forced(rounds);
	if (!json_is_object(json_object_get(builds, request)))
		json_object_set_new(builds, request, json_object());
	entry = json_object_get(builds, request);
	if ((lacking || !*text_in(entry, "id")) && !*text_in(entry, "failure")) {
		if (lacking && rounds_refuse(rounds, request, rounds_slots_left(rounds, 1) >= 1))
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
