#include "host/base/base.h"
#include "host/kernel/scan/private.h"

/* A trie of heads. A link is 0 for nothing, a node's number, or LEAF plus an answer's. */
#define LEAF 0x8000U
#define MOST_NODES 8192
#define MOST_ANSWERS LEAF

struct memo {
	uint16_t nodes[MOST_NODES][256]; /* the first is the root */
	struct decoded answers[MOST_ANSWERS];
	uint16_t last_node, answer_count;
};

struct memo *memo_new(void)
{
	return xcalloc(1, sizeof(struct memo));
}

static const struct decoded *recall(const struct memo *memo, struct bytes code)
{
	unsigned int link = 0;

	for (size_t i = 0; i < code.size; i++) {
		link = memo->nodes[link][code.data[i]];
		if (link & LEAF)
			return &memo->answers[link - LEAF];
		if (!link)
			break;
	}
	return NULL;
}

/* No head is the start of another, so the way to a new leaf crosses no leaf. */
static void remember(struct memo *memo, struct bytes code, const struct decoded *decoded)
{
	uint16_t *link = &memo->nodes[0][code.data[0]];

	if (memo->answer_count == MOST_ANSWERS || memo->last_node + decoded->head >= MOST_NODES)
		return;
	for (size_t i = 1; i < decoded->head; i++) {
		if (!*link)
			*link = ++memo->last_node;
		link = &memo->nodes[*link][code.data[i]];
	}
	*link = (uint16_t)(LEAF + memo->answer_count);
	memo->answers[memo->answer_count++] = *decoded;
}

/* What follows the head of a direct call or jump is its distance, with a sign. */
static int64_t distance_in(struct bytes code, const struct decoded *decoded)
{
	switch (decoded->length - decoded->head) {
	case 1:
		return (int8_t)bytes_number(code, decoded->head, 1);
	case 2:
		return (int16_t)bytes_number(code, decoded->head, 2);
	default:
		return (int32_t)bytes_number(code, decoded->head, 4);
	}
}

bool memo_decode(struct memo *memo, struct bytes code, struct decoded *decoded)
{
	const struct decoded *known = recall(memo, code);

	if (known) {
		*decoded = *known;
		if (known->relative)
			decoded->distance = distance_in(code, known);
		return known->length <= code.size;
	}
	if (!decode(code, decoded))
		return false;
	if (decoded->head)
		remember(memo, code, decoded);
	return true;
}
