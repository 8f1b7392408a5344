#include "host/base/base.h"
#include "host/results/private.h"

#include <inttypes.h>

#define SEVERAL (NOWHERE - 1)

/* A pass is the first of its histories, into which the others have gone. */
struct joiner {
	struct collection *collection;
	uint32_t *next; /* for each pass, the same machine's next one through that sweep */
	struct index places;
	size_t passes;
};

/* What a pass is found by, within its sweep. */
enum sign {
	BY_MACHINE, /* its first pass; the name is empty for those with none */
	BY_BEGIN,
	BY_SOURCE, /* these three give the one named machine there, or SEVERAL */
	BY_FOLDER,
	BY_SWEEP,
	BY_LAST_IN_FOLDER, /* among those with no name */
};

static char *key_of(const struct history *history, enum sign sign, const char *text)
{
	return xasprintf("%" PRIx64 " %d %s", history->sweep, sign, text ? text : "");
}

static uint32_t find(const struct joiner *joiner, const struct history *history, enum sign sign,
		     const char *text)
{
	auto_free char *key = key_of(history, sign, text);

	return index_find(&joiner->places, key);
}

static void put(struct joiner *joiner, const struct history *history, enum sign sign,
		const char *text, uint32_t pass)
{
	auto_free char *key = key_of(history, sign, text);

	index_add(&joiner->places, key, pass);
}

static struct history *history_at(const struct joiner *joiner, uint32_t place)
{
	return &joiner->collection->histories[place];
}

static bool died_before_init(const struct attempt *attempt)
{
	return attempt->died && !attempt->reached;
}

static bool are_two_boots(const struct attempt *a, const struct attempt *b)
{
	return a && (attempts_contradict(a, b) || (died_before_init(a) && b->ended) ||
		     (died_before_init(b) && a->ended));
}

static bool fits(const struct history *pass, const struct history *history)
{
	for (size_t i = 0; i < history->count; i++)
		if (are_two_boots(history_attempt(pass, history->attempts[i].slot),
				  &history->attempts[i]))
			return false;
	return true;
}

/* The first that the history fits, of that pass and the machine's later ones. */
static uint32_t first_fit(const struct joiner *joiner, uint32_t pass, const struct history *history)
{
	while (pass < SEVERAL && !fits(history_at(joiner, pass), history))
		pass = joiner->next[pass];
	return pass < SEVERAL ? pass : NOWHERE;
}

/* The pass that holds one of the history's boots already, as when a log has a store beside it. */
static uint32_t find_by_boot(const struct joiner *joiner, const struct history *history)
{
	for (size_t i = 0; i < history->count; i++) {
		const char *begin = history->attempts[i].begin;
		uint32_t pass = begin ? find(joiner, history, BY_BEGIN, begin) : NOWHERE;

		if (pass != NOWHERE &&
		    !identities_differ(&history_at(joiner, pass)->machine, &history->machine))
			return fits(history_at(joiner, pass), history) ? pass : NOWHERE;
	}
	return NOWHERE;
}

/* Whether the history goes on with the pass but for one slot that was tried again. */
static bool is_retry(const struct joiner *joiner, uint32_t pass, const struct history *history)
{
	size_t repeats = 0;

	for (size_t i = 0; i < history->count; i++) {
		const struct attempt *attempt = &history->attempts[i];
		const struct attempt *known =
			history_attempt(history_at(joiner, pass), attempt->slot);

		if (!are_two_boots(known, attempt) ||
		    (attempt->begin && find(joiner, history, BY_BEGIN, attempt->begin) == pass))
			continue;
		if (repeats++ || (attempt->slot == 1 && known->ended && attempt->ended))
			return false;
	}
	return true;
}

/* A retry must not hide a kernel's failure, and a boot that just stops may be the lab's. */
static int weight_of(const struct attempt *attempt)
{
	return attempt->failed || (attempt->died && !attempt->ended) ? 2 : attempt->ended;
}

static void choose_boots(struct history *pass, struct history *history)
{
	static const char *const winners[] = { "the first", "the one that ended well",
					       "the one that failed" };

	for (size_t i = 0; i < history->count; i++) {
		struct attempt *attempt = &history->attempts[i];
		struct attempt *known = history_attempt(pass, attempt->slot);
		auto_free char *warning = NULL;
		int lead;

		if (!are_two_boots(known, attempt))
			continue;
		lead = weight_of(attempt) - weight_of(known);
		if (lead > 0) {
			struct attempt loser = *known;

			*known = *attempt;
			*attempt = loser;
		}
		warning = xasprintf("slot %u was booted more than once on %s; of its boots, only "
				    "%s counts",
				    known->slot, identity_label(&pass->machine),
				    winners[lead ? weight_of(known) : 0]);
		history_warn(pass, warning);
		attempt_free(attempt);
	}
}

static uint32_t find_for_named(const struct joiner *joiner, const struct history *history)
{
	uint32_t last = find(joiner, history, BY_MACHINE, identity_label(&history->machine));
	uint32_t pass = first_fit(joiner, last, history);

	if (pass != NOWHERE || last == NOWHERE)
		return pass;
	while (joiner->next[last] != NOWHERE)
		last = joiner->next[last];
	return is_retry(joiner, last, history) ? last : NOWHERE;
}

/* The nearest sign counts. */
static uint32_t find_for_nameless(const struct joiner *joiner, const struct history *history,
				  const char *folder)
{
	uint32_t machine = find(joiner, history, BY_SOURCE, history->source), pass;
	uint32_t neighbour = find(joiner, history, BY_LAST_IN_FOLDER, folder);

	if (machine == NOWHERE)
		machine = find(joiner, history, BY_FOLDER, folder);
	if (machine == NOWHERE && neighbour == NOWHERE)
		machine = find(joiner, history, BY_SWEEP, NULL);
	pass = first_fit(joiner, machine, history);
	if (pass == NOWHERE && neighbour != NOWHERE && fits(history_at(joiner, neighbour), history))
		pass = neighbour;
	if (pass == NOWHERE)
		pass = first_fit(joiner, find(joiner, history, BY_MACHINE, NULL), history);
	return pass;
}

static void start_pass(struct joiner *joiner, uint32_t pass)
{
	const struct history *history = history_at(joiner, pass);
	const char *label = identity_label(&history->machine);
	uint32_t last = find(joiner, history, BY_MACHINE, label);

	joiner->passes++;
	joiner->next[pass] = NOWHERE;
	if (last == NOWHERE) {
		put(joiner, history, BY_MACHINE, label, pass);
		return;
	}
	while (joiner->next[last] != NOWHERE)
		last = joiner->next[last];
	joiner->next[last] = pass;
}

static void note_machine(struct joiner *joiner, const struct history *history, enum sign sign,
			 const char *text, uint32_t first_pass)
{
	uint32_t known = find(joiner, history, sign, text);

	put(joiner, history, sign, text,
	    known == NOWHERE || known == first_pass ? first_pass : SEVERAL);
}

static void leave_signs(struct joiner *joiner, const struct history *history, const char *folder,
			uint32_t pass)
{
	const char *label = identity_label(&history->machine);
	uint32_t first = label ? find(joiner, history, BY_MACHINE, label) : NOWHERE;

	for (size_t i = 0; i < history->count; i++)
		if (history->attempts[i].begin)
			put(joiner, history, BY_BEGIN, history->attempts[i].begin, pass);
	if (!label) {
		if (!identity_label(&history_at(joiner, pass)->machine))
			put(joiner, history, BY_LAST_IN_FOLDER, folder, pass);
		return;
	}
	if (first == NOWHERE) {
		first = pass;
		put(joiner, history, BY_MACHINE, label, pass);
	}
	note_machine(joiner, history, BY_SOURCE, history->source, first);
	note_machine(joiner, history, BY_FOLDER, folder, first);
	note_machine(joiner, history, BY_SWEEP, NULL, first);
}

static void warn_of_nameless(const struct joiner *joiner, struct history *history)
{
	if (history->count && find(joiner, history, BY_SWEEP, NULL) != NOWHERE)
		xaddf(&history->warnings,
		      "%s: some of its boots name no machine and fit no named one, so they stand "
		      "apart; give each boot bootvet.machine=NAME",
		      history->source);
}

static void join(struct joiner *joiner, uint32_t place)
{
	struct history *history = history_at(joiner, place);
	auto_free char *folder = folder_of(history->source);
	const bool named = identity_label(&history->machine);
	uint32_t pass = find_by_boot(joiner, history);

	if (pass == NOWHERE)
		pass = named ? find_for_named(joiner, history)
			     : find_for_nameless(joiner, history, folder);
	if (pass == NOWHERE) {
		start_pass(joiner, place);
		leave_signs(joiner, history, folder, place);
		if (!named)
			warn_of_nameless(joiner, history);
		return;
	}
	leave_signs(joiner, history, folder, pass);
	choose_boots(history_at(joiner, pass), history);
	history_absorb(history_at(joiner, pass), history);
}

/* Those that went into another have no source. */
static void close_ranks(struct collection *collection)
{
	auto_free bool *has_history = xcalloc(collection->outline_count, sizeof(*has_history));
	size_t kept = 0;

	for (size_t i = 0; i < collection->count; i++) {
		const struct history *history = &collection->histories[i];

		if (!history->source)
			continue;
		has_history[collection_outline(collection, history->sweep, NULL) -
			    collection->outlines] = true;
		collection->histories[kept++] = *history;
	}
	collection->count = kept;
	for (size_t i = 0; i < collection->outline_count; i++)
		if (!has_history[i])
			collection_add_history(collection, collection->outlines[i].sweep,
					       collection->outlines[i].source);
}

int passes_join(struct collection *collection)
{
	auto_free uint32_t *next = xcalloc(collection->count, sizeof(*next));
	struct joiner joiner = { .collection = collection, .next = next };

	/* The named ones go first, so that the order of the sources does not matter. */
	for (int named = 1; named >= 0; named--)
		for (uint32_t i = 0; i < collection->count && joiner.passes <= MOST_PASSES; i++)
			if (collection->histories[i].source &&
			    (identity_label(&collection->histories[i].machine) != NULL) == named)
				join(&joiner, i);
	index_free(&joiner.places);
	close_ranks(collection);
	if (collection->count > MOST_PASSES)
		return fail("the sources hold more than the %d passes of a machine through a sweep "
			    "that one report may have; report on fewer at a time",
			    MOST_PASSES);
	return 0;
}
