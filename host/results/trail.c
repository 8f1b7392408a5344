#include "host/base/base.h"
#include "host/results/results.h"

#include <inttypes.h>
#include <sys/param.h>

/* With its index. */
#define PLAN_RECORD_COST(length) (2 * (length) + 160)
#define OUTLINE_COST 1024

struct outline *dossier_outline(struct dossier *dossier, uint64_t sweep, const char *source)
{
	char key[32];

	if (dossier->outline_count && dossier->outlines[dossier->last_outline].sweep == sweep)
		return &dossier->outlines[dossier->last_outline];
	snprintf(key, sizeof(key), "%" PRIx64, sweep);
	dossier->last_outline = index_find(&dossier->outline_index, key);
	if (dossier->last_outline == NOWHERE) {
		dossier->last_outline = dossier->outline_count;
		dossier->bytes += OUTLINE_COST;
		index_add(&dossier->outline_index, key, dossier->outline_count);
		*APPEND(dossier->outlines, dossier->outline_count) =
			(struct outline){ .sweep = sweep, .source = source };
	}
	return &dossier->outlines[dossier->last_outline];
}

void dossier_add_plan(struct dossier *dossier, const struct frame *frame, const char *source)
{
	struct outline *outline = dossier_outline(dossier, frame->sweep, source);

	if (index_find(&outline->seen, frame->record) != NOWHERE)
		return;
	index_add(&outline->seen, frame->record, 0);
	attempt_add(&outline->plan, (struct clue){ frame->sequence, xstrdup(frame->record) });
	dossier->bytes += PLAN_RECORD_COST(strlen(frame->record));
}

struct trail *dossier_add_trail(struct dossier *dossier, uint64_t sweep, const char *source)
{
	struct trail *trail = APPEND(dossier->trails, dossier->count);

	dossier_outline(dossier, sweep, source);
	trail->sweep = sweep;
	trail->source = source;
	return trail;
}

int dossier_check_size(const struct dossier *dossier, const char *source)
{
	if (dossier->bytes <= MOST_RECORD_BYTES)
		return 0;
	return fail("with %s, the records pass the %llu GiB that one report may hold; report on "
		    "fewer sources at a time",
		    source, MOST_RECORD_BYTES / GIB);
}

void dossier_free(struct dossier *dossier)
{
	for (size_t i = 0; i < dossier->count; i++)
		trail_free(&dossier->trails[i]);
	for (size_t i = 0; i < dossier->outline_count; i++) {
		attempt_free(&dossier->outlines[i].plan);
		index_free(&dossier->outlines[i].seen);
	}
	free(dossier->trails);
	free(dossier->outlines);
	index_free(&dossier->outline_index);
	strlist_free(&dossier->warnings);
	*dossier = (struct dossier){ 0 };
}

static size_t place_of(const struct trail *trail, uint32_t slot)
{
	size_t low = 0, high = trail->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (trail->attempts[middle].slot < slot)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct attempt *trail_attempt(const struct trail *trail, uint32_t slot)
{
	size_t place = place_of(trail, slot);

	return place < trail->count && trail->attempts[place].slot == slot ? &trail->attempts[place]
									   : NULL;
}

void trail_add(struct trail *trail, struct attempt *attempt)
{
	struct attempt *known = trail_attempt(trail, attempt->slot);
	size_t place = place_of(trail, attempt->slot);

	identity_learn(&trail->machine, &attempt->machine);
	if (known) {
		attempt_absorb(known, attempt);
		return;
	}
	trail->attempts = array_grow(trail->attempts, trail->count, sizeof(*attempt));
	memmove(&trail->attempts[place + 1], &trail->attempts[place],
		(trail->count++ - place) * sizeof(*attempt));
	trail->attempts[place] = *attempt;
	*attempt = (struct attempt){ 0 };
}

void trail_warn(struct trail *trail, const char *text)
{
	if (!strlist_has(&trail->warnings, text))
		xadd(&trail->warnings, text);
}

void trail_absorb(struct trail *trail, struct trail *other)
{
	identity_learn(&trail->machine, &other->machine);
	for (size_t i = 0; i < other->count; i++)
		if (other->attempts[i].count)
			trail_add(trail, &other->attempts[i]);
	for (size_t i = 0; i < other->warnings.count; i++)
		trail_warn(trail, other->warnings.items[i]);
	trail->from_store |= other->from_store;
	trail->store_full |= other->store_full;
	trail->cursor = MAX(trail->cursor, other->cursor);
	if (!trail->skip_table) {
		trail->skip_table = other->skip_table;
		other->skip_table = NULL;
	}
	trail_free(other);
}

void trail_free(struct trail *trail)
{
	for (size_t i = 0; i < trail->count; i++)
		attempt_free(&trail->attempts[i]);
	free(trail->attempts);
	free(trail->skip_table);
	identity_free(&trail->machine);
	strlist_free(&trail->warnings);
	*trail = (struct trail){ 0 };
}
