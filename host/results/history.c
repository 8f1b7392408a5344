#include "host/base/base.h"
#include "host/results/results.h"

#include <inttypes.h>
#include <sys/param.h>

/* With its index. */
#define PLAN_RECORD_COST(length) (2 * (length) + 160)
#define OUTLINE_COST 1024

struct outline *collection_outline(struct collection *collection, uint64_t sweep,
				   const char *source)
{
	char key[32];

	if (collection->outline_count &&
	    collection->outlines[collection->last_outline].sweep == sweep)
		return &collection->outlines[collection->last_outline];
	snprintf(key, sizeof(key), "%" PRIx64, sweep);
	collection->last_outline = index_find(&collection->outline_index, key);
	if (collection->last_outline == NOWHERE) {
		collection->last_outline = collection->outline_count;
		collection->bytes += OUTLINE_COST;
		index_add(&collection->outline_index, key, collection->outline_count);
		*APPEND(collection->outlines, collection->outline_count) =
			(struct outline){ .sweep = sweep, .source = source };
	}
	return &collection->outlines[collection->last_outline];
}

void collection_add_plan(struct collection *collection, const struct frame *frame,
			 const char *source)
{
	struct outline *outline = collection_outline(collection, frame->sweep, source);

	if (index_find(&outline->seen, frame->record) != NOWHERE)
		return;
	index_add(&outline->seen, frame->record, 0);
	attempt_add(&outline->plan,
		    (struct attempt_entry){ frame->sequence, xstrdup(frame->record) });
	collection->bytes += PLAN_RECORD_COST(strlen(frame->record));
}

struct history *collection_add_history(struct collection *collection, uint64_t sweep,
				       const char *source)
{
	struct history *history = APPEND(collection->histories, collection->count);

	collection_outline(collection, sweep, source);
	history->sweep = sweep;
	history->source = source;
	return history;
}

int collection_check_size(const struct collection *collection, const char *source)
{
	if (collection->bytes <= MOST_RECORD_BYTES)
		return 0;
	return fail("with %s, the records pass the %llu GiB that one report may hold; report on "
		    "fewer sources at a time",
		    source, MOST_RECORD_BYTES / GIB);
}

void collection_free(struct collection *collection)
{
	for (size_t i = 0; i < collection->count; i++)
		history_free(&collection->histories[i]);
	for (size_t i = 0; i < collection->outline_count; i++) {
		attempt_free(&collection->outlines[i].plan);
		index_free(&collection->outlines[i].seen);
	}
	free(collection->histories);
	free(collection->outlines);
	index_free(&collection->outline_index);
	strlist_free(&collection->warnings);
	*collection = (struct collection){ 0 };
}

static size_t place_of(const struct history *history, uint32_t slot)
{
	size_t low = 0, high = history->count;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (history->attempts[middle].slot < slot)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct attempt *history_attempt(const struct history *history, uint32_t slot)
{
	size_t place = place_of(history, slot);

	return place < history->count && history->attempts[place].slot == slot
		       ? &history->attempts[place]
		       : NULL;
}

void history_add(struct history *history, struct attempt *attempt)
{
	struct attempt *known = history_attempt(history, attempt->slot);
	size_t place = place_of(history, attempt->slot);

	identity_learn(&history->machine, &attempt->machine);
	if (known) {
		attempt_absorb(known, attempt);
		return;
	}
	history->attempts = array_grow(history->attempts, history->count, sizeof(*attempt));
	memmove(&history->attempts[place + 1], &history->attempts[place],
		(history->count++ - place) * sizeof(*attempt));
	history->attempts[place] = *attempt;
	*attempt = (struct attempt){ 0 };
}

void history_warn(struct history *history, const char *text)
{
	if (!strlist_has(&history->warnings, text))
		xadd(&history->warnings, text);
}

void history_absorb(struct history *history, struct history *other)
{
	identity_learn(&history->machine, &other->machine);
	for (size_t i = 0; i < other->count; i++)
		if (other->attempts[i].count)
			history_add(history, &other->attempts[i]);
	for (size_t i = 0; i < other->warnings.count; i++)
		history_warn(history, other->warnings.items[i]);
	history->from_store |= other->from_store;
	history->store_full |= other->store_full;
	history->cursor = MAX(history->cursor, other->cursor);
	for (size_t i = 0; i < SCHEDULE_MAX_VARIANTS; i++)
		history->refusals.causes[i] =
			MAX(history->refusals.causes[i], other->refusals.causes[i]);
	if (!history->skip_table) {
		history->skip_table = other->skip_table;
		other->skip_table = NULL;
	}
	history_free(other);
}

void history_free(struct history *history)
{
	for (size_t i = 0; i < history->count; i++)
		attempt_free(&history->attempts[i]);
	free(history->attempts);
	free(history->skip_table);
	identity_free(&history->machine);
	strlist_free(&history->warnings);
	*history = (struct history){ 0 };
}
