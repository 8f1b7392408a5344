/*
 * A command's rounds on this machine: each is an installed sweep, and is removed once it is back.
 */
#include "host/search/home/private.h"
#include "lib/io.h"

#include <ctype.h>

static bool is_unattended(void)
{
	return getenv(UNATTENDED_VARIABLE);
}

char *home_folder(const char *command, const struct sweep *sweep)
{
	auto_free char *name = xstrdup(sweep->keys.name);

	for (char *letter = name; *letter; letter++)
		if (!isalnum((unsigned char)*letter))
			*letter = '-';
	return xasprintf(ROUNDS_FOLDER "/%s-%s", command, name);
}

/* After a power cut in the middle of this, the round's results are those that were saved last. */
static char *find_saved(const struct medium *medium, const json_t *entry)
{
	CLEANUP(results_list_free) struct results_list list = { 0 };
	auto_strlist struct strlist sources = { 0 };

	if (medium->saved)
		xadd(&sources, medium->saved);
	else if (machine_find_source(&sources))
		return NULL;
	if (!is_file(sources.items[0]) || results_read(&sources, &list) ||
	    !entry_is_of(entry, list.sweeps->id))
		return NULL;
	return xstrdup(sources.items[0]);
}

static int keep_store(const char *saved, const char *folder, size_t index)
{
	auto_free char *round = numbered_folder(folder, index), *data = NULL;
	auto_free char *path = xasprintf("%s/" ROUND_STORE, round);
	size_t size = 0;
	int err = read_file(saved, STORE_MAX_BYTES + MIB, &data, &size);

	if (err)
		return fail("can't read %s: %s", saved, strerror(-err));
	return make_folders(round) ? failure() : durable_put(path, data, size);
}

/* The journal learns how the round ended before the loader forgets it. */
static int take_off(struct medium *medium, const char *folder, const json_t *journal, json_t *entry)
{
	struct progress progress;
	int err = medium->kind->progress(medium, &progress);

	if (!entry_is_of(entry, progress.sweep))
		return err;
	if (progress.stage == PROGRESS_FINISHED)
		json_object_set_new(entry, "through", json_true());
	if (progress.used)
		entry_stop_clock(entry);
	err = journal_write(folder, journal);
	return medium->kind->disarm(medium) ? failure() : err;
}

int home_collect(const char *folder)
{
	json_auto_t *journal = journal_read(folder);
	auto_medium struct medium *medium = machine_medium(NULL);
	auto_free char *saved = NULL, *whole = realpath(folder, NULL);
	size_t index = 0;
	json_t *entry = journal_find_armed(journal, &index);
	int err = entry ? take_off(medium, folder, journal, entry) : 0;

	if (err || !entry)
		return err;
	if (json_is_true(json_object_get(entry, "through")))
		saved = find_saved(medium, entry);
	if (saved && keep_store(saved, folder, index))
		return failure();
	entry_end(entry, saved);
	if (journal_write(folder, journal))
		return failure();
	if (!saved)
		return 0;
	unlink(saved);
	return machine_set_last(whole);
}

/* A person's command. The service may be at work on the same rounds, or on others. */
static int take_over(const struct rounds *rounds)
{
	json_auto_t *errand = errand_read();
	auto_free char *its = errand_path(errand, "folder");
	auto_free char *ours = realpath(rounds->options.folder, NULL);
	auto_close int lock = -1;

	if (unit_is_there() && errand && (!ours || !streq(its, ours)))
		return fail("\"bootvet %s\" has rounds under way for the sweep \"%s\"; \"bootvet "
			    "uninstall\" stops them",
			    text_in(errand, "command"), text_in(errand, "name"));
	if (rounds->asked->dry_run)
		return 0;
	if (unit_remove())
		return failure();
	lock = unit_lock();
	if (lock < 0)
		return lock;
	if (ours && streq(its, ours) && errand_remove())
		return failure();
	return home_collect(rounds->options.folder);
}

int home_open(struct rounds *rounds)
{
	auto_free char *loss = why_it_goes(rounds->options.folder);

	if (geteuid())
		return fail("installing needs root rights; run it with sudo");
	if (loss)
		return fail("%s; choose another -o, or none", loss);
	rounds->by_hand = why_by_hand(rounds);
	if (!is_unattended())
		return take_over(rounds);
	rounds->options.force = false;
	return home_collect(rounds->options.folder);
}

static void print_terms(FILE *out, const struct rounds *rounds, const struct round *round)
{
	auto_free char *left = duration_text(fmax(rounds->budget - rounds->spent, 0));

	fprintf(out, "\nThis is round %zu. The results of all rounds go into %s.\n",
		round->index + 1, rounds->options.folder);
	if (rounds->by_hand)
		fprintf(out,
			"This machine can't go on with nobody there:\n  %s.\n"
			"So the rounds are as large as makes sense, and you start each one.\n",
			rounds->by_hand);
	else
		fprintf(out,
			"For up to %s, the machine REBOOTS BY ITSELF. Each time that it comes "
			"home, the\n"
			"service " UNIT_NAME " builds and arms the next round as root.\n"
			"It stops and removes itself when someone logs in, even automatically, and "
			"it\n"
			"waits %u s for that. It also stops on battery, when you stop a round, and "
			"on\n"
			"\"bootvet uninstall\".\n",
			left, rounds->sweep->keys.home_wait);
}

static int agree(const struct rounds *rounds, const struct round *round)
{
	const struct rounds_options *asked = rounds->asked;
	const bool asks = asked->ask && !asked->dry_run;
	FILE *out = asked->json ? stderr : stdout;

	if (!asked->json || asks) {
		machine_print_summary(out, round->medium);
		print_terms(out, rounds, round);
	}
	fflush(stdout);
	return asks ? asked->ask() : 0;
}

static int arm(struct rounds *rounds, struct round *round, const char *request)
{
	const struct plan *plan = &round->bundle.plan;
	const struct sweep_keys *keys = &rounds->sweep->keys;
	const double likely = plan->slot_count * rounds_slot_seconds(rounds);
	const double longest =
		(double)plan->slot_count * (REBOOT_SECONDS + keys->menu_wait + plan->timeout) +
		keys->home_wait;

	/* A person may let hours pass before the reboot. */
	entry_set_armed(round_enter(rounds, round, request), round->bundle.id,
			is_unattended() ? longest : round_likely_seconds(round));
	json_object_set_new(
		rounds->journal, "outlook",
		json_pack("{sIsososo}", "served", (json_int_t)rounds->served, "round_seconds",
			  json_number(likely), "later_seconds", json_number(rounds->outlook),
			  "budget_seconds",
			  json_number(
				  fmax(rounds->budget - rounds->spent - round->build_seconds, 0))));
	if (rounds_save(rounds))
		return failure();
	return round->medium->kind->arm(round->medium, &round->bundle);
}

static int hand_over(const struct rounds *rounds)
{
	json_auto_t *errand = errand_of(rounds);
	int err =
		errand_set_state(errand, rounds->by_hand ? "waiting" : "running", rounds->by_hand);

	if (!err && !rounds->by_hand)
		err = unit_add();
	if (err && !unit_remove() && !errand_remove() && !home_collect(rounds->options.folder))
		progress("All that was installed has been removed again.");
	return err;
}

static void print_end(const struct rounds *rounds, const struct round *round)
{
	if (rounds->asked->json)
		json_print(stdout, json_of_round(rounds, round));
	else if (rounds->asked->dry_run)
		puts("\nThis was a dry run: nothing was installed.");
	else
		printf("\nInstalled. Reboot to start, and don't hibernate until it is over.\n%s\n",
		       rounds->by_hand ? "Once the machine is back, repeat this command."
				       : "Don't log in until it is done; then run \"sudo bootvet "
					 "status\".");
}

int home_arm(struct rounds *rounds, struct round *round, const char *request)
{
	int err = is_unattended() ? 0 : agree(rounds, round);

	if (!err && !rounds->asked->dry_run)
		err = arm(rounds, round, request);
	if (!err && !is_unattended() && !rounds->asked->dry_run)
		err = hand_over(rounds);
	if (!err && !is_unattended())
		print_end(rounds, round);
	return err ? err : -EINPROGRESS;
}
