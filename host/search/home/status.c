#include "host/search/home/private.h"
#include "lib/io.h"

static size_t count_finished(const json_t *journal)
{
	const json_t *entries = json_object_get(journal, "rounds");
	size_t count = 0;

	for (size_t i = 0; i < json_array_size(entries); i++)
		count += json_is_true(json_object_get(json_array_get(entries, i), "finished"));
	return count;
}

/* Nobody but root can tell whether the service is at work. */
static const char *state_of(const json_t *errand, const struct progress *progress)
{
	const char *state = text_in(errand, "state");

	if (!streq(state, "running"))
		return state;
	if (!unit_is_there())
		return "stopped";
	return progress->stage == PROGRESS_ARMED || geteuid() || unit_is_at_work() ? state
										   : "stalled";
}

static void add_times(json_t *status, const json_t *outlook, const struct progress *progress)
{
	const double budget = number_in(outlook, "budget_seconds");
	const double round = number_in(outlook, "round_seconds");
	const double share = progress->slots && progress->cursor
				     ? fmin((double)(progress->cursor - 1) / progress->slots, 1)
				     : 1;
	const double likely = (1 - share) * round + number_in(outlook, "later_seconds");
	const double most = fmax(budget - share * round, (1 - share) * round);

	json_object_update_new(status, json_pack("{sfsf}", "seconds", ceil(fmin(likely, most)),
						 "longest_seconds", ceil(most)));
}

json_t *service_status(const struct progress *progress)
{
	json_auto_t *errand = errand_read();
	auto_free char *folder = errand_path(errand, "folder"), *answer = NULL;
	auto_free char *path = xasprintf("%s/" ANSWER_NAME, folder);
	json_auto_t *journal = errand ? journal_read(folder) : NULL;
	const char *state = state_of(errand, progress);
	size_t index = 0;
	json_t *status;

	if (!journal ||
	    (progress->stage && !entry_is_of(journal_find_armed(journal, &index), progress->sweep)))
		return NULL;
	if (streq(state, "finished"))
		read_file(path, 64 * MIB, &answer, NULL);
	status =
		json_pack("{ss ss ss sO? so sI so sO?}", "state", state, "command",
			  text_in(errand, "command"), "sweep", text_in(errand, "name"), "reason",
			  json_object_get(errand, "reason"), "folder", json_text(folder),
			  "finished", (json_int_t)count_finished(journal), "answer",
			  json_text(answer), "exit_status", json_object_get(errand, "exit_status"));
	if (!answer)
		add_times(status, json_object_get(journal, "outlook"), progress);
	return status;
}

bool service_is_stuck(const json_t *status)
{
	return streq(text_in(status, "state"), "failed") ||
	       streq(text_in(status, "state"), "stalled");
}

static const char *advice_for(const char *state)
{
	if (streq(state, "running"))
		return "After a reboot they go on by themselves. \"bootvet uninstall\" stops them.";
	if (streq(state, "stalled"))
		return "The service is not at work; \"journalctl -u " UNIT_NAME "\" may tell why. "
		       "The same command goes on, and \"bootvet uninstall\" removes the service.";
	return streq(state, "waiting") ? "Once the round has been booted, the same command goes on."
				       : "The same command goes on from there.";
}

void service_print_status(const json_t *status)
{
	const char *state = text_in(status, "state"), *reason = text_in(status, "reason");
	auto_free char *likely = duration_text(number_in(status, "seconds"));
	auto_free char *longest = duration_text(number_in(status, "longest_seconds"));

	print_wrapped("", 0, "The rounds of \"bootvet %s\" for the sweep \"%s\" %s %s%s%s.",
		      text_in(status, "command"), text_in(status, "sweep"),
		      strstr(state, "ing") ? "are" : "have", state, *reason ? ": " : "", reason);
	print_field("rounds", "%.0f finished, in %s", number_in(status, "finished"),
		    text_in(status, "folder"));
	if (*text_in(status, "answer")) {
		printf("\n%s", text_in(status, "answer"));
		return;
	}
	print_field("left", "roughly %s for what is known to come, and at most %s", likely,
		    longest);
	print_field("next", "%s", advice_for(state));
}
