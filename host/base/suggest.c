#include "host/base/base.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#define LONGEST_WORD 64

static bool same_letter(char a, char b)
{
	return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Letters to insert, delete, replace or swap with their neighbour. */
static size_t edit_distance(const char *a, size_t rows, const char *b, size_t columns)
{
	size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1] = { 0 };

	for (size_t i = 0; i <= rows; i++) {
		for (size_t j = 0; j <= columns; j++) {
			if (!i || !j) {
				cost[i][j] = i + j;
				continue;
			}
			cost[i][j] = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
					 cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
			if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
			    same_letter(a[i - 2], b[j - 1]))
				cost[i][j] = MIN(cost[i][j], cost[i - 2][j - 2] + 1);
		}
	}
	return cost[rows][columns];
}

void suggest(struct suggestion *suggestion, const char *candidate)
{
	size_t written = strlen(suggestion->word), known = strlen(candidate), distance;

	if (written > LONGEST_WORD || known > LONGEST_WORD)
		return;
	distance = edit_distance(suggestion->word, written, candidate, known);
	if (distance > (MAX(written, known) + 1) / 3)
		return;
	if (!suggestion->best || distance < suggestion->distance) {
		suggestion->best = candidate;
		suggestion->distance = distance;
	}
}

const char *suggestion_or(struct suggestion *suggestion, const char *advice)
{
	if (!suggestion->best)
		return advice;
	snprintf(suggestion->text, sizeof(suggestion->text), "did you mean \"%s\"?",
		 suggestion->best);
	return suggestion->text;
}
