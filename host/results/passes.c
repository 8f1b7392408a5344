#include "host/base/base.h"
#include "host/results/private.h"

#include <inttypes.h>

#define SEVERAL (NOWHERE - 1)

/* A pass is the first of its trails, into which the others have gone. */
struct joiner {
	struct dossier *dossier;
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

static char *key_of(const struct trail *trail, enum sign sign, const char *text)
{
	return xasprintf("%" PRIx64 " %d %s", trail->sweep, sign, text ? text : "");
}

static uint32_t find(const struct joiner *joiner, const struct trail *trail, enum sign sign,
		     const char *text)
{
	auto_free char *key = key_of(trail, sign, text);

	return index_find(&joiner->places, key);
}

static void put(struct joiner *joiner, const struct trail *trail, enum sign sign, const char *text,
		uint32_t pass)
{
	auto_free char *key = key_of(trail, sign, text);

	index_add(&joiner->places, key, pass);
}

static struct trail *trail_at(const struct joiner *joiner, uint32_t place)
{
	return &joiner->dossier->trails[place];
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

static bool fits(const struct trail *pass, const struct trail *trail)
{
	for (size_t i = 0; i < trail->count; i++)
		if (are_two_boots(trail_attempt(pass, trail->attempts[i].slot),
				  &trail->attempts[i]))
			return false;
	return true;
}

/* The first that the trail fits, of that pass and the machine's later ones. */
static uint32_t first_fit(const struct joiner *joiner, uint32_t pass, const struct trail *trail)
{
	while (pass < SEVERAL && !fits(trail_at(joiner, pass), trail))
		pass = joiner->next[pass];
	return pass < SEVERAL ? pass : NOWHERE;
}

/* The pass that holds one of the trail's boots already, as when a log has a store beside it. */
static uint32_t find_by_boot(const struct joiner *joiner, const struct trail *trail)
{
	for (size_t i = 0; i < trail->count; i++) {
		const char *begin = trail->attempts[i].begin;
		uint32_t pass = begin ? find(joiner, trail, BY_BEGIN, begin) : NOWHERE;

		if (pass != NOWHERE &&
		    !identities_differ(&trail_at(joiner, pass)->machine, &trail->machine))
			return fits(trail_at(joiner, pass), trail) ? pass : NOWHERE;
	}
	return NOWHERE;
}

/* Whether the trail goes on with the pass but for one slot that was tried again. */
static bool is_retry(const struct joiner *joiner, uint32_t pass, const struct trail *trail)
{
	size_t repeats = 0;

	for (size_t i = 0; i < trail->count; i++) {
		const struct attempt *attempt = &trail->attempts[i];
		const struct attempt *known = trail_attempt(trail_at(joiner, pass), attempt->slot);

		if (!are_two_boots(known, attempt) ||
		    (attempt->begin && find(joiner, trail, BY_BEGIN, attempt->begin) == pass))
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

static void choose_boots(struct trail *pass, struct trail *trail)
{
	static const char *const winners[] = { "the first", "the one that ended well",
					       "the one that failed" };

	for (size_t i = 0; i < trail->count; i++) {
		struct attempt *attempt = &trail->attempts[i];
		struct attempt *known = trail_attempt(pass, attempt->slot);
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
		trail_warn(pass, warning);
		attempt_free(attempt);
	}
}

static uint32_t find_for_named(const struct joiner *joiner, const struct trail *trail)
{
	uint32_t last = find(joiner, trail, BY_MACHINE, identity_label(&trail->machine));
	uint32_t pass = first_fit(joiner, last, trail);

	if (pass != NOWHERE || last == NOWHERE)
		return pass;
	while (joiner->next[last] != NOWHERE)
		last = joiner->next[last];
	return is_retry(joiner, last, trail) ? last : NOWHERE;
}

/* The nearest sign counts. */
static uint32_t find_for_nameless(const struct joiner *joiner, const struct trail *trail,
				  const char *folder)
{
	uint32_t machine = find(joiner, trail, BY_SOURCE, trail->source), pass;
	uint32_t neighbour = find(joiner, trail, BY_LAST_IN_FOLDER, folder);

	if (machine == NOWHERE)
		machine = find(joiner, trail, BY_FOLDER, folder);
	if (machine == NOWHERE && neighbour == NOWHERE)
		machine = find(joiner, trail, BY_SWEEP, NULL);
	pass = first_fit(joiner, machine, trail);
	if (pass == NOWHERE && neighbour != NOWHERE && fits(trail_at(joiner, neighbour), trail))
		pass = neighbour;
	if (pass == NOWHERE)
		pass = first_fit(joiner, find(joiner, trail, BY_MACHINE, NULL), trail);
	return pass;
}

static void start_pass(struct joiner *joiner, uint32_t pass)
{
	const struct trail *trail = trail_at(joiner, pass);
	const char *label = identity_label(&trail->machine);
	uint32_t last = find(joiner, trail, BY_MACHINE, label);

	joiner->passes++;
	joiner->next[pass] = NOWHERE;
	if (last == NOWHERE) {
		put(joiner, trail, BY_MACHINE, label, pass);
		return;
	}
	while (joiner->next[last] != NOWHERE)
		last = joiner->next[last];
	joiner->next[last] = pass;
}

static void note_machine(struct joiner *joiner, const struct trail *trail, enum sign sign,
			 const char *text, uint32_t first_pass)
{
	uint32_t known = find(joiner, trail, sign, text);

	put(joiner, trail, sign, text,
	    known == NOWHERE || known == first_pass ? first_pass : SEVERAL);
}

static void leave_signs(struct joiner *joiner, const struct trail *trail, const char *folder,
			uint32_t pass)
{
	const char *label = identity_label(&trail->machine);
	uint32_t first = label ? find(joiner, trail, BY_MACHINE, label) : NOWHERE;

	for (size_t i = 0; i < trail->count; i++)
		if (trail->attempts[i].begin)
			put(joiner, trail, BY_BEGIN, trail->attempts[i].begin, pass);
	if (!label) {
		if (!identity_label(&trail_at(joiner, pass)->machine))
			put(joiner, trail, BY_LAST_IN_FOLDER, folder, pass);
		return;
	}
	if (first == NOWHERE) {
		first = pass;
		put(joiner, trail, BY_MACHINE, label, pass);
	}
	note_machine(joiner, trail, BY_SOURCE, trail->source, first);
	note_machine(joiner, trail, BY_FOLDER, folder, first);
	note_machine(joiner, trail, BY_SWEEP, NULL, first);
}

static void warn_of_nameless(const struct joiner *joiner, struct trail *trail)
{
	if (trail->count && find(joiner, trail, BY_SWEEP, NULL) != NOWHERE)
		xaddf(&trail->warnings,
		      "%s: some of its boots name no machine and fit no named one, so they stand "
		      "apart; give each boot bootvet.machine=NAME",
		      trail->source);
}

static void join(struct joiner *joiner, uint32_t place)
{
	struct trail *trail = trail_at(joiner, place);
	auto_free char *folder = folder_of(trail->source);
	const bool named = identity_label(&trail->machine);
	uint32_t pass = find_by_boot(joiner, trail);

	if (pass == NOWHERE)
		pass = named ? find_for_named(joiner, trail)
			     : find_for_nameless(joiner, trail, folder);
	if (pass == NOWHERE) {
		start_pass(joiner, place);
		leave_signs(joiner, trail, folder, place);
		if (!named)
			warn_of_nameless(joiner, trail);
		return;
	}
	leave_signs(joiner, trail, folder, pass);
	choose_boots(trail_at(joiner, pass), trail);
	trail_absorb(trail_at(joiner, pass), trail);
}

/* Those that went into another have no source. */
static void close_ranks(struct dossier *dossier)
{
	auto_free bool *has_trail = xcalloc(dossier->outline_count, sizeof(*has_trail));
	size_t kept = 0;

	for (size_t i = 0; i < dossier->count; i++) {
		const struct trail *trail = &dossier->trails[i];

		if (!trail->source)
			continue;
		has_trail[dossier_outline(dossier, trail->sweep, NULL) - dossier->outlines] = true;
		dossier->trails[kept++] = *trail;
	}
	dossier->count = kept;
	for (size_t i = 0; i < dossier->outline_count; i++)
		if (!has_trail[i])
			dossier_add_trail(dossier, dossier->outlines[i].sweep,
					  dossier->outlines[i].source);
}

int passes_join(struct dossier *dossier)
{
	auto_free uint32_t *next = xcalloc(dossier->count, sizeof(*next));
	struct joiner joiner = { .dossier = dossier, .next = next };

	/* The named ones go first, so that the order of the sources does not matter. */
	for (int named = 1; named >= 0; named--)
		for (uint32_t i = 0; i < dossier->count && joiner.passes <= MOST_PASSES; i++)
			if (dossier->trails[i].source &&
			    (identity_label(&dossier->trails[i].machine) != NULL) == named)
				join(&joiner, i);
	index_free(&joiner.places);
	close_ranks(dossier);
	if (dossier->count > MOST_PASSES)
		return fail("the sources hold more than the %d passes of a machine through a sweep "
			    "that one report may have; report on fewer at a time",
			    MOST_PASSES);
	return 0;
}
