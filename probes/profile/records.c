#include "probes/profile/profile.h"

#include <ctype.h>
#include <errno.h>

#define BASE 36
/* Three numbers of up to 13 digits, each with a sign and a mark after it. */
#define EDGE_BYTES 48
/* Leaves room for the record's other fields. */
#define LIST_BYTES (RECORD_MAX - 64)

static const char *const kind_names[EDGE_KINDS] = { "range", "branch" };

static char *put_number(char *at, int64_t value, char mark)
{
	uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
	char digits[16];
	size_t count = 0;

	if (value < 0)
		*at++ = '-';
	do
		digits[count++] = "0123456789abcdefghijklmnopqrstuvwxyz"[rest % BASE];
	while (rest /= BASE);
	while (count)
		*at++ = digits[--count];
	*at++ = mark;
	return at;
}

/* Writes one record's worth of sorted edges, and returns how many that was. */
static size_t pack(const struct edge *edges, size_t count, struct record *record)
{
	char list[LIST_BYTES], *at = list;
	int64_t previous = 0;
	size_t taken = 0;

	do {
		const struct edge *edge = &edges[taken++];

		at = put_number(at, edge->from - previous, '.');
		at = put_number(at, (int64_t)edge->to - edge->from, '.');
		at = put_number(at, (int64_t)edge->count, ',');
		previous = edge->from;
	} while (taken < count && edges[taken].kind == edges->kind &&
		 at + EDGE_BYTES < list + sizeof(list));
	at[-1] = '\0';
	record_start(record, "edges");
	record_add(record, "kind", kind_names[edges->kind]);
	record_add(record, "list", list);
	return taken;
}

static size_t packed_size(const struct edge *edges, size_t count)
{
	struct record record;
	size_t bytes = 0;

	for (size_t done = 0; done < count; bytes += record.length + 1)
		done += pack(edges + done, count - done, &record);
	return bytes;
}

static int more_frequent_first(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	return (a->count < b->count) - (a->count > b->count);
}

/* Moves the edges that fit to the front, sorted, and returns their number. */
static size_t keep_most_frequent(struct edge *edges, size_t count)
{
	for (size_t bytes; (bytes = packed_size(edges, count)) > PROFILE_MOST_BYTES;) {
		qsort(edges, count, sizeof(*edges), more_frequent_first);
		count = count * (PROFILE_MOST_BYTES - RECORD_MAX) / bytes;
		edges_sort(edges, count);
	}
	return count;
}

static double sum_of(const struct edge *edges, size_t count)
{
	double sum = 0;

	for (size_t i = 0; i < count; i++)
		sum += (double)edges[i].count;
	return sum;
}

int profile_emit(struct probe_context *context, const struct profile *profile)
{
	auto_free struct edge *edges = edge_tally_edges(&profile->tally);
	struct record record;
	size_t kept;

	if (!edges)
		return -ENOMEM;
	kept = keep_most_frequent(edges, profile->tally.count);
	record_start(&record, "profile");
	record_add(&record, "step", context->step);
	record_add(&record, "build_id", profile->build_id);
	record_add_u64(&record, "period", profile->period);
	record_add_u64(&record, "samples", profile->samples);
	record_add_u64(&record, "lost", profile->lost);
	record_add_u64(&record, "edges", kept);
	record_add_double(&record, "kept",
			  sum_of(edges, kept) / sum_of(edges, profile->tally.count));
	context->emit(context, &record);
	for (size_t done = 0; done < kept; context->emit(context, &record))
		done += pack(edges + done, kept - done, &record);
	return 0;
}

/* Reads a number within the bounds, and the mark or the list's end after it. */
static bool take_number(char **at, char mark, int64_t least, int64_t most, int64_t *value)
{
	if (!isalnum((unsigned char)(*at)[**at == '-']))
		return false;
	errno = 0;
	*value = strtoll(*at, at, BASE);
	if (errno || *value < least || *value > most || (**at && **at != mark))
		return false;
	*at += **at == mark;
	return true;
}

int profile_read_edges(const char *record, struct edge_tally *tally)
{
	char list[RECORD_MAX], *at = list;
	enum edge_kind kind = EDGE_RANGE;
	int64_t from = 0, step, reach, count;
	int added = 0;

	while (kind < EDGE_KINDS && !record_has(record, "kind", kind_names[kind]))
		kind++;
	if (kind == EDGE_KINDS || !record_get(record, "list", list, sizeof(list)))
		return -EINVAL;
	for (; *at; added++) {
		if (!take_number(&at, '.', 0, UINT32_MAX - from, &step))
			return -EINVAL;
		from += step;
		if (!take_number(&at, '.', kind == EDGE_RANGE ? 0 : -from, UINT32_MAX - from,
				 &reach) ||
		    !take_number(&at, ',', 1, INT64_MAX, &count))
			return -EINVAL;
		if (edge_tally_add(tally, (struct edge){ (uint32_t)from, (uint32_t)(from + reach),
							 (uint64_t)count, kind }))
			return -ENOMEM;
	}
	return added;
}
