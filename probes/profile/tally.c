#include "lib/macro.h"
#include "probes/profile/profile.h"

#include <errno.h>
#include <stdbool.h>

#define FIRST_CAPACITY 4096
/* No code runs straight for longer, so the hardware has missed a branch there. */
#define LONGEST_RANGE (64 * KIB)
/* 2^64 over the golden ratio, for Fibonacci hashing. */
#define SPREAD 0x9e3779b97f4a7c15ULL

static int compare(const void *left, const void *right)
{
	const struct edge *a = left, *b = right;

	if (a->kind != b->kind)
		return a->kind < b->kind ? -1 : 1;
	if (a->from != b->from)
		return a->from < b->from ? -1 : 1;
	return (a->to > b->to) - (a->to < b->to);
}

static struct edge *place_of(const struct edge_tally *tally, const struct edge *edge)
{
	size_t index = ((uint64_t)edge->from << 32 | edge->to) * SPREAD >> 32;

	for (;; index++) {
		struct edge *place = &tally->places[index & (tally->capacity - 1)];

		if (!place->count || !compare(place, edge))
			return place;
	}
}

static int grow(struct edge_tally *tally)
{
	struct edge_tally larger = { .capacity =
					     tally->capacity ? tally->capacity * 2 : FIRST_CAPACITY,
				     .count = tally->count };

	larger.places = calloc(larger.capacity, sizeof(*larger.places));
	if (!larger.places)
		return -ENOMEM;
	for (size_t i = 0; i < tally->capacity; i++)
		if (tally->places[i].count)
			*place_of(&larger, &tally->places[i]) = tally->places[i];
	free(tally->places);
	*tally = larger;
	return 0;
}

int edge_tally_add(struct edge_tally *tally, struct edge edge)
{
	struct edge *place;

	if (!edge.count)
		return 0;
	if (tally->count >= tally->capacity / 2 && grow(tally))
		return -ENOMEM;
	place = place_of(tally, &edge);
	tally->count += !place->count;
	/* A record holds no larger count. */
	if (__builtin_add_overflow(edge.count, place->count, &edge.count) || edge.count > INT64_MAX)
		edge.count = INT64_MAX;
	*place = edge;
	return 0;
}

static bool inside(const struct text_span *text, uint64_t address)
{
	return address >= text->start && address < text->end;
}

static int add_once(struct edge_tally *tally, const struct text_span *text, enum edge_kind kind,
		    uint64_t from, uint64_t to)
{
	if (!inside(text, from) || !inside(text, to))
		return 0;
	return edge_tally_add(tally, (struct edge){ (uint32_t)(from - text->start),
						    (uint32_t)(to - text->start), 1, kind });
}

int edge_tally_add_stack(struct edge_tally *tally, const struct text_span *text,
			 const struct taken_branch *stack, size_t depth)
{
	int err = 0;

	for (size_t i = 0; i < depth && !err; i++) {
		err = add_once(tally, text, EDGE_BRANCH, stack[i].from, stack[i].to);
		if (!err && i && stack[i - 1].from - stack[i].to < LONGEST_RANGE)
			err = add_once(tally, text, EDGE_RANGE, stack[i].to, stack[i - 1].from);
	}
	return err;
}

void edges_sort(struct edge *edges, size_t count)
{
	qsort(edges, count, sizeof(*edges), compare);
}

struct edge *edge_tally_edges(const struct edge_tally *tally)
{
	struct edge *edges = calloc(tally->count + 1, sizeof(*edges));
	size_t count = 0;

	if (!edges)
		return NULL;
	for (size_t i = 0; i < tally->capacity; i++)
		if (tally->places[i].count)
			edges[count++] = tally->places[i];
	edges_sort(edges, count);
	return edges;
}

void edge_tally_free(struct edge_tally *tally)
{
	free(tally->places);
	*tally = (struct edge_tally){ 0 };
}
