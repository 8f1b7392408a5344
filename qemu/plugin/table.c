#include "qemu/plugin/private.h"

#include <stdlib.h>

#define FIRST_SIZE 4096
#define GOLDEN_RATIO UINT64_C(0x9e3779b97f4a7c15)

void *allocated(void *memory)
{
	if (!memory) {
		fputs("the counting plugin is out of memory\n", stderr);
		abort();
	}
	return memory;
}

static struct table_row *find_row(const struct hash_table *table, uint64_t first, uint64_t second)
{
	size_t place = (first * GOLDEN_RATIO + second) * GOLDEN_RATIO >> 32;

	for (;; place++) {
		struct table_row *row = &table->rows[place & (table->size - 1)];

		if (!row->second || (row->first == first && row->second == second))
			return row;
	}
}

static void grow(struct hash_table *table)
{
	const struct hash_table old = *table;

	table->size = old.size ? 2 * old.size : FIRST_SIZE;
	table->rows = allocated(calloc(table->size, sizeof(*table->rows)));
	for (size_t i = 0; i < old.size; i++)
		if (old.rows[i].second)
			*find_row(table, old.rows[i].first, old.rows[i].second) = old.rows[i];
	free(old.rows);
}

uint64_t *table_at(struct hash_table *table, uint64_t first, uint64_t second)
{
	struct table_row *row;

	if (2 * table->used >= table->size)
		grow(table);
	row = find_row(table, first, second);
	if (!row->second) {
		*row = (struct table_row){ first, second, 0 };
		table->used++;
	}
	return &row->value;
}

void table_clear(struct hash_table *table)
{
	free(table->rows);
	*table = (struct hash_table){ 0 };
}
