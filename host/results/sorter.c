#include "host/base/base.h"
#include "host/results/private.h"

#include <inttypes.h>

#define ANY UINT64_MAX
/* What they take in memory beyond their text. */
#define ENTRY_COST 40
#define ATTEMPT_COST 1024

struct open_attempt {
	struct attempt attempt;
	uint32_t rival; /* an attempt at the same slot that had not ended when this one began */
	size_t damaged; /* the transcript's count at its last frame */
};

struct key {
	char text[64];
};

static struct key key_of(uint64_t sweep, uint64_t slot, uint64_t sender)
{
	struct key key;

	snprintf(key.text, sizeof(key.text), "%" PRIx64 " %" PRIx64 " %" PRIx64, sweep, slot,
		 sender);
	return key;
}

static uint32_t find(const struct index *index, struct key key)
{
	return index_find(index, key.text);
}

static void put(struct index *index, struct key key, size_t place)
{
	index_add(index, key.text, place);
}

/* The attempt that this sender last wrote to. */
static uint32_t current_of(const struct sorter *sorter, uint32_t sender)
{
	if (sorter->several)
		return find(&sorter->latest, key_of(ANY, ANY, sender));
	return sorter->count ? sorter->last : NOWHERE;
}

static uint32_t find_latest(const struct sorter *sorter, const struct frame *frame, uint32_t sender)
{
	const struct attempt *last = sorter->count ? &sorter->attempts[sorter->last].attempt : NULL;

	if (last && last->sweep == frame->sweep && last->slot == frame->slot &&
	    (!sorter->several || last->sender == sender))
		return sorter->last;
	/* Before a line may stand the remains of another, which look like a new sender. */
	if (sorter->several &&
	    (current_of(sorter, sender) != NOWHERE || record_is(frame->record, "begin")))
		return find(&sorter->latest, key_of(frame->sweep, frame->slot, sender));
	return find(&sorter->latest, key_of(frame->sweep, frame->slot, ANY));
}

static uint32_t start(struct sorter *sorter, const struct frame *frame, uint32_t sender,
		      uint32_t latest)
{
	const struct attempt *before = latest == NOWHERE ? NULL : &sorter->attempts[latest].attempt;
	uint32_t rival = before && before->reached && !before->ended ? latest : NOWHERE;

	if (rival != NOWHERE && before->sender != sender) {
		sorter->several = true;
		rival = NOWHERE;
	}
	put(&sorter->latest, key_of(frame->sweep, frame->slot, sender), sorter->count);
	put(&sorter->latest, key_of(frame->sweep, frame->slot, ANY), sorter->count);
	put(&sorter->latest, key_of(ANY, ANY, sender), sorter->count);
	*APPEND(sorter->attempts, sorter->count) = (struct open_attempt){
		.attempt = { .sweep = frame->sweep, .slot = frame->slot, .sender = sender },
		.rival = rival,
	};
	sorter->collection->bytes += ATTEMPT_COST;
	return (uint32_t)sorter->count - 1;
}

/* Whether the frame shows that the rival is still writing, between this attempt's lines. */
static bool is_mixed(const struct sorter *sorter, const struct open_attempt *open,
		     const struct frame *frame)
{
	const struct attempt *own = &open->attempt, *rival;
	const char *label = identity_label(&own->machine), *other;

	if (open->rival == NOWHERE || record_is(frame->record, "begin"))
		return false;
	rival = &sorter->attempts[open->rival].attempt;
	other = identity_label(&rival->machine);
	if (label && other && streq(label, other))
		return false;
	return attempt_contradicts(own, frame->sequence, frame->record) ||
	       (frame->sequence == rival->reached + 1 && frame->sequence != own->reached + 1);
}

static bool belongs_to(const struct sorter *sorter, uint32_t latest, const struct frame *frame,
		       uint32_t sender, const struct machine_identity *machine)
{
	const struct attempt *attempt = &sorter->attempts[latest].attempt;

	if (!frame->slot || frame->sequence == SEQUENCE_LOADER ||
	    identities_differ(&attempt->machine, machine))
		return false;
	/* The init follows the loader at once. */
	if (!attempt->reached)
		return latest == sorter->last || latest == current_of(sorter, sender);
	if (record_is(frame->record, "begin") && (attempt->begin || frame->sequence == 1))
		return attempt->begin && streq(attempt->begin, frame->record);
	return !attempt_contradicts(attempt, frame->sequence, frame->record);
}

static void add(struct sorter *sorter, uint32_t place, uint32_t sequence, const char *record)
{
	if (attempt_add(&sorter->attempts[place].attempt,
			(struct attempt_entry){ sequence, xstrdup(record) }))
		sorter->collection->bytes += strlen(record) + ENTRY_COST;
}

static bool is_plan(const struct frame *frame)
{
	return !frame->slot && !record_is(frame->record, "home") &&
	       !record_is(frame->record, "host") && !record_is(frame->record, "stuck");
}

/* Two MAC addresses may be one machine's, but not if they come from two senders. */
static void note_machine(struct sorter *sorter, const struct machine_identity *machine,
			 uint32_t sender)
{
	const char *label = identity_label(machine), *first = identity_label(&sorter->machine);

	if (!label)
		return;
	if (!first)
		sorter->sender = sender;
	sorter->several |= identities_differ(&sorter->machine, machine) ||
			   (first && sender != sorter->sender && !streq(label, first));
	identity_learn(&sorter->machine, machine);
}

static void take_attempt_frame(struct sorter *sorter, const struct transcript *transcript,
			       const struct frame *frame)
{
	CLEANUP(identity_free) struct machine_identity machine = identity_in(frame->record);
	uint32_t sender = transcript->sender, place;

	note_machine(sorter, &machine, sender);
	place = find_latest(sorter, frame, sender);
	if (place != NOWHERE && !sorter->mixed_at &&
	    sorter->attempts[place].damaged == transcript->damaged &&
	    is_mixed(sorter, &sorter->attempts[place], frame))
		sorter->mixed_at = transcript->lines + 1;
	if (place == NOWHERE || !belongs_to(sorter, place, frame, sender, &machine))
		place = start(sorter, frame, sender, place);
	sorter->last = place;
	sorter->attempts[place].damaged = transcript->damaged;
	identity_learn(&sorter->attempts[place].attempt.machine, &machine);
	add(sorter, place, frame->sequence, frame->record);
}

/* Empties what the slot's earlier try left, so that the next one is no second pass. */
static void set_aside(struct sorter *sorter, uint64_t sweep, uint32_t slot)
{
	for (size_t i = sorter->count; i-- > 0;) {
		struct attempt *attempt = &sorter->attempts[i].attempt;

		if (attempt->sweep == sweep && attempt->slot == slot)
			attempt_free(attempt);
		else if (attempt->slot ||
			 slot_retried_by(attempt->count ? attempt->entries[0].record : ""))
			break;
	}
}

void sorter_take_frame(struct sorter *sorter, const struct transcript *transcript,
		       const struct frame *frame)
{
	if (frame->slot > PLAN_MAX_SLOTS)
		return;
	sorter->frames++;
	if (!frame->slot && slot_retried_by(frame->record))
		set_aside(sorter, frame->sweep, slot_retried_by(frame->record));
	if (is_plan(frame))
		collection_add_plan(sorter->collection, frame, sorter->source);
	else
		take_attempt_frame(sorter, transcript, frame);
}

void sorter_take_death(struct sorter *sorter, const struct transcript *transcript, const char *text)
{
	uint32_t place = current_of(sorter, transcript->sender);
	const struct attempt *attempt = place == NOWHERE ? NULL : &sorter->attempts[place].attempt;
	struct record record;

	if (!attempt || !attempt->slot || attempt->ended || attempt->died || attempt->passed)
		return;
	record_start(&record, "death");
	record_add(&record, "text", text);
	add(sorter, place, SEQUENCE_LAST_WORD, record.text);
}

static bool is_home(const struct attempt *attempt)
{
	for (size_t i = 0; attempt && !attempt->slot && i < attempt->count; i++)
		if (record_is(attempt->entries[i].record, "home"))
			return true;
	return false;
}

static bool continues(const struct history *history, const struct attempt *attempt, bool is_store)
{
	if (!is_store && identities_differ(&history->machine, &attempt->machine))
		return false;
	return !attempt->slot || (attempt->slot > history->attempts[history->count - 1].slot &&
				  !is_home(history_attempt(history, 0)));
}

void sorter_finish(struct sorter *sorter, bool is_store)
{
	struct collection *collection = sorter->collection;
	struct index histories = { 0 };

	for (size_t i = 0; i < sorter->count; i++) {
		struct attempt *attempt = &sorter->attempts[i].attempt;
		struct key key = key_of(attempt->sweep, ANY,
					sorter->several && !is_store ? attempt->sender : ANY);
		size_t place = find(&histories, key);

		if (!attempt->count)
			continue;
		if (place == NOWHERE ||
		    !continues(&collection->histories[place], attempt, is_store)) {
			place = collection->count;
			put(&histories, key, place);
			collection_add_history(collection, attempt->sweep, sorter->source)
				->from_store = is_store;
		}
		history_add(&collection->histories[place], attempt);
	}
	index_free(&histories);
	index_free(&sorter->latest);
	identity_free(&sorter->machine);
	free(sorter->attempts);
	*sorter = (struct sorter){ collection, sorter->source, sorter->frames, sorter->mixed_at,
				   .attempts = NULL };
}
