#include "host/base/base.h"
#include "host/results/results.h"

#include <sys/param.h>

const char *identity_label(const struct machine_identity *identity)
{
	return identity->name ? identity->name : identity->id;
}

static bool is_uuid(const char *id)
{
	return id && !strchr(id, ':');
}

bool identities_differ(const struct machine_identity *a, const struct machine_identity *b)
{
	if (a->name && b->name)
		return !streq(a->name, b->name);
	return is_uuid(a->id) && is_uuid(b->id) && !streq(a->id, b->id);
}

void identity_learn(struct machine_identity *identity, const struct machine_identity *other)
{
	if (!identity->name && other->name)
		identity->name = xstrdup(other->name);
	if (other->id && !is_uuid(identity->id) &&
	    (!identity->id || is_uuid(other->id) || strcmp(other->id, identity->id) < 0)) {
		free(identity->id);
		identity->id = xstrdup(other->id);
	}
}

static char *filled_field(const char *record, const char *key)
{
	char value[RECORD_MAX];

	return record_get(record, key, value, sizeof(value)) && *value ? xstrdup(value) : NULL;
}

struct machine_identity identity_in(const char *record)
{
	static const char *const types[] = { "begin", "try", "pass", "outcome", "home", "host" };

	for (size_t i = 0; i < ARRAY_SIZE(types); i++)
		if (record[0] == types[i][0] && record_is(record, types[i]))
			return (struct machine_identity){ filled_field(record, "machine"),
							  filled_field(record, "machine_id") };
	return (struct machine_identity){ 0 };
}

void identity_free(struct machine_identity *identity)
{
	free(identity->name);
	free(identity->id);
}

uint32_t slot_retried_by(const char *record)
{
	uint32_t slot = 0;

	if (record_is(record, "host"))
		record_get_u32(record, "retry", &slot);
	return slot;
}

bool is_init_sequence(uint32_t sequence)
{
	return sequence != SEQUENCE_LOADER && sequence < SEQUENCE_LAST_WORD;
}

static int compare_entry(const struct attempt_entry *entry, uint32_t sequence, const char *record)
{
	if (entry->sequence != sequence)
		return entry->sequence < sequence ? -1 : 1;
	return strcmp(entry->record, record);
}

/* The first entry that does not sort before this one. */
static size_t place_of(const struct attempt *attempt, uint32_t sequence, const char *record)
{
	size_t low = 0, high = attempt->count;

	if (high && attempt->entries[high - 1].sequence < sequence)
		return high;
	while (low < high) {
		size_t middle = (low + high) / 2;

		if (compare_entry(&attempt->entries[middle], sequence, record) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

static void take_note(struct attempt *attempt, const struct attempt_entry *entry)
{
	if (is_init_sequence(entry->sequence))
		attempt->reached = MAX(attempt->reached, entry->sequence);
	if (record_is(entry->record, "begin")) {
		attempt->begin = entry->record;
	} else if (record_is(entry->record, "end")) {
		attempt->ended = true;
		attempt->failed |= !record_has(entry->record, "status", "ok") &&
				   !record_has(entry->record, "status", "interrupted");
	} else if (record_is(entry->record, "death")) {
		attempt->died = true;
	} else if (record_is(entry->record, "pass") || record_is(entry->record, "outcome")) {
		attempt->passed = true;
	}
}

bool attempt_add(struct attempt *attempt, struct attempt_entry entry)
{
	size_t place = place_of(attempt, entry.sequence, entry.record);

	if (place < attempt->count &&
	    !compare_entry(&attempt->entries[place], entry.sequence, entry.record)) {
		free(entry.record);
		return false;
	}
	attempt->entries = array_grow(attempt->entries, attempt->count, sizeof(entry));
	memmove(&attempt->entries[place + 1], &attempt->entries[place],
		(attempt->count++ - place) * sizeof(entry));
	attempt->entries[place] = entry;
	take_note(attempt, &entry);
	return true;
}

bool attempt_contradicts(const struct attempt *attempt, uint32_t sequence, const char *record)
{
	size_t place = place_of(attempt, sequence, "");

	return attempt->slot && is_init_sequence(sequence) && place < attempt->count &&
	       attempt->entries[place].sequence == sequence &&
	       !streq(attempt->entries[place].record, record);
}

bool attempts_contradict(const struct attempt *a, const struct attempt *b)
{
	if (a->begin && b->begin && !streq(a->begin, b->begin))
		return true;
	for (size_t i = 0; i < b->count; i++)
		if (attempt_contradicts(a, b->entries[i].sequence, b->entries[i].record))
			return true;
	return false;
}

void attempt_absorb(struct attempt *attempt, struct attempt *other)
{
	for (size_t i = 0; i < other->count; i++)
		attempt_add(attempt, other->entries[i]);
	other->count = 0;
	attempt_free(other);
}

void attempt_free(struct attempt *attempt)
{
	for (size_t i = 0; i < attempt->count; i++)
		free(attempt->entries[i].record);
	free(attempt->entries);
	identity_free(&attempt->machine);
	*attempt = (struct attempt){ 0 };
}
