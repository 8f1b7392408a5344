#include "host/search/private.h"
#include "lib/clock.h"

#include <fcntl.h>
#include <sys/file.h>

#define JOURNAL_NAME "rounds.json"
#define JOURNAL_FORMAT 1

static char *journal_path(const char *folder)
{
	return xasprintf("%s/" JOURNAL_NAME, folder);
}

/* NULL unless it is a journal of ours. */
static json_t *read_journal(const char *folder)
{
	auto_free char *path = journal_path(folder);
	json_t *journal = is_file(path) ? json_load_file(path, 0, NULL) : NULL;
	bool valid = json_integer_value(json_object_get(journal, "format")) == JOURNAL_FORMAT &&
		     json_is_string(json_object_get(journal, "command")) &&
		     json_is_array(json_object_get(journal, "rounds")) &&
		     json_is_object(json_object_get(journal, "builds"));
	const json_t *entries = json_object_get(journal, "rounds");

	for (size_t i = 0; i < json_array_size(entries); i++)
		valid &= json_is_object(json_array_get(entries, i));
	if (valid)
		return journal;
	json_decref(journal);
	return NULL;
}

static const char *text_in(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

static double number_in(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

static void add_to(json_t *object, const char *key, double number)
{
	json_object_set_new(object, key, json_number(number_in(object, key) + number));
}

char *rounds_sweep_path(const char *folder)
{
	json_t *journal = read_journal(folder);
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

static int save(struct rounds *rounds)
{
	auto_free char *path = journal_path(rounds->options.folder), *text = NULL;
	auto_free char *sweep = realpath(rounds->sweep->path, NULL);

	json_object_set_new(rounds->journal, "sweep", json_text(sweep));
	text = json_dumps(rounds->journal, JSON_INDENT(1));
	xappend(&text, "\n");
	if (make_folders(rounds->options.folder) || take_lock(rounds))
		return failure();
	return durable_put(path, text, strlen(text));
}

int rounds_open(struct rounds *rounds, const char *command, const struct sweep *sweep,
		const struct qemu_options *options)
{
	const char *folder = options->folder, *budget = sweep->keys.budget;
	auto_free char *path = journal_path(folder), *log = xasprintf("%s/console.log", folder);

	*rounds = (struct rounds){
		command,    sweep,
		*options,   streq(command, "run"),
		.lock = -1, .budget = *budget ? duration_parse(budget) : INFINITY
	};
	if (take_lock(rounds))
		return failure();
	rounds->journal = read_journal(folder);
	if (!rounds->journal && !access(path, F_OK))
		return fail(
			"%s is no journal of this bootvet, so it stays as it is; choose another -o",
			path);
	if (rounds->journal ? !streq(text_in(rounds->journal, "command"), command)
			    : !rounds->first_on_top && is_file(log))
		return fail("%s holds the results of \"bootvet %s\"; choose another -o", folder,
			    rounds->journal ? text_in(rounds->journal, "command") : "run");
	if (!rounds->journal)
		rounds->journal = json_pack("{sisss[]s{}}", "format", JOURNAL_FORMAT, "command",
					    command, "rounds", "builds");
	rounds->entries = json_object_get(rounds->journal, "rounds");
	return 0;
}

void rounds_close(struct rounds *rounds)
{
	if (!rounds->command)
		return;
	json_decref(rounds->journal);
	free(rounds->used);
	index_free(&rounds->paid);
	close_fd(&rounds->lock);
}

char *round_folder(const struct rounds *rounds, size_t index)
{
	if (rounds->first_on_top && !index)
		return xstrdup(rounds->options.folder);
	return xasprintf("%s/round-%zu", rounds->options.folder, index + 1);
}

/* A guest that boots from the network has no disk. */
char *round_source(const struct rounds *rounds, size_t index)
{
	auto_free char *folder = round_folder(rounds, index),
		       *disk = xasprintf("%s/disk.img", folder);

	return is_file(disk) ? xstrdup(disk) : xasprintf("%s/console.log", folder);
}

int rounds_check_measure(struct rounds *rounds, bool needs_speed)
{
	auto_free char *folder = round_folder(rounds, 0);
	struct qemu_options options = rounds->options;
	auto_medium struct medium *medium = NULL;

	options.folder = folder;
	medium = qemu_medium(&options);
	if (!medium || medium->kind->open(medium, rounds->sweep))
		return failure();
	rounds->counts = medium->target.counts;
	rounds->options.measure = rounds->counts ? "count" : "time";
	if (needs_speed && !rounds->counts && !medium->target.kvm)
		return fail(
			"timings under software emulation get no verdict, so rounds would settle "
			"nothing; use --measure count, or a machine with KVM");
	return 0;
}

static void discard_if_forced(struct rounds *rounds)
{
	if (!rounds->options.force || rounds->discarded)
		return;
	for (size_t i = rounds->first_on_top; i < json_array_size(rounds->entries); i++) {
		auto_free char *folder = round_folder(rounds, i);

		remove_tree(folder);
	}
	json_array_clear(rounds->entries);
	json_object_clear(json_object_get(rounds->journal, "builds"));
	rounds->discarded = true;
}

int round_prepare(struct rounds *rounds, size_t index, const struct sweep *part,
		  struct round *round)
{
	uint64_t start = now_ns();
	int err;

	*round = (struct round){ index, round_folder(rounds, index), .options = rounds->options };
	round->options.folder = round->folder;
	round->medium = qemu_medium(&round->options);
	err = round->medium ? medium_prepare(round->medium, part, &round->bundle) : failure();
	round->build_seconds = seconds_since(start);
	round->builds = round->bundle.builds;
	return err;
}

void round_free(struct round *round)
{
	bundle_free(&round->bundle);
	medium_free(&round->medium);
	free(round->folder);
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
	rounds->spent += number_in(entry, "build_seconds") + number_in(entry, "boot_seconds");
}

static json_t *enter_round(struct rounds *rounds, const struct round *round, const char *request)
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

int round_boot(struct rounds *rounds, struct round *round, const char *request,
	       struct results_list *results)
{
	struct medium *medium = round->medium;
	uint64_t start = now_ns();
	json_t *entry;
	int err = medium->kind->arm(medium, &round->bundle);

	if (err)
		return err;
	discard_if_forced(rounds);
	entry = enter_round(rounds, round, request);
	if (save(rounds))
		return failure();
	err = medium->kind->drive(medium, &round->bundle);
	if (!err)
		err = medium->kind->collect(medium, results);
	add_to(entry, "boot_seconds", seconds_since(start));
	json_object_set_new(entry, "finished", json_boolean(!err));
	rounds_use(rounds, round->index);
	return save(rounds) ? failure() : err;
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

double rounds_slots_left(const struct rounds *rounds, size_t builds)
{
	struct pace pace = { 0, 0, 0, 0 };
	json_t *builds_made = json_object_get(rounds->journal, "builds");
	double left;

	for (size_t i = 0; i < json_array_size(rounds->entries); i++)
		if (round_is_finished(rounds, i))
			add_pace(&pace, json_array_get(rounds->entries, i));
	for (void *at = json_object_iter(builds_made); at;
	     at = json_object_iter_next(builds_made, at))
		add_pace(&pace, json_object_iter_value(at));
	left = rounds->budget - rounds->spent -
	       (double)builds * pace.build_seconds / fmax(pace.builds, 1);
	if (left <= 0)
		return 0;
	return pace.boot_seconds > 0 ? left * pace.slots / pace.boot_seconds : INFINITY;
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
	    rounds_slots_left(rounds, builds) < (double)(slots + reserve))
		return -ETIME;
	progress("Round %zu has %zu slot%s%s.", index + 1, slots, slots == 1 ? "" : "s",
		 builds ? ", and kernels to build first" : "");
	err = round_prepare(rounds, index, part, &round);
	return err ? err : round_boot(rounds, &round, request, results);
}

/* The journal keeps a failure, which the cache does not. */
int rounds_build(struct rounds *rounds, const struct sweep *part, char **failure_text)
{
	json_t *builds = json_object_get(rounds->journal, "builds"), *entry;
	auto_batch struct batch batch = { 0 };
	auto_free char *request = NULL;
	uint64_t start = now_ns();
	size_t lacking = 0;
	int err = request_of(part, &rounds->options, &request, &lacking);

	if (err)
		return err;
	discard_if_forced(rounds);
	entry = json_object_get(builds, request);
	if (lacking && !*text_in(entry, "failure")) {
		if (rounds_slots_left(rounds, 1) < 1)
			return -ETIME;
		err = batch_run(&batch, part, (struct batch_options){ .stepwise = true });
		if (err || batch.troubled)
			return err ? err : failure();
		entry = json_pack("{sisfso}", "builds", 1, "build_seconds", seconds_since(start),
				  "failure", json_text(batch.builds[0].failure));
		json_object_set_new(builds, request, entry);
		err = save(rounds);
	}
	if (index_find(&rounds->paid, request) == NOWHERE)
		rounds->spent += number_in(entry, "build_seconds");
	index_add(&rounds->paid, request, 0);
	*failure_text = *text_in(entry, "failure") ? xstrdup(text_in(entry, "failure")) : NULL;
	return err;
}
